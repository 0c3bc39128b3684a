package io.jetcdc.cache.internal.stage;

import com.hazelcast.core.HazelcastJsonValue;
import com.hazelcast.jet.core.Processor;
import com.hazelcast.map.IMap;
import com.hazelcast.nio.serialization.HazelcastSerializationException;
import io.jetcdc.ParsingException;
import io.jetcdc.cache.internal.spec.Rejects;
import io.jetcdc.cache.internal.spec.ViewSpec;
import io.jetcdc.internal.model.mapping.RowMapper;
import io.jetcdc.internal.runtime.hazelcast.MapInternals;
import io.jetcdc.internal.runtime.hazelcast.Serialized;
import io.jetcdc.internal.runtime.store.ClusterFailures;
import io.jetcdc.internal.runtime.store.JobStore;
import io.jetcdc.internal.sink.HazelcastTargetMap;
import io.jetcdc.internal.sink.TouchedKeys;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One processor's partitions of the map of a view, or of its rejects. One batch at a time keeps each key's writes in order. */
final class ViewMap {
    private static final int BATCH_ENTRIES = 16_384;
    private static final int BATCH_BYTES = 8 << 20;

    final String name;
    private final Processor.Context context;
    private final HazelcastTargetMap target;
    private final TouchedKeys touched;
    private final Function<String, @Nullable Object> valueFn;
    private final boolean keepsRejects;

    /** The keys of a map of rejects, which has too few to be sent a removal for every entry. */
    private final @Nullable Set<Object> rejected;

    private Map<Object, String> unwritten = new LinkedHashMap<>();
    private CompletableFuture<?> inFlight = CompletableFuture.completedFuture(null);
    private boolean corrected;

    /** How an entry differs from the view. */
    enum Difference {
        MISSING,
        STALE,
        EXTRA
    }

    ViewMap(Processor.Context context, ViewSpec view, String name, boolean keepsRejects) {
        this.name = name;
        this.context = context;
        this.target = new HazelcastTargetMap(context, name, null);
        this.touched = new TouchedKeys(JobStore.of(context), target);
        Class<?> type = view.valueClass();
        this.valueFn =
                type == null ? HazelcastJsonValue::new : RowMapper.documents("an entry of '" + view.name() + "'", type);
        this.keepsRejects = keepsRejects;
        this.rejected = name.equals(view.name()) ? null : new HashSet<>();
    }

    /** Has entries written. The first time they are all that there should be, and the map is corrected to them. */
    void write(Map<Object, String> entries) {
        if (!corrected) {
            corrected = true;
            Set<Object> extra = new HashSet<>();
            compare(entries, (key, difference) -> {
                if (difference == Difference.EXTRA) {
                    extra.add(key);
                }
            });
            extra.forEach(key -> entries.put(key, EntryStage.GONE));
        }
        unwritten = EntryStage.merge(unwritten, entries);
    }

    /** Tells what is stale or extra in the map, and removes from {@code entries} those that it has already. */
    void compare(Map<Object, String> entries, BiConsumer<Object, Difference> differences) {
        IMap<Object, Object> map = context.hazelcastInstance().getMap(name);
        for (int partition : map.isEmpty() ? new int[0] : context.processorPartitions()) {
            Set<Object> met = new HashSet<>();
            for (Iterator<Map.Entry<Object, Object>> stored = MapInternals.entries(map, partition);
                    stored.hasNext(); ) {
                Map.Entry<Object, Object> entry = stored.next();
                Object key = target.keyFrom(MapInternals.serializedKey(entry));
                // The iterator repeats entries when their partition grows.
                if (!met.add(key)) {
                    continue;
                }
                Object value = valueOf(entries.getOrDefault(key, EntryStage.GONE));
                if (value != null && isSame(value, MapInternals.serializedValue(entry))) {
                    entries.remove(key);
                } else {
                    differences.accept(key, value == null ? Difference.EXTRA : Difference.STALE);
                }
                if (rejected != null) {
                    rejected.add(key);
                }
            }
        }
    }

    /** Returns the serialized value for some JSON, or null if this map has none. */
    @Nullable
    Object valueOf(String json) {
        Object value;
        try {
            value = json.isEmpty() ? null : valueFn.apply(json);
            value = rejected == null ? value : null;
        } catch (ParsingException e) {
            if (!keepsRejects) {
                throw Rejects.refusal(name, e);
            }
            value = rejected == null ? null : Rejects.of(e, json);
        }
        return value == null ? null : target.value(value);
    }

    byte[] bytesOf(Object key) {
        return Serialized.bytes(target.data(key));
    }

    /** Starts the next batch, unless one is on its way. */
    void sendIfFree() {
        if (!inFlight.isDone() || unwritten.isEmpty()) {
            return;
        }
        ClusterFailures.await(inFlight);
        Map<Object, Object> puts = new HashMap<>();
        List<Object> removals = new ArrayList<>();
        long bytes = 0;
        Iterator<Map.Entry<Object, String>> entries = unwritten.entrySet().iterator();
        for (int n = 0; n < BATCH_ENTRIES && bytes < BATCH_BYTES && entries.hasNext(); n++) {
            Map.Entry<Object, String> entry = entries.next();
            entries.remove();
            Object key = entry.getKey();
            Object value = valueOf(entry.getValue());
            bytes += entry.getValue().length();
            if (value != null) {
                puts.put(key, value);
            } else if (rejected == null || rejected.remove(key)) {
                removals.add(key);
            }
            if (value != null && rejected != null) {
                rejected.add(key);
            }
            if (touched.isOpen()) {
                touched.touch(key);
            }
        }
        inFlight = target.entries().writeAsync(puts, removals);
    }

    /** Returns when the map has every entry so far, and the verifiers know their keys. */
    void flush() {
        do {
            await();
            sendIfFree();
        } while (!unwritten.isEmpty());
        await();
        touched.exchange();
    }

    void await() {
        ClusterFailures.await(inFlight);
    }

    /** Equal objects need not serialize alike. */
    private boolean isSame(Object value, Object stored) {
        try {
            return value.equals(stored)
                    || (Serialized.type(value) == Serialized.type(stored)
                            && Objects.deepEquals(target.object(value), target.object(stored)));
        } catch (HazelcastSerializationException e) {
            return false;
        }
    }
}
