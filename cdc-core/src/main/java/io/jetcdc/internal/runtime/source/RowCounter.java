package io.jetcdc.internal.runtime.source;

import io.jetcdc.Operation;
import io.jetcdc.internal.model.record.RowChange;
import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.internal.runtime.store.TableRows;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Counts one processor's records by table, on its thread. */
final class RowCounter {
    // Scratch tables come under ever new names.
    private static final int MAX_TABLES = 10_000;

    /** How many rows a capture expects to read of a table, and whether as a refresh. */
    record Estimate(long rows, boolean refresh) {}

    private static final class Count {
        long records;
        long read;
        long firstReadAt;
        long lastReadAt;
        long readWhenSeen;
    }

    private final Map<TableId, Count> counts = new LinkedHashMap<>();
    private @Nullable TableId lastTable;
    private Count last = new Count();

    void count(RowChange change) {
        TableId table = change.tableSchema().id();
        Operation operation = change.operation();
        if (operation == Operation.SYNC) {
            Count count = countOf(table);
            count.records++;
            if (count.read++ == 0) {
                count.firstReadAt = System.nanoTime();
            }
        } else if (operation.isRowChange() || operation == Operation.TRUNCATE) {
            countOf(table).records++;
        } else if (operation == Operation.SYNC_BEGIN) {
            countOf(table).read = 0;
        }
    }

    Map<String, TableRows> tables(Map<TableId, Estimate> estimates) {
        estimates.keySet().forEach(this::countOf);
        Map<String, TableRows> tables = new HashMap<>();
        counts.forEach((table, count) -> {
            if (count.read != count.readWhenSeen) {
                count.readWhenSeen = count.read;
                count.lastReadAt = System.nanoTime();
            }
            Estimate estimate = estimates.getOrDefault(table, new Estimate(0, false));
            long rate = (long) (count.read * 1e9 / Math.max(1, count.lastReadAt - count.firstReadAt));
            tables.put(
                    table.toString(), new TableRows(count.records, count.read, estimate.rows, rate, estimate.refresh));
        });
        return tables;
    }

    @SuppressWarnings("ReferenceEquality") // Neighbouring records share their schema, which saves the look-up.
    private Count countOf(TableId table) {
        if (table != lastTable) {
            lastTable = table;
            last = counts.computeIfAbsent(table, absent -> new Count());
            if (counts.size() > MAX_TABLES) {
                counts.remove(counts.keySet().iterator().next());
            }
        }
        return last;
    }
}
