package io.jetcdc.internal.capture;

import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.internal.spi.Database;
import io.jetcdc.internal.spi.ViewPoint;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Decides when a queued table is read, so that a run of migrations costs it one refresh. The table must have been left
 * alone for a while, and the log and the catalog must then have been followed up to the present without news of it.
 */
final class RefreshSchedule<P> {
    private static final long QUIET_NANOS = TimeUnit.SECONDS.toNanos(2);
    /** A table that is never left alone is read after this all the same. */
    private static final long LONGEST_DELAY_NANOS = TimeUnit.SECONDS.toNanos(30);

    private final Database<P> database;
    private final LongSupplier clock;
    private final Map<TableId, Disturbance> disturbances = new HashMap<>();
    private final Set<TableId> due = new LinkedHashSet<>();
    private @Nullable ViewPoint<P> present;
    private long presentAt;
    private boolean reached;

    private record Disturbance(long first, long quietAt) {}

    RefreshSchedule(Database<P> database, LongSupplier clock) {
        this.clock = clock;
        this.database = database;
    }

    /** Notes that a table has changed in a way that calls for a refresh. */
    void disturbed(TableId table) {
        long now = clock.getAsLong();
        Disturbance earlier = disturbances.get(table);
        long first = earlier == null ? now : earlier.first;
        if (now - first < LONGEST_DELAY_NANOS) {
            disturbances.put(table, new Disturbance(first, now + QUIET_NANOS));
            due.remove(table);
        }
    }

    /** Stops waiting for quiet, since someone waits for the outcome. */
    void hurry() {
        long now = clock.getAsLong();
        disturbances.replaceAll((table, disturbance) -> new Disturbance(disturbance.first, now));
    }

    /** Tells whether a table has been left alone, and waits only for the log to catch up. */
    boolean isImminent() {
        return !due.isEmpty();
    }

    /** Returns the table whose turn it is, or null. */
    @Nullable
    TableId next(Set<TableId> queued, Set<TableId> waiting, P position) {
        due.removeIf(table -> !queued.contains(table) || waiting.contains(table));
        if (due.isEmpty()) {
            long now = clock.getAsLong();
            disturbances.keySet().retainAll(queued);
            for (TableId table : queued) {
                Disturbance disturbance = disturbances.get(table);
                if (!waiting.contains(table) && (disturbance == null || now - disturbance.quietAt >= 0)) {
                    due.add(table);
                }
            }
            if (due.isEmpty()) {
                return null;
            }
            present = database.now();
            presentAt = now;
            reached = false;
        }
        reached = reached
                || (database.hasReportedUnlogged(presentAt)
                        && Objects.requireNonNull(present).isBehind(position));
        return reached ? due.iterator().next() : null;
    }

    /** Notes that a table's reading has begun. */
    void begun(TableId table) {
        due.remove(table);
        disturbances.remove(table);
    }
}
