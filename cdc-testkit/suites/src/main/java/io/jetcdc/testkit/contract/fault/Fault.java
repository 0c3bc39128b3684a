package io.jetcdc.testkit.contract.fault;

import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.jet.core.JobStatus;
import io.jetcdc.testkit.contract.Subject;
import io.jetcdc.testkit.contract.Table;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;

/** What can go wrong. Each strikes while the job is held in a {@link Phase}. */
public enum Fault {
    GRACEFUL_RESTART(trial -> trial.expectRestart(() -> {
        trial.job.restart(true);
        trial.checkpoints.release();
    })),
    CONNECTION_CUT(trial -> trial.subject.disconnect()),
    MEMBER_KILLED(trial -> trial.expectRestart(() -> {
        List<HazelcastInstance> members = trial.cluster.members();
        trial.cluster.kill(members.get(trial.random.nextInt(members.size())));
        trial.job.reattach();
    })),
    TRUNCATE(trial -> {
        Table table = trial.victim();
        trial.alter(table, () -> trial.truncate(table));
    }),
    SUSPEND_AND_RESUME(trial -> trial.expectRestart(() -> {
        suspend(trial);
        trial.job.job().resume();
    })),
    DATABASE_KILLED(trial -> trial.subject.crash()),
    FORCED_RESTART(trial -> trial.expectRestart(() -> trial.job.restart(false))),
    DDL(trial -> {
        Table table = trial.victim();
        String column = "added_" + trial.random.nextInt(Integer.MAX_VALUE);
        trial.alter(table, () -> trial.subject.addColumn(table, column));
    }),
    MEMBER_ADDED(trial -> trial.expectRestart(() -> {
        trial.cluster.addMember();
        trial.checkpoints.release();
    })),
    CONNECTION_STALLED(trial -> {
        int reconnects = trial.gate.reconnects();
        trial.subject.stall();
        trial.proceed();
        // A reader that had the rest of its phase in its buffers meets the next gate and not the silence.
        trial.job.await(
                "the source to notice the silence",
                () -> trial.gate.reconnects() > reconnects || trial.gate.isClosed());
    }),
    NEW_JOB_FROM_SAVED_STATE(trial -> trial.expectRestart(() -> {
        suspend(trial);
        trial.job.replaceFromSavedState();
    })),
    /** Needs a subject with a replica, and uses it up. */
    PROMOTION(trial -> {
        trial.writers.pause();
        trial.subject.failOver();
        trial.writers.resume();
    });

    @SuppressWarnings("ImmutableEnumChecker") // The lambdas hold no state.
    private final Consumer<Trial> strike;

    Fault(Consumer<Trial> strike) {
        this.strike = strike;
    }

    /** Returns the faults that any number of jobs on a subject's server can meet. */
    static List<Fault> repeatable(Subject subject) {
        return Arrays.stream(values())
                .filter(fault -> fault != PROMOTION && (fault != TRUNCATE || subject.has(Subject.Feature.TRUNCATE)))
                .toList();
    }

    void strike(Trial trial) {
        strike.accept(trial);
    }

    private static void suspend(Trial trial) {
        trial.job.awaitStatus(JobStatus.RUNNING);
        trial.job.job().suspend();
        trial.checkpoints.release();
        trial.job.awaitStatus(JobStatus.SUSPENDED);
    }
}
