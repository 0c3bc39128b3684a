package io.jetcdc.changelog.internal;

import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.jet.Job;
import com.hazelcast.jet.core.JobStatus;
import com.hazelcast.jet.pipeline.Pipeline;
import io.jetcdc.CdcControl;
import io.jetcdc.CdcException;
import io.jetcdc.Verification;
import io.jetcdc.changelog.internal.ChangeLogStore.Turn;
import io.jetcdc.changelog.internal.StoredChangeLog.Goal;
import io.jetcdc.changelog.internal.definition.ChangeLogDefinition;
import io.jetcdc.changelog.internal.definition.DefinitionFile;
import io.jetcdc.changelog.internal.definition.Setting;
import io.jetcdc.kafka.ChangeLogInfo.State;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeoutException;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The operations on change logs. Each is an entry in the {@link ChangeLogStore} and a Jet job. */
public final class ChangeLogManager {
    private final HazelcastInstance instance;
    private final ChangeLogStore store;

    /**
     * What adding or updating did.
     *
     * @param changed false if the change log had that definition already
     * @param tables those that it matches; none if the database could not tell
     */
    public record Applied(boolean changed, List<String> tables, List<String> warnings) {}

    public ChangeLogManager(HazelcastInstance instance) {
        this.instance = instance;
        this.store = new ChangeLogStore(instance);
    }

    /** Runs the checks of {@link #add}, and changes nothing. */
    public CheckResult check(ChangeLogDefinition given) throws InterruptedException {
        ChangeLogDefinition definition = DefinitionSecrets.seal(instance, usable(given));
        boolean inUse = exists(definition.name());
        return ChangeLogProvisioner.run(instance, definition, member -> member.check(inUse));
    }

    public Applied add(ChangeLogDefinition given) throws InterruptedException {
        String name = usable(given).name();
        try (Turn turn = store.takeTurn(name)) {
            ChangeLogDefinition definition = sealed(given);
            if (exists(name)) {
                return addAgain(definition);
            }
            ChangeLogJobFactory factory = new ChangeLogJobFactory(definition);
            Pipeline pipeline = factory.destination().pipeline();
            CdcControl.forgetPosition(instance, factory.source().name());
            CheckResult checked = ChangeLogProvisioner.run(instance, definition, member -> member.prepare(false));
            store.startIsPending(name, "");
            // Stored first, so that no job ever runs which could not be removed.
            store.save(name, Goal.RUNNING, definition);
            ChangeLogStarter starter = starter(definition);
            List<String> warnings = starter.awaitReading(starter.submit(pipeline));
            return new Applied(true, checked.tables(), both(checked.warnings(), warnings));
        }
    }

    /** Gives a change log what a function makes of its definition. One that is refused goes on as it was. */
    public Applied update(String name, UnaryOperator<ChangeLogDefinition> edit) throws InterruptedException {
        try (Turn turn = store.takeTurn(name)) {
            StoredChangeLog entry = store.require(name);
            ChangeLogDefinition old = entry.definition();
            ChangeLogDefinition given = usable(edit.apply(old));
            DefinitionChange.requireSameEnds(old, given);
            ChangeLogDefinition next = sealed(given);
            DefinitionChange change =
                    new DefinitionChange(old, next, DefinitionSecrets.differences(instance, old, next));
            List<String> tables = ChangeLogProvisioner.run(instance, next, ChangeLogProvisioner::tables);
            if (change.changed().isEmpty()) {
                return unchanged(name, tables);
            } else if (change.changesSelection() || tables.isEmpty()) {
                ChangeLogProvisioner.run(instance, next, ChangeLogProvisioner::checkSelection);
            }
            List<String> warnings = both(change.warnings(), switchOver(change, entry.goal()));
            if (entry.goal() == Goal.RUNNING) {
                ChangeLogStarter starter = starter(next);
                warnings = both(warnings, starter.awaitReading(starter.submitNext()));
            }
            return new Applied(true, tables, warnings);
        }
    }

    /** Returns the YAML of a change log, in which passwords are sealed. */
    public String export(String name) {
        ChangeLogDefinition definition = definition(name);
        return DefinitionFile.write(definition.exposesSecret() ? definition.masked() : definition);
    }

    public ChangeLogDefinition definition(String name) {
        return store.require(name).definition();
    }

    public List<ChangeLogStatus> statuses() {
        return store.existing().values().stream()
                .map(entry -> StatusReader.read(instance, store, entry))
                .toList();
    }

    public ChangeLogStatus status(String name) {
        return StatusReader.read(instance, store, store.require(name));
    }

    public void pause(String name) throws InterruptedException {
        try (Turn turn = store.takeTurn(name)) {
            ChangeLogDefinition definition = definition(name);
            ChangeLogJob job = new ChangeLogJob(instance, name);
            job.requestSuspension();
            store.save(name, Goal.PAUSED, definition);
            store.noStartIsPending(name);
            job.awaitRest();
        }
    }

    public void resume(String name) throws InterruptedException {
        try (Turn turn = store.takeTurn(name)) {
            StoredChangeLog entry = store.require(name);
            ChangeLogDefinition definition = entry.definition();
            if (entry.goal() != Goal.RUNNING) {
                store.save(name, Goal.RUNNING, definition);
            }
            ChangeLogStarter starter = starter(definition);
            Job job = new ChangeLogJob(instance, name).find();
            if (job == null || needsNewJob(job, definition)) {
                job = starter.restart();
            } else if (job.getStatus() == JobStatus.SUSPENDED) {
                job.resume();
            }
            starter.awaitReading(job);
        }
    }

    /** Returns warnings. */
    public List<String> remove(String name, boolean detach) throws InterruptedException {
        try (Turn turn = store.takeTurn(name)) {
            ChangeLogDefinition definition = definition(name);
            new ChangeLogJob(instance, name).cancel();
            store.noStartIsPending(name);
            List<String> warnings;
            try {
                warnings = ChangeLogProvisioner.run(
                        instance, definition, detach ? ChangeLogProvisioner::detach : ChangeLogProvisioner::remove);
            } catch (CdcException e) {
                throw new CdcException(
                        "The change log '" + name + "' is stopped but not removed. Try again, or detach it and clean up"
                                + " by hand. " + e.getMessage(),
                        e);
            }
            store.save(name, detach ? Goal.DETACHED : Goal.REMOVED, null);
            return warnings;
        }
    }

    /**
     * Drops what a change log has left that this cluster does not know. It takes the name and the source, and the
     * brokers if Kafka holds a position. Returns warnings.
     */
    public List<String> removeForgotten(ChangeLogDefinition known) throws InterruptedException {
        ChangeLogDefinition whole = known.with(Setting.TABLES, ".*");
        whole = usable(whole.has(Setting.SERVERS) ? whole : whole.with(Setting.MAP, whole.name()));
        String name = whole.name();
        try (Turn turn = store.takeTurn(name)) {
            if (exists(name)) {
                throw new CdcException("This cluster has the change log '" + name + "': remove it by its name alone");
            }
            return ChangeLogProvisioner.run(
                    instance, DefinitionSecrets.seal(instance, whole), ChangeLogProvisioner::removeForgotten);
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

    private Applied addAgain(ChangeLogDefinition definition) throws InterruptedException {
        String name = definition.name();
        List<Setting> changed = DefinitionSecrets.differences(instance, definition(name), definition);
        if (!changed.isEmpty()) {
            throw new CdcException(
                    CdcException.Kind.SET_UP,
                    "There is a change log '" + name + "' already, which differs in "
                            + changed.stream().map(Setting::key).collect(Collectors.joining(", ")) + ".",
                    "change it with 'changelog update', or choose another name.");
        }
        return unchanged(name, ChangeLogProvisioner.run(instance, definition, ChangeLogProvisioner::tables));
    }

    /** Whoever gives a definition again expects it to run, unless it was paused. */
    private Applied unchanged(String name, List<String> tables) throws InterruptedException {
        if (store.require(name).goal() == Goal.RUNNING && status(name).state() != State.RUNNING) {
            resume(name);
        }
        return new Applied(false, tables, List.of());
    }

    /** Ends the old definition's job and stores the new definition; or, if that cannot run, starts the old again. */
    private List<String> switchOver(DefinitionChange change, Goal goal) throws InterruptedException {
        String name = change.old().name();
        boolean newTables = change.changesSelection();
        starter(change.old()).stop();
        CheckResult checked;
        try {
            checked = ChangeLogProvisioner.run(instance, change.next(), member -> member.prepare(newTables));
            change.prepareMap(instance);
        } catch (CdcException e) {
            try {
                if (goal == Goal.RUNNING) {
                    starter(change.old()).restart();
                }
            } catch (CdcException again) {
                e.addSuppressed(again);
            }
            throw e;
        }
        store.save(name, goal, change.next());
        return checked.warnings();
    }

    /** Kafka's position is right whatever failed. Jet's is not if its last transaction has timed out. */
    private static boolean needsNewJob(Job job, ChangeLogDefinition definition) {
        JobStatus status = job.getStatus();
        return status.isTerminal()
                || (status == JobStatus.SUSPENDED
                        && job.getSuspensionCause().dueToError()
                        && new ChangeLogJobFactory(definition).destination().keepsPosition());
    }

    /** Refuses here what the members would only fail to build. */
    private static ChangeLogDefinition usable(ChangeLogDefinition definition) {
        new ChangeLogSource(definition.complete()).build();
        return definition;
    }

    /** Returns a definition as it is stored, once every member could keep it. */
    private ChangeLogDefinition sealed(ChangeLogDefinition given) throws InterruptedException {
        ChangeLogDefinition definition = DefinitionSecrets.seal(instance, given);
        MemberTask.runOnAll(instance, member -> StateFolder.of(member).ifPresent(StateFolder::requireWritable));
        return definition;
    }

    private boolean exists(String name) {
        StoredChangeLog entry = store.get(name);
        return entry != null && entry.exists();
    }

    private ChangeLogStarter starter(ChangeLogDefinition definition) {
        return new ChangeLogStarter(instance, store, definition);
    }

    private Job runningJob(String name) {
        store.require(name);
        Job job = new ChangeLogJob(instance, name).find();
        if (job == null || ChangeLogJob.isAtRest(job)) {
            throw new CdcException("The change log '" + name + "' is "
                    + status(name).state().name().toLowerCase(Locale.ROOT) + ": resume it first");
        }
        return job;
    }

    private static List<String> both(List<String> first, List<String> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }
}
