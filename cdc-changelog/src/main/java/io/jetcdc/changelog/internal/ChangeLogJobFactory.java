package io.jetcdc.changelog.internal;

import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.jet.config.JobConfig;
import com.hazelcast.jet.config.ProcessingGuarantee;
import com.hazelcast.jet.pipeline.Pipeline;
import io.jetcdc.StartMode;
import io.jetcdc.changelog.internal.definition.ChangeLogDefinition;
import io.jetcdc.changelog.internal.definition.Setting;
import io.jetcdc.internal.runtime.store.KeptPositions;
import io.jetcdc.internal.spi.Capability;

/** Turns a definition into a job. */
record ChangeLogJobFactory(ChangeLogDefinition definition) {
    ChangeLogSource source() {
        return new ChangeLogSource(definition);
    }

    Destination destination() {
        return Destination.of(source());
    }

    /** Tells whether the source answers {@code CdcControl}, and leaves its position in the cluster when its job ends. */
    boolean takesCommands() {
        return source().capture().has(Capability.COMMANDS);
    }

    /** Tells whether the next job goes on from a position that an earlier one left in the cluster. */
    boolean resumesInCluster(HazelcastInstance instance) {
        return !destination().keepsPosition() && new KeptPositions(instance, source().name()).load() != null;
    }

    /** Tells whether a fresh start would skip changes, and the job can be asked when it has saved its position. */
    boolean needsPositionAtOnce() {
        return destination().keepsPosition() && !definition.flag(Setting.SNAPSHOT, true) && takesCommands();
    }

    /**
     * Returns the pipeline for a job after the change log's first. A map that has outlived the position would stay
     * without the changes in between, so its tables are read even if the definition wants no snapshot.
     */
    Pipeline nextPipeline(HazelcastInstance instance) {
        boolean asDefined = destination().keepsPosition()
                || (!resumesInCluster(instance)
                        && definition.has(Setting.MAP)
                        && !definition.has(Setting.MAP_CLUSTER)
                        && instance.getMap(definition.text(Setting.MAP)).isEmpty());
        if (asDefined) {
            return destination().pipeline();
        }
        StartMode mode = takesCommands() ? StartMode.RESUME_OR_SNAPSHOT : StartMode.SNAPSHOT_THEN_STREAM;
        return Destination.of(new ChangeLogSource(definition, mode)).pipeline();
    }

    JobConfig jobConfig() {
        return new JobConfig()
                .setName(ChangeLogJob.PREFIX + definition.name())
                .setProcessingGuarantee(ProcessingGuarantee.EXACTLY_ONCE)
                .setSnapshotIntervalMillis(definition.checkpointMillis())
                .setSuspendOnFailure(true);
    }
}
