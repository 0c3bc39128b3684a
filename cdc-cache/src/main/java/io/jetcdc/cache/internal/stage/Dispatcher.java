package io.jetcdc.cache.internal.stage;

import com.hazelcast.jet.core.Processor;
import io.jetcdc.internal.runtime.hazelcast.JetInternals;
import io.jetcdc.internal.transform.state.RowShard;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Queue;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Knows which of a stage's processors gets what, and packs it into {@link Parcel}s. Every stage is spread alike. */
final class Dispatcher {
    private static final int PARCEL_ITEMS = 256;
    private static final int PARCEL_BYTES = 64 << 10;

    private final ToIntFunction<Object> partitioner;
    private final int[] ownerOfPartition;
    private final int[] ownerOfShard = new int[RowShard.COUNT];
    private final int[] routes;
    private final @Nullable Parcel[] open;
    private final Queue<Parcel> packed = new ArrayDeque<>();
    private final int self;

    Dispatcher(Processor.Context context) {
        partitioner = JetInternals.partitioner(context);
        List<int[]> members = context.partitionAssignment().values().stream()
                .filter(partitions -> partitions.length > 0)
                .sorted(Comparator.comparingInt(partitions -> partitions[0]))
                .toList();
        ownerOfPartition = new int
                [members.stream().mapToInt(partitions -> partitions.length).sum()];
        for (int member = 0; member < members.size(); member++) {
            for (int partition : members.get(member)) {
                ownerOfPartition[partition] = member;
            }
        }
        Arrays.setAll(ownerOfShard, this::ownerOfEntry);
        routes = new int[members.size()];
        Arrays.setAll(
                routes,
                member -> IntStream.iterate(0, route -> route + 1)
                        .filter(route -> ownerOfEntry(route) == member)
                        .findFirst()
                        .orElseThrow());
        open = new Parcel[routes.length];
        int[] own = context.processorPartitions();
        self = own.length == 0 ? -1 : ownerOfPartition[own[0]];
    }

    int processors() {
        return routes.length;
    }

    /** Returns this processor's number, or -1 if its member has no partition and so gets nothing. */
    int self() {
        return self;
    }

    int ownerOfRow(Object key) {
        return ownerOfShard[RowShard.of(key)];
    }

    /** Returns the processor of a group or of a key of a join. */
    int ownerOf(Object key) {
        return routes.length == 1 ? 0 : ((key.hashCode() * 0x9E3779B9) >>> 8) % routes.length;
    }

    /** Returns the processor on whose member a key of a map belongs. */
    int ownerOfEntry(Object key) {
        return ownerOfPartition[partitioner.applyAsInt(key)];
    }

    void send(int processor, Object item, long bytes) {
        Parcel parcel = parcelFor(processor);
        parcel.items.add(item);
        parcel.bytes += bytes;
        if (parcel.items.size() >= PARCEL_ITEMS || parcel.bytes >= PARCEL_BYTES) {
            pack(processor);
        }
    }

    void endEpoch(EpochEnd end) {
        for (int processor = 0; processor < open.length; processor++) {
            parcelFor(processor).end = end;
        }
        flush();
    }

    void flush() {
        for (int processor = 0; processor < open.length; processor++) {
            pack(processor);
        }
    }

    /** Hands on the parcels that are packed, and tells whether the outbox took them all. */
    boolean drainTo(Predicate<Parcel> outbox) {
        while (!packed.isEmpty() && outbox.test(packed.element())) {
            packed.remove();
        }
        return packed.isEmpty();
    }

    private Parcel parcelFor(int processor) {
        Parcel parcel = open[processor];
        if (parcel == null) {
            parcel = new Parcel();
            parcel.route = routes[processor];
            parcel.sender = self;
            open[processor] = parcel;
        }
        return parcel;
    }

    private void pack(int processor) {
        if (open[processor] != null) {
            packed.add(open[processor]);
            open[processor] = null;
        }
    }
}
