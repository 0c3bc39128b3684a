package io.jetcdc.testkit.contract.cases;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * Lets the server judge a copy: inside a transaction that is rolled back, a table's rows are replaced by the copy's, and
 * the server must then give the same answers. So no test holds a second opinion on how a value prints.
 */
public abstract class Oracle implements AutoCloseable {

    private final Connection connection;

    /** Takes a connection in UTC that accepts any stored value and enforces no foreign key. */
    protected Oracle(Connection connection) {
        this.connection = connection;
    }

    /** A table, as {@code information_schema} names it. */
    record Name(String schema, String table) {}

    /** Returns the condition on {@code table_schema} that selects the test's schemas. */
    protected abstract String ownSchemas();

    /** Returns the server's own text for a value, untouched by the driver. */
    protected abstract @Nullable String text(ResultSet row, int column) throws SQLException;

    /** Sets a parameter to a record's value. */
    protected abstract void bind(PreparedStatement insert, int index, Object value) throws SQLException;

    /** Returns what stands between the columns and the values of an insert. */
    protected abstract String valuesClause();

    final List<Name> tables() throws SQLException {
        List<Name> tables = new ArrayList<>();
        try (Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery("SELECT table_schema, table_name FROM information_schema.tables"
                        + " WHERE table_type = 'BASE TABLE' AND " + ownSchemas())) {
            while (rows.next()) {
                tables.add(new Name(rows.getString(1), rows.getString(2)));
            }
        }
        return tables;
    }

    /** Returns the answer to a query as the case files print it. */
    final List<String> answer(String query) throws SQLException {
        List<String> lines = new ArrayList<>();
        try (Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(query)) {
            while (rows.next()) {
                StringJoiner line = new StringJoiner(" | ");
                for (int i = 1; i <= rows.getMetaData().getColumnCount(); i++) {
                    String text = text(rows, i);
                    line.add(text == null ? "NULL" : text);
                }
                lines.add(line.toString().stripTrailing());
            }
        }
        return lines;
    }

    /** Returns every stored value of a table, also those that a case's query only measures. */
    final List<String> contents(Name table, List<String> columns) throws SQLException {
        return answer("SELECT " + quote(columns) + " FROM " + quote(table)).stream()
                .sorted()
                .toList();
    }

    final void replace(Name table, List<Map<String, @Nullable Object>> rows) throws SQLException {
        connection.setAutoCommit(false);
        List<String> columns = columns(table, false);
        String sql = "INSERT INTO %s (%s) %s (%s)"
                .formatted(
                        quote(table),
                        quote(columns),
                        valuesClause(),
                        String.join(", ", Collections.nCopies(columns.size(), "?")));
        try (Statement delete = connection.createStatement();
                PreparedStatement insert = connection.prepareStatement(sql)) {
            delete.execute("DELETE FROM " + quote(table));
            for (Map<String, @Nullable Object> row : rows) {
                for (int i = 0; i < columns.size(); i++) {
                    Object value = row.get(columns.get(i));
                    if (value == null) {
                        insert.setObject(i + 1, null);
                    } else {
                        bind(insert, i + 1, value);
                    }
                }
                insert.addBatch();
            }
            insert.executeBatch();
        }
    }

    @Override
    public final void close() throws SQLException {
        try (connection) {
            if (!connection.getAutoCommit()) {
                connection.rollback();
            }
        }
    }

    /** Returns the generated columns of a table, or the others. */
    final List<String> columns(Name table, boolean generated) throws SQLException {
        List<String> columns = new ArrayList<>();
        try (PreparedStatement query = connection.prepareStatement("SELECT table_name, column_name"
                + " FROM information_schema.columns WHERE table_schema = ? AND table_name = ?"
                + " AND coalesce(generation_expression, '') " + (generated ? "<>" : "=")
                + " '' ORDER BY ordinal_position")) {
            query.setString(1, table.schema());
            query.setString(2, table.table());
            try (ResultSet rows = query.executeQuery()) {
                while (rows.next()) {
                    // The comparison in the query may ignore case.
                    if (rows.getString(1).equals(table.table())) {
                        columns.add(rows.getString(2));
                    }
                }
            }
        }
        return columns;
    }

    private String quote(Name table) throws SQLException {
        return quote(List.of(table.schema())) + "." + quote(List.of(table.table()));
    }

    private String quote(List<String> names) throws SQLException {
        String mark = connection.getMetaData().getIdentifierQuoteString();
        StringJoiner quoted = new StringJoiner(", ");
        names.forEach(name -> quoted.add(mark + name.replace(mark, mark + mark) + mark));
        return quoted.toString();
    }
}
