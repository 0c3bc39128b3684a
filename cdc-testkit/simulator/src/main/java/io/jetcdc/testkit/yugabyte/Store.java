package io.jetcdc.testkit.yugabyte;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The one database of a simulated cluster. Whoever uses it holds its monitor. */
final class Store {
    static final String DATABASE = "shop";
    static final String NAMESPACE_ID = "00004000000030008000000000000000";
    static final int SERVERS = 3;

    final Behaviour behaviour = new Behaviour();
    final Random random;
    final Map<String, SimulatedTable> tables = new LinkedHashMap<>();
    final Map<String, SimulatedTablet> tablets = new HashMap<>();
    final Map<String, Stream> streams = new LinkedHashMap<>();
    final List<RpcServer> tabletServers = new ArrayList<>();
    int leadingMaster = 1;
    long callsToLeaders;
    long forwardedCalls;

    private final Set<String> lastKeys = new HashSet<>();
    private @Nullable SimulatedTablet colocation;
    private long clock;
    private long lastCommit;

    Store(long seed) {
        random = new Random(seed);
    }

    /** Returns a hybrid time later than any before. */
    long tick() {
        clock = Math.max(clock + 1, System.currentTimeMillis() * 1_000 << 12);
        return clock;
    }

    UUID newUuid() {
        return new UUID(random.nextLong(), random.nextLong());
    }

    String newId() {
        return newUuid().toString().replace("-", "");
    }

    SimulatedTable named(String name) {
        return tables.values().stream()
                .filter(table -> table.name.equals(name))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("There is no table " + name));
    }

    /** With no tablets of its own, a table is colocated. */
    void createTable(String name, int tabletCount, List<Attribute> columns) {
        SimulatedTable table = new SimulatedTable(newId(), name, tabletCount == 0, columns);
        if (table.colocated) {
            colocation = colocation == null ? newTablet(0, SimulatedTablet.HASHES, null) : colocation;
            table.tablets.add(colocation);
        }
        for (int i = 0; i < tabletCount; i++) {
            table.tablets.add(newTablet(
                    SimulatedTablet.HASHES * i / tabletCount, SimulatedTablet.HASHES * (i + 1) / tabletCount, null));
        }
        tables.put(table.id, table);
    }

    void alter(SimulatedTable table, List<Attribute> columns) {
        table.versions.add(columns);
        table.leaves()
                .forEach(tablet ->
                        tablet.log.add(new SimulatedTablet.Entry(tick(), null, List.of(), table, table.version())));
    }

    void split(SimulatedTable table, SimulatedTablet parent) {
        int middle = (parent.start + parent.end) / 2;
        parent.children.add(newTablet(parent.start, middle, parent));
        parent.children.add(newTablet(middle, parent.end, parent));
        table.tablets.addAll(parent.children);
        for (Stream stream : streams.values()) {
            Stream.Progress stored = stream.ofLog(parent);
            parent.children.forEach(child -> stream.ofLog(child).set(stored.index, stored.time, false));
        }
    }

    /** Takes a snapshot option: 0 for none, 1 for NOEXPORT_SNAPSHOT and 2 for USE_SNAPSHOT. */
    Stream createStream(String recordType, String checkpointType, long snapshotOption) {
        Stream stream = new Stream(newId(), recordType, checkpointType, null);
        streams.put(stream.id, stream);
        if (snapshotOption != 0) {
            stream.snapshotTime = tick();
            for (SimulatedTable table : tables.values()) {
                for (SimulatedTablet tablet : table.leaves()) {
                    stream.ofLog(tablet).set(tablet.reveal(), stream.snapshotTime, snapshotOption == 2);
                    stream.ofSnapshot(tablet, table).set(tablet.reveal(), stream.snapshotTime, snapshotOption == 2);
                }
            }
        }
        return stream;
    }

    /** Logs writes at one commit time, which is sometimes that of the commit before, and sometimes out of order. */
    long commit(
            List<SimulatedTablet.Write> writes,
            Map<SimulatedTablet.Write, Map<String, Object>> results,
            @Nullable String transactionId,
            int overtaken) {
        List<String> keys =
                writes.stream().map(write -> write.table().id + write.key()).toList();
        boolean together = overtaken < 0
                && clock == lastCommit
                && random.nextInt(4) == 0
                && keys.stream().noneMatch(lastKeys::contains);
        if (!together) {
            lastKeys.clear();
            lastCommit = tick();
        }
        lastKeys.addAll(keys);
        Map<SimulatedTablet, List<SimulatedTablet.Write>> shares = new LinkedHashMap<>();
        for (SimulatedTablet.Write write : writes) {
            shares.computeIfAbsent(tabletOf(write), tablet -> new ArrayList<>()).add(write);
            Map<String, Object> result = results.get(write);
            if (result != null) {
                write.table()
                        .history
                        .computeIfAbsent(write.key(), key -> new TreeMap<>())
                        .put(lastCommit, result);
            }
        }
        shares.forEach((tablet, share) -> {
            int size = tablet.log.size();
            boolean early =
                    size > tablet.revealed && tablet.log.get(size - 1).transactionId() != null && random.nextBoolean();
            int place = size - (overtaken >= 0 ? overtaken : early ? 1 : 0);
            tablet.log.add(place, new SimulatedTablet.Entry(lastCommit, transactionId, share, null, 0));
        });
        return lastCommit;
    }

    SimulatedTablet tabletOf(SimulatedTablet.Write write) {
        return write.table().leaves().stream()
                .filter(tablet -> tablet.holds(write.key()))
                .findFirst()
                .orElseThrow();
    }

    private SimulatedTablet newTablet(int start, int end, @Nullable SimulatedTablet parent) {
        SimulatedTablet tablet = new SimulatedTablet(newId(), start, end, parent, tick(), tablets.size() % SERVERS);
        tablets.put(tablet.id, tablet);
        return tablet;
    }
}
