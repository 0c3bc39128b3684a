package io.jetcdc.changelog.internal;

import com.hazelcast.jet.config.JobConfig;
import com.hazelcast.jet.config.ProcessingGuarantee;
import io.jetcdc.changelog.internal.definition.ChangeLogDefinition;
import io.jetcdc.changelog.internal.definition.Setting;
import io.jetcdc.internal.spi.Capability;

/** Turns a definition into a job. */
record ChangeLogJobFactory(ChangeLogDefinition definition) {
    ChangeLogSource source() {
        return new ChangeLogSource(definition);
    }

    Destination destination() {
        return Destination.of(source());
    }

    /** Tells whether a fresh start would skip changes, and the job can be asked when it has saved its position. */
    boolean needsPositionAtOnce() {
        return destination().keepsPosition()
                && !definition.flag(Setting.SNAPSHOT, true)
                && source().capture().has(Capability.COMMANDS);
    }

    JobConfig jobConfig() {
        return new JobConfig()
                .setName(ChangeLogManager.JOB_PREFIX + definition.name())
                .setProcessingGuarantee(ProcessingGuarantee.EXACTLY_ONCE)
                .setSnapshotIntervalMillis(definition.checkpointMillis())
                .setSuspendOnFailure(true);
    }
}
