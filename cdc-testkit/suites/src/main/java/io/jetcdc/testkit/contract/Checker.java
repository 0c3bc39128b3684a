package io.jetcdc.testkit.contract;

import com.hazelcast.jet.pipeline.Sinks;
import com.hazelcast.jet.pipeline.StreamStage;
import io.jetcdc.ChangeRecord;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Counts lost, repeated and reordered records, in one {@link VersionTracker} for each table. In a job the ledgers are
 * snapshotted state, so a restart takes back exactly what Jet takes back. The members must be in this JVM.
 */
public final class Checker implements AutoCloseable {

    private final Map<String, VersionTracker> ledgers = new ConcurrentHashMap<>();

    /** Checks a stage. A restored ledger shows here with its table's next record: see {@link Writers#touchAll}. */
    public void attachTo(StreamStage<ChangeRecord> records) {
        Handle<Map<String, VersionTracker>> shown = Handle.to(ledgers);
        records.groupingKey(ChangeRecord::table)
                .mapStateful(VersionTracker::new, (ledger, table, record) -> {
                    ledger.accept(record);
                    shown.get().put(table, ledger);
                    return null;
                })
                .setName("checker")
                .setLocalParallelism(1)
                .writeTo(Sinks.noop())
                .setLocalParallelism(1);
    }

    /** Checks a record outside a job. */
    public void accept(ChangeRecord record) {
        ledger(record.table()).accept(record);
    }

    public VersionTracker ledger(String table) {
        return ledgers.computeIfAbsent(table, name -> new VersionTracker());
    }

    public long records() {
        return ledgers.values().stream().mapToLong(VersionTracker::records).sum();
    }

    /** Returns what the order of the records shows; a loss at an id's end shows in {@link #differences} only. */
    public Counts counts() {
        return ledgers.values().stream().map(VersionTracker::counts).reduce(Counts.NONE, Counts::plus);
    }

    public List<String> examples() {
        return ledgers.values().stream()
                .flatMap(ledger -> ledger.examples().stream())
                .toList();
    }

    /** Describes each id for which the records do not add up to the given rows. */
    public List<String> differences(Table table, Map<Long, Row> truth) {
        Map<Long, Long> seen = ledger(table.name()).rows();
        Set<Long> ids = new HashSet<>(seen.keySet());
        ids.addAll(truth.keySet());
        return ids.stream()
                .filter(row -> !Objects.equals(
                        seen.get(row), truth.containsKey(row) ? truth.get(row).version() : null))
                .map(row ->
                        "%s id %d is %s, not version %s".formatted(table.name(), row, truth.get(row), seen.get(row)))
                .toList();
    }

    @Override
    public void close() {
        ledgers.clear();
    }
}
