package io.jetcdc.internal.request;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.Statement;
import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/** Writes one tag into the current transaction. */
public final class Tagger {
    /** The prefix of the logical messages that carry tags on PostgreSQL. */
    public static final String MESSAGE_PREFIX = "jetcdc.request";

    static final int MAX_LENGTH = 255;

    // By physical connection, so that the table's engine is looked up once for each and not on every tag.
    private static final Map<Connection, Boolean> STORES_ROWS = Collections.synchronizedMap(new WeakHashMap<>());

    private Tagger() {}

    public static void tag(Connection connection, @Nullable String requestId) throws SQLException {
        if (requestId != null) {
            requireValid(requestId);
        }
        if (isPostgres(connection)) {
            String content = requestId == null ? "" : requestId;
            execute(
                    connection,
                    "SELECT pg_logical_emit_message(true, '" + MESSAGE_PREFIX + "', convert_to(?, 'UTF8'))",
                    content);
            return;
        }
        boolean storesRows = storesRows(connection);
        execute(connection, "INSERT INTO " + TagTable.NAME + " VALUES (CONNECTION_ID(), ?)", requestId);
        if (storesRows) {
            try (Statement statement = connection.createStatement()) {
                statement.execute("DELETE FROM " + TagTable.NAME + " WHERE connection_id = CONNECTION_ID()");
            }
        }
    }

    static boolean isPostgres(Connection connection) throws SQLException {
        String product = connection.getMetaData().getDatabaseProductName();
        return switch (product) {
            case "PostgreSQL" -> true;
            case "MySQL", "MariaDB" -> false;
            default ->
                throw new SQLFeatureNotSupportedException(
                        "Request tags work on MySQL, MariaDB and PostgreSQL, not on " + product);
        };
    }

    private static void requireValid(String requestId) {
        int length = requestId.codePointCount(0, requestId.length());
        if (length == 0 || length > MAX_LENGTH || requestId.contains("\0")) {
            throw new IllegalArgumentException("A request id has 1 to " + MAX_LENGTH + " characters, none of them NUL;"
                    + " this one has " + length + ". For no request, give null");
        }
    }

    private static boolean storesRows(Connection connection) throws SQLException {
        Connection physical = connection.unwrap(Connection.class);
        Boolean stores = STORES_ROWS.get(physical);
        if (stores == null) {
            stores = TagTable.storesRows(connection);
            STORES_ROWS.put(physical, stores);
        }
        return stores;
    }

    private static void execute(Connection connection, String sql, @Nullable String argument) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            statement.setString(1, argument);
            statement.execute();
        }
    }
}
