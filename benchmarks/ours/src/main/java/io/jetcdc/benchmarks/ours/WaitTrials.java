package io.jetcdc.benchmarks.ours;

import com.hazelcast.jet.Job;
import com.hazelcast.jet.pipeline.Pipeline;
import com.hazelcast.jet.pipeline.Sinks;
import com.hazelcast.jet.pipeline.SourceBuilder;
import com.hazelcast.jet.pipeline.StreamSource;
import com.hazelcast.map.IMap;
import com.hazelcast.map.listener.EntryAddedListener;
import io.jetcdc.CdcControl;
import io.jetcdc.CdcSinks;
import io.jetcdc.ChangeRecord;
import io.jetcdc.benchmarks.workload.Figure;
import io.jetcdc.benchmarks.workload.JetTrial;
import io.jetcdc.benchmarks.workload.Lags;
import io.jetcdc.benchmarks.workload.Meter;
import io.jetcdc.benchmarks.workload.Order;
import io.jetcdc.benchmarks.workload.Row;
import io.jetcdc.benchmarks.workload.Trial;
import java.sql.Connection;
import java.sql.Statement;

/** How long a user waits, with Jet's default interval between checkpoints, and what waiting costs. */
final class WaitTrials {

    private static final int WARM_UP_WAITS = 300;
    private static final int WAITS = 200;
    private static final int IDLE_MILLIS = 5_000;
    private static final int SETTLING_MILLIS = 1_000;

    private WaitTrials() {}

    static void followMap(JetTrial jet, Trial trial) throws InterruptedException {
        jet.member()
                .<Long, Row>getMap(JetTrial.MAP)
                .addEntryListener((EntryAddedListener<Long, Row>) event -> Meter.row(event.getValue()), true);
        jet.submit(toMap(Sources.of(trial)), JetTrial.exactlyOnce());
        Meter.finish();
    }

    static void waits(JetTrial jet, Trial trial) throws Exception {
        IMap<Long, Row> map = jet.member().getMap(JetTrial.MAP);
        try (Connection connection = trial.connect("");
                Statement sql = connection.createStatement()) {
            Job job = jet.submit(toMap(Sources.of(trial)), JetTrial.exactlyOnce());
            while (map.isEmpty()) {
                Thread.sleep(1);
            }
            long start = System.nanoTime();
            sql.execute("DELETE FROM " + trial.table() + " WHERE id = 1");
            while (map.size() != trial.rows() - 1 || map.containsKey(1L)) {
                Thread.sleep(1);
            }
            Figure.FIRST_CHANGE_SECONDS.report(Meter.secondsSince(start));

            CdcControl control = CdcControl.of(jet.member(), job);
            Lags waits = new Lags();
            for (long id = 2; id < 2 + WARM_UP_WAITS + WAITS; id++) {
                sql.execute("DELETE FROM " + trial.table() + " WHERE id = " + id);
                start = System.nanoTime();
                control.awaitCaughtUp(ControlTrial.TIMEOUT);
                if (id >= 2 + WARM_UP_WAITS) {
                    waits.add((System.nanoTime() - start) / 1_000);
                }
                if (map.containsKey(id)) {
                    throw new IllegalStateException("The wait ended before the map had the change");
                }
            }
            waits.report();

            Figure.IDLE_SOURCE_CPU_PERCENT.report(idleCpu());
            job.cancel();
        }
        Pipeline nothing = Pipeline.create();
        nothing.readFrom(SourceBuilder.stream("nothing", context -> "")
                        .fillBufferFn((context, buffer) -> {})
                        .build())
                .withoutTimestamps()
                .writeTo(Sinks.noop());
        Job job = jet.member().getJet().newJob(nothing, JetTrial.exactlyOnce());
        Figure.IDLE_JOB_CPU_PERCENT.report(idleCpu());
        job.cancel();
        Figure.MEMBER_CPU_PERCENT.report(idleCpu());
    }

    private static double idleCpu() throws InterruptedException {
        Thread.sleep(SETTLING_MILLIS);
        return Meter.cpuPercentOver(IDLE_MILLIS);
    }

    private static Pipeline toMap(StreamSource<ChangeRecord> source) {
        Pipeline pipeline = Pipeline.create();
        pipeline.readFrom(source)
                .withoutTimestamps()
                .writeTo(CdcSinks.map(JetTrial.MAP, Changes::id, change -> Changes.toRow(change, Order.class)));
        return pipeline;
    }
}
