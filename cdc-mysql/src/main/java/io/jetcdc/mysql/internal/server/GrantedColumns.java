package io.jetcdc.mysql.internal.server;

import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.mysql.internal.ddl.Interpreter;
import io.jetcdc.mysql.internal.schema.ColumnDef;
import io.jetcdc.mysql.internal.schema.Kind;
import io.jetcdc.mysql.internal.schema.TableDef;
import io.jetcdc.mysql.internal.wire.MySqlSession;
import io.jetcdc.mysql.internal.wire.SqlText;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Puts a definition together for a user with rights on some columns only, whom SHOW CREATE TABLE is refused. */
final class GrantedColumns {
    private GrantedColumns() {}

    /** Returns null for a view, and {@link TableDef#DENIED} for a name that the user has no right on. */
    static @Nullable TableDef definition(MySqlServerInfo server, TableId id) {
        MySqlSession session = server.session();
        List<List<String>> table = session.query(
                "SELECT TABLE_TYPE, ENGINE FROM information_schema.TABLES WHERE " + TableQueries.where(id));
        if (!table.isEmpty() && table.get(0).get(0).equals("VIEW")) {
            return null;
        }
        List<List<String>> columns =
                session.query("SELECT ORDINAL_POSITION, COLUMN_NAME, COLUMN_TYPE, CHARACTER_SET_NAME,"
                        + " IS_NULLABLE, COLUMN_KEY FROM information_schema.COLUMNS WHERE " + TableQueries.where(id)
                        + " ORDER BY 1");
        if (table.isEmpty() || columns.isEmpty()) {
            return TableDef.DENIED.from(TableDef.Origin.SERVER);
        }
        List<String> parts = new ArrayList<>();
        for (List<String> column : columns) {
            parts.add(SqlText.name(column.get(1)) + " " + column.get(2)
                    + (column.get(3).isEmpty() ? "" : " CHARACTER SET " + column.get(3))
                    + (column.get(4).equals("NO") ? " NOT NULL" : ""));
        }
        Map<String, StringJoiner> keys = new LinkedHashMap<>();
        for (List<String> part : session.query("SHOW KEYS FROM " + SqlText.name(id) + " WHERE Non_unique = 0")) {
            String kind =
                    part.get(2).equals(TableDef.PRIMARY) ? "PRIMARY KEY" : "UNIQUE KEY " + SqlText.name(part.get(2));
            keys.computeIfAbsent(kind, start -> new StringJoiner(",", start + " (", ")"))
                    .add(SqlText.name(part.get(4)));
        }
        keys.values().forEach(key -> parts.add(key.toString()));
        TableDef visible = Interpreter.definition(
                id.database(),
                "CREATE TABLE t (" + String.join(",", parts) + ") ENGINE = "
                        + SqlText.name(table.get(0).get(1)),
                server.scope());
        String remedy =
                ". With GRANT REFERENCES on the table the user can see its definition, and still none of its rows";
        if (!visible.isKnown()
                || (keys.isEmpty()
                        && columns.stream().anyMatch(column -> column.get(5).equals("PRI")))) {
            return TableDef.unknown("the user may not read its whole key").from(TableDef.Origin.SERVER);
        } else if (hasCascades(session, id) && !server.logsCascades()) {
            return TableDef.unknown("the user cannot see its cascading foreign keys" + remedy)
                    .from(TableDef.Origin.SERVER);
        }
        List<ColumnDef> all = new ArrayList<>();
        for (int i = 0; i < columns.size(); i++) {
            while (all.size() + 1 < Integer.parseInt(columns.get(i).get(0))) {
                all.add(new ColumnDef("", Kind.HIDDEN, false, 0, 0, "", List.of()));
            }
            all.add(visible.columns().get(i));
        }
        return visible.withColumns(all).from(TableDef.Origin.GRANTED_COLUMNS);
    }

    private static boolean hasCascades(MySqlSession session, TableId id) {
        return !session.query("SELECT 1 FROM information_schema.REFERENTIAL_CONSTRAINTS WHERE CONSTRAINT_SCHEMA = "
                        + SqlText.literal(id.database()) + " AND TABLE_NAME = " + SqlText.literal(id.table())
                        + " AND (DELETE_RULE IN ('CASCADE', 'SET NULL') OR UPDATE_RULE IN ('CASCADE', 'SET NULL'))")
                .isEmpty();
    }
}
