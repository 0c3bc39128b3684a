package io.jetcdc.internal.runtime.source;

import io.jetcdc.internal.runtime.store.KeptPositions;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Tells a job that starts from an export whether its sinks are still as they were then. Each checkpoint holds a stamp,
 * and the cluster keeps that of a checkpoint at which the source stopped, until any source of the name runs again.
 */
final class CheckpointStamps {
    private final KeptPositions positions;
    private final String jobId;
    private final boolean overtaken;
    private @Nullable String stamp;
    private boolean still;
    private boolean stopped;

    /** {@code restored} is null without saved state, or with that of version 1. */
    CheckpointStamps(KeptPositions positions, String jobId, @Nullable String restored) {
        this.positions = positions;
        this.jobId = jobId;
        this.stamp = restored;
        boolean foreign = restored != null && !restored.startsWith(jobId + " ");
        // This job may restart from the export, and can answer for what it wrote itself.
        String claimed = restored + " " + jobId;
        String stop = foreign ? positions.lastStop() : "";
        this.overtaken = foreign && !stop.equals(restored) && !stop.equals(claimed);
        positions.setLastStop(foreign && !overtaken ? claimed : "");
    }

    /** Tells whether the restored state is another job's, and something may have been delivered after it. */
    boolean isOvertaken() {
        return overtaken;
    }

    /** Returns the stamp for a checkpoint. One that only repeats the restored state repeats its stamp. */
    @Nullable
    String next(boolean repeats) {
        still = !repeats || !overtaken;
        stamp = repeats ? stamp : jobId + " " + UUID.randomUUID();
        return stamp;
    }

    /** Jet runs a source on while a checkpoint commits, unless that is its last. */
    void committed() {
        if (still && stamp != null) {
            positions.setLastStop(stamp);
            stopped = true;
        }
    }

    void runsOn() {
        still = false;
        if (stopped) {
            positions.setLastStop("");
            stopped = false;
        }
    }
}
