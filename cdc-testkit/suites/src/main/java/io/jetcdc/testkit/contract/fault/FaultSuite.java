package io.jetcdc.testkit.contract.fault;

import static org.assertj.core.api.Assertions.assertThat;

import io.jetcdc.testkit.contract.Subject;
import io.jetcdc.testkit.server.TestCluster;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Exactly once through every {@link Fault} in every {@link Phase}. A database inherits it by opening a subject. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
public abstract class FaultSuite {

    static final long SEED = Long.getLong("jetcdc.seed", 1);

    private static final int PHASES = Phase.values().length;

    private @Nullable TestCluster cluster;

    /** Makes an empty database, on a server that {@link Subject#crash} may kill. */
    protected abstract Subject open();

    /** Three jobs, which between them meet every fault. {@code -Djetcdc.draw} decides in which phase each comes. */
    @ParameterizedTest
    @ValueSource(ints = {0, 4, 8})
    void selectionOfFaults(int first) {
        try (Subject subject = open()) {
            List<Fault> faults = new ArrayList<>(Fault.repeatable(subject));
            Collections.shuffle(faults, new Random(Long.getLong("jetcdc.draw", 0)));
            assertClean(subject, plan(faults, first), SEED + first);
        }
    }

    /**
     * Strikes {@code -Djetcdc.faults} faults, by default each once in each phase. Every round of jobs covers all those
     * pairs, in an order of its own. {@code -Djetcdc.job} repeats one job alone.
     */
    @Test
    @Tag("soak")
    void soak() {
        List<Fault> faults;
        try (Subject subject = open()) {
            faults = new ArrayList<>(Fault.repeatable(subject));
        }
        int jobs = (Integer.getInteger("jetcdc.faults", faults.size() * PHASES) + PHASES - 1) / PHASES;
        Random order = new Random(SEED);
        Tally tally = new Tally();
        long started = System.nanoTime();
        for (int job = 0; job < jobs; job++) {
            if (job % faults.size() == 0) {
                Collections.shuffle(faults, order);
            }
            if (job == Integer.getInteger("jetcdc.job", job)) {
                runInto(tally, plan(faults, job), job);
            }
        }
        System.out.printf(
                "%s, seed %d, %d s%n%s%n",
                getClass().getSimpleName(), SEED, (System.nanoTime() - started) / 1_000_000_000, tally);
        assertThat(tally.failures()).isEmpty();
    }

    @AfterAll
    final void stopCluster() {
        if (cluster != null) {
            cluster.close();
        }
    }

    /** Returns this suite's own cluster, with two members. */
    final TestCluster cluster() {
        if (cluster == null) {
            cluster = TestCluster.start(2);
        }
        while (cluster.members().size() < 2) {
            cluster.addMember();
        }
        while (cluster.members().size() > 2) {
            cluster.shutDown(cluster.member());
        }
        return cluster;
    }

    final void assertClean(Subject subject, Map<Phase, Fault> plan, long seed) {
        try (Trial trial = new Trial(subject, cluster(), plan, seed)) {
            assertThat(trial.run()).as("seed %d, %s", seed, plan).matches(Verdict::isClean, "is clean");
        }
    }

    private void runInto(Tally tally, Map<Phase, Fault> plan, int job) {
        long seed = SEED * 1_000_003 + job;
        long started = System.nanoTime();
        Object outcome;
        try (Subject subject = open();
                Trial trial = new Trial(subject, cluster(), plan, seed)) {
            Verdict verdict = trial.run();
            tally.add(plan, job, verdict);
            outcome = verdict;
        } catch (RuntimeException | AssertionError e) {
            e.printStackTrace(System.out);
            tally.addStopped(plan, job, e);
            outcome = "did not finish";
        }
        System.out.printf(
                "job %d, %d ms, %s: %s%n", job, (System.nanoTime() - started) / 1_000_000, plan.values(), outcome);
    }

    /** Gives the phases consecutive faults, so that a job meets none twice and always has a member to lose. */
    private static Map<Phase, Fault> plan(List<Fault> faults, int first) {
        Map<Phase, Fault> plan = new EnumMap<>(Phase.class);
        for (Phase phase : Phase.values()) {
            plan.put(phase, faults.get((first + phase.ordinal()) % faults.size()));
        }
        return plan;
    }
}
