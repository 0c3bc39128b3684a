package io.jetcdc.changelog.internal;

import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.jet.Job;
import com.hazelcast.jet.core.JobStatus;
import com.hazelcast.jet.pipeline.Pipeline;
import com.hazelcast.map.IMap;
import io.jetcdc.CdcControl;
import io.jetcdc.CdcException;
import io.jetcdc.Verification;
import io.jetcdc.changelog.internal.definition.ChangeLogDefinition;
import io.jetcdc.changelog.internal.definition.DefinitionFile;
import io.jetcdc.changelog.internal.definition.Setting;
import io.jetcdc.kafka.ChangeLogInfo;
import io.jetcdc.kafka.ChangeLogInfo.State;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** The operations on change logs. Each is a definition in an IMap and a Jet job, which alone knows its state. */
public final class ChangeLogManager {
    public static final String JOB_PREFIX = "changelog/";
    private static final Duration PATIENCE = Duration.ofMinutes(1);
    private static final long POLL_MILLIS = 50;

    private interface Turn extends AutoCloseable {
        @Override
        void close();
    }

    private final HazelcastInstance instance;
    private final IMap<String, String> definitions;

    public ChangeLogManager(HazelcastInstance instance) {
        this.instance = instance;
        this.definitions = instance.getMap("__jet.cdc.changelogs");
    }

    /** Returns warnings. */
    public List<String> add(ChangeLogDefinition definition) throws InterruptedException {
        String name = definition.complete().name();
        ChangeLogJobFactory factory = new ChangeLogJobFactory(definition);
        try (Turn turn = takeTurn(name)) {
            if (definitions.containsKey(name)) {
                throw new CdcException(
                        "There is a change log '" + name + "' already. Choose another name, or remove it");
            }
            return start(factory);
        }
    }

    public List<ChangeLogInfo> list() {
        return new TreeMap<>(definitions)
                .values().stream().map(DefinitionFile::parse).map(this::info).toList();
    }

    public ChangeLogInfo info(String name) {
        return info(definition(name));
    }

    public void pause(String name) throws InterruptedException {
        try (Turn turn = takeTurn(name)) {
            definition(name);
            Job job = job(name);
            if (job != null && !await(() -> isAtRest(job) || trySuspend(job))) {
                throw new CdcException("The change log '" + name + "' is still starting. Try again later");
            }
            if (job != null && !await(() -> isAtRest(job))) {
                throw new CdcException("The change log '" + name + "' has not paused yet, and will once its destination"
                        + " has taken all that was read");
            }
        }
    }

    public void resume(String name) throws InterruptedException {
        try (Turn turn = takeTurn(name)) {
            ChangeLogJobFactory factory = new ChangeLogJobFactory(definition(name));
            Job job = job(name);
            State state = ChangeLogStatus.of(instance, job).state();
            if (state == State.STOPPED && !factory.destination().keepsPosition()) {
                throw new CdcException("The job of '" + name
                        + "' has ended, and its position with it. Remove the change" + " log and add it again");
            }
            // Kafka's position is right whatever failed. Jet's is not if its last transaction has timed out.
            if (state == State.STOPPED
                    || (state == State.FAILED && factory.destination().keepsPosition())) {
                cancel(name);
                start(factory);
            } else if (state == State.PAUSED || state == State.FAILED) {
                Objects.requireNonNull(job).resume();
                awaitReading(name, job);
            }
        }
    }

    /** Returns warnings. */
    public List<String> remove(String name, boolean detach) throws InterruptedException {
        try (Turn turn = takeTurn(name)) {
            ChangeLogDefinition definition = definition(name);
            cancel(name);
            List<String> warnings;
            try {
                warnings =
                        MemberTask.run(instance, detach ? MemberTask.Kind.DETACH : MemberTask.Kind.REMOVE, definition);
            } catch (CdcException e) {
                throw new CdcException(
                        "The change log '" + name + "' is stopped but not removed. Try again, or detach it and clean up"
                                + " by hand. " + e.getMessage(),
                        e);
            }
            definitions.delete(name);
            return warnings;
        }
    }

    public CdcControl control(String name) {
        return CdcControl.of(instance, runningJob(name));
    }

    public Verification verify(String name, boolean repair, Duration timeout)
            throws InterruptedException, TimeoutException {
        return new ChangeLogJobFactory(definition(name))
                .destination()
                .verify(instance, runningJob(name), repair, timeout);
    }

    private List<String> start(ChangeLogJobFactory factory) throws InterruptedException {
        ChangeLogDefinition definition = factory.definition();
        Pipeline pipeline = factory.destination().pipeline();
        List<String> warnings = new ArrayList<>(MemberTask.run(instance, MemberTask.Kind.PREPARE, definition));
        // Stored first, so that no job ever runs which could not be removed.
        definitions.set(definition.name(), DefinitionFile.write(definition));
        Job job = instance.getJet().newJob(pipeline, factory.jobConfig());
        awaitReading(definition.name(), job);
        if (factory.needsPositionAtOnce()) {
            try {
                CdcControl.of(instance, job).awaitSnapshot(PATIENCE);
            } catch (TimeoutException e) {
                warnings.add("No checkpoint has put the position in Kafka yet. If the cluster is lost before one does,"
                        + " the changes until the next start are missed.");
            }
        }
        return warnings;
    }

    private void awaitReading(String name, Job job) throws InterruptedException {
        await(() -> ChangeLogStatus.of(instance, job).state() != State.STARTING);
        ChangeLogStatus status = ChangeLogStatus.of(instance, job);
        if (status.state() == State.FAILED) {
            throw new CdcException("The change log '" + name + "' has failed, and waits to be resumed or removed: "
                    + status.problem());
        }
    }

    private void cancel(String name) throws InterruptedException {
        Job job = job(name);
        if (job != null && !await(() -> job.getFuture().isDone() || tryCancel(job))) {
            throw new CdcException("The job of '" + name + "' does not end. Try again later");
        }
    }

    private ChangeLogInfo info(ChangeLogDefinition definition) {
        ChangeLogStatus status = ChangeLogStatus.of(instance, job(definition.name()));
        return new ChangeLogInfo(
                definition.name(),
                definition.url().toString(),
                definition.patterns(Setting.TABLES),
                new ChangeLogJobFactory(definition).destination().describe(),
                status.state(),
                status.progress(),
                status.problem());
    }

    private ChangeLogDefinition definition(String name) {
        String stored = definitions.get(name);
        if (stored == null) {
            throw new CdcException("There is no change log '" + name + "'. "
                    + (definitions.isEmpty()
                            ? "This cluster has none; after a restart of all its members, add each again"
                            : "This cluster has " + String.join(", ", new TreeSet<>(definitions.keySet()))));
        }
        return DefinitionFile.parse(stored);
    }

    private @Nullable Job job(String name) {
        return instance.getJet().getJob(JOB_PREFIX + name);
    }

    private Job runningJob(String name) {
        definition(name);
        Job job = job(name);
        if (job == null || isAtRest(job)) {
            throw new CdcException("The change log '" + name + "' is "
                    + ChangeLogStatus.of(instance, job).state().name().toLowerCase(Locale.ROOT) + ": resume it first");
        }
        return job;
    }

    private Turn takeTurn(String name) throws InterruptedException {
        if (!definitions.tryLock(name, PATIENCE.toSeconds(), TimeUnit.SECONDS)) {
            throw new CdcException("Another command is at work on the change log '" + name + "'. Try again later");
        }
        return () -> definitions.unlock(name);
    }

    private static boolean isAtRest(Job job) {
        JobStatus status = job.getStatus();
        return status == JobStatus.SUSPENDED || status.isTerminal();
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

    private static boolean await(BooleanSupplier condition) throws InterruptedException {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - deadline > 0) {
                return false;
            }
            Thread.sleep(POLL_MILLIS);
        }
        return true;
    }
}
