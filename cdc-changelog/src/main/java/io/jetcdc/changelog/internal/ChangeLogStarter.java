package io.jetcdc.changelog.internal;

import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.jet.Job;
import com.hazelcast.jet.pipeline.Pipeline;
import io.jetcdc.CdcControl;
import io.jetcdc.CdcException;
import io.jetcdc.changelog.internal.definition.ChangeLogDefinition;
import io.jetcdc.changelog.internal.definition.Setting;
import io.jetcdc.kafka.ChangeLogInfo.State;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeoutException;

/** Starts the jobs of a stored change log, for a caller whose turn it is. */
final class ChangeLogStarter {
    private static final long LONGEST_WATCH_MILLIS = 15_000;

    private final HazelcastInstance instance;
    private final ChangeLogStore store;
    private final ChangeLogDefinition definition;
    private final ChangeLogJobFactory factory;
    private final ChangeLogJob job;
    private final String name;

    ChangeLogStarter(HazelcastInstance instance, ChangeLogStore store, ChangeLogDefinition definition) {
        this.instance = instance;
        this.store = store;
        this.definition = definition;
        this.factory = new ChangeLogJobFactory(definition);
        this.name = definition.name();
        this.job = new ChangeLogJob(instance, name);
    }

    /** Ends the job that there is, if any. Until the next is submitted, the change log counts as starting. */
    void stop() throws InterruptedException {
        if (store.pendingStart(name) == null) {
            store.startIsPending(name, "");
        }
        job.cancel();
        if (definition.has(Setting.MAP) && !factory.takesCommands()) {
            // At once: what the job has left to tell the stream's id goes when the next source starts.
            for (String warning : ChangeLogProvisioner.run(instance, definition, ChangeLogProvisioner::dropStream)) {
                instance.getLoggingService().getLogger(getClass()).warning(warning);
            }
        }
    }

    /** Replaces the job, or notes why it cannot. */
    Job restart() throws InterruptedException {
        try {
            stop();
            ChangeLogProvisioner.run(instance, definition, member -> member.prepare(false));
            return submitNext();
        } catch (CdcException | IllegalArgumentException e) {
            store.startIsPending(name, String.valueOf(e.getMessage()));
            throw e;
        }
    }

    /** Submits a job that follows an earlier one. */
    Job submitNext() throws InterruptedException {
        if (definition.has(Setting.MAP) && !factory.takesCommands()) {
            TableRemoval.ofAll(instance, definition);
        }
        return submit(factory.nextPipeline(instance));
    }

    Job submit(Pipeline pipeline) {
        Job submitted = instance.getJet().newJob(pipeline, factory.jobConfig());
        store.noStartIsPending(name);
        return submitted;
    }

    /**
     * Waits for a job to read, and throws if it fails. What stopped a job stops it again within about a checkpoint's
     * worth of the log, so it is watched until it has caught up, or for a few checkpoints. Returns warnings.
     */
    List<String> awaitReading(Job started) throws InterruptedException {
        ChangeLogJob.await(ChangeLogJob.PATIENCE, () -> status().state() != State.STARTING);
        long interval = definition.checkpointMillis();
        if (factory.takesCommands()) {
            job.awaitCaughtUp(started, Duration.ofMillis(Math.min(LONGEST_WATCH_MILLIS, 3_000 + 3 * interval)));
        } else {
            Duration watch = Duration.ofMillis(Math.min(LONGEST_WATCH_MILLIS, 500 + 3 * interval));
            ChangeLogJob.await(watch, () -> ChangeLogJob.isAtRest(started));
        }
        ChangeLogStatus status = status();
        if (status.state() == State.FAILED) {
            throw new CdcException(
                    CdcException.Kind.OTHER,
                    "The change log '" + name + "' has failed, and waits to be resumed or removed: " + status.problem(),
                    status.remedy());
        }
        List<String> warnings = new ArrayList<>();
        if (factory.needsPositionAtOnce()) {
            try {
                CdcControl.of(instance, started).awaitSnapshot(ChangeLogJob.PATIENCE);
            } catch (TimeoutException e) {
                warnings.add("No checkpoint has put the position in Kafka yet. If the cluster is lost before one does,"
                        + " the changes until the next start are missed.");
            }
        }
        return warnings;
    }

    private ChangeLogStatus status() {
        return StatusReader.read(instance, store, store.require(name));
    }
}
