package io.jetcdc.internal.transform.state;

import com.hazelcast.jet.Traverser;
import com.hazelcast.jet.Traversers;
import com.hazelcast.jet.core.BroadcastKey;
import com.hazelcast.jet.core.Processor;
import io.jetcdc.internal.model.codec.StoredFormat;
import io.jetcdc.internal.model.codec.Wire;
import io.jetcdc.internal.runtime.hazelcast.JetInternals;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The {@link RowShard}s of one processor. A checkpoint holds their manifests in one broadcast entry, so that a cluster of
 * any size can restore them. The same bytes can be kept in the store for a later job, under the number of the first shard.
 */
public final class RowMemory {
    private static final StoredFormat FORMAT = new StoredFormat("The list of saved rows", 1);

    private final @Nullable RowShard[] shards = new RowShard[RowShard.COUNT];
    private final List<Integer> owned;
    private final Map<Integer, ShardJournal.Manifest> manifests = new HashMap<>();
    private final @Nullable SegmentStore store;
    private final String jobId;
    private final boolean keeps;
    private byte[] kept = {};
    private boolean restored;

    /**
     * Creates the memory of the shards that a processor owns.
     *
     * @param store null if the job takes no checkpoints
     * @param keeps whether a later job may go on from these rows
     */
    public RowMemory(IntPredicate owns, @Nullable SegmentStore store, String jobId, boolean keeps) {
        this.owned = IntStream.range(0, RowShard.COUNT).filter(owns).boxed().toList();
        this.store = store;
        this.jobId = jobId;
        this.keeps = keeps;
    }

    /** Returns a test for the shards whose numbers Jet partitions to a processor. */
    public static IntPredicate ownedBy(Processor.Context context) {
        ToIntFunction<Object> partitioner = JetInternals.partitioner(context);
        Set<Integer> partitions =
                IntStream.of(context.processorPartitions()).boxed().collect(Collectors.toSet());
        return shard -> partitions.contains(partitioner.applyAsInt(shard));
    }

    public void restore(Object saved) {
        restored = true;
        take((byte[]) saved, job -> true);
    }

    /**
     * Loads the shards that were restored, or else those that an earlier job has kept. Returns false if any was lost; it
     * is then empty.
     *
     * @param predecessor the job from whose position the source goes on, or empty
     */
    public boolean load(String predecessor) {
        if (!restored && !predecessor.isEmpty() && store != null) {
            store.read(IntStream.range(0, RowShard.COUNT)
                            .mapToObj(Integer::toString)
                            .toList())
                    .forEach(saved -> take(saved, job -> job.equals(predecessor) || job.equals(jobId)));
        }
        boolean intact = true;
        Set<String> generations = new HashSet<>();
        for (int number : owned) {
            ShardJournal.Manifest manifest = manifests.get(number);
            RowShard shard = null;
            if (manifest != null && store != null) {
                shard = ShardJournal.load(number, store, manifest);
                intact &= shard != null;
                generations.add(SegmentStore.key(number, manifest.generation(), 0));
            }
            shards[number] = shard == null ? new RowShard(new ShardJournal(number, store)) : shard;
        }
        manifests.clear();
        if (store != null && !owned.isEmpty()) {
            if (restored) {
                // What was kept after that checkpoint is about to lose its segments.
                save(store);
            }
            store.removeOthers(number -> shards[number] != null, generations);
        }
        return intact;
    }

    public RowShard shard(int number) {
        return Objects.requireNonNull(shards[number], "A record has come to a processor that lacks its shard");
    }

    public List<RowShard> shards() {
        return owned.stream().map(this::shard).toList();
    }

    /** Makes all changes so far safe, and returns the entries of the checkpoint. */
    public Traverser<Map.Entry<Object, byte[]>> checkpoint() {
        if (store == null || owned.isEmpty()) {
            return Traversers.empty();
        }
        compact();
        byte[] saved = save(store);
        store.checkpoint();
        return Traversers.singleton(Map.entry(BroadcastKey.broadcastKey(owned.get(0)), saved));
    }

    public void committed() {
        if (store != null) {
            store.committed();
        }
    }

    /** Shards fill at the same rate, so they take turns unless that falls behind. */
    private void compact() {
        double limit = 2;
        for (RowShard shard : shards()) {
            if (shard.journal().waste(shard.size()) > limit) {
                shard.journal().rewrite(shard.tables());
                limit = 4;
            }
        }
    }

    /** This comes before the source keeps its position, so the kept rows are never older than that. */
    private byte[] save(SegmentStore to) {
        byte[] saved = FORMAT.write(out -> {
            Wire.writeString(out, jobId);
            Wire.writeCount(out, owned.size());
            for (int number : owned) {
                Wire.writeCount(out, number);
                shard(number).journal().checkpoint().write(out);
            }
        });
        to.flush();
        if (keeps && !Arrays.equals(kept, saved)) {
            to.write(owned.get(0).toString(), saved);
            to.flush();
            if (kept.length == 0) {
                to.remove(owned.stream().skip(1).map(Object::toString).toList());
            }
            kept = saved;
        }
        return saved;
    }

    private void take(byte[] saved, Predicate<String> jobs) {
        FORMAT.read(saved, (in, version) -> {
            for (int left = jobs.test(Wire.readString(in)) ? Wire.readCount(in) : 0; left > 0; left--) {
                manifests.put(Wire.readCount(in), ShardJournal.Manifest.read(in));
            }
            return manifests;
        });
    }
}
