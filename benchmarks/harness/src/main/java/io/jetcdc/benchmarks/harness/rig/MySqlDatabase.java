package io.jetcdc.benchmarks.harness.rig;

import com.mysql.cj.jdbc.JdbcStatement;
import io.jetcdc.testkit.server.MySqlServer;
import io.jetcdc.testkit.server.TlsMaterial;
import java.io.InputStream;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Objects;

/** MySQL 8.0.33, because Hazelcast's CDC does not start on 8.4. */
final class MySqlDatabase extends Database {
    private static final List<String> GTID_MODES = List.of("OFF", "OFF_PERMISSIVE", "ON_PERMISSIVE", "ON");

    private Logging logging = Logging.ROWS;

    MySqlDatabase(boolean tls) {
        super(
                Product.MYSQL,
                // Some drivers take TLS when it is offered and some do not.
                (tls
                                ? MySqlServer.builder().tls(TlsMaterial.create())
                                : MySqlServer.builder().option("ssl", "0"))
                        .version("8.0.33")
                        .option("default_time_zone", "+00:00")
                        .option("local_infile", "ON")
                        .option("enforce_gtid_consistency", "ON")
                        .option("innodb_buffer_pool_size", "4G")
                        .option("innodb_redo_log_capacity", "1G")
                        .option("innodb_flush_method", "fsync")
                        .start());
    }

    @Override
    public void setDurable(boolean durable) {
        sql().execute(
                        "SET GLOBAL innodb_flush_log_at_trx_commit = " + (durable ? 1 : 2),
                        "SET GLOBAL sync_binlog = " + (durable ? 1 : 0));
    }

    @Override
    public void setLogging(Logging next) {
        // The mode moves one step at a time.
        boolean gtids = next == Logging.GTIDS;
        for (int step = 1; gtids != (logging == Logging.GTIDS) && step < GTID_MODES.size(); step++) {
            sql().execute("SET GLOBAL gtid_mode = " + GTID_MODES.get(gtids ? step : GTID_MODES.size() - 1 - step));
        }
        logging = next;
    }

    @Override
    public long logBytes() {
        return sql().query("SHOW BINARY LOGS").stream()
                .mapToLong(file -> Long.parseLong(Objects.requireNonNull(file.get(1))))
                .sum();
    }

    @Override
    public Connection connect() throws SQLException {
        return logging == Logging.NONE ? unlogged() : super.connect();
    }

    /** The binlog then begins with the table's DDL, which serves the contenders that take no position. */
    @Override
    String restartLog(Runnable createTable) {
        sql().execute("RESET MASTER");
        createTable.run();
        var status = sql().query("SHOW MASTER STATUS").get(0);
        return status.get(0) + ":" + status.get(1);
    }

    /** A file for each would take longer to make than the rest of the section takes. */
    @Override
    String smallTableOptions() {
        return " TABLESPACE innodb_system";
    }

    @Override
    void copy(String table, InputStream tabSeparated) throws SQLException {
        try (Connection connection = unlogged();
                Statement statement = connection.createStatement()) {
            statement.unwrap(JdbcStatement.class).setLocalInfileInputStream(tabSeparated);
            statement.execute("LOAD DATA LOCAL INFILE 'rows' INTO TABLE " + table);
        }
    }

    @Override
    void settle(String table) {
        sql().execute(
                        "ANALYZE NO_WRITE_TO_BINLOG TABLE " + table,
                        "FLUSH TABLES " + table + " FOR EXPORT",
                        "UNLOCK TABLES");
    }

    private Connection unlogged() throws SQLException {
        return DriverManager.getConnection(
                sql().jdbcUrl() + "&allowLoadLocalInfile=true&sessionVariables=sql_log_bin=0",
                sql().user(),
                sql().password());
    }
}
