package io.jetcdc.benchmarks.ours;

import static io.jetcdc.benchmarks.workload.Meter.secondsSince;

import com.hazelcast.jet.Job;
import com.hazelcast.jet.pipeline.Pipeline;
import io.jetcdc.CdcControl;
import io.jetcdc.CdcSinks;
import io.jetcdc.CdcVerifier;
import io.jetcdc.ChangeRecord;
import io.jetcdc.Operation;
import io.jetcdc.Verification;
import io.jetcdc.benchmarks.workload.Figure;
import io.jetcdc.benchmarks.workload.JetTrial;
import io.jetcdc.benchmarks.workload.Order;
import io.jetcdc.benchmarks.workload.Row;
import io.jetcdc.benchmarks.workload.Trial;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;

/** Fills a map, then times each call that a user can make on its job. */
final class ControlTrial {
    static final int CHECKPOINT_MILLIS = 100;

    static final Duration TIMEOUT = Duration.ofMinutes(1);

    private static final AtomicLong LAST_INSERT = new AtomicLong();
    private static final AtomicLong LONGEST_PAUSE = new AtomicLong();

    private static final AtomicLong LAST_GC_NANOS = new AtomicLong();
    private static final AtomicLong LONGEST_OWN_PAUSE = new AtomicLong();

    private ControlTrial() {}

    static void run(JetTrial jet, Trial trial) throws Exception {
        Pipeline pipeline = Pipeline.create();
        pipeline.readFrom(Sources.of(trial))
                .withoutTimestamps()
                .writeTo(CdcSinks.map(JetTrial.MAP, Changes::id, ControlTrial::value));
        long start = System.nanoTime();
        Job job = jet.submit(pipeline, JetTrial.exactlyOnce().setSnapshotIntervalMillis(CHECKPOINT_MILLIS));
        CdcControl control = CdcControl.of(jet.member(), job);
        control.awaitSnapshot(TIMEOUT);
        Figure.SNAPSHOT_SECONDS.report(secondsSince(start));

        start = System.nanoTime();
        Verification verification = CdcVerifier.of(Sources.of(trial), JetTrial.MAP, Changes::id, ControlTrial::value)
                .verify(jet.member(), job, TIMEOUT);
        Figure.VERIFY_SECONDS.report(secondsSince(start));
        if (!verification.isEqual()) {
            throw new IllegalStateException("The map differs from the database: " + verification);
        }

        control.awaitCaughtUp(TIMEOUT);
        takeLongestPause();
        start = System.nanoTime();
        control.refresh(trial.qualified(trial.table()), TIMEOUT);
        Figure.REFRESH_SECONDS.report(secondsSince(start));
        // A pause shows only when the next change arrives.
        control.awaitCaughtUp(TIMEOUT);
        Figure.LONGEST_OWN_PAUSE_MILLIS.report(LONGEST_OWN_PAUSE.get() / 1e6);
        Figure.LONGEST_PAUSE_MILLIS.report(takeLongestPause());
    }

    /** Returns the longest gap between two inserts since the last call, in milliseconds. */
    static double takeLongestPause() {
        LONGEST_OWN_PAUSE.set(0);
        return LONGEST_PAUSE.getAndSet(0) / 1e6;
    }

    static Row value(ChangeRecord change) {
        if (change.operation() == Operation.INSERT) {
            long now = System.nanoTime();
            long pause = now - LAST_INSERT.getAndSet(now);
            long gcNanos = ManagementFactory.getGarbageCollectorMXBeans().stream()
                    .mapToLong(collector -> collector.getCollectionTime() * 1_000_000)
                    .sum();
            LONGEST_PAUSE.accumulateAndGet(pause, Math::max);
            LONGEST_OWN_PAUSE.accumulateAndGet(pause - (gcNanos - LAST_GC_NANOS.getAndSet(gcNanos)), Math::max);
        }
        return Changes.toRow(change, Order.class);
    }
}
