package io.jetcdc.testkit.yugabyte;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A stream, with what the server stores for each of its tablets. */
final class Stream {
    private static final long JOIN_NANOS = 100_000_000;

    final String id;
    final String recordType;
    final String checkpointType;
    /** Set for a legacy stream. */
    final @Nullable SimulatedTable table;

    final long createdAt = System.nanoTime();
    final Set<String> removedTables = new HashSet<>();
    private final Map<String, Progress> progress = new HashMap<>();
    long snapshotTime;
    boolean expired;

    /** A row of the server's {@code cdc_state} table. History up to its index and time is discarded at once. */
    static final class Progress {
        long index = -1;
        long time;
        boolean snapshotDue;
        boolean polled;
        /** The version of each table that the client has been sent. */
        final Map<String, Integer> described = new HashMap<>();

        void set(long newIndex, long newTime, boolean due) {
            index = newIndex;
            time = newTime;
            snapshotDue = due;
        }
    }

    Stream(String id, String recordType, String checkpointType, @Nullable SimulatedTable table) {
        this.id = id;
        this.recordType = recordType;
        this.checkpointType = checkpointType;
        this.table = table;
    }

    /** A table that is newer than the stream joins it after a while. */
    boolean includes(SimulatedTable candidate) {
        if (table != null) {
            return table == candidate;
        }
        return candidate.hasKey()
                && !removedTables.contains(candidate.id)
                && (candidate.createdAt < createdAt || System.nanoTime() - candidate.createdAt > JOIN_NANOS);
    }

    Progress ofLog(SimulatedTablet tablet) {
        return progress.computeIfAbsent(tablet.id, key -> new Progress());
    }

    /** Only a colocated table has a row of its own. */
    Progress ofSnapshot(SimulatedTablet tablet, SimulatedTable of) {
        return of.colocated ? progress.computeIfAbsent(tablet.id + of.id, key -> new Progress()) : ofLog(tablet);
    }

    /** A parent is deleted once both its children have been read. */
    boolean hasLeft(SimulatedTablet tablet) {
        return !tablet.children.isEmpty() && tablet.children.stream().allMatch(child -> ofLog(child).polled);
    }
}
