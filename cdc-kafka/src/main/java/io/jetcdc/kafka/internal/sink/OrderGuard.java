package io.jetcdc.kafka.internal.sink;

import io.jetcdc.CdcException;
import io.jetcdc.Operation;
import io.jetcdc.Tablet;
import io.jetcdc.internal.model.record.RowChange;
import io.jetcdc.internal.model.row.TableId;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Stops the job at a record that a later one has overtaken, before it is sent. Jet keeps the order from a source straight
 * to a sink, but not through parallel stages unless the pipeline asks for it, and a sink cannot see whether it did.
 */
final class OrderGuard {

    /** Records whose sequence values can be compared: those of a source, of one table, or of its part in a tablet. */
    private record Lane(
            long sequenceSource,
            @Nullable TableId table,
            @Nullable String tablet) {}

    private static final class Seen {
        /** No record below this may come any more. */
        long floor = Long.MIN_VALUE;

        long highest = Long.MIN_VALUE;
    }

    private final Map<Lane, Seen> lanes = new HashMap<>();

    void check(RowChange change) {
        long sequence = change.sequenceValue();
        Tablet tablet = change.tablet();
        TableId table = change.tableSchema().id();
        Seen log = seen(change, tablet == null ? null : table, tablet == null ? null : tablet.id());
        boolean late = sequence < log.floor;
        if (isFromLog(change)) {
            log.floor = sequence;
        } else if (tablet == null) {
            // A snapshot is read by several processors at once. Only a marker has an order against its table's rows.
            Seen snapshot = seen(change, table, null);
            boolean marker = change.row() == null;
            late |= sequence < (marker ? snapshot.highest : snapshot.floor);
            snapshot.floor = marker ? sequence : snapshot.floor;
            snapshot.highest = Math.max(snapshot.highest, sequence);
        }
        if (late) {
            throw new CdcException("A record of " + table + " reached the Kafka sink after a later one, and was not"
                    + " written. Call setPreserveOrder(true) on the pipeline, and do not rebalance or group before the"
                    + " sink");
        }
    }

    private Seen seen(RowChange change, @Nullable TableId table, @Nullable String tablet) {
        return lanes.computeIfAbsent(new Lane(change.sequenceSource(), table, tablet), lane -> new Seen());
    }

    private static boolean isFromLog(RowChange change) {
        Operation operation = change.operation();
        return (operation != Operation.SYNC && operation != Operation.TRUNCATE && operation != Operation.SYNC_BEGIN)
                || change.provenance().position() != null
                || change.provenance().refresh() != 0;
    }
}
