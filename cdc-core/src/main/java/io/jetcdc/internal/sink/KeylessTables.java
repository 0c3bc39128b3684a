package io.jetcdc.internal.sink;

import io.jetcdc.CdcException;
import io.jetcdc.ChangeRecord;
import io.jetcdc.Operation;
import io.jetcdc.internal.model.row.SourceTable;
import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.internal.spi.NameFilter;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/**
 * The tables that a map cannot mirror for now, because they have no key. The source reads such a table again once it
 * has one; until then its rows are passed over, and its entries stay as they were.
 */
final class KeylessTables {
    private final String mapName;
    private final SinkJob job;
    private final Set<SourceTable> waiting;
    private final Map<SourceTable, Long> newest = new HashMap<>();

    /** When a snapshot row came, of tables for which no reading has been announced yet. */
    private final Map<SourceTable, Long> unannounced = new HashMap<>();

    private final Set<SourceTable> announced;

    KeylessTables(String mapName, SinkJob job, Collection<SourceTable> restored) {
        this.mapName = mapName;
        this.job = job;
        this.waiting = new LinkedHashSet<>(restored);
        this.announced = new HashSet<>(restored);
    }

    /** Tells whether a record is to be passed over. Takes the time in the units of {@link #settle}. */
    boolean passesOver(ChangeRecord record, long now) {
        SourceTable table = Routing.tableOf(record);
        Operation operation = record.operation();
        // A TRUNCATE that is no part of a reading says that the table is empty, which a map can spec.
        boolean passed = !record.hasKey() && (operation != Operation.TRUNCATE || record.transactionId() == null);
        if (passed && !job.canReadAgain() && operation.isRowChange()) {
            throw refusal(table.table());
        } else if (passed && operation == Operation.SYNC_BEGIN) {
            announced.add(table);
        } else if (passed && operation == Operation.SYNC) {
            unannounced.putIfAbsent(table, now);
        }
        if (newest.merge(table, record.sequenceValue(), Math::max) == record.sequenceValue()) {
            if (!passed) {
                waiting.remove(table);
            } else if (job.canReadAgain() && waiting.add(table)) {
                job.warn(table.table() + " has no primary key, so the map '" + mapName + "' takes none of its rows for"
                        + " now. Remedy: add one, and the table is read; or leave it out with setTableExcludeList.");
            }
        }
        return passed;
    }

    /** Refuses a table of the first snapshot, once no SYNC_BEGIN can be on its way that would make it a later one. */
    void settle(long upTo) {
        unannounced.keySet().removeAll(announced);
        unannounced.forEach((table, arrivedAt) -> {
            if (arrivedAt <= upTo) {
                throw refusal(table.table());
            }
        });
    }

    Set<SourceTable> waiting() {
        return Set.copyOf(waiting);
    }

    private static CdcException refusal(TableId table) {
        return new CdcException(
                CdcException.Kind.DESTINATION,
                "The table " + table + " has no primary key, so a map cannot mirror it.",
                "add a"
                        + " primary key, or leave the table out with setTableExcludeList("
                        + NameFilter.javaLiteral(table.toString())
                        + ") or a filter before the sink. On MySQL, MariaDB and PostgreSQL, setSkipUnreadyTables(true) has"
                        + " the map wait for the key.");
    }
}
