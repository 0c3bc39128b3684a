package io.jetcdc.yugabyte.contract;

import com.github.dockerjava.api.model.PortBinding;
import io.jetcdc.CdcSourceBuilder;
import io.jetcdc.testkit.contract.Row;
import io.jetcdc.testkit.contract.Subject;
import io.jetcdc.testkit.contract.Table;
import io.jetcdc.testkit.contract.Wait;
import io.jetcdc.testkit.contract.Write;
import io.jetcdc.testkit.server.Ports;
import io.jetcdc.testkit.server.TcpProxy;
import io.jetcdc.yugabyte.YugabyteCdcSources;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.testcontainers.containers.GenericContainer;

/** A database on a real YugabyteDB of one node, in Docker. {@code -Djetcdc.yugabyte.image} chooses the release. */
final class ContainerSubject implements Subject {
    // Fixed ports, because Docker would choose others at each restart.
    private static final int SQL_PORT = Ports.free();
    private static final int MASTER_PORT = Ports.free();
    private static final int TABLET_SERVER_PORT = Ports.free();
    private static final GenericContainer<?> SERVER =
            new GenericContainer<>(System.getProperty("jetcdc.yugabyte.image", "yugabytedb/yugabyte:latest"));

    private final String database = "db_" + UUID.randomUUID().toString().replace("-", "");
    private final List<TcpProxy> proxies =
            Stream.of(MASTER_PORT, TABLET_SERVER_PORT).map(TcpProxy::to).toList();

    static {
        SERVER.withCreateContainerCmdModifier(command -> command.getHostConfig()
                .withPortBindings(bind(SQL_PORT, 5433), bind(MASTER_PORT, 7100), bind(TABLET_SERVER_PORT, 9100)));
        SERVER.setCommand(
                "bin/yugabyted",
                "start",
                "--background=false",
                "--ui=false",
                "--callhome=false",
                "--tserver_flags=cdc_send_null_before_image_if_not_exists=true");
        SERVER.start();
    }

    ContainerSubject() {
        awaitServer();
        execute("yugabyte", "CREATE DATABASE " + database);
    }

    @Override
    public boolean has(Feature feature) {
        return feature == Feature.NEW_TABLES;
    }

    @Override
    public String database() {
        return database;
    }

    @Override
    public String schema() {
        return "public";
    }

    @Override
    public void create(Table table) {
        StringBuilder key = new StringBuilder();
        table.keyOf(1)
                .forEach((name, value) -> key.append(name)
                        .append(value instanceof Long ? " bigint, " : value instanceof String ? " text, " : " uuid, "));
        execute(
                database,
                "CREATE TABLE %s (%s version bigint, note text, PRIMARY KEY (%s)) SPLIT INTO 3 TABLETS"
                        .formatted(
                                table.name(),
                                key,
                                String.join(", ", table.keyOf(1).keySet())));
    }

    @Override
    public void commit(List<Write> writes) {
        transact(writes, true);
    }

    @Override
    public void rollBack(List<Write> writes) {
        transact(writes, false);
    }

    @Override
    public Map<Long, Row> read(Table table) {
        try (Connection connection = connect(database);
                ResultSet result = connection.createStatement().executeQuery("SELECT * FROM " + table.name())) {
            Map<Long, Row> rows = new HashMap<>();
            while (result.next()) {
                Map<String, Object> columns = new HashMap<>();
                for (String column : table.columnsOf(Row.of(1, 1)).keySet()) {
                    columns.put(column, result.getObject(column));
                }
                rows.put(Table.idOf(columns), Row.of(columns));
            }
            return rows;
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public void truncate(Table table) {
        throw new UnsupportedOperationException("YugabyteDB does not stream TRUNCATE");
    }

    @Override
    public void addColumn(Table table, String column) {
        execute(database, "ALTER TABLE " + table.name() + " ADD COLUMN " + column + " int");
    }

    @Override
    public CdcSourceBuilder<?> source(int chunkRows, Duration timeout) {
        return YugabyteCdcSources.yugabyte("yugabyte")
                .setMasterAddresses(proxies.get(0).host() + ":" + proxies.get(0).port())
                .setTabletServerAddresses(
                        proxies.get(1).host() + ":" + proxies.get(1).port())
                .setDatabaseName(database)
                .setConnectionTimeout(timeout);
    }

    @Override
    public void disconnect() {
        proxies.forEach(TcpProxy::disconnect);
    }

    @Override
    public void stall() {
        proxies.forEach(TcpProxy::stall);
    }

    @Override
    public void restoreNetwork() {
        proxies.forEach(TcpProxy::restore);
    }

    @Override
    public void crash() {
        SERVER.getDockerClient()
                .restartContainerCmd(SERVER.getContainerId())
                .withTimeout(0)
                .exec();
        disconnect();
        awaitServer();
    }

    @Override
    public void close() {
        restoreNetwork();
        var source = source().build();
        YugabyteCdcSources.listStreams(source).forEach(stream -> YugabyteCdcSources.dropStream(source, stream));
        proxies.forEach(TcpProxy::close);
        execute("yugabyte", "DROP DATABASE " + database);
    }

    private void transact(List<Write> writes, boolean commit) {
        try (Connection connection = connect(database)) {
            connection.setAutoCommit(false);
            for (Write write : writes) {
                write(connection, write);
            }
            if (commit) {
                connection.commit();
            } else {
                connection.rollback();
            }
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    private static void write(Connection connection, Write write) throws SQLException {
        Table table = write.table();
        Map<String, Object> columns = write.row() == null ? Map.of() : table.columnsOf(write.row());
        Map<String, Object> key = write.oldId() == null ? Map.of() : table.keyOf(write.oldId());
        if (write.row() != null && Long.valueOf(write.row().id()).equals(write.oldId())) {
            // Writing the key, even with its own value, would make the update a delete and an insert.
            columns.keySet().removeAll(key.keySet());
        }
        String where = " WHERE " + String.join(" = ? AND ", key.keySet()) + " = ?";
        String sql = columns.isEmpty()
                ? "DELETE FROM " + table.name() + where
                : key.isEmpty()
                        ? "INSERT INTO " + table.name() + " VALUES ("
                                + String.join(", ", Collections.nCopies(columns.size(), "?")) + ")"
                        : "UPDATE " + table.name() + " SET " + String.join(" = ?, ", columns.keySet()) + " = ?" + where;
        List<Object> values = new ArrayList<>(columns.values());
        values.addAll(key.values());
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            for (int i = 0; i < values.size(); i++) {
                statement.setObject(i + 1, values.get(i));
            }
            statement.executeUpdate();
        }
    }

    private static void awaitServer() {
        Wait.until("YugabyteDB to take connections", () -> {
            try (Connection connection = connect("yugabyte")) {
                return connection.isValid(10);
            } catch (SQLException starting) {
                return false;
            }
        });
    }

    private static void execute(String database, String sql) {
        try (Connection connection = connect(database);
                Statement statement = connection.createStatement()) {
            statement.execute(sql);
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    private static Connection connect(String database) throws SQLException {
        return DriverManager.getConnection(
                "jdbc:postgresql://" + Ports.HOST + ":" + SQL_PORT + "/" + database, "yugabyte", "");
    }

    private static PortBinding bind(int port, int inner) {
        return PortBinding.parse(Ports.HOST + ":" + port + ":" + inner);
    }
}
