package io.jetcdc.changelog.internal;

import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.function.FunctionEx;
import com.hazelcast.jet.Job;
import com.hazelcast.logging.Logger;
import io.jetcdc.CdcControl;
import io.jetcdc.CdcException;
import io.jetcdc.StartMode;
import io.jetcdc.changelog.internal.definition.ChangeLogDefinition;
import io.jetcdc.changelog.internal.definition.DefinitionFile;
import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.internal.runtime.store.EndedJob;
import io.jetcdc.internal.spi.Capability;
import io.jetcdc.internal.spi.Capture;
import io.jetcdc.internal.spi.Finding;
import java.util.ArrayList;
import java.util.List;

/** What a member does on the database and at the destination before a change log's job starts, and after it has ended. */
final class ChangeLogProvisioner {
    private final HazelcastInstance member;
    private final ChangeLogJobFactory factory;
    private final ChangeLogSource source;
    private final Destination destination;
    private final String name;

    private ChangeLogProvisioner(HazelcastInstance member, ChangeLogDefinition definition) {
        this.member = member;
        this.factory = new ChangeLogJobFactory(definition);
        this.source = factory.source();
        this.destination = factory.destination();
        this.name = definition.name();
    }

    /** Has a member take a step. */
    static <T> T run(
            HazelcastInstance instance, ChangeLogDefinition definition, FunctionEx<ChangeLogProvisioner, T> step)
            throws InterruptedException {
        String yaml = DefinitionFile.write(definition);
        return MemberTask.run(
                instance,
                definition.name(),
                member -> step.apply(new ChangeLogProvisioner(member, DefinitionFile.parse(yaml))));
    }

    /** Runs the checks and changes nothing; {@code inUse} if a change log of this name holds its slot. */
    CheckResult check(boolean inUse) {
        List<Finding> findings = new ArrayList<>((inUse ? withoutLog() : source.capture()).check());
        List<String> tables = tables(findings);
        try {
            if (destination.keepsPosition()) {
                destination.savedStates();
            } else {
                destination.prepare();
            }
        } catch (CdcException e) {
            findings.add(Finding.error(e.problem(), e.remedy()));
        }
        return result(findings, tables);
    }

    /** Fails on a wrong login, table or column, without disturbing the job that runs. */
    CheckResult checkSelection() {
        List<Finding> findings = withoutLog().check();
        enforce(findings);
        return result(findings, List.of());
    }

    /** Returns the tables that match, or none if the database cannot be asked. */
    List<String> tables() {
        try {
            return source.capture().tables().stream()
                    .map(TableId::toString)
                    .sorted()
                    .toList();
        } catch (RuntimeException reportedByTheChecksOrTheJob) {
            return List.of();
        }
    }

    /** Fails, having created nothing, if the job could not start. */
    CheckResult prepare(boolean newTables) {
        boolean inKafka = !destination.savedStates().isEmpty();
        List<Finding> findings = new ArrayList<>();
        // Some checks hold for a first start only. A job that resumes runs the others itself.
        if (newTables || !(inKafka || factory.resumesInCluster(member))) {
            findings.addAll(source.capture().check());
            enforce(findings);
        } else if (inKafka) {
            findings.add(Finding.warning("Kafka holds a position for '" + name + "', so it goes on from there.", ""));
        }
        destination.prepare();
        return result(findings, tables());
    }

    /** Returns warnings, like the next three. */
    List<String> detach() {
        try {
            destination.detach();
            return List.of();
        } catch (CdcException e) {
            return List.of(String.valueOf(e.getMessage()));
        }
    }

    /** The slot goes first: it is what harms the database if it stays. */
    List<String> remove() {
        List<String> warnings = dropServerObjects();
        CdcControl.forgetPosition(member, source.name());
        destination.remove();
        return warnings;
    }

    /** Does the same for a change log that the cluster does not know, and says whether a slot went. */
    List<String> removeForgotten() {
        int idleSlots = source.capture().leftovers().size();
        List<String> warnings = new ArrayList<>(remove());
        List<Finding> left = source.capture().leftovers();
        if (left.size() >= idleSlots) {
            warnings.add("The database had no idle slot of '" + name + "'.");
        }
        left.forEach(finding -> warnings.add(finding.toString()));
        return warnings;
    }

    /** Drops a stream that no later job could find again, as its id was in the job that has ended. */
    List<String> dropStream() {
        try {
            return dropServerObjects();
        } catch (CdcException e) {
            return List.of("The stream of '" + name + "' stays, so drop it by hand: " + e.getMessage());
        }
    }

    private List<String> dropServerObjects() {
        Capture<?> capture = source.capture();
        Job job = new ChangeLogJob(member, name).find();
        boolean complete = capture.dropServerObjects(
                note -> job == null ? null : EndedJob.note(member, job.getId(), source.name(), note),
                capture.has(Capability.UNNAMED_OBJECTS) ? destination.savedStates() : List.of());
        return complete
                ? List.of()
                : List.of("No stream of '" + name + "' is known. If the members' logs name one, drop it by hand.");
    }

    /** Returns a capture whose checks do not ask for the slot. */
    private Capture<?> withoutLog() {
        return factory.takesCommands()
                ? new ChangeLogSource(source.definition(), StartMode.SNAPSHOT_ONLY).capture()
                : source.capture();
    }

    private List<String> tables(List<Finding> findings) {
        return findings.stream().anyMatch(Finding::fatal) ? List.of() : tables();
    }

    private void enforce(List<Finding> findings) {
        try {
            Finding.enforce(name, findings.stream().filter(Finding::fatal).toList(), Logger.getLogger(getClass()));
        } catch (CdcException e) {
            throw new CdcException(e.kind(), source.reword(e.problem()), e.remedy(), e);
        }
    }

    private CheckResult result(List<Finding> findings, List<String> tables) {
        return new CheckResult(
                findings.stream()
                        .map(finding -> new CheckResult.Item(
                                finding.fatal(), source.reword(finding.problem()), source.reword(finding.remedy())))
                        .toList(),
                tables);
    }
}
