package io.jetcdc.internal.capture;

import io.jetcdc.CdcException;
import io.jetcdc.ChangeRecord;
import io.jetcdc.Operation;
import io.jetcdc.internal.capture.SnapshotPlan.Progress;
import io.jetcdc.internal.capture.SnapshotPlan.Slot;
import io.jetcdc.internal.model.record.Provenance;
import io.jetcdc.internal.model.record.RowChange;
import io.jetcdc.internal.model.row.TableSchema;
import io.jetcdc.internal.spi.CaptureContext;
import io.jetcdc.internal.spi.ConnectionLostException;
import io.jetcdc.internal.spi.Database;
import io.jetcdc.internal.spi.SpooledView;
import io.jetcdc.internal.spi.TableView;
import io.jetcdc.internal.spi.ViewPoint;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads one unread range as SYNC records. After an interruption it goes on behind the last row through a new view; a
 * table with no key order has no such place, so it is taken back with a TRUNCATE and read again.
 */
final class RangeReader<P> {
    private final CaptureContext<ChangeRecord> context;
    private final Slot slot;
    private final ViewLease lease;
    private final ObjIntConsumer<Progress> flush;
    private final Provenance provenance;
    private final long time;
    private final P known;
    private final boolean bracketed;
    private final List<Range> read = new ArrayList<>();

    private @Nullable Object @Nullable [] after;
    private @Nullable Range rest;
    private @Nullable Scan scan;
    private int unflushedRows;

    RangeReader(
            CaptureContext<ChangeRecord> context,
            CaptureState<P> state,
            Slot slot,
            int chunkSize,
            ObjIntConsumer<Progress> flush) {
        this.context = context;
        this.slot = slot;
        this.lease = new ViewLease(context::nanoTime, chunkSize);
        this.flush = flush;
        this.provenance = Provenance.of(context.store().source(), state.lineage());
        this.bracketed = state.pending().openBrackets().contains(slot.table());
        this.time = state.mark().time();
        this.known = state.mark().position();
        this.rest = state.plan().range(slot);
        this.after = slot.index() == 0
                ? null
                : state.plan().ranges(slot.table()).get(slot.index() - 1).upTo();
    }

    /**
     * Reads what is left of the range; may be called again after a lost connection.
     *
     * @return false if the view had to be given up, perhaps with its connection
     */
    boolean read(Database<P> database) {
        try {
            readRest(database);
            return true;
        } catch (ViewLease.Expired e) {
            return false;
        } catch (ConnectionLostException e) {
            if (scan != null && scan.cursor.rows() > 0 && lease.isOverdue()) {
                // The server has ended a view that the pipeline held up.
                return false;
            }
            throw e;
        }
    }

    private void readRest(Database<P> database) {
        settle();
        Range range = rest;
        if (range != null && !readThroughView(database, range)) {
            // The point comes before the proof that the table is missing, so that it hides no table made later.
            ViewPoint<P> before = database.now();
            if (!readThroughView(database, range)) {
                long sequence = begin(range, new TableSchema(slot.table(), List.of()));
                finish(range, before.text(), sequence);
            }
        }
    }

    Progress progress() {
        List<Range> ranges = new ArrayList<>(read);
        if (scan != null) {
            ranges.addAll(scan.ranges());
        } else if (rest != null) {
            ranges.add(rest);
        }
        return new Progress(slot, ranges);
    }

    private boolean readThroughView(Database<P> database, Range range) {
        TableView<P> opened = database.openView(slot.table(), known);
        if (opened == null) {
            return false;
        }
        Scan current;
        try (TableView<P> view = opened.keyOrder() == null ? SpooledView.of(opened, context::heard) : opened) {
            if (range.keyOrder() != null && !range.keyOrder().equals(view.keyOrder())) {
                throw new CdcException(
                        CdcException.Kind.DATA,
                        "The primary key of " + slot.table() + " changed during its snapshot, so the"
                                + " rows read so far cannot be told from the rest.",
                        "start the job without saved state.");
            }
            current = new Scan(view, range, begin(range, view.schema()));
            scan = current;
            context.whileBlocked(() -> {
                if (current.isOverdue()) {
                    database.abort();
                }
            });
            lease.read(view, current.cursor, current::row);
        } finally {
            context.whileBlocked(() -> {});
        }
        finish(range, current.point, current.sequence);
        return true;
    }

    /** Takes back earlier rows if need be, and returns the sequence value of the new ones. */
    private long begin(Range range, TableSchema schema) {
        if (!range.truncateFirst()) {
            return range.sequence();
        }
        // Rows with a key overwrite their old copies, so a map need not be emptied for them.
        Operation takeBack = bracketed && schema.keySize() > 0 ? Operation.SYNC_BEGIN : Operation.TRUNCATE;
        emit(RowChange.of(takeBack, schema, null, null, time, range.sequence() + 1, provenance));
        return range.sequence() + 2;
    }

    private void finish(Range range, String point, long sequence) {
        read.add(new Range(range.upTo(), range.keyOrder(), point, sequence, false, 0));
        scan = null;
        rest = null;
        flush();
    }

    /** Turns an interrupted scan into what it read and what is left. */
    private void settle() {
        if (scan != null) {
            List<Range> ranges = scan.ranges();
            after = scan.cursor.position();
            read.addAll(ranges.subList(0, ranges.size() - 1));
            rest = ranges.get(ranges.size() - 1);
            scan = null;
        }
    }

    private void emit(RowChange change) {
        context.emit(change, time, change.heapBytes());
    }

    private void flush() {
        int rows = unflushedRows;
        unflushedRows = 0;
        flush.accept(progress(), rows);
    }

    /** One pass over the range through one view. */
    private final class Scan {
        final Range range;
        final TableSchema schema;
        final @Nullable String order;
        final String point;
        final long sequence;

        final ChunkCursor cursor;

        Scan(TableView<P> view, Range range, long sequence) {
            this.range = range;
            this.schema = view.schema();
            this.order = view.keyOrder();
            this.point = view.point().text();
            this.sequence = sequence;
            this.cursor = new ChunkCursor(view, after, range.upTo());
        }

        void row(@Nullable Object[] row) {
            emit(RowChange.of(Operation.SYNC, schema, null, row, time, sequence, provenance));

            unflushedRows++;
            if (context.batchIsFull()) {
                flush();
                if (isOverdue()) {
                    throw new ViewLease.Expired();
                }
            }
        }

        boolean isOverdue() {
            return order != null && lease.isOverdue();
        }

        /** Returns the range as it stands: perhaps a read part, then the unread rest. */
        List<Range> ranges() {
            long rows = cursor.rows();
            if (rows == 0 || order == null) {
                return List.of(
                        new Range(range.upTo(), range.keyOrder(), null, sequence, rows > 0, range.estimatedRows()));
            }
            return List.of(
                    new Range(cursor.position(), order, point, sequence, false, 0),
                    new Range(range.upTo(), order, null, sequence, false, Math.max(0, range.estimatedRows() - rows)));
        }
    }
}
