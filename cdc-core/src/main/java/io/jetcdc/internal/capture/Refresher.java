package io.jetcdc.internal.capture;

import io.jetcdc.ChangeRecord;
import io.jetcdc.Operation;
import io.jetcdc.internal.model.record.Provenance;
import io.jetcdc.internal.model.row.RowKey;
import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.internal.model.row.TableSchema;
import io.jetcdc.internal.spi.CaptureContext;
import io.jetcdc.internal.spi.Flag;
import io.jetcdc.internal.spi.LogReader;
import io.jetcdc.internal.spi.RefreshCause;
import io.jetcdc.internal.spi.SpooledView;
import io.jetcdc.internal.spi.SqlSettings;
import io.jetcdc.internal.spi.TableView;
import io.jetcdc.internal.spi.Transaction;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Reads tables while the log streams, one after another, each between a SYNC_BEGIN and a SYNC_END. The readers run the
 * queries, and their rows join the log's records here, so a key's records stay in order with no barrier.
 *
 * <p>A table that is read again loses none of its changes. One that is read for the first time has the changes of a key
 * left out until that key is read, so it gets one SYNC and then exactly its later changes, as in the first snapshot.
 */
final class Refresher<P> implements AutoCloseable {
    private static final int REMEMBERED_TRANSACTIONS = 256;
    /** After so many, a reading goes on to its end under further DDL, and another follows. */
    private static final int MAX_STARTS = 3;
    /** How long a busy log may keep the next chunk back. */
    private static final long LOG_TURN_NANOS = TimeUnit.MILLISECONDS.toNanos(20);

    private final SqlSettings settings;
    private final CaptureContext<ChangeRecord> context;
    private final CheckpointTracker<P> tracker;
    private final ChunkedReading.Source<P> source;
    private final Deque<Transaction<P>> delivered;
    private final LogOutput<P> output;
    private final LogReader<P> log;
    private final RefreshSchedule<P> schedule;
    private final Map<TableId, Integer> starts = new HashMap<>();
    private @Nullable Description description;
    private @Nullable ChunkedReading<P> chunked;
    private @Nullable TableView<P> whole;
    private boolean resumed;
    private long emittedAt;

    private record Description(TableId table, CompletableFuture<Chunk> answer) {}

    /** Takes the transactions delivered last, which outlast a connection. */
    Refresher(
            SqlSettings settings,
            CaptureContext<ChangeRecord> context,
            CheckpointTracker<P> tracker,
            ChunkedReading.Source<P> source,
            Deque<Transaction<P>> delivered,
            LogReader<P> log) {
        this.settings = settings;
        this.context = context;
        this.tracker = tracker;
        this.source = source;
        this.delivered = delivered;
        this.output = source.output();
        this.log = log;
        this.schedule = new RefreshSchedule<>(source.database(), context::nanoTime);
        this.emittedAt = context.nanoTime();
        PendingReads.Reading reading = pending().current();
        String keyOrder = reading == null ? null : reading.keyOrder();
        if (reading != null && keyOrder != null) {
            chunked = new ChunkedReading<>(reading.table(), keyOrder, reading.cursor(), source);
            resumed = true;
        } else {
            set(pending().startedOver(false));
        }
    }

    /** Has a table read, because of something that the log has just reached. */
    void request(TableId table, RefreshCause cause) {
        CaptureState<P> state = tracker.state();
        boolean unwanted = cause != RefreshCause.LOG_GAP && !settings.is(Flag.REFRESH_ON_SCHEMA_CHANGE);
        if (unwanted || (cause == RefreshCause.ROWS_ALTERED && !state.known().contains(table))) {
            return;
        }
        if (pending().isReading(table) && starts.getOrDefault(table, 0) < MAX_STARTS) {
            startOver();
        } else if (description != null && description.table.equals(table)) {
            close();
        }
        tracker.set(tracker.state().refreshing(List.of(table), PendingReads.AUTOMATIC));
        schedule.disturbed(table);
    }

    void hurry() {
        schedule.hurry();
    }

    /** Tells whether the next step is moments away, so that the caller should wait for the readers and not the log. */
    boolean isBusy() {
        return chunked != null || whole != null || schedule.isImminent();
    }

    /** Notes a change of a table that is being read or waits for its first reading, and tells whether to deliver it. */
    boolean admits(Transaction<P> transaction, Operation operation, TableSchema schema, @Nullable Object[] row) {
        PendingReads.Reading reading = pending().current();
        if (reading == null || !reading.table().equals(schema.id())) {
            return !pending().isUnread(schema.id());
        } else if (chunked == null) {
            return !reading.refresh().first();
        } else if (reading.keyShape() != null && !reading.keyShape().equals(schema.keyShape())) {
            startOver();
            return !pending().isUnread(schema.id());
        }
        RowKey key = RowKey.of(schema, row);
        boolean deletion = operation == Operation.DELETE;
        boolean withheld = reading.refresh().first() && !chunked.hasPassed(key);
        ChangeWindow.Row image = new ChangeWindow.Row(schema, deletion ? null : row);
        chunked.note(transaction, key, image, withheld && operation == Operation.INSERT);
        // Before a restart, a sink may have got rows beyond the saved cursor.
        return !withheld || (deletion && resumed);
    }

    /** Does the same for a TRUNCATE. */
    boolean admitsTruncate(Transaction<P> transaction, TableId table) {
        if (chunked != null && pending().isReading(table)) {
            chunked.truncated(transaction);
        }
        return !pending().isUnread(table);
    }

    /** Remembers a delivered transaction, since a view that is opened later must see it. Only those with rows count: a
     * log reader also reports transactions of its own making, as for a change of the catalog, and no view ever sees those. */
    void wroteRows(Transaction<P> transaction) {
        Transaction<P> last = delivered.peekLast();
        if (last == null || !last.id().equals(transaction.id())) {
            if (delivered.size() == REMEMBERED_TRANSACTIONS) {
                delivered.remove();
            }
            delivered.add(transaction);
        }
    }

    /** Takes the next step. Called between transactions; {@code logIdle} if nothing of the log is ready. */
    void advance(boolean logIdle) {
        PendingReads.Reading reading = pending().current();
        if (reading != null && log.waiting().containsKey(reading.table())) {
            startOver();
        } else if (chunked != null) {
            advance(chunked, logIdle);
        } else if (whole != null) {
            if (whole.point().isBehind(output.position())) {
                emitWhole(whole);
            }
        } else if (description != null) {
            if (description.answer.isDone()) {
                begin(description.table, description.answer.join());
            }
        } else if (!pending().queue().isEmpty()) {
            describeNext();
        }
    }

    /** Emits a table that is read in one piece, if its view did not see the transaction that is about to start. */
    void before(Transaction<P> transaction) {
        if (whole != null && output.atBoundary() && !whole.point().saw(transaction)) {
            emitWhole(whole);
        }
    }

    @Override
    public void close() {
        if (description != null) {
            description.answer.cancel(false);
        }
        if (chunked != null) {
            chunked.close();
        }
        if (whole != null) {
            whole.close();
        }
        description = null;
        chunked = null;
        whole = null;
        resumed = false;
    }

    private void describeNext() {
        Set<TableId> waiting = log.waiting().keySet();
        if (waiting.stream().anyMatch(pending()::isUnread)) {
            // Nobody lacks their rows, and the log reader asks again once they can be read.
            PendingReads queued = pending();
            set(queued.without(table -> waiting.contains(table) && queued.isUnread(table)));
        }
        TableId table = schedule.next(pending().queue().keySet(), waiting, output.position());
        if (table != null) {
            P known = source.dialect().narrow(output.position(), table);
            long window = ThreadLocalRandom.current().nextLong();
            description = new Description(
                    table,
                    source.readers().submit(new ChunkRequest<>(table, known, window, null, null, null, 0, 0), true));
        }
    }

    private void begin(TableId table, Chunk found) {
        description = null;
        TableSchema schema = found.schema();
        String keyOrder = found.keyOrder();
        if (schema != null && keyOrder == null) {
            TableView<P> view = source.database().openView(table, output.position());
            whole = view;
            if (view == null || !delivered.stream().allMatch(view.point()::saw)) {
                close();
                return;
            }
            whole = null;
            whole = SpooledView.of(view, log::keepAlive);
            schema = view.schema();
        }
        if (schema != null) {
            context.expectRows(table, source.database().estimateRows(table), true);
        }
        schedule.begun(table);
        if (schema == null && pending().isUnread(table) && !tracker.mayHaveBegun(table)) {
            set(pending().without(table::equals));
            output.flush();
            return;
        } else if (pending().isUnread(table)) {
            tracker.noteBegun(table);
        }
        TableSchema shown = schema == null ? new TableSchema(table, List.of()) : schema;
        context.logger().info("Reading " + table);
        starts.merge(table, 1, Integer::sum);
        tracker.set(tracker.state().knowing(List.of(table)).with(pending().begin(table, keyOrder, shown.keyShape())));
        mark(Operation.SYNC_BEGIN, shown);
        if (schema == null) {
            tracker.set(tracker.state().forgetting(table));
            end(shown);
        } else if (keyOrder != null) {
            chunked = new ChunkedReading<>(table, keyOrder, null, source);
            chunked.request();
        }
    }

    private void advance(ChunkedReading<P> reading, boolean logIdle) {
        boolean turn =
                (logIdle || context.nanoTime() - emittedAt > LOG_TURN_NANOS) && (!logIdle || !context.isBackedUp());
        if (!turn) {
            return;
        }
        ChunkedReading.Step step = reading.next();
        if (reading.isObsolete()) {
            startOver();
            return;
        }
        if (step != null) {
            // The cursor moves with the chunk as a whole, so the chunk is one batch.
            Provenance provenance = provenance(step.schema().id());
            for (ChangeWindow.Row row : step.rows()) {
                if (row.values() != null) {
                    output.emit(Operation.SYNC, row.schema(), null, row.values(), provenance, null);
                }
            }
            @Nullable Object[] cursor = step.end();
            if (cursor == null) {
                end(step.schema());
                return;
            }
            set(pending()
                    .withCursor(
                            cursor,
                            Objects.requireNonNull(pending().current()).keyOrder(),
                            step.schema().keyShape()));
            output.flush();
            emittedAt = context.nanoTime();
        }
        reading.request();
    }

    /** A table with no key order cannot be cut up, so the log pauses while it is read. */
    private void emitWhole(TableView<P> view) {
        TableSchema schema = view.schema();
        Provenance provenance = provenance(schema.id());
        if (schema.keySize() == 0
                && !Objects.requireNonNull(pending().current()).refresh().first()) {
            // Rows without a key cannot overwrite their old copies.
            output.emit(Operation.TRUNCATE, schema, null, null, provenance, null);
        }
        view.read(null, null, Integer.MAX_VALUE, row -> {
            output.emit(Operation.SYNC, schema, null, row, provenance, null);
            if (output.isFull()) {
                output.flush();
                log.keepAlive();
            }
        });
        // The view may have seen transactions that the log has yet to reach. The hand-over leaves them out.
        Range read = new Range(null, null, view.point().text(), 0, false, 0);
        tracker.set(tracker.state().with(tracker.state().plan().with(Map.of(schema.id(), List.of(read)))));
        end(schema);
    }

    private void end(TableSchema schema) {
        mark(Operation.SYNC_END, schema);
        starts.remove(schema.id());
        close();
        set(pending().ended());
        output.flush();
    }

    private void startOver() {
        PendingReads.Reading reading = Objects.requireNonNull(pending().current());
        set(pending().startedOver(reading.cursor() == null && !resumed));
        schedule.disturbed(reading.table());
        close();
    }

    private void mark(Operation marker, TableSchema schema) {
        if (settings.is(Flag.SYNC_MARKERS) || pending().refreshNumber(schema.id()) != 0) {
            output.emit(marker, schema, null, null, provenance(schema.id()), null);
        }
    }

    private Provenance provenance(TableId table) {
        return Provenance.of(context.store().source(), tracker.state().lineage())
                .withRefresh(pending().refreshNumber(table));
    }

    private PendingReads pending() {
        return tracker.state().pending();
    }

    private void set(PendingReads pending) {
        tracker.set(tracker.state().with(pending));
    }
}
