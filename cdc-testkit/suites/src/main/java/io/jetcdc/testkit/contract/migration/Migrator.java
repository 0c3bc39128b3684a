package io.jetcdc.testkit.contract.migration;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;

/**
 * Writes to the table {@code t} and migrates it, at random. It keeps no model: it asks the server for the columns, and
 * passes over a statement that the server refuses.
 *
 * <p>A migration is a list of statements, separated by semicolons, with these placeholders: {@code {int}} and
 * {@code {text}} for a column of that kind, {@code {new}} and {@code {other}} for unused names, and {@code {n}} for a
 * small number. The statement {@code WRITE} stands for some writes.
 */
final class Migrator implements AutoCloseable {
    private static final int IDS = 30;
    private static final Set<Integer> INTEGERS = Set.of(Types.SMALLINT, Types.INTEGER, Types.BIGINT);

    final List<String> history = new ArrayList<>();
    private final Connection connection;
    private final Random random;
    private int names;

    private record Column(String name, boolean integer) {}

    Migrator(Connection connection, Random random) {
        this.connection = connection;
        this.random = random;
    }

    /** Runs a migration, and tells whether the server accepted all its statements. */
    boolean migrate(String migration) {
        List<Column> columns = columns();
        String filled = migration
                .replace("{int}", pick(columns, true))
                .replace("{text}", pick(columns, false))
                .replace("{new}", "c" + ++names)
                .replace("{other}", "c" + ++names)
                .replace("{n}", Integer.toString(2 + random.nextInt(7)));
        boolean accepted = true;
        for (String statement : filled.split(";", -1)) {
            if (statement.strip().equals("WRITE")) {
                write();
            } else {
                accepted &= run(statement.strip());
            }
        }
        return accepted;
    }

    void write() {
        List<Column> columns = columns();
        for (int left = 2 + random.nextInt(6); left > 0 && !columns.isEmpty(); left--) {
            int id = random.nextInt(IDS);
            Column column = columns.get(random.nextInt(columns.size()));
            String value = random.nextInt(6) == 0
                    ? "NULL"
                    : column.integer ? "" + random.nextInt(100) : "'V" + random.nextInt(100) + "'";
            run(
                    switch (random.nextInt(8)) {
                        case 0 -> "DELETE FROM t WHERE id = " + id;
                        case 1 -> "UPDATE t SET id = " + random.nextInt(IDS) + " WHERE id = " + id;
                        case 2, 3 -> "UPDATE t SET " + column.name + " = " + value + " WHERE id % 7 = " + id % 7;
                        default -> "INSERT INTO t (id, " + column.name + ") VALUES (" + id + ", " + value + ")";
                    });
        }
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }

    private boolean run(String sql) {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
            history.add(sql);
            return true;
        } catch (SQLException refused) {
            return false;
        }
    }

    private String pick(List<Column> columns, boolean integer) {
        List<Column> some =
                columns.stream().filter(column -> column.integer == integer).toList();
        return some.isEmpty() ? "missing" : some.get(random.nextInt(some.size())).name;
    }

    private List<Column> columns() {
        try (Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery("SELECT * FROM t LIMIT 0")) {
            List<Column> columns = new ArrayList<>();
            ResultSetMetaData shape = result.getMetaData();
            for (int i = 1; i <= shape.getColumnCount(); i++) {
                if (!shape.getColumnName(i).equals("id")
                        && !shape.getColumnName(i).equals("part")) {
                    columns.add(new Column(shape.getColumnName(i), INTEGERS.contains(shape.getColumnType(i))));
                }
            }
            return columns;
        } catch (SQLException noTable) {
            return List.of();
        }
    }
}
