package io.jetcdc.changelog.internal;

import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.jet.Job;
import com.hazelcast.jet.core.JobStatus;
import io.jetcdc.CdcControl;
import io.jetcdc.CdcException;
import java.time.Duration;
import java.util.concurrent.FutureTask;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** The latest Jet job of a change log, and the waits that Jet's own calls lack. */
public record ChangeLogJob(HazelcastInstance instance, String name) {
    public static final String PREFIX = "changelog/";
    static final Duration PATIENCE = Duration.ofMinutes(1);
    private static final long POLL_MILLIS = 50;

    @Nullable
    Job find() {
        return instance.getJet().getJob(PREFIX + name);
    }

    boolean hasEnded() {
        Job job = find();
        return job == null || job.getStatus().isTerminal();
    }

    void requestSuspension() throws InterruptedException {
        Job job = find();
        if (job != null && !await(PATIENCE, () -> isAtRest(job) || trySuspend(job))) {
            throw new CdcException("The change log '" + name + "' is still starting. Try again later");
        }
    }

    void awaitRest() throws InterruptedException {
        Job job = find();
        if (job != null && !await(PATIENCE, () -> isAtRest(job))) {
            throw new CdcException("The change log '" + name + "' has not paused yet, and will once its destination"
                    + " has taken all that was read");
        }
    }

    void cancel() throws InterruptedException {
        Job job = find();
        if (job != null && !await(PATIENCE, () -> job.getFuture().isDone() || tryCancel(job))) {
            throw new CdcException("The job of '" + name + "' does not end. Try again later");
        }
    }

    /** Waits until the destination has all that was committed by now, the time is up, or the job has come to rest. */
    void awaitCaughtUp(Job job, Duration limit) throws InterruptedException {
        FutureTask<Boolean> caughtUp = new FutureTask<>(() -> {
            CdcControl.of(instance, job).awaitCaughtUp(limit);
            return true;
        });
        Thread waiter = new Thread(caughtUp, "jet-cdc-" + name + "-start");
        waiter.setDaemon(true);
        waiter.start();
        try {
            await(limit, () -> caughtUp.isDone() || isAtRest(job));
        } finally {
            caughtUp.cancel(true);
        }
        // It takes its request back before a client is shut down.
        waiter.join(limit.toMillis());
    }

    static boolean isAtRest(Job job) {
        JobStatus status = job.getStatus();
        return status == JobStatus.SUSPENDED || status.isTerminal();
    }

    static boolean await(Duration limit, BooleanSupplier condition) throws InterruptedException {
        long deadline = System.nanoTime() + limit.toNanos();
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - deadline > 0) {
                return false;
            }
            Thread.sleep(POLL_MILLIS);
        }
        return true;
    }

    /** Jet refuses while the job restarts. */
    private static boolean trySuspend(Job job) {
        try {
            job.suspend();
            return true;
        } catch (IllegalStateException notNow) {
            return false;
        }
    }

    /** Tells whether the job has ended. Jet refuses while it is being suspended or restarted. */
    private static boolean tryCancel(Job job) {
        try {
            job.cancel();
        } catch (IllegalStateException notNow) {
            return false;
        }
        return job.getFuture().isDone();
    }
}
