package io.jetcdc.cache.internal.stage;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.core.LifecycleEvent;
import io.jetcdc.cache.internal.spec.CacheRegistry;
import java.util.Arrays;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Tells when a member that was cut off has merged its data, which can bring back entries of a view that had gone. */
final class MergeWatch {

    private static final String LAST_MERGE = "last-merge";

    private final HazelcastInstance instance;
    private final byte @Nullable [] before;

    /** Only the member that merges hears of it, and by then its part in the job is over. So its listener stays. */
    MergeWatch(HazelcastInstance instance) {
        this.instance = instance;
        instance.getUserContext()
                .computeIfAbsent(
                        MergeWatch.class.getName(),
                        absent -> instance.getLifecycleService().addLifecycleListener(event -> {
                            if (event.getState() == LifecycleEvent.LifecycleState.MERGED) {
                                CacheRegistry.notes(instance)
                                        .set(
                                                LAST_MERGE,
                                                UUID.randomUUID().toString().getBytes(UTF_8));
                            }
                        }));
        this.before = CacheRegistry.notes(instance).get(LAST_MERGE);
    }

    boolean hasMerged() {
        return !Arrays.equals(before, CacheRegistry.notes(instance).get(LAST_MERGE));
    }
}
