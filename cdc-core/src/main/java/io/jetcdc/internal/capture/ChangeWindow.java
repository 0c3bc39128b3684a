package io.jetcdc.internal.capture;

import io.jetcdc.internal.model.row.RowKey;
import io.jetcdc.internal.model.row.Rows;
import io.jetcdc.internal.model.row.TableSchema;
import io.jetcdc.internal.spi.Database;
import io.jetcdc.internal.spi.Transaction;
import io.jetcdc.internal.spi.ViewPoint;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The changes of a table that the log has delivered since a low mark, which every view of this window sees.
 *
 * <p>A chunk is emitted only once the log has passed its view. By then, a key that is not here has not changed between
 * the low mark and the log's position, so the view, which lies between the two, has it right. For a key that is here,
 * the log's latest row is right. So it does not matter which of these changes the view saw.
 */
final class ChangeWindow<P> {
    private static final long MAX_AGE_NANOS = TimeUnit.SECONDS.toNanos(2);
    private static final long ROOMY_BYTES = 4 << 20;
    private static final long MAX_BYTES = 16 << 20;
    private static final int ENTRY_BYTES = 128;

    final long number;
    private final ViewPoint<P> low;
    private final LongSupplier clock;
    private final long openedAt;
    private final Map<RowKey, Row> latest = new HashMap<>();
    private final PriorityQueue<RowKey> inserted;
    private List<Transaction<P>> invisible;
    private long bytes;
    private boolean spoiled;

    /** A row with its columns; without values, it was deleted. */
    @SuppressWarnings("ArrayRecordComponent") // Rows are never changed, and not compared here.
    record Row(TableSchema schema, @Nullable Object @Nullable [] values) {}

    /** Takes the transactions delivered last: a commit is logged a moment before views see it. */
    ChangeWindow(
            long number,
            ViewPoint<P> low,
            Collection<Transaction<P>> delivered,
            Comparator<RowKey> order,
            LongSupplier clock) {
        this.clock = clock;
        this.openedAt = clock.getAsLong();
        this.number = number;
        this.low = low;
        this.inserted = new PriorityQueue<>(order);
        this.invisible =
                delivered.stream().filter(transaction -> !low.saw(transaction)).toList();
    }

    /** Tells whether a view opened now would see all that was delivered before this window. */
    boolean isReady(Database<P> database) {
        if (!invisible.isEmpty()) {
            ViewPoint<P> now = database.now();
            invisible = invisible.stream()
                    .filter(transaction -> !now.saw(transaction))
                    .toList();
        }
        return invisible.isEmpty();
    }

    /** Tells whether further chunks should have a new window, and with it new views. */
    boolean isStale() {
        return spoiled || bytes > ROOMY_BYTES || (invisible.isEmpty() && clock.getAsLong() - openedAt > MAX_AGE_NANOS);
    }

    /** Tells whether the changes were given up, so that the chunks of this window must be read again. */
    boolean isSpoiled() {
        return spoiled;
    }

    /** Notes a change; {@code place} if its row is new and a view that missed it must still deliver it. */
    void note(Transaction<P> transaction, RowKey key, Row row, boolean place) {
        if (spoiled || low.saw(transaction)) {
            return;
        }
        latest.put(key, row);
        if (place) {
            inserted.add(key);
        }
        bytes += ENTRY_BYTES + Rows.heapBytes(row.values);
        if (bytes > MAX_BYTES) {
            spoil();
        }
    }

    void truncated(Transaction<P> transaction) {
        if (!low.saw(transaction)) {
            spoil();
        }
    }

    /** Returns the rows of a chunk as they are at the log's position. The predicates tell where a key lies. */
    List<Row> update(
            TableSchema schema,
            List<@Nullable Object[]> rows,
            Predicate<RowKey> afterStart,
            Predicate<RowKey> upToEnd) {
        Set<RowKey> missed = new LinkedHashSet<>();
        while (!inserted.isEmpty() && upToEnd.test(inserted.element())) {
            RowKey key = inserted.remove();
            if (afterStart.test(key)) {
                missed.add(key);
            }
        }
        List<Row> updated = new ArrayList<>(rows.size());
        for (@Nullable Object[] row : rows) {
            Row logged = null;
            if (!latest.isEmpty()) {
                RowKey key = RowKey.of(schema, row);
                missed.remove(key);
                logged = latest.get(key);
            }
            updated.add(logged == null ? new Row(schema, row) : logged);
        }
        missed.forEach(key -> updated.add(Objects.requireNonNull(latest.get(key))));
        return updated;
    }

    private void spoil() {
        spoiled = true;
        latest.clear();
        inserted.clear();
    }
}
