package io.jetcdc.internal.capture;

import io.jetcdc.ChangeRecord;
import io.jetcdc.Operation;
import io.jetcdc.internal.model.record.Provenance;
import io.jetcdc.internal.model.record.RowChange;
import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.internal.model.row.TableSchema;
import io.jetcdc.internal.spi.CaptureContext;
import java.util.List;
import java.util.Set;

/** Emits the SYNC_BEGIN and the SYNC_END of the snapshot's tables that have {@link PendingReads#openBrackets}. The caller flushes. */
record SnapshotBrackets<P>(CaptureContext<ChangeRecord> context, CheckpointTracker<P> tracker) {
    /** Begins the tables of which nothing has been read, and tells whether there were any. */
    boolean open() {
        CaptureState<P> state = tracker.state();
        List<TableId> unread = state.pending().openBrackets().stream()
                .filter(table -> !state.plan().ranges(table).isEmpty()
                        && state.plan().ranges(table).stream().noneMatch(Range::isRead))
                .toList();
        unread.forEach(table -> emit(
                Operation.SYNC_BEGIN, table, state.plan().ranges(table).get(0).sequence() - 1));
        return !unread.isEmpty();
    }

    void close() {
        CaptureState<P> state = tracker.state();
        long sequence = state.mark().sequence();
        for (TableId table : state.pending().openBrackets()) {
            emit(Operation.SYNC_END, table, sequence++);
        }
        tracker.set(state.with(state.pending().withOpenBrackets(Set.of()))
                .with(state.mark().with(state.mark().position(), sequence)));
    }

    private void emit(Operation marker, TableId table, long sequence) {
        CaptureState<P> state = tracker.state();
        long time = state.mark().time();
        RowChange change = RowChange.of(
                marker,
                new TableSchema(table, List.of()),
                null,
                null,
                time,
                sequence,
                Provenance.of(context.store().source(), state.lineage()));
        context.emit(change, time, change.heapBytes());
    }
}
