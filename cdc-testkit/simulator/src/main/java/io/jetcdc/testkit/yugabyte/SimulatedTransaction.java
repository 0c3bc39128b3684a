package io.jetcdc.testkit.yugabyte;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Writes to a simulated cluster. Transactions that are open at once must not touch the same row. */
public final class SimulatedTransaction {
    private final Store store;
    private final UUID id;
    private final List<SimulatedTablet.Write> writes = new ArrayList<>();
    private final Map<SimulatedTablet.Write, Map<String, Object>> results = new IdentityHashMap<>();
    private final Map<String, Map<String, Object>> own = new HashMap<>();

    SimulatedTransaction(Store store) {
        this.store = store;
        this.id = store.newUuid();
    }

    /** Inserts a row; a column that is left out is NULL. */
    public SimulatedTransaction insert(String table, Map<String, ?> row) {
        return write(table, Records.INSERT, row);
    }

    /** Writes the given columns of the row with the given key. */
    public SimulatedTransaction update(String table, Map<String, ?> keyAndColumns) {
        return write(table, Records.UPDATE, keyAndColumns);
    }

    public SimulatedTransaction delete(String table, Map<String, ?> key) {
        return write(table, Records.DELETE, key);
    }

    /** Makes writes after a savepoint, and rolls back to it. */
    public SimulatedTransaction rolledBack(Consumer<SimulatedTransaction> work) {
        int savepoint = writes.size();
        Map<String, Map<String, Object>> before = new HashMap<>(own);
        work.accept(this);
        List<SimulatedTablet.Write> undone = writes.subList(savepoint, writes.size());
        undone.forEach(results::remove);
        if (store.behaviour.filtersRollbacks) {
            undone.clear();
        }
        own.clear();
        own.putAll(before);
        return this;
    }

    /** Commits. A transaction that is never committed is an aborted one. */
    public void commit() {
        commit(-1);
    }

    /** Commits, and enters the log ahead of some earlier commits; for -1, sometimes ahead of one. */
    public void commit(int overtaken) {
        synchronized (store) {
            long time = store.commit(writes, results, writes.size() == 1 ? null : id.toString(), overtaken);
            if (store.behaviour.legacy) {
                writes.stream()
                        .map(store::tabletOf)
                        .distinct()
                        .forEach(tablet -> tablet.legacyLog.add(Records.legacyApply(store.tick(), id, time)));
            }
        }
    }

    private SimulatedTransaction write(String name, int op, Map<String, ?> columns) {
        synchronized (store) {
            SimulatedTable table = store.named(name);
            Map<String, Object> written = new LinkedHashMap<>(columns);
            String key = table.keyOf(written);
            Map<String, Object> before = table.rowAt(key, Long.MAX_VALUE);
            Map<String, Object> previous = present(own.getOrDefault(table.id + key, before));
            if ((previous == null) != (op == Records.INSERT)) {
                throw new IllegalArgumentException(
                        columns + (previous == null ? " is not in " : " is already in ") + name);
            }
            Map<String, Object> result = new HashMap<>();
            if (op != Records.DELETE) {
                result.putAll(previous == null ? Map.of() : previous);
                result.putAll(written);
            }
            // Each column is a write of its own, so write ids have gaps.
            SimulatedTablet.Write write = new SimulatedTablet.Write(
                    table, table.version(), key, op, written, before, previous, 3 * writes.size() + 2);
            writes.add(write);
            results.put(write, result);
            own.put(table.id + key, result);
            if (store.behaviour.legacy) {
                store.tabletOf(write).legacyLog.add(Records.legacyWrite(store.tick(), id, write));
            }
            return this;
        }
    }

    private static @Nullable Map<String, Object> present(@Nullable Map<String, Object> row) {
        return row == null || row.isEmpty() ? null : row;
    }
}
