package io.jetcdc.testkit.contract;

import com.hazelcast.jet.pipeline.StreamStage;
import com.hazelcast.map.IMap;
import io.jetcdc.CdcSinks;
import io.jetcdc.ChangeRecord;
import io.jetcdc.testkit.server.TestCluster;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;

/** One IMap for each table that has a key, kept by {@link CdcSinks#map}. */
public final class Caches implements AutoCloseable {

    private final String prefix = UUID.randomUUID() + "-";
    private final TestCluster cluster;
    private final List<Table> tables;

    public Caches(TestCluster cluster, List<Table> tables, StreamStage<ChangeRecord> records) {
        this.cluster = cluster;
        this.tables = tables.stream().filter(t -> t.key() != Table.Key.NONE).toList();
        for (Table table : this.tables) {
            String name = table.name();
            records.filter(record -> record.table().equals(name))
                    .writeTo(CdcSinks.map(
                            prefix + name, record -> Table.idOf(record.key().toMap()), record -> Row.of(record)));
        }
    }

    /** Describes each id whose entry is not the given row. A table without a key has no map and no differences. */
    public List<String> differences(Table table, Map<Long, Row> truth) {
        if (!tables.contains(table)) {
            return List.of();
        }
        Map<Long, Row> cached = new HashMap<>(map(table));
        Set<Long> ids = new HashSet<>(cached.keySet());
        ids.addAll(truth.keySet());
        return ids.stream()
                .filter(id -> !Objects.equals(cached.get(id), truth.get(id)))
                .map(id ->
                        "%s id %d is %s, but %s in the map".formatted(table.name(), id, truth.get(id), cached.get(id)))
                .toList();
    }

    public IMap<Long, Row> map(Table table) {
        return cluster.member().getMap(prefix + table.name());
    }

    @Override
    public void close() {
        tables.forEach(table -> map(table).destroy());
    }
}
