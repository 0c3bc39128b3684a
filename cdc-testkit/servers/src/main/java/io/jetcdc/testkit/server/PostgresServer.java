package io.jetcdc.testkit.server;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** PostgreSQL with {@code wal_level=logical}, password logins and room for many slots. */
public final class PostgresServer extends DatabaseServer {

    /** The physical slot that {@link #startStandby} creates on the primary. */
    public static final String STANDBY_SLOT = "standby";

    private static final int FIRST_WITH_SLOT_SYNC = 17;

    private final ServerSpec spec;

    private PostgresServer(ServerSpec spec, ServerRuntime runtime) {
        super(runtime);
        this.spec = spec;
    }

    /** PostgreSQL, by default of the version in {@code -Djetcdc.postgres.version}, else 18. */
    public static ServerBuilder<PostgresServer> builder() {
        return new ServerBuilder<>(
                Product.POSTGRES,
                PostgresServer.class,
                spec -> new PostgresServer(
                        spec,
                        ServerSpec.inContainers() ? ContainerRuntime.postgres(spec) : LocalPostgres.create(spec)));
    }

    public static PostgresServer shared() {
        return builder().shared();
    }

    @Override
    public String user() {
        return "postgres";
    }

    @Override
    public String jdbcUrl(String database) {
        return "jdbc:postgresql://" + host() + ":" + port() + "/" + encode(database);
    }

    @Override
    public String quote(String identifier) {
        return '"' + identifier.replace("\"", "\"\"") + '"';
    }

    /** Puts a line such as {@code hostssl all alice 127.0.0.1/32 cert} first in {@code pg_hba.conf}. */
    public void addHbaRule(String rule) {
        ServerSpec.requireLocalProcesses();
        Path file = Path.of(queryValue("SHOW hba_file"));
        Unchecked.run(() -> Files.writeString(file, rule + "\n" + Files.readString(file)));
        String loaded = queryValue("SELECT pg_conf_load_time()");
        execute("SELECT pg_reload_conf()");
        await("reload", () -> !queryValue("SELECT pg_conf_load_time()").equals(loaded));
    }

    /** Starts a private hot standby. From version 17 it synchronises failover slots. */
    public PostgresServer startStandby() {
        ServerSpec.requireLocalProcesses();
        Map<String, String> options = majorVersion() >= FIRST_WITH_SLOT_SYNC
                ? spec.optionsOver("hot_standby_feedback=on", "sync_replication_slots=on")
                : spec.optionsOver("hot_standby_feedback=on");
        ServerSpec standby = new ServerSpec(spec.product(), spec.version(), options, spec.tls());
        return ServerBuilder.launch(new PostgresServer(standby, LocalPostgres.standbyOf(this, standby)));
    }

    @Override
    public void awaitCaughtUpWith(DatabaseServer primary) {
        String target = primary.queryValue("SELECT pg_current_wal_flush_lsn()");
        await(
                "catch up",
                () -> queryValue("SELECT pg_last_wal_replay_lsn() >= '" + target + "'")
                        .equals("t"));
    }

    @Override
    public void promote() {
        execute("SELECT pg_promote(false)");
        await("leave recovery", () -> queryValue("SELECT pg_is_in_recovery()").equals("f"));
    }

    /** The settings that hold wherever the server runs. Without fsync, killing the process still loses nothing. */
    static Map<String, String> settings(ServerSpec spec) {
        return spec.optionsOver(
                "wal_level=logical",
                "fsync=off",
                "max_replication_slots=64",
                "max_wal_senders=64",
                "max_connections=200",
                "max_prepared_transactions=16");
    }

    @Override
    String defaultDatabase() {
        return "postgres";
    }

    @Override
    String shutdownSignal() {
        return "INT";
    }

    @Override
    void dropDatabase(String name) {
        String slots = " FROM pg_replication_slots WHERE database = '" + name.replace("'", "''") + "'";
        await("release the slots of " + name, () -> {
            executeIgnoringFailure("SELECT pg_terminate_backend(active_pid)" + slots + " AND active");
            executeIgnoringFailure("SELECT pg_drop_replication_slot(slot_name)" + slots);
            return query("SELECT 1" + slots).isEmpty();
        });
        execute("DROP DATABASE IF EXISTS " + quote(name) + " WITH (FORCE)");
    }
}
