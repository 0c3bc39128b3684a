package io.jetcdc.testkit.server;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Somewhere to run SQL as the superuser. Each call has a connection of its own. */
public interface Sql {

    Connection connect() throws SQLException;

    /** Runs the statements in order on one connection. */
    default void execute(String... statements) {
        Unchecked.run(() -> {
            try (Connection connection = connect();
                    Statement statement = connection.createStatement()) {
                statement.setEscapeProcessing(false);
                for (String sql : statements) {
                    statement.execute(sql);
                }
            }
        });
    }

    /** Returns the rows as text, with null for NULL. */
    default List<List<@Nullable String>> query(String sql) {
        return Unchecked.get(() -> {
            try (Connection connection = connect();
                    Statement statement = connection.createStatement();
                    ResultSet result = statement.executeQuery(sql)) {
                List<List<@Nullable String>> rows = new ArrayList<>();
                while (result.next()) {
                    List<@Nullable String> row = new ArrayList<>();
                    for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
                        row.add(result.getString(i));
                    }
                    rows.add(row);
                }
                return rows;
            }
        });
    }

    /** Returns the first column of the only row, which must not be NULL. */
    default String queryValue(String sql) {
        List<List<@Nullable String>> rows = query(sql);
        if (rows.size() != 1) {
            throw new IllegalStateException(sql + " gave " + rows.size() + " rows");
        }
        return Objects.requireNonNull(rows.get(0).get(0), () -> sql + " gave NULL");
    }

    /** Runs a script as the database's own client would, {@code DELIMITER} and {@code COPY} included. */
    default void runScript(String script) {
        Unchecked.run(() -> {
            try (Connection connection = connect()) {
                SqlScript.run(connection, script);
            }
        });
    }

    default void runScript(Path file) {
        runScript(Unchecked.get(() -> Files.readString(file)));
    }
}
