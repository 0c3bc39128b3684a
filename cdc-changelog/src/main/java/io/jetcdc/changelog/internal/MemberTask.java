package io.jetcdc.changelog.internal;

import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.core.HazelcastInstanceAware;
import io.jetcdc.CdcException;
import io.jetcdc.changelog.internal.definition.ChangeLogDefinition;
import io.jetcdc.changelog.internal.definition.DefinitionFile;
import java.io.Serializable;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;

/** Has a member do some {@link ChangeLogProvisioner}, since the caller may reach neither the database nor Kafka. */
final class MemberTask implements Callable<MemberTask.Outcome>, HazelcastInstanceAware, Serializable {
    private static final long serialVersionUID = 1L;

    enum Kind {
        PREPARE,
        DETACH,
        REMOVE
    }

    /** A failure travels as text, because a client cannot rebuild every exception. */
    record Outcome(List<String> warnings, @Nullable String failure) implements Serializable {}

    private final Kind kind;
    private final String definition;
    private transient @Nullable HazelcastInstance member;

    private MemberTask(Kind kind, ChangeLogDefinition definition) {
        this.kind = kind;
        this.definition = DefinitionFile.write(definition);
    }

    /** Returns the warnings. */
    static List<String> run(HazelcastInstance instance, Kind kind, ChangeLogDefinition definition)
            throws InterruptedException {
        Outcome outcome;
        try {
            outcome = instance.getExecutorService("jet-cdc")
                    .submitToKeyOwner(new MemberTask(kind, definition), definition.name())
                    .get();
        } catch (ExecutionException e) {
            throw new CdcException(
                    "A member could not do its part: " + e.getCause()
                            + ". Every member needs the jars jet-cdc-core, jet-cdc-changelog, the database's and, for Kafka, jet-cdc-kafka",
                    e);
        }
        if (outcome.failure != null) {
            throw new CdcException(outcome.failure);
        }
        return outcome.warnings;
    }

    @Override
    public void setHazelcastInstance(HazelcastInstance member) {
        this.member = member;
    }

    @Override
    public Outcome call() {
        try {
            ChangeLogProvisioner work =
                    new ChangeLogProvisioner(new ChangeLogJobFactory(DefinitionFile.parse(definition)));
            switch (kind) {
                case PREPARE -> work.prepare();
                case DETACH -> work.detach();
                case REMOVE -> work.remove(Objects.requireNonNull(member));
            }
            return new Outcome(work.warnings(), null);
        } catch (RuntimeException e) {
            boolean worded = e instanceof CdcException || e instanceof IllegalArgumentException;
            return new Outcome(List.of(), worded ? String.valueOf(e.getMessage()) : e.toString());
        }
    }
}
