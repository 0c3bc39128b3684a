package io.jetcdc.internal.capture;

import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.internal.model.row.TableSchema;
import io.jetcdc.internal.spi.Database;
import io.jetcdc.internal.spi.Dialect;
import io.jetcdc.internal.spi.Transaction;
import io.jetcdc.internal.spi.ViewPoint;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * Decides which logged changes the snapshot already holds.
 *
 * <p>The log starts before any view opens, so it holds every change that some view missed, and also some that views
 * saw. Each key lies in exactly one range, and each range was read through exactly one view. The database orders the
 * writers of one key, so that view saw a prefix of the key's changes, and its SYNC record (or the lack of one) is the
 * outcome of that prefix. Dropping a change exactly when the view of its key saw its transaction therefore leaves each
 * key with one SYNC and all later changes. Once the log has passed every view, nothing is left to drop.
 */
final class Handover<P> {
    /** What the views of a table say of a transaction. */
    enum Seen {
        BY_ALL,
        BY_SOME,
        BY_NONE
    }

    private final Database<P> database;
    private final SnapshotPlan plan;
    private final Map<String, ViewPoint<P>> points = new HashMap<>();
    private final Queue<ViewPoint<P>> ahead;

    Handover(Dialect<P> dialect, Database<P> database, SnapshotPlan plan) {
        this.database = database;
        this.plan = plan;
        for (List<Range> ranges : plan.tables().values()) {
            ranges.forEach(
                    range -> points.computeIfAbsent(Objects.requireNonNull(range.view()), dialect::parseViewPoint));
        }
        this.ahead = new ArrayDeque<>(points.values());
    }

    /** Tells whether the log has passed every view. */
    boolean isOver(P position) {
        while (!ahead.isEmpty() && ahead.element().isBehind(position)) {
            ahead.remove();
        }
        return ahead.isEmpty();
    }

    Seen seen(TableId table, Transaction<P> transaction) {
        List<Range> ranges = plan.ranges(table);
        long views = ranges.stream().filter(range -> saw(range, transaction)).count();
        return views == 0 ? Seen.BY_NONE : views == ranges.size() ? Seen.BY_ALL : Seen.BY_SOME;
    }

    /** Tells whether the view that read a row's key saw the transaction. */
    boolean sawRow(TableSchema schema, @Nullable Object[] row, Transaction<P> transaction) {
        List<Range> ranges = plan.ranges(schema.id());
        @Nullable Object[] key = schema.keyOf(row);
        int low = 0;
        int high = ranges.size() - 1;
        while (low < high) {
            int middle = (low + high) >>> 1;
            Range range = ranges.get(middle);
            if (compare(database, Objects.requireNonNull(range.keyOrder()), key, Objects.requireNonNull(range.upTo()))
                    <= 0) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        return saw(ranges.get(low), transaction);
    }

    private boolean saw(Range range, Transaction<P> transaction) {
        return Objects.requireNonNull(points.get(range.view())).saw(transaction);
    }

    /** Compares integers here, and leaves everything else to the database, which alone knows its collations. */
    static int compare(Database<?> database, String keyOrder, @Nullable Object[] key, @Nullable Object[] bound) {
        for (int i = 0; i < bound.length; i++) {
            if (key.length != bound.length
                    || !(key[i] instanceof Number a && isInteger(a) && bound[i] instanceof Number b && isInteger(b))) {
                return database.compareKeys(keyOrder, key, bound);
            }
            if (a.longValue() != b.longValue()) {
                return Long.compare(a.longValue(), b.longValue());
            }
        }
        return 0;
    }

    private static boolean isInteger(Number number) {
        return number instanceof Integer || number instanceof Long;
    }
}
