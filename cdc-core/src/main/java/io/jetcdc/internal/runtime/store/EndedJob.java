package io.jetcdc.internal.runtime.store;

import com.hazelcast.core.HazelcastInstance;
import org.jspecify.annotations.Nullable;

/** What a job leaves on the store of a source, until the next source starts in the cluster. */
public final class EndedJob {
    private EndedJob() {}

    public static byte @Nullable [] note(HazelcastInstance instance, long jobId, String source, String name) {
        return new JobStore(instance, jobId).get(source + "/" + name);
    }
}
