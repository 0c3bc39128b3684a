package io.jetcdc.benchmarks.harness.rig;

import io.jetcdc.benchmarks.workload.Trial;
import io.jetcdc.testkit.server.PostgresServer;
import io.jetcdc.testkit.server.TlsMaterial;
import java.io.IOException;
import java.io.InputStream;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import org.awaitility.Awaitility;
import org.postgresql.PGConnection;

/** PostgreSQL with a publication for each table, and a slot of which each run gets a copy. */
final class PostgresDatabase extends Database {
    private static final String ORIGIN = "origin";

    PostgresDatabase(boolean tls) {
        super(
                Product.POSTGRES,
                (tls ? PostgresServer.builder().tls(TlsMaterial.create()) : PostgresServer.builder())
                        .option("shared_buffers", "1GB")
                        .option("max_wal_size", "4GB")
                        .option("checkpoint_timeout", "1h")
                        .option("autovacuum", "off")
                        .start());
        // So that a login costs what it does in production.
        sql().execute("ALTER ROLE CURRENT_USER PASSWORD '" + sql().password() + "'");
    }

    @Override
    public void setDurable(boolean durable) {
        sql().execute("CHECKPOINT", "ALTER SYSTEM SET fsync = " + durable, "SELECT pg_reload_conf()");
    }

    @Override
    public void setLogging(Logging logging) {
        String level = logging == Logging.NONE ? "replica" : "logical";
        if (!sql().queryValue("SHOW wal_level").equals(level)) {
            drop(ORIGIN);
            sql().execute("ALTER SYSTEM SET wal_level = " + level);
            server().restart();
        }
    }

    @Override
    public long logBytes() {
        return Long.parseLong(sql().queryValue("SELECT pg_current_wal_insert_lsn() - '0/0'"));
    }

    @Override
    void create(String table, Rows rows) {
        super.create(table, rows);
        sql().execute("DROP PUBLICATION IF EXISTS " + table, "CREATE PUBLICATION " + table + " FOR TABLE " + table);
    }

    @Override
    void beforeRun(Trial trial) {
        if (trial.task().readsLogOnly()) {
            sql().execute("SELECT pg_copy_logical_replication_slot('%s', '%s')".formatted(ORIGIN, Trial.SLOT));
        }
    }

    @Override
    void afterRun() {
        drop(Trial.SLOT);
        // A source that made its own would have the next one reuse it, with the wrong tables.
        sql().query("SELECT pubname FROM pg_publication EXCEPT SELECT tablename FROM pg_tables")
                .forEach(row -> sql().execute("DROP PUBLICATION " + row.get(0)));
    }

    @Override
    String restartLog(Runnable createTable) {
        drop(ORIGIN);
        createTable.run();
        return sql().queryValue("SHOW wal_level").equals("logical")
                ? sql().queryValue("SELECT lsn FROM pg_create_logical_replication_slot('" + ORIGIN + "', 'pgoutput')")
                : "";
    }

    @Override
    void copy(String table, InputStream tabSeparated) throws SQLException, IOException {
        // The slot would keep all the WAL of the load.
        drop(ORIGIN);
        try (Connection connection = connect()) {
            connection.unwrap(PGConnection.class).getCopyAPI().copyIn("COPY " + table + " FROM STDIN", tabSeparated);
        }
    }

    @Override
    void settle(String table) {
        sql().execute("VACUUM ANALYZE " + table, "CHECKPOINT");
    }

    private void drop(String slot) {
        String named = " FROM pg_replication_slots WHERE slot_name = '" + slot + "'";
        Awaitility.await("the release of the slot " + slot)
                .pollDelay(Duration.ZERO)
                .atMost(Duration.ofMinutes(1))
                .until(() -> sql().query("SELECT pg_terminate_backend(active_pid)" + named + " AND active")
                        .isEmpty());
        sql().execute("SELECT pg_drop_replication_slot(slot_name)" + named);
    }
}
