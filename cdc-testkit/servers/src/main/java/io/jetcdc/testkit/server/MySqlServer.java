package io.jetcdc.testkit.server;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** MySQL with its default settings, or MariaDB with the row binlog switched on. */
public final class MySqlServer extends DatabaseServer {

    private final ServerSpec spec;

    private MySqlServer(ServerSpec spec) {
        super(ServerSpec.inContainers() ? ContainerRuntime.mySql(spec) : LocalMySql.create(spec));
        this.spec = spec;
    }

    /** MySQL, by default of the version in {@code -Djetcdc.mysql.version}, else 8.4. */
    public static ServerBuilder<MySqlServer> builder() {
        return new ServerBuilder<>(Product.MYSQL, MySqlServer.class, MySqlServer::new);
    }

    /** MariaDB, by default of the version in {@code -Djetcdc.mariadb.version}, else 11.4. */
    public static ServerBuilder<MySqlServer> mariaDbBuilder() {
        return new ServerBuilder<>(Product.MARIADB, MySqlServer.class, MySqlServer::new);
    }

    public static MySqlServer shared() {
        return builder().shared();
    }

    public static MySqlServer sharedMariaDb() {
        return mariaDbBuilder().shared();
    }

    public boolean isMariaDb() {
        return spec.product() == Product.MARIADB;
    }

    @Override
    public String user() {
        return "root";
    }

    @Override
    public String jdbcUrl(String database) {
        String address = host() + ":" + port() + "/" + encode(database);
        boolean tls = spec.tls() != null;
        return isMariaDb()
                ? "jdbc:mariadb://" + address + "?allowMultiQueries=true" + (tls ? "&sslMode=trust" : "")
                : "jdbc:mysql://" + address + "?allowMultiQueries=true&rewriteBatchedStatements=true"
                        + (tls ? "" : "&sslMode=DISABLED&allowPublicKeyRetrieval=true");
    }

    @Override
    public String quote(String identifier) {
        return "`" + identifier.replace("`", "``") + "`";
    }

    /** Starts a private server with the same settings that replicates this one by GTID, from its first transaction. */
    public MySqlServer startReplica() {
        ServerSpec.requireLocalProcesses();
        MySqlServer replica = ServerBuilder.launch(new MySqlServer(spec));
        String change = isMariaDb()
                ? "CHANGE MASTER TO MASTER_HOST='%s', MASTER_PORT=%d, MASTER_USER='%s', MASTER_PASSWORD='%s',"
                        + " MASTER_USE_GTID=slave_pos, MASTER_CONNECT_RETRY=1, MASTER_SSL=0"
                : "CHANGE REPLICATION SOURCE TO SOURCE_HOST='%s', SOURCE_PORT=%d, SOURCE_USER='%s',"
                        + " SOURCE_PASSWORD='%s', SOURCE_AUTO_POSITION=1, GET_SOURCE_PUBLIC_KEY=1, SOURCE_CONNECT_RETRY=1";
        replica.execute(change.formatted(host(), port(), user(), password()), "START REPLICA");
        replica.awaitCaughtUpWith(this);
        return replica;
    }

    @Override
    public void awaitCaughtUpWith(DatabaseServer primary) {
        String applied = isMariaDb()
                ? "SELECT MASTER_GTID_WAIT('" + primary.queryValue("SELECT @@global.gtid_binlog_pos") + "', 0) = 0"
                : "SELECT GTID_SUBSET('" + primary.queryValue("SELECT @@global.gtid_executed")
                        + "', @@global.gtid_executed)";
        await("catch up", () -> queryValue(applied).equals("1"));
    }

    @Override
    public void promote() {
        execute("STOP REPLICA", "RESET REPLICA ALL");
    }

    /** The settings that hold wherever the server runs. */
    static List<String> arguments(ServerSpec spec, int serverId) {
        Map<String, String> options = spec.product() == Product.MARIADB
                ? spec.optionsOver(
                        "server_id=" + serverId,
                        "log_bin=binlog",
                        "binlog_format=ROW",
                        "log_slave_updates=ON",
                        "relay_log=relay",
                        "character_set_server=utf8mb4",
                        "max_connections=500")
                : spec.optionsOver("server_id=" + serverId, "relay_log=relay", "max_connections=500");
        if ("OFF".equals(options.get("log_bin"))) {
            options.remove("log_bin");
            options.put("skip_log_bin", "");
        }
        return options.entrySet().stream()
                .map(option -> "--" + option.getKey() + (option.getValue().isEmpty() ? "" : "=" + option.getValue()))
                .toList();
    }

    @Override
    String defaultDatabase() {
        return "";
    }

    @Override
    String shutdownSignal() {
        return "TERM";
    }

    @Override
    void dropDatabase(String name) {
        // A transaction that a test left open would block the drop.
        for (List<@Nullable String> session : query("SELECT id, db FROM information_schema.processlist")) {
            if (name.equals(session.get(1))) {
                executeIgnoringFailure("KILL " + session.get(0));
            }
        }
        execute("SET lock_wait_timeout = 60", "DROP DATABASE IF EXISTS " + quote(name));
    }
}
