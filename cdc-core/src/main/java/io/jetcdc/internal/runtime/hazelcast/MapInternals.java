package io.jetcdc.internal.runtime.hazelcast;

import com.hazelcast.client.impl.proxy.ClientMapProxy;
import com.hazelcast.internal.serialization.Data;
import com.hazelcast.map.IMap;
import com.hazelcast.map.impl.EntryRemovingProcessor;
import com.hazelcast.map.impl.LazyMapEntry;
import com.hazelcast.map.impl.MapEntries;
import com.hazelcast.map.impl.MapService;
import com.hazelcast.map.impl.operation.GetAllOperation;
import com.hazelcast.map.impl.operation.PutAllOperation;
import com.hazelcast.map.impl.proxy.MapProxyImpl;
import com.hazelcast.spi.impl.NodeEngine;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/** What IMap's public API lacks, or does slowly. Keys and values come in their {@link Serialized} form. */
public final class MapInternals {
    private static final int FETCH_SIZE = 1_000;
    private static final int SMALL_BATCH = 64;

    private MapInternals() {}

    /** Tells whether a map is reached through a member, and not through a client. */
    public static boolean isOfMember(IMap<?, ?> map) {
        return map instanceof MapProxyImpl;
    }

    public static boolean hasOwnPartitioning(IMap<?, ?> map) {
        return map instanceof MapProxyImpl<?, ?> proxy && proxy.getPartitionStrategy() != null;
    }

    public static Object serializedKey(Map.Entry<?, ?> entry) {
        return ((LazyMapEntry<?, ?>) entry).getKeyData();
    }

    public static Object serializedValue(Map.Entry<?, ?> entry) {
        return ((LazyMapEntry<?, ?>) entry).getValueData();
    }

    /** Lists a partition. IMap's own iterator makes a call for each value. */
    public static Iterator<Map.Entry<Object, Object>> entries(IMap<Object, Object> map, int partition) {
        return map instanceof MapProxyImpl<Object, Object> local
                ? local.iterator(FETCH_SIZE, partition, true)
                : ((ClientMapProxy<Object, Object>) map).iterator(FETCH_SIZE, partition, true);
    }

    /** Removes entries through a processor that every member has, also one without our jars. */
    @SuppressWarnings("unchecked")
    public static CompletionStage<?> removeAsync(IMap<Object, Object> map, Set<Object> keys) {
        return map.submitToKeys(keys, EntryRemovingProcessor.ENTRY_REMOVING_PROCESSOR);
    }

    /**
     * Does what {@code setAllAsync} does. On a member with two cores that starts a thread for each call, which costs more
     * than a small batch itself.
     */
    public static CompletionStage<?> setAllAsync(IMap<Object, Object> map, Map<?, ?> entries) {
        // A proxy with a near cache has to invalidate it.
        if (entries.size() > SMALL_BATCH || map.getClass() != MapProxyImpl.class) {
            return map.setAllAsync(entries);
        }
        MapProxyImpl<Object, Object> local = (MapProxyImpl<Object, Object>) map;
        NodeEngine node = local.getNodeEngine();
        Map<Integer, MapEntries> groups = new HashMap<>();
        entries.forEach((key, value) -> {
            Data data = node.getSerializationService().toData(key, local.getPartitionStrategy());
            groups.computeIfAbsent(node.getPartitionService().getPartitionId(data), id -> new MapEntries(1))
                    .add(data, node.toData(value));
        });
        long start = System.nanoTime();
        int count = entries.size();
        List<CompletableFuture<?>> calls = new ArrayList<>();
        groups.forEach((partition, group) -> calls.add(node.getOperationService()
                .invokeOnPartition(
                        MapService.SERVICE_NAME, new PutAllOperation(map.getName(), group, false), partition)));
        return CompletableFuture.allOf(calls.toArray(CompletableFuture[]::new))
                .thenRun(() -> local.getService()
                        .getMapServiceContext()
                        .getLocalMapStatsProvider()
                        .getLocalMapStatsImpl(map.getName())
                        .incrementPutLatencyNanos(count, System.nanoTime() - start));
    }

    /** Returns the values by the given keys. A member's own {@code getAll} has every partition hash all the keys. */
    public static CompletableFuture<Map<Object, Object>> getAllOnMember(IMap<Object, Object> map, Collection<?> keys) {
        MapProxyImpl<Object, Object> local = (MapProxyImpl<Object, Object>) map;
        NodeEngine node = local.getNodeEngine();
        Map<Data, Object> asked = new HashMap<>(2 * keys.size());
        Map<Integer, List<Data>> groups = new HashMap<>();
        for (Object key : keys) {
            Data data = node.getSerializationService().toData(key, local.getPartitionStrategy());
            asked.put(data, key);
            groups.computeIfAbsent(node.getPartitionService().getPartitionId(data), id -> new ArrayList<>())
                    .add(data);
        }
        List<CompletableFuture<MapEntries>> calls = new ArrayList<>();
        groups.forEach((partition, group) -> calls.add(node.getOperationService()
                .invokeOnPartition(MapService.SERVICE_NAME, new GetAllOperation(map.getName(), group), partition)));
        return CompletableFuture.allOf(calls.toArray(CompletableFuture[]::new)).thenApply(done -> {
            Map<Object, Object> found = new HashMap<>();
            for (CompletableFuture<MapEntries> call : calls) {
                MapEntries entries = call.join();
                for (int i = 0; i < entries.size(); i++) {
                    found.put(Objects.requireNonNull(asked.get(entries.getKey(i))), entries.getValue(i));
                }
            }
            return found;
        });
    }
}
