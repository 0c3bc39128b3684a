package io.jetcdc.changelog.internal;

import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.jet.Job;
import com.hazelcast.logging.Logger;
import io.jetcdc.CdcControl;
import io.jetcdc.CdcException;
import io.jetcdc.internal.runtime.store.EndedJob;
import io.jetcdc.internal.spi.Capability;
import io.jetcdc.internal.spi.Capture;
import io.jetcdc.internal.spi.Finding;
import java.util.ArrayList;
import java.util.List;

/** What is done on the database and at the destination before a change log's job starts, and after it has ended. */
final class ChangeLogProvisioner {
    private final ChangeLogSource source;
    private final Destination destination;
    private final String name;
    private final List<String> warnings = new ArrayList<>();

    ChangeLogProvisioner(ChangeLogJobFactory factory) {
        this.source = factory.source();
        this.destination = factory.destination();
        this.name = factory.definition().name();
    }

    List<String> warnings() {
        return List.copyOf(warnings);
    }

    /** Fails, having created nothing, if the job could not start. */
    void prepare() {
        // Some checks hold for a first start only. A job that resumes runs the others itself.
        if (destination.savedStates().isEmpty()) {
            List<Finding> findings = source.capture().check();
            Finding.enforce(name, findings.stream().filter(Finding::fatal).toList(), Logger.getLogger(getClass()));
            findings.forEach(finding -> warnings.add(finding.toString()));
        } else {
            warnings.add("Kafka holds a position for '" + name + "', so it goes on from there.");
        }
        destination.prepare();
    }

    void detach() {
        try {
            destination.detach();
        } catch (CdcException e) {
            warnings.add(String.valueOf(e.getMessage()));
        }
    }

    /** The slot goes first: it is what harms the database if it stays. */
    void remove(HazelcastInstance member) {
        Capture<?> capture = source.capture();
        Job job = member.getJet().getJob(ChangeLogManager.JOB_PREFIX + name);
        if (!capture.dropServerObjects(
                note -> job == null ? null : EndedJob.note(member, job.getId(), source.name(), note),
                capture.has(Capability.UNNAMED_OBJECTS) ? destination.savedStates() : List.of())) {
            warnings.add("No stream of '" + name + "' is known. If the members' logs name one, drop it by hand.");
        }
        CdcControl.forgetPosition(member, source.name());
        destination.remove();
    }
}
