package io.jetcdc.benchmarks.workload;

import com.hazelcast.aggregation.Aggregator;
import com.hazelcast.core.Hazelcast;
import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.function.FunctionEx;
import com.hazelcast.jet.Job;
import com.hazelcast.jet.config.JobConfig;
import com.hazelcast.jet.config.ProcessingGuarantee;
import com.hazelcast.jet.pipeline.Pipeline;
import com.hazelcast.jet.pipeline.Sink;
import com.hazelcast.jet.pipeline.SinkBuilder;
import com.hazelcast.jet.pipeline.StreamSource;
import com.hazelcast.map.IMap;
import io.jetcdc.internal.runtime.cluster.Loopback;
import java.util.List;
import java.util.Map;

/** The member and the pipelines, the same for every contender that runs on Jet. */
public final class JetTrial {
    public static final String MAP = "rows";

    private final HazelcastInstance member;

    public JetTrial() {
        this(Hazelcast.newHazelcastInstance(Loopback.member("bench", 0, List.of())));
    }

    public JetTrial(HazelcastInstance member) {
        this.member = member;
    }

    public HazelcastInstance member() {
        return member;
    }

    public static JobConfig exactlyOnce() {
        return new JobConfig().setProcessingGuarantee(ProcessingGuarantee.EXACTLY_ONCE);
    }

    /** Maps each record to its object and hands that to the meter. */
    public <T> void toMeter(Trial trial, StreamSource<T> source, FunctionEx<T, Row> toRow) throws InterruptedException {
        submit(metering(source, toRow), exactlyOnce().setSnapshotIntervalMillis(trial.checkpointMillis()));
        Meter.finish();
    }

    public static <T> Pipeline metering(StreamSource<T> source, FunctionEx<T, Row> toRow) {
        Pipeline pipeline = Pipeline.create();
        pipeline.readFrom(source)
                .withoutTimestamps()
                .map(toRow)
                .writeTo(SinkBuilder.sinkBuilder("meter", context -> "")
                        .<Row>receiveFn((context, row) -> Meter.row(row))
                        .build());
        return pipeline;
    }

    /** Fills {@link #MAP} through a sink whose value function is {@link #metered}. */
    public <T> void toMap(Trial trial, StreamSource<T> source, Sink<T> sink) throws InterruptedException {
        Pipeline pipeline = Pipeline.create();
        pipeline.readFrom(source).withoutTimestamps().writeTo(sink);
        submit(pipeline, exactlyOnce());
        awaitMap(trial);
    }

    /** Stops the clock when {@link #MAP} is whole. */
    public void awaitMap(Trial trial) throws InterruptedException {
        IMap<Long, Row> map = member.getMap(MAP);
        Meter.awaitRows();
        while (map.size() != trial.entries()) {
            Thread.sleep(10);
        }
        Meter.stop();
        Figure.CHECKSUM.report(Figure.checksum(map.aggregate(new Checksum())));
    }

    public static Row metered(Row row) {
        Meter.row(row);
        return row;
    }

    public Job submit(Pipeline pipeline, JobConfig config) {
        Meter.start();
        Job job = member.getJet().newJob(pipeline, config);
        job.getFuture().whenComplete((done, failure) -> {
            if (failure != null) {
                Meter.fail(failure);
            }
        });
        return job;
    }

    private static final class Checksum implements Aggregator<Map.Entry<Long, Row>, Long> {
        private static final long serialVersionUID = 1;

        private long sum;

        @Override
        public void accumulate(Map.Entry<Long, Row> entry) {
            sum += Row.checksum(entry.getValue().values());
        }

        @Override
        @SuppressWarnings("rawtypes") // As the interface has it.
        public void combine(Aggregator other) {
            sum += ((Checksum) other).sum;
        }

        @Override
        public Long aggregate() {
            return sum;
        }
    }
}
