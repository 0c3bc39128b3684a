package io.jetcdc.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import io.jetcdc.ChangeRecord;
import io.jetcdc.Operation;
import io.jetcdc.internal.model.record.RowChange;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The tables that records add up to, applied in order. */
final class Replica {
    // By table, then by key. A row without a key is its own, and may repeat.
    private final Map<String, Map<Object, Deque<RowChange>>> tables = new HashMap<>();

    private Replica() {}

    /** Returns the rows as {@link Selected#tables} does. */
    static Map<String, Map<Object, Long>> of(List<ChangeRecord> records) {
        Replica replica = new Replica();
        records.forEach(record -> replica.apply((RowChange) record));
        Map<String, Map<Object, Long>> counts = new TreeMap<>();
        replica.tables.forEach((table, rows) -> rows.values().stream()
                .flatMap(Deque::stream)
                .forEach(record -> count(counts, table, record.value().toMap())));
        return counts;
    }

    static void count(Map<String, Map<Object, Long>> counts, String table, Map<String, Object> row) {
        counts.computeIfAbsent(table, name -> new HashMap<>()).merge(Selected.comparable(row), 1L, Long::sum);
    }

    private void apply(RowChange record) {
        Map<Object, Deque<RowChange>> rows = tables.computeIfAbsent(record.table(), table -> new HashMap<>());
        long refresh = record.provenance().refresh();
        switch (record.operation()) {
            case TRUNCATE -> rows.clear();
            case SYNC_END ->
                rows.values()
                        .forEach(same -> same.removeIf(row -> row.provenance().refresh() != refresh));
            case SYNC, INSERT, UPDATE, DELETE -> change(rows, record);
            default -> assertThat(record.value().toMap()).isEmpty();
        }
    }

    private static void change(Map<Object, Deque<RowChange>> rows, RowChange record) {
        Map<String, Object> key = record.key().toMap();
        if (!key.isEmpty()) {
            rows.remove(Selected.comparable(key));
        } else if (record.oldValue() != null) {
            assertThat(rows.get(Selected.comparable(record.oldValue().toMap()))).isNotEmpty();
            rows.get(Selected.comparable(record.oldValue().toMap())).remove();
        }
        if (record.operation() != Operation.DELETE) {
            rows.computeIfAbsent(
                            Selected.comparable(key.isEmpty() ? record.value().toMap() : key),
                            absent -> new ArrayDeque<>(1))
                    .add(record);
        }
    }
}
