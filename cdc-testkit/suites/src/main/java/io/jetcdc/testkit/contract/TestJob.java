package io.jetcdc.testkit.contract;

import static org.assertj.core.api.Assertions.assertThat;

import com.hazelcast.jet.Job;
import com.hazelcast.jet.config.JobConfig;
import com.hazelcast.jet.config.ProcessingGuarantee;
import com.hazelcast.jet.core.JobStatus;
import com.hazelcast.jet.core.metrics.Measurement;
import com.hazelcast.jet.impl.AbstractJobProxy;
import com.hazelcast.jet.impl.JobExecutionRecord;
import com.hazelcast.jet.impl.JobRepository;
import com.hazelcast.jet.pipeline.Pipeline;
import com.hazelcast.jet.pipeline.Sinks;
import com.hazelcast.jet.pipeline.StreamStage;
import com.hazelcast.map.IMap;
import io.jetcdc.testkit.server.TestCluster;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A running job. Waiting on it fails as soon as the job does, and closing it cancels it. */
public final class TestJob implements AutoCloseable {

    public static final long CHECKPOINT_MILLIS = 100;

    private final TestCluster cluster;
    private final Pipeline pipeline;
    private final ProcessingGuarantee guarantee;
    private final long checkpointMillis;
    private Job job;

    /** Starts an exactly-once job. */
    public TestJob(TestCluster cluster, Pipeline pipeline) {
        this(cluster, pipeline, ProcessingGuarantee.EXACTLY_ONCE);
    }

    public TestJob(TestCluster cluster, Pipeline pipeline, ProcessingGuarantee guarantee) {
        this(cluster, pipeline, guarantee, CHECKPOINT_MILLIS);
    }

    private TestJob(TestCluster cluster, Pipeline pipeline, ProcessingGuarantee guarantee, long checkpointMillis) {
        this.checkpointMillis = checkpointMillis;
        this.cluster = cluster;
        this.pipeline = pipeline;
        this.guarantee = guarantee;
        this.job = cluster.jet().newJob(pipeline, config(guarantee));
    }

    /** Starts an exactly-once job that within a test takes a checkpoint only if its source asks for one. */
    public static TestJob beforeAnyCheckpoint(TestCluster cluster, Pipeline pipeline) {
        return new TestJob(cluster, pipeline, ProcessingGuarantee.EXACTLY_ONCE, TimeUnit.HOURS.toMillis(1));
    }

    /** Ends a stage in a list in this JVM. */
    public static <T> List<T> collect(StreamStage<T> stage) {
        List<T> items = new CopyOnWriteArrayList<>();
        Handle<List<T>> handle = Handle.to(items);
        stage.filter(item -> !handle.get().add(item)).writeTo(Sinks.noop());
        return items;
    }

    public Job job() {
        return job;
    }

    public void await(String what, Callable<Boolean> condition) {
        Wait.until(what, () -> {
            checkAlive();
            return condition.call();
        });
    }

    /** Waits until a comparison finds no differences, and fails with the first few if it never does. */
    public void awaitNone(Supplier<List<String>> differences) {
        Wait.untilAsserted("no differences", () -> {
            checkAlive();
            List<String> found = differences.get();
            assertThat(found.stream().limit(5))
                    .as("%d differences", found.size())
                    .isEmpty();
        });
    }

    /** Waits for the job to fail, and returns why. */
    public Throwable awaitFailure() {
        Wait.until("the job to fail", () -> job.getFuture().isDone());
        try {
            job.join();
        } catch (CompletionException e) {
            return e;
        }
        throw new AssertionError("The job completed");
    }

    public void awaitStatus(JobStatus status) {
        await("the job to be " + status, () -> job.getStatus() == status);
    }

    /** Asks for a restart, with a last checkpoint or without. */
    public void restart(boolean graceful) {
        awaitStatus(JobStatus.RUNNING);
        ((AbstractJobProxy<?, ?>) job).restart(graceful);
    }

    /** Finds the job again through the oldest member, after the one that it was known through has died. */
    public void reattach() {
        job = Objects.requireNonNull(cluster.jet().getJob(job.getId()));
    }

    /**
     * Cancels this suspended job and starts a new one from its saved state. Stands in for {@code exportSnapshot}, which
     * needs Hazelcast Enterprise.
     */
    public void replaceFromSavedState() {
        replaceFromSavedState(pipeline);
    }

    /** Does the same with another pipeline. */
    public void replaceFromSavedState(Pipeline next) {
        replaceFrom(export(), next);
    }

    /** Copies the last checkpoint, while no other can end, and returns the copy's name. */
    public String export() {
        String name = UUID.randomUUID().toString();
        IMap<Object, Object> saved = cluster.member()
                .getMap(JobRepository.snapshotDataMapName(
                        job.getId(), Objects.requireNonNull(execution()).dataMapIndex()));
        IMap<Object, Object> copy = cluster.member().getMap(JobRepository.exportedSnapshotMapName(name));
        for (Map.Entry<Object, Object> entry : saved.entrySet()) {
            copy.set(entry.getKey(), entry.getValue());
        }
        return name;
    }

    /** Cancels this job and starts a new one from an {@link #export}. */
    public void replaceFrom(String export, Pipeline next) {
        close();
        job = cluster.jet().newJob(next, config(guarantee).setInitialSnapshotName(export));
    }

    /** Returns the number of the last checkpoint that has succeeded. */
    public long checkpoints() {
        return Objects.requireNonNull(execution()).snapshotId();
    }

    /** Returns the size of the last checkpoint, or 0. */
    public long savedBytes() {
        JobExecutionRecord execution = execution();
        return execution == null || execution.snapshotStats() == null
                ? 0
                : execution.snapshotStats().numBytes();
    }

    /** Returns the sum of a metric over all processors, or -1 while none reports it. */
    public long metric(String name) {
        List<Measurement> values = job.getMetrics().get(name);
        return values.isEmpty()
                ? -1
                : values.stream().mapToLong(Measurement::value).sum();
    }

    @Override
    public void close() {
        if (!job.getFuture().isDone()) {
            Wait.until("the job to take a cancellation", this::tryCancel);
            Wait.until("the job to end", () -> job.getFuture().isDone());
        }
    }

    /** Throws if the job has failed. */
    public void checkAlive() {
        if (job.getFuture().isDone()) {
            job.join();
        }
    }

    private boolean tryCancel() {
        try {
            job.cancel();
            return true;
        } catch (IllegalStateException restartingOrOver) {
            return job.getFuture().isDone();
        }
    }

    private @Nullable JobExecutionRecord execution() {
        return new JobRepository(cluster.member()).getJobExecutionRecord(job.getId());
    }

    private JobConfig config(ProcessingGuarantee guarantee) {
        return new JobConfig().setProcessingGuarantee(guarantee).setSnapshotIntervalMillis(checkpointMillis);
    }
}
