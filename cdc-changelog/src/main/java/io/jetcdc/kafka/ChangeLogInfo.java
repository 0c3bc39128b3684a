package io.jetcdc.kafka;

import java.util.List;
import org.jspecify.annotations.NullMarked;
import org.jspecify.annotations.Nullable;

/**
 * How a change log is doing. The figures are about half a second old, and count from the job's last start.
 *
 * @param source the database's URL, without its parameters
 * @param progress null unless the state is {@link State#RUNNING}
 * @param problem why it failed or what it waits for, if anything
 */
@NullMarked
public record ChangeLogInfo(
        String name,
        String source,
        List<String> tables,
        String destination,
        State state,
        @Nullable Progress progress,
        @Nullable String problem) {

    /** Whether a change log runs. */
    public enum State {
        /** Starting or restarting, and not known to read yet. */
        STARTING,
        /** Reading. */
        RUNNING,
        /** Paused by a user. */
        PAUSED,
        /** Stopped by a problem, with its position kept. */
        FAILED,
        /** Its job was cancelled, or had nothing more to read. */
        STOPPED
    }

    /** What a running change log reads. */
    public enum Phase {
        /** The rows that its tables held. */
        SNAPSHOT,
        /** The database's log. */
        STREAMING,
        /** The log, and some tables again. */
        REFRESH
    }

    /**
     * How far a running change log has come.
     *
     * @param records the rows and changes that it has read
     * @param lagMillis the age of the last change read; 0 when there is no later one
     * @param lagBytes how much of the database's log is still unread
     */
    public record Progress(
            Phase phase, long snapshotRows, long snapshotRowsEstimated, long records, long lagMillis, long lagBytes) {}
}
