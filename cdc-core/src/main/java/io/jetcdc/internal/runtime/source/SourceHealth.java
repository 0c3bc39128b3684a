package io.jetcdc.internal.runtime.source;

import io.jetcdc.CdcStatus;
import io.jetcdc.internal.spi.Metric;
import io.jetcdc.internal.spi.SavedState;
import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;

/**
 * Works out a source's phase and lag on the processor's thread, which goes on while the capture's waits for a silent
 * server or for the pipeline.
 */
final class SourceHealth {
    /** An idle server is heard more often than this, and a working pipeline takes a batch. */
    private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(1);

    private final long startedAt = System.nanoTime();
    private long heardAt = startedAt;
    private long takenAt = startedAt;
    private boolean everHeard;

    /** Notes that the pipeline has taken all that there was. */
    void taken() {
        takenAt = System.nanoTime();
    }

    void sample(CaptureRun<?> run) {
        boolean heard = run.takeHeard();
        everHeard |= heard;
        // Of a capture that never says what it hears, only a lost connection is known.
        if (heard || (!everHeard && run.metric(Metric.STREAMING) > 0 && !run.isReconnecting())) {
            heardAt = System.nanoTime();
        }
    }

    /** Returns the lag that the capture last measured, and the time since then in which it could not. */
    long lagMillis(CaptureRun<?> run) {
        if (run.metric(Metric.STREAMING) == 0) {
            return run.metric(Metric.LAG_MILLIS);
        }
        long stalled = System.nanoTime() - (heardAt - takenAt < 0 ? heardAt : takenAt);
        return run.metric(Metric.LAG_MILLIS) + (stalled > PATIENCE_NANOS ? TimeUnit.NANOSECONDS.toMillis(stalled) : 0);
    }

    CdcStatus status(CaptureRun<?> run) {
        long now = System.nanoTime();
        SavedState emitted = run.emitted();
        SavedState committed = run.committed();
        Map<String, CdcStatus.TableState> tables = new TreeMap<>(emitted == null ? Map.of() : emitted.tableStates());
        run.waiting().forEach(table -> tables.put(table, CdcStatus.TableState.WAITING));
        boolean streaming = run.metric(Metric.STREAMING) > 0;
        return new CdcStatus(
                run.store().source(),
                phase(run, now, streaming, tables.containsValue(CdcStatus.TableState.SNAPSHOT)),
                Duration.ofNanos(now - heardAt),
                streaming ? Duration.ofMillis(lagMillis(run)) : Duration.ofNanos(now - startedAt),
                run.metric(Metric.LAG_BYTES),
                committed == null ? null : committed.position(),
                tables);
    }

    private CdcStatus.Phase phase(CaptureRun<?> run, long now, boolean streaming, boolean unreadTables) {
        if (now - takenAt > PATIENCE_NANOS) {
            return CdcStatus.Phase.BLOCKED;
        } else if (run.isReconnecting()) {
            return CdcStatus.Phase.RECONNECTING;
        } else if (streaming) {
            return run.metric(Metric.REFRESH_TABLES_LEFT) > 0 ? CdcStatus.Phase.REFRESHING : CdcStatus.Phase.STREAMING;
        }
        return unreadTables || run.metric(Metric.SNAPSHOT_RANGES_LEFT) > 0 || run.metric(Metric.SNAPSHOT_ROWS_READ) > 0
                ? CdcStatus.Phase.SNAPSHOT
                : CdcStatus.Phase.STARTING;
    }
}
