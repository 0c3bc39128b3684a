package io.jetcdc.changelog.internal;

import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.jet.Job;
import com.hazelcast.jet.core.JobStatus;
import com.hazelcast.jet.core.JobSuspensionCause;
import com.hazelcast.jet.core.metrics.JobMetrics;
import com.hazelcast.jet.core.metrics.Measurement;
import io.jetcdc.CdcException;
import io.jetcdc.internal.runtime.store.JobStore;
import io.jetcdc.internal.spi.Metric;
import io.jetcdc.kafka.ChangeLogInfo.Phase;
import io.jetcdc.kafka.ChangeLogInfo.Progress;
import io.jetcdc.kafka.ChangeLogInfo.State;
import io.jetcdc.kafka.internal.sink.SinkProcessor;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a job's status and metrics say about its change log. */
record ChangeLogStatus(
        State state, @Nullable Progress progress, @Nullable String problem) {
    private static final ChangeLogStatus STARTING = new ChangeLogStatus(State.STARTING, null, null);

    static ChangeLogStatus of(HazelcastInstance instance, @Nullable Job job) {
        JobStatus status = job == null ? JobStatus.FAILED : job.getStatus();
        if (job == null || status.isTerminal()) {
            return new ChangeLogStatus(State.STOPPED, null, null);
        } else if (status == JobStatus.SUSPENDED) {
            return suspended(instance, job);
        }
        return status == JobStatus.RUNNING ? running(job.getMetrics()) : STARTING;
    }

    /** Of a failure that is not ours, Jet keeps only the stack trace. */
    private static String explanation(@Nullable CdcException failure, String trace) {
        return failure != null
                ? String.valueOf(failure.getMessage())
                : trace.lines()
                        .filter(line -> line.startsWith("Caused by: "))
                        .findFirst()
                        .map(line -> line.substring("Caused by: ".length()))
                        .orElse(trace.split("\\R\\tat ", 2)[0]);
    }

    private static ChangeLogStatus suspended(HazelcastInstance instance, Job job) {
        JobSuspensionCause cause;
        try {
            cause = job.getSuspensionCause();
        } catch (IllegalStateException resumedMeanwhile) {
            return STARTING;
        }
        return cause.dueToError()
                ? new ChangeLogStatus(
                        State.FAILED,
                        null,
                        explanation(new JobStore(instance, job.getId()).failure(), cause.errorCause()))
                : new ChangeLogStatus(State.PAUSED, null, null);
    }

    private static ChangeLogStatus running(JobMetrics metrics) {
        String problem = values(metrics, SinkProcessor.WAITING).sum() > 0
                ? "Waiting for an answer from Kafka or the schema registry"
                : null;
        long rows = sum(metrics, Metric.SNAPSHOT_ROWS_READ);
        long rangesLeft = sum(metrics, Metric.SNAPSHOT_RANGES_LEFT);
        boolean streaming = sum(metrics, Metric.STREAMING) > 0;
        if (!streaming && rows == 0 && rangesLeft == 0) {
            return new ChangeLogStatus(State.STARTING, null, problem);
        }
        Phase phase = sum(metrics, Metric.REFRESH_TABLES_LEFT) > 0
                ? Phase.REFRESH
                : streaming && rangesLeft == 0 ? Phase.STREAMING : Phase.SNAPSHOT;
        long records = Stream.of("sync", "insert", "update", "delete", "truncate")
                .flatMapToLong(operation -> values(metrics, "cdc.records." + operation))
                .sum();
        Progress progress = new Progress(
                phase,
                rows,
                sum(metrics, Metric.SNAPSHOT_ROWS_ESTIMATED),
                records,
                values(metrics, Metric.LAG_MILLIS.metricName()).max().orElse(0),
                sum(metrics, Metric.LAG_BYTES));
        return new ChangeLogStatus(State.RUNNING, progress, problem);
    }

    private static long sum(JobMetrics metrics, Metric metric) {
        return values(metrics, metric.metricName()).sum();
    }

    private static LongStream values(JobMetrics metrics, String name) {
        return metrics.get(name).stream().mapToLong(Measurement::value);
    }
}
