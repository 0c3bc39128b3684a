package io.jetcdc.internal.transform.state;

import com.hazelcast.core.DistributedObject;
import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.jet.Util;
import com.hazelcast.jet.core.Processor;
import com.hazelcast.map.IMap;
import io.jetcdc.internal.runtime.store.ClusterFailures;
import io.jetcdc.internal.runtime.store.JobStore;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntPredicate;

/** One processor's way to the IMap that holds the segments of {@link ShardJournal}s, and manifests beyond their job. */
public final class SegmentStore {
    /** Jet's prefix gives these maps the backups of Jet's own snapshots, and no expiry. */
    public static final String PREFIX = "__jet.cdc.segments.";

    private static final String OF_JOB = "job.";
    private static final int BATCH_BYTES = 4 << 20;

    private final IMap<String, byte[]> map;
    private final List<String> retired = new ArrayList<>();
    private List<String> unneeded = List.of();
    private Map<String, byte[]> batch = new HashMap<>();
    private CompletableFuture<?> inFlight = CompletableFuture.completedFuture(null);
    private long bytes;

    public SegmentStore(HazelcastInstance instance, String owner) {
        map = instance.getMap(PREFIX + owner);
    }

    /** Returns a store for one stage of a job, which goes when that ends. */
    public static SegmentStore ofJob(Processor.Context context) {
        HazelcastInstance instance = context.hazelcastInstance();
        if (context.globalProcessorIndex() == 0) {
            Objects.requireNonNull(instance.getJet().getJob(context.jobId())).addStatusListener(event -> {
                if (event.getNewStatus().isTerminal()) {
                    CompletableFuture.runAsync(() -> removeEnded(instance));
                }
            });
            removeEnded(instance);
        }
        return new SegmentStore(instance, OF_JOB + Util.idToString(context.jobId()) + "." + context.vertexName());
    }

    /** Also removes the stores of jobs whose end nobody heard. */
    private static void removeEnded(HazelcastInstance instance) {
        String prefix = PREFIX + OF_JOB;
        for (DistributedObject object : instance.getDistributedObjects()) {
            String name = object.getName();
            if (name.startsWith(prefix)
                    && JobStore.isOver(instance, name.substring(prefix.length(), name.indexOf('.', prefix.length())))) {
                object.destroy();
            }
        }
    }

    static String key(int shard, long generation, int index) {
        return shard + "/" + Long.toHexString(generation) + "/" + index;
    }

    /** Returns the entries that exist, in the order of their keys. */
    List<byte[]> read(List<String> keys) {
        List<CompletableFuture<byte[]>> calls = keys.stream()
                .map(key -> map.getAsync(key).toCompletableFuture())
                .toList();
        calls.forEach(ClusterFailures::await);
        return calls.stream()
                .map(CompletableFuture::join)
                .filter(Objects::nonNull)
                .toList();
    }

    void write(String key, byte[] value) {
        batch.put(key, value);
        bytes += value.length;
        if (bytes >= BATCH_BYTES) {
            send();
        }
    }

    void flush() {
        send();
        ClusterFailures.await(inFlight);
    }

    void remove(List<String> keys) {
        keys.stream()
                .map(key -> map.deleteAsync(key).toCompletableFuture())
                .toList()
                .forEach(ClusterFailures::await);
    }

    /** Has segments removed once a checkpoint that begins after this has committed. */
    void retire(List<String> keys) {
        retired.addAll(keys);
    }

    void checkpoint() {
        unneeded = List.copyOf(retired);
    }

    void committed() {
        remove(unneeded);
        retired.subList(0, unneeded.size()).clear();
        unneeded = List.of();
    }

    /** Removes what earlier executions left of some shards, but for the generations that go on. */
    void removeOthers(IntPredicate shards, Set<String> generations) {
        for (String key : map.keySet()) {
            int last = key.lastIndexOf('/');
            if (last > 0
                    && shards.test(Integer.parseInt(key.substring(0, key.indexOf('/'))))
                    && !generations.contains(key.substring(0, last + 1) + 0)) {
                map.delete(key);
            }
        }
    }

    private void send() {
        ClusterFailures.await(inFlight);
        if (!batch.isEmpty()) {
            inFlight = map.setAllAsync(batch).toCompletableFuture();
            batch = new HashMap<>();
            bytes = 0;
        }
    }
}
