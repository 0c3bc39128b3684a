package io.jetcdc.internal.capture;

import io.jetcdc.ChangeRecord;
import io.jetcdc.Operation;
import io.jetcdc.SchemaChange;
import io.jetcdc.internal.model.record.CommitPoint;
import io.jetcdc.internal.model.record.Provenance;
import io.jetcdc.internal.model.record.RowChange;
import io.jetcdc.internal.model.row.Rows;
import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.internal.model.row.TableSchema;
import io.jetcdc.internal.spi.CaptureContext;
import io.jetcdc.internal.spi.PositionLostException;
import io.jetcdc.internal.spi.Transaction;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Numbers and emits the records of the streaming phase, and keeps the {@link LogMark} that describes them. */
final class LogOutput<P> {
    private final CaptureContext<ChangeRecord> context;
    private final CheckpointTracker<P> tracker;
    private final Map<TableId, Count> counts = new HashMap<>();
    private P position;
    private long time;
    private long sequence;
    private @Nullable String transaction;
    private long records;
    private boolean changed;
    private @Nullable Supplier<Set<TableId>> unsettled;
    private @Nullable Set<TableId> announced;
    private long announcedAt = -1;

    /** The rows of one table in the open transaction: those met on this reading, and those dealt with on an earlier one. */
    static final class Count {
        private long met;
        private long earlier;

        /** Counts a row, and tells whether it is new. */
        boolean next() {
            return ++met > earlier;
        }
    }

    LogOutput(CaptureContext<ChangeRecord> context, CheckpointTracker<P> tracker) {
        this.context = context;
        this.tracker = tracker;
        LogMark<P> mark = tracker.state().mark();
        position = mark.position();
        time = mark.time();
        sequence = mark.sequence();
        transaction = mark.transaction();
        records = mark.records();
        mark.rowsRead().forEach((table, rows) -> count(table).earlier = rows);
    }

    String source() {
        return context.store().source();
    }

    P position() {
        return position;
    }

    long time() {
        return time;
    }

    long sequence() {
        return sequence;
    }

    /** Returns how many records the open transaction has given. */
    long records() {
        return records;
    }

    boolean atBoundary() {
        return transaction == null;
    }

    Count count(TableId table) {
        return counts.computeIfAbsent(table, id -> new Count());
    }

    void begin(Transaction<P> next) {
        if (transaction != null && !counts.isEmpty() && !transaction.equals(next.id())) {
            throw new PositionLostException(
                    "Transaction " + transaction + " was partly delivered, but the log now has " + next.id()
                            + " in its place.",
                    null);
        }
        transaction = next.id();
        position = next.start();
        time = Math.max(time, next.commitTime());
    }

    void commit(P next) {
        transaction = null;
        records = 0;
        counts.clear();
        position = next;
        changed = true;
    }

    /** Moves on between transactions. A partly delivered transaction is still to come, and keeps its counts. */
    void progress(P next, long safeTime) {
        if (counts.isEmpty()) {
            transaction = null;
            time = Math.max(time, safeTime);
            position = next;
            changed = true;
        }
    }

    void emit(
            Operation operation,
            TableSchema schema,
            @Nullable Object @Nullable [] before,
            @Nullable Object @Nullable [] after,
            Provenance provenance,
            @Nullable SchemaChange schemaChange) {
        boolean superseded = after != null && !Rows.isWhole(after);
        long index = transaction == null ? 0 : records++;
        RowChange change = new RowChange(
                operation, schema, before, after, time, sequence++, index, provenance, schemaChange, superseded);
        context.emit(change, time, change.heapBytes());
        changed = true;
    }

    /** Has commit points emitted; the supplier gives their tables that are in no state of the database. */
    void markCommitPoints(Supplier<Set<TableId>> tables) {
        unsettled = tables;
    }

    /** Emits a commit point, if they are wanted, this is between transactions and there is news. */
    void commitPoint() {
        if (unsettled == null || !atBoundary()) {
            return;
        }
        Set<TableId> tables = unsettled.get();
        if (announcedAt != sequence || !tables.equals(announced)) {
            announced = tables;
            announcedAt = sequence;
            RowChange point = new CommitPoint(tables).toRecord(source(), time);
            context.emit(point, time, point.heapBytes());
        }
    }

    boolean isFull() {
        return context.batchIsFull();
    }

    void flushIfFull() {
        if (context.batchIsFull()) {
            flush();
        }
    }

    void flushIfChanged() {
        if (changed) {
            flush();
        }
    }

    /** Flushes, and returns the flush's serial number. */
    long flush() {
        commitPoint();
        save();
        changed = false;
        context.watermark(time);
        return tracker.flush();
    }

    /** Writes the mark into the tracker's state. */
    void save() {
        Map<TableId, Long> rowsRead = new HashMap<>();
        counts.forEach((table, count) -> rowsRead.put(table, Math.max(count.met, count.earlier)));
        String partial = rowsRead.isEmpty() ? null : transaction;
        tracker.set(tracker.state().with(new LogMark<>(position, time, sequence, partial, rowsRead, records)));
    }
}
