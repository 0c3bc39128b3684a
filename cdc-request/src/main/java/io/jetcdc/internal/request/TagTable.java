package io.jetcdc.internal.request;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The table through which tags reach the binlog of MySQL and MariaDB. */
public final class TagTable {
    public static final String DATABASE = "jetcdc";
    public static final String TABLE = "request_tag";
    static final String NAME = DATABASE + "." + TABLE;

    private TagTable() {}

    public static void install(Connection connection) throws SQLException {
        if (!Tagger.isPostgres(connection)) {
            String create = createTable(connection);
            try (Statement statement = connection.createStatement()) {
                statement.execute("CREATE DATABASE IF NOT EXISTS " + DATABASE);
                statement.execute(create);
            }
        }
    }

    /** Tells whether the table keeps what is inserted, and refuses one whose rows would be logged outside the transaction. */
    static boolean storesRows(Connection connection) throws SQLException {
        String engine = value(
                connection,
                "SELECT engine FROM information_schema.tables WHERE table_schema = '" + DATABASE
                        + "' AND table_name = '" + TABLE + "'");
        boolean blackhole = "BLACKHOLE".equalsIgnoreCase(engine);
        if (!"InnoDB".equalsIgnoreCase(engine) && !(blackhole && hasTransactionalBlackhole(connection))) {
            throw new SQLException("Request tags need the table " + NAME + ", which "
                    + (engine == null ? "is missing or hidden from this user" : "must not use the engine " + engine)
                    + ". Remedy: CREATE DATABASE IF NOT EXISTS " + DATABASE + "; DROP TABLE IF EXISTS " + NAME + "; "
                    + createTable(connection) + "; GRANT SELECT, INSERT, DELETE ON " + NAME
                    + " TO the application's user;");
        }
        return !blackhole;
    }

    private static String createTable(Connection connection) throws SQLException {
        return "CREATE TABLE IF NOT EXISTS " + NAME + " (connection_id BIGINT UNSIGNED PRIMARY KEY, request_id VARCHAR("
                + Tagger.MAX_LENGTH + ") CHARACTER SET utf8mb4) ENGINE = "
                + (hasTransactionalBlackhole(connection) ? "BLACKHOLE" : "InnoDB");
    }

    /** Only MySQL's BLACKHOLE is known to be logged inside the transaction, and rolled back with it. */
    private static boolean hasTransactionalBlackhole(Connection connection) throws SQLException {
        String version = value(
                connection,
                "SELECT VERSION() FROM information_schema.engines WHERE engine = 'BLACKHOLE' AND support = 'YES'");
        return version != null && !version.toLowerCase(Locale.ROOT).contains("mariadb");
    }

    private static @Nullable String value(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(sql)) {
            return result.next() ? result.getString(1) : null;
        }
    }
}
