package io.jetcdc.postgres.internal.position;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A place in one server's log. The transactions whose commit records start at or after {@code lsn} are still to come.
 *
 * @param publication the OID of the publication that is read through
 * @param startTime null unless transactions are still being passed over to find a start time
 * @param tables the tables whose changes are delivered, by OID; never changed
 */
public record WalPosition(
        long systemId,
        int timeline,
        long lsn,
        int publication,
        @Nullable StartTime startTime,
        Map<Integer, KnownTable> tables) {

    /**
     * A time to start at.
     *
     * @param covered whether the slot is known to reach back to it
     */
    public record StartTime(long millis, boolean covered) {}

    public WalPosition at(long next) {
        return next <= lsn ? this : new WalPosition(systemId, timeline, next, publication, startTime, tables);
    }

    public WalPosition onTimeline(int next) {
        return new WalPosition(systemId, next, lsn, publication, startTime, tables);
    }

    public WalPosition withStartTime(@Nullable StartTime next) {
        return new WalPosition(systemId, timeline, lsn, publication, next, tables);
    }

    public WalPosition withTables(Map<Integer, KnownTable> next) {
        return new WalPosition(systemId, timeline, lsn, publication, startTime, next);
    }

    public WalPosition with(KnownTable table) {
        Map<Integer, KnownTable> next = new HashMap<>(tables);
        next.put(table.oid(), table);
        return withTables(next);
    }

    @Override
    public String toString() {
        return Lsn.format(lsn);
    }
}
