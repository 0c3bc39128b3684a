package io.jetcdc.internal.capture;

import io.jetcdc.internal.model.row.RowKey;
import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.internal.model.row.TableSchema;
import io.jetcdc.internal.spi.Database;
import io.jetcdc.internal.spi.Dialect;
import io.jetcdc.internal.spi.Transaction;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Reads one table in the order of its key while the log streams. Several chunks are on their way at once, between
 * bounds that a reader samples ahead; they come out in order, so one key says how far the reading is.
 */
final class ChunkedReading<P> implements AutoCloseable {
    /** Small enough that the log's records do not wait long behind one, in the queues or in a sink. */
    private static final long CHUNK_BYTES = 1 << 20;

    private static final int FIRST_CHUNK_ROWS = 500;
    private static final int BOUNDS_AT_ONCE = 8;

    private final TableId table;
    private final String keyOrder;
    private final Source<P> source;
    private final Deque<Piece> pieces = new ArrayDeque<>();
    private final Deque<@Nullable Object[]> bounds = new ArrayDeque<>();
    private final Set<ChangeWindow<P>> windows = new LinkedHashSet<>();
    private @Nullable ChangeWindow<P> window;
    private @Nullable CompletableFuture<Chunk> sampling;
    private @Nullable Object @Nullable [] cursor;
    /** Where the last piece ends, unless that is the table's end. */
    private @Nullable Object @Nullable [] planned;

    private boolean moreBounds;
    private boolean plannedToEnd;
    private boolean mismatch;
    private int chunkRows;
    private String flushedFor = "";

    /** What every reading works with. */
    record Source<P>(
            Dialect<P> dialect,
            Database<P> database,
            ChunkReaders<P> readers,
            LogOutput<P> output,
            Collection<Transaction<P>> delivered,
            int maxChunkRows,
            LongSupplier clock) {}

    /**
     * Rows as they are at the log's position.
     *
     * @param end the key that the reading has reached, or null at the table's end
     */
    @SuppressWarnings("ArrayRecordComponent") // Keys are never changed, and steps are not compared.
    record Step(
            TableSchema schema,
            List<ChangeWindow.Row> rows,
            @Nullable Object @Nullable [] end) {}

    /** A range of keys, which is requested once its window is set. */
    private final class Piece {
        final @Nullable Object @Nullable [] after;
        final @Nullable Object @Nullable [] upTo;

        @Nullable
        ChangeWindow<P> window;

        CompletableFuture<Chunk> chunk = new CompletableFuture<>();

        Piece(@Nullable Object @Nullable [] after, @Nullable Object @Nullable [] upTo) {
            this.after = after;
            this.upTo = upTo;
        }
    }

    ChunkedReading(TableId table, String keyOrder, @Nullable Object @Nullable [] cursor, Source<P> source) {
        this.table = table;
        this.keyOrder = keyOrder;
        this.source = source;
        this.cursor = cursor;
        this.chunkRows = Math.min(FIRST_CHUNK_ROWS, source.maxChunkRows);
        // Most tables are small, and end within this piece.
        pieces.add(new Piece(cursor, null));
        plannedToEnd = true;
    }

    /** Tells whether the table is gone or has another key, so that this reading cannot go on. */
    boolean isObsolete() {
        return mismatch;
    }

    /** Tells whether a key lies in what has been emitted. */
    boolean hasPassed(RowKey key) {
        return cursor != null && compare(key.values(), cursor) <= 0;
    }

    void note(Transaction<P> transaction, RowKey key, ChangeWindow.Row row, boolean place) {
        windows.forEach(each -> each.note(transaction, key, row, place));
    }

    void truncated(Transaction<P> transaction) {
        windows.forEach(each -> each.truncated(transaction));
    }

    /** Keeps the readers busy. Called between transactions. */
    void request() {
        takeBounds();
        while (!plannedToEnd && pieces.size() < 2 * source.readers.size() && !(bounds.isEmpty() && moreBounds)) {
            @Nullable Object[] upTo = bounds.poll();
            pieces.add(new Piece(planned, upTo));
            planned = upTo;
            plannedToEnd = upTo == null;
        }
        if (sampling == null && moreBounds && bounds.size() < BOUNDS_AT_ONCE && window().isReady(source.database)) {
            sampling = submit(
                    window(), bounds.isEmpty() ? planned : bounds.getLast(), null, chunkRows, BOUNDS_AT_ONCE, true);
        }
        for (Piece piece : pieces) {
            if (piece.window == null || piece.window.isSpoiled()) {
                ChangeWindow<P> current = window();
                if (!current.isReady(source.database)) {
                    break;
                }
                piece.chunk.cancel(false);
                piece.window = current;
                int limit = (int) Math.min(source.maxChunkRows, 2L * chunkRows);
                piece.chunk = submit(current, piece.after, piece.upTo, limit, 0, piece == pieces.peekFirst());
            }
        }
        windows.removeIf(old -> old != window && pieces.stream().noneMatch(piece -> piece.window == old));
    }

    /** Returns the next rows if they have been read and the log has passed their view. Called between transactions. */
    @Nullable
    Step next() {
        Piece piece = pieces.peekFirst();
        if (piece == null || piece.window == null || piece.window.isSpoiled() || !piece.chunk.isDone()) {
            return null;
        }
        Chunk chunk = piece.chunk.join();
        if (!fits(chunk) || !isBehindLog(chunk)) {
            return null;
        }
        TableSchema schema = Objects.requireNonNull(chunk.schema());
        @Nullable
        Object[] end = chunk.more() ? schema.keyOf(chunk.rows().get(chunk.rows().size() - 1)) : piece.upTo;
        List<ChangeWindow.Row> rows = piece.window.update(
                schema, chunk.rows(), key -> !hasPassed(key), key -> end == null || compare(key.values(), end) <= 0);
        pieces.removeFirst();
        cursor = end;
        if (!chunk.rows().isEmpty()) {
            chunkRows = (int) Math.max(
                    1, Math.min(source.maxChunkRows, CHUNK_BYTES * chunk.rows().size() / chunk.heapBytes()));
        }
        if (chunk.more() && piece.upTo != null) {
            pieces.addFirst(new Piece(end, piece.upTo));
        } else if (chunk.more()) {
            planned = end;
            plannedToEnd = false;
            moreBounds = true;
        }
        return new Step(schema, rows, end);
    }

    @Override
    public void close() {
        pieces.forEach(piece -> piece.chunk.cancel(false));
        if (sampling != null) {
            sampling.cancel(false);
        }
    }

    private void takeBounds() {
        if (sampling != null && sampling.isDone()) {
            Chunk keys = sampling.join();
            sampling = null;
            if (fits(keys)) {
                bounds.addAll(keys.rows());
                moreBounds = keys.more();
            }
        }
    }

    private boolean fits(Chunk chunk) {
        mismatch |= !keyOrder.equals(chunk.keyOrder());
        return !mismatch;
    }

    private boolean isBehindLog(Chunk chunk) {
        if (source.dialect.parseViewPoint(chunk.point()).isBehind(source.output.position())) {
            return true;
        }
        if (!flushedFor.equals(chunk.point())) {
            flushedFor = chunk.point();
            // Asking for the present has an idle server send its log up to there.
            source.database.now();
        }
        return false;
    }

    private ChangeWindow<P> window() {
        if (window == null || window.isStale()) {
            long number = ThreadLocalRandom.current().nextLong();
            window = new ChangeWindow<>(
                    number,
                    source.database.now(),
                    source.delivered,
                    (a, b) -> compare(a.values(), b.values()),
                    source.clock);
            windows.add(window);
        }
        return window;
    }

    private CompletableFuture<Chunk> submit(
            ChangeWindow<P> in,
            @Nullable Object @Nullable [] after,
            @Nullable Object @Nullable [] upTo,
            int rows,
            int keys,
            boolean urgent) {
        P known = source.dialect.narrow(source.output.position(), table);
        return source.readers.submit(
                new ChunkRequest<>(table, known, in.number, after, upTo, keyOrder, rows, keys), urgent);
    }

    private int compare(@Nullable Object[] a, @Nullable Object[] b) {
        return Handover.compare(source.database, keyOrder, a, b);
    }
}
