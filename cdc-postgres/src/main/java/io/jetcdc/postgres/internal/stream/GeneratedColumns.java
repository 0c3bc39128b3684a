package io.jetcdc.postgres.internal.stream;

import io.jetcdc.CdcException;
import io.jetcdc.internal.model.pgtypes.PgType;
import io.jetcdc.internal.spi.ConnectionLostException;
import io.jetcdc.postgres.internal.catalog.RowLayout;
import io.jetcdc.postgres.internal.connection.CopyRows;
import io.jetcdc.postgres.internal.connection.PostgresSession;
import io.jetcdc.postgres.internal.connection.Quote;
import io.jetcdc.postgres.internal.connection.Sessions;
import io.jetcdc.postgres.internal.connection.SqlFailure;
import io.jetcdc.postgres.internal.pgoutput.Lookups;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Has the server compute the generated columns that the log lacks from the values that it has, which is exact however
 * far the table has moved on. Only the server's built-in functions and types are evaluated: anything else would run a
 * table owner's code with the source's rights.
 */
final class GeneratedColumns {
    // Nothing depends on a built-in object in pg_depend. Version 14 has the dependencies under the column.
    private static final String EXPRESSIONS = """
            SELECT a.attname, pg_get_expr(d.adbin, d.adrelid) AS expression, format_type(a.atttypid, a.atttypmod) AS type,
                a.atttypid < 16384 AND uses.only_columns AS safe, uses.inputs
            FROM pg_attribute a JOIN pg_attrdef d ON d.adrelid = a.attrelid AND d.adnum = a.attnum, LATERAL (
                SELECT coalesce(bool_and(refclassid IN ('pg_class'::regclass, 'pg_collation'::regclass)), true) AS only_columns,
                    array_agg(refobjsubid::text) FILTER (WHERE refobjid = a.attrelid AND refobjsubid NOT IN (0, a.attnum)) AS inputs
                FROM pg_depend WHERE (classid = 'pg_attrdef'::regclass AND objid = d.oid)
                    OR (classid = 'pg_class'::regclass AND objid = a.attrelid AND objsubid = a.attnum)) uses
            WHERE a.attrelid = ?::text::oid AND a.attgenerated <> ''""";

    private static final String INPUTS = """
            SELECT attname, format_type(atttypid, atttypmod) AS type,
                CASE WHEN attcollation <> 0 THEN ' COLLATE ' || attcollation::regcollation ELSE '' END AS collation
            FROM pg_attribute WHERE attrelid = ?::text::oid AND attnum = ANY (?::text::int2[]) AND attnum > 0 AND atttypid < 16384""";

    private GeneratedColumns() {}

    private record Expression(String column, String sql, boolean safe, List<String> inputs) {}

    private record Input(String name, String type, String collation) {
        String sql(@Nullable String text) {
            return "CAST(" + Quote.value(text) + " AS " + type + ")" + collation + " AS " + Quote.name(name);
        }
    }

    static Lookups.@Nullable Formula formula(Sessions sessions, int table, List<RowLayout.Field> columns) {
        String oid = Integer.toUnsignedString(table);
        Map<String, Expression> expressions = expressions(sessions.shared(), oid);
        StringJoiner select = new StringJoiner(", ", "SELECT ", " FROM (SELECT ");
        Set<String> numbers = new HashSet<>();
        for (RowLayout.Field column : columns) {
            Expression expression = expressions.get(column.name());
            if (expression == null || !expression.safe) {
                return null;
            }
            select.add(expression.sql);
            numbers.addAll(expression.inputs);
        }
        List<Input> inputs = sessions.shared()
                .query(
                        INPUTS,
                        row -> new Input(row.getString("attname"), row.getString("type"), row.getString("collation")),
                        oid,
                        "{" + String.join(",", numbers) + "}");
        PgType[] types = columns.stream().map(RowLayout.Field::type).toArray(PgType[]::new);
        return inputs.size() < numbers.size()
                ? null
                : new Lookups.Formula(
                        inputs.stream().map(Input::name).toList(),
                        texts -> evaluate(
                                sessions.shared(),
                                IntStream.range(0, inputs.size())
                                        .mapToObj(i -> inputs.get(i).sql(texts.get(i)))
                                        .collect(Collectors.joining(", ", select.toString(), ") logged")),
                                types));
    }

    private static Map<String, Expression> expressions(PostgresSession session, String oid) {
        try {
            return session
                    .query(
                            EXPRESSIONS,
                            row -> new Expression(
                                    row.getString("attname"),
                                    "CAST((" + row.getString("expression") + ") AS " + row.getString("type") + ")",
                                    row.getBoolean("safe") && row.getString("expression") != null,
                                    PostgresSession.texts(row, "inputs")),
                            oid)
                    .stream()
                    .collect(Collectors.toMap(Expression::column, expression -> expression));
        } catch (SqlFailure e) {
            // Printing an expression takes the table's lock.
            if (e.isLockWait()) {
                return Map.of();
            }
            throw e;
        }
    }

    private static @Nullable Object @Nullable [] evaluate(PostgresSession session, String query, PgType[] types) {
        List<byte[]> lines = new ArrayList<>();
        try {
            session.copy(query, lines::add);
            return CopyRows.parse(lines.get(0), types);
        } catch (ConnectionLostException e) {
            throw e;
        } catch (CdcException columnsHaveOtherTypesNow) {
            return null;
        }
    }
}
