package io.jetcdc.testkit.yugabyte;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;
import javax.net.ssl.SSLSocketFactory;
import org.jspecify.annotations.Nullable;

/**
 * Three masters and three tablet servers on loopback ports, with one database. It is a stand-in, written from the
 * server's source and documentation: what passes here has not met YugabyteDB. Thread-safe.
 */
public final class Simulator implements AutoCloseable {
    public static final String DATABASE = Store.DATABASE;

    private final Store store;
    private final Faults faults = new Faults();
    private final List<RpcServer> masters = new ArrayList<>();

    /** Starts a cluster; with {@code tls}, one that takes only TLS and asks for the client's certificate. */
    public Simulator(long seed, @Nullable SSLSocketFactory tls) {
        store = new Store(seed);
        for (int i = 0; i < Store.SERVERS; i++) {
            masters.add(server("yb.master.MasterService", new MasterService(store, i), tls));
            store.tabletServers.add(server("yb.cdc.CDCService", new CdcService(store, i), tls));
        }
    }

    public Simulator() {
        this(1, null);
    }

    /** Returns {@code host:port,host:port,host:port}. The first master is not the leader at first. */
    public String masterAddresses() {
        return String.join(",", masters.stream().map(Simulator::address).toList());
    }

    public String tabletServerAddress(int server) {
        return address(store.tabletServers.get(server));
    }

    public Behaviour behaviour() {
        return store.behaviour;
    }

    public Faults faults() {
        return faults;
    }

    /** Creates a table in the schema {@code public}; with 0 tablets, a colocated one. Key columns come first. */
    public void createTable(String name, int tablets, Attribute... columns) {
        change(() -> store.createTable(name, tablets, List.of(columns)));
    }

    /** Creates a partition. Its parent stays an empty table of its own, and nothing shows that they are related. */
    public void createPartition(String parent, String name) {
        change(() -> store.createTable(name, 1, store.named(parent).columns()));
    }

    public void addColumn(String table, Attribute column) {
        alter(table, columns -> columns.add(column));
    }

    public void dropColumn(String table, String name) {
        alter(table, columns -> columns.removeIf(column -> column.name().equals(name)));
    }

    public void dropTable(String name) {
        change(() -> store.tables.remove(store.named(name).id));
    }

    public SimulatedTransaction begin() {
        return ask(() -> new SimulatedTransaction(store));
    }

    /** Returns the truth: a table's rows, in which a NULL may be left out. */
    public List<Map<String, Object>> rows(String name) {
        return ask(() -> {
            SimulatedTable table = store.named(name);
            return table.history.keySet().stream()
                    .map(key -> table.rowAt(key, Long.MAX_VALUE))
                    .filter(Objects::nonNull)
                    .map(Collections::unmodifiableMap)
                    .toList();
        });
    }

    /** Returns the ids of a table's present tablets. */
    public List<String> tablets(String table) {
        return ask(() ->
                store.named(table).leaves().stream().map(tablet -> tablet.id).toList());
    }

    /** Splits the oldest of a table's tablets at once, whatever is unread in it. */
    public void split(String name) {
        change(() -> store.split(store.named(name), store.named(name).leaves().get(0)));
    }

    /** Gives the masters and every tablet a new leader. */
    public void moveLeaders() {
        change(() -> {
            do {
                store.leadingMaster = (store.leadingMaster + 1) % Store.SERVERS;
            } while (masters.get(store.leadingMaster).isDown());
            for (SimulatedTablet tablet : store.tablets.values()) {
                do {
                    tablet.leader = (tablet.leader + 1) % Store.SERVERS;
                } while (store.tabletServers.get(tablet.leader).isDown());
                tablet.electing = true;
            }
        });
    }

    /** Kills the master and the tablet server of one node, of two at most, and elects new leaders. */
    public void killNode(int node) {
        masters.get(node).setDown(true);
        store.tabletServers.get(node).setDown(true);
        moveLeaders();
    }

    /** Closes all connections; new ones work. */
    public void disconnect() {
        masters.forEach(RpcServer::disconnect);
        store.tabletServers.forEach(RpcServer::disconnect);
    }

    /** Does what {@code yb-admin create_change_data_stream} does, with or without a snapshot option. */
    public String createStream(String checkpointType, String recordType, boolean useSnapshot) {
        return ask(() -> store.createStream(recordType, checkpointType, useSnapshot ? 2 : 0).id);
    }

    public List<String> streams() {
        return ask(() -> List.copyOf(store.streams.keySet()));
    }

    public void expireStreams() {
        change(() -> store.streams.values().forEach(stream -> stream.expired = true));
    }

    public void removeFromStreams(String table) {
        change(() -> store.streams.values().forEach(stream -> stream.removedTables.add(store.named(table).id)));
    }

    /** Returns the sum of the log indexes that streams have acknowledged on a table's present tablets. */
    public long acknowledged(String table) {
        return ask(() -> store.streams.values().stream()
                .flatMapToLong(
                        stream -> store.named(table).leaves().stream().mapToLong(tablet -> stream.ofLog(tablet).index))
                .sum());
    }

    /** Returns how often GetChanges has been called on a tablet's leader. */
    public long callsToLeaders() {
        return ask(() -> store.callsToLeaders);
    }

    /** Returns how often GetChanges had to be forwarded to the leader. */
    public long forwardedCalls() {
        return ask(() -> store.forwardedCalls);
    }

    @Override
    public void close() {
        masters.forEach(RpcServer::close);
        store.tabletServers.forEach(RpcServer::close);
    }

    private RpcServer server(String name, RpcServer.Service service, @Nullable SSLSocketFactory tls) {
        return new RpcServer(
                Map.of(name, service, "yb.server.GenericService", new GenericService(store.behaviour)), faults, tls);
    }

    private void alter(String name, Consumer<List<Attribute>> edit) {
        change(() -> {
            List<Attribute> columns = new ArrayList<>(store.named(name).columns());
            edit.accept(columns);
            store.alter(store.named(name), columns);
        });
    }

    private void change(Runnable action) {
        synchronized (store) {
            action.run();
        }
    }

    private <T> T ask(Supplier<T> question) {
        synchronized (store) {
            return question.get();
        }
    }

    private static String address(RpcServer server) {
        return server.host() + ":" + server.port();
    }
}
