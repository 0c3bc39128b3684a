package io.jetcdc.internal.sink;

import com.hazelcast.map.IMap;
import io.jetcdc.internal.runtime.hazelcast.MapInternals;
import io.jetcdc.internal.runtime.store.ClusterFailures;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** An IMap of a member or a client. */
record HazelcastMapHandle(IMap<Object, Object> map, HazelcastTargetMap target) implements MapHandle {

    @Override
    public Map<Object, Object> getAll(Collection<?> keys) {
        Map<Object, Object> found = new HashMap<>();
        if (keys.size() > 1 && MapInternals.isOfMember(map)) {
            CompletableFuture<Map<Object, Object>> call = MapInternals.getAllOnMember(map, keys);
            ClusterFailures.await(call);
            call.join().replaceAll((key, value) -> target.object(value));
            return call.join();
        } else if (keys.size() > 1 && keys.stream().allMatch(HazelcastTargetMap::isPlain)) {
            // Other keys would come back as objects, whose classes this member need not have.
            return new HashMap<>(map.getAll(new HashSet<>(keys)));
        }
        Map<Object, CompletableFuture<Object>> calls = new HashMap<>();
        keys.forEach(key -> calls.put(key, map.getAsync(key).toCompletableFuture()));
        ClusterFailures.await(CompletableFuture.allOf(calls.values().toArray(CompletableFuture[]::new)));
        calls.forEach((key, call) -> found.compute(key, (same, none) -> call.join()));
        return found;
    }

    @Override
    public CompletableFuture<?> writeAsync(Map<?, ?> puts, Collection<?> removals) {
        List<CompletionStage<?>> calls = new ArrayList<>();
        if (!puts.isEmpty()) {
            calls.add(MapInternals.setAllAsync(map, puts));
        }
        // One call for each partition, since Hazelcast would send every partition all the keys.
        Map<Integer, Set<Object>> groups = new HashMap<>();
        removals.forEach(key -> groups.computeIfAbsent(target.partitionOf(key), id -> new HashSet<>())
                .add(key));
        for (Set<Object> group : groups.values()) {
            calls.add(
                    group.size() == 1
                            ? map.deleteAsync(group.iterator().next())
                            : MapInternals.removeAsync(map, group));
        }
        return CompletableFuture.allOf(
                calls.stream().map(CompletionStage::toCompletableFuture).toArray(CompletableFuture[]::new));
    }

    @Override
    public @Nullable Object putIfAbsent(Object key, Object value) {
        return map.putIfAbsent(key, value);
    }

    @Override
    public boolean replace(Object key, Object old, Object value) {
        return map.replace(key, old, value);
    }

    @Override
    public boolean isEmpty() {
        return map.isEmpty();
    }

    @Override
    public Set<Object> keys() {
        return new HashSet<>(map.keySet());
    }

    @Override
    public Iterator<Object> keys(int partition) {
        // Hazelcast's iterator starts over if it is asked again at its end.
        Iterator<Map.Entry<Object, Object>> entries = MapInternals.entries(map, partition);
        return new Iterator<>() {
            private boolean ended;

            @Override
            public boolean hasNext() {
                ended = ended || !entries.hasNext();
                return !ended;
            }

            @Override
            public Object next() {
                return target.keyFrom(MapInternals.serializedKey(entries.next()));
            }
        };
    }
}
