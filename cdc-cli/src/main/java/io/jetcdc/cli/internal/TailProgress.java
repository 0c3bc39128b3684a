package io.jetcdc.cli.internal;

import io.jetcdc.ChangeRecord;
import io.jetcdc.Operation;
import io.jetcdc.internal.runtime.source.StandaloneRun;
import io.jetcdc.internal.spi.Metric;
import java.io.PrintWriter;
import java.util.Locale;
import java.util.concurrent.TimeUnit;

/** Tells the person at the terminal how far the snapshot is, and when changes begin. */
final class TailProgress {

    private static final long PERIOD_NANOS = TimeUnit.SECONDS.toNanos(1);

    private final PrintWriter err;
    private long rows;
    private long reportedAt = System.nanoTime();
    private boolean streaming;

    TailProgress(PrintWriter err) {
        this.err = err;
    }

    void count(ChangeRecord change) {
        if (change.operation() == Operation.SYNC) {
            rows++;
        }
    }

    void report(StandaloneRun<?> run) {
        if (streaming) {
            return;
        }
        // The source runs ahead of what has been printed.
        if (run.metric(Metric.STREAMING) > 0 && rows >= run.metric(Metric.SNAPSHOT_ROWS_READ)) {
            streaming = true;
            if (rows > 0) {
                endSnapshot();
            }
            err.println("Waiting for changes. Ctrl-C ends.");
        } else if (rows > 0 && System.nanoTime() - reportedAt > PERIOD_NANOS) {
            reportedAt = System.nanoTime();
            long estimate = Math.max(rows, run.metric(Metric.SNAPSHOT_ROWS_ESTIMATED));
            err.printf(Locale.ROOT, "Snapshot: %,d of about %,d rows%n", rows, estimate);
        }
    }

    void endSnapshot() {
        err.printf(Locale.ROOT, "Snapshot done: %,d %s.%n", rows, rows == 1 ? "row" : "rows");
    }
}
