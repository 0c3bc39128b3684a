package io.jetcdc.internal.transform.state;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.stream.Collectors;
import java.util.HashMap;
import java.util.HashSet;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import io.jetcdc.internal.runtime.hazelcast.JetInternals;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import java.util.Objects;
import com.hazelcast.jet.core.Processor;
import java.util.Set;
import io.jetcdc.internal.model.codec.StoredFormat;
import java.util.function.ToIntFunction;
import com.hazelcast.jet.Traverser;
import com.hazelcast.jet.Traversers;
import io.jetcdc.internal.model.codec.Wire;
/**
 * The {@link RowShard}s of one processor. Each checkpoint holds a shard's manifest under the shard's number, which is
 * also what its records are partitioned by, so Jet hands both to the same processor whatever the size of the cluster.
 */
public final class RowMemory {
    private static final StoredFormat KEPT = new StoredFormat("The kept rows of a table", 1);

    private final @Nullable RowShard[] shards = new RowShard[RowShard.COUNT];
    private final byte[] @Nullable [] kept = new byte[RowShard.COUNT][];
    private final List<Integer> owned = new ArrayList<>();
    private final Map<Integer, byte[]> restored = new HashMap<>();
    private final @Nullable SegmentStore store;
    private final @Nullable String keptFor;

    /**
     * Creates the memory of the shards that a processor owns.
     *
     * @param store null if the job takes no checkpoints
     * @param keptFor the job's id, if a later job may go on from these rows
     */
    public RowMemory(IntPredicate owns, @Nullable SegmentStore store, @Nullable String keptFor) {
        IntStream.range(0, RowShard.COUNT).filter(owns).forEach(owned::add);
        this.store = store;
        this.keptFor = keptFor;
    }

    /** Returns a test for the shards whose numbers Jet partitions to a processor. */
    public static IntPredicate ownedBy(Processor.Context context) {
        ToIntFunction<Object> partitioner = JetInternals.partitioner(context);
        Set<Integer> partitions = IntStream.of(context.processorPartitions()).boxed().collect(Collectors.toSet());
        return shard -> partitions.contains(partitioner.applyAsInt(shard));
    }

    public void restore(Object shard, Object manifest) {
        restored.put((Integer) shard, (byte[]) manifest);
    }

    /**
     * Loads the shards that were restored, or else those that an earlier job has kept. Returns false if any was lost; it
     * is then empty.
     *
     * @param predecessor the job from whose position the source goes on, or empty
     */
    public boolean load(String predecessor) {
        boolean intact = true;
        Set<String> generations = new HashSet<>();
        for (int number : owned) {
            byte[] saved = restored.containsKey(number) ? restored.get(number) : inherited(number, predecessor);
            RowShard shard = null;
            if (saved != null && store != null) {
                ShardJournal.Manifest manifest = ShardJournal.Manifest.decode(saved);
                shard = ShardJournal.load(number, store, manifest);
                intact &= shard != null;
                generations.add(SegmentStore.key(number, manifest.generation(), 0));
            }
            shards[number] = shard == null ? new RowShard(new ShardJournal(number, store)) : shard;
        }
        if (!restored.isEmpty()) {
            // What was kept after that checkpoint is about to lose its segments.
            keep(manifests());
        }
        restored.clear();
        if (store != null) {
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
    public Traverser<Map.Entry<Integer, byte[]>> checkpoint() {
        if (store == null) {
            return Traversers.empty();
        }
        compact();
        Map<Integer, byte[]> manifests = manifests();
        store.flush();
        keep(manifests);
        store.checkpoint();
        return Traversers.traverseIterable(manifests.entrySet());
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

    private Map<Integer, byte[]> manifests() {
        Map<Integer, byte[]> manifests = new HashMap<>();
        owned.forEach(number -> manifests.put(number, shard(number).journal().checkpoint().encode()));
        return manifests;
    }

    /** This comes before the source keeps its position, so the kept rows are never older than that. */
    private void keep(Map<Integer, byte[]> manifests) {
        if (keptFor == null || store == null) {
            return;
        }
        manifests.forEach((number, manifest) -> {
            if (!Arrays.equals(kept[number], manifest)) {
                kept[number] = manifest;
                store.write(number.toString(), KEPT.write(out -> {
                    Wire.writeString(out, keptFor);
                    Wire.writeBytes(out, manifest);
                }));
            }
        });
        store.flush();
    }

    private byte @Nullable [] inherited(int number, String predecessor) {
        if (predecessor.isEmpty() || store == null) {
            return null;
        }
        return store.read(List.of(Integer.toString(number))).stream()
                .map(bytes -> KEPT.read(bytes, (in, version) -> Map.entry(Wire.readString(in), Wire.readBytes(in))))
                .filter(entry -> entry.getKey().equals(predecessor) || entry.getKey().equals(keptFor))
                .map(Map.Entry::getValue)
                .findAny()
                .orElse(null);
    }
}
