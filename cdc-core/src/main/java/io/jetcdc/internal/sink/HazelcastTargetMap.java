package io.jetcdc.internal.sink;

import com.hazelcast.client.HazelcastClient;
import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.jet.core.Processor;
import com.hazelcast.map.IMap;
import io.jetcdc.internal.runtime.hazelcast.JetInternals;
import io.jetcdc.internal.runtime.hazelcast.MapInternals;
import io.jetcdc.internal.runtime.hazelcast.Serialized;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A map in the job's cluster or, through a client, in another. */
public final class HazelcastTargetMap implements TargetMap, AutoCloseable {
    private final HazelcastInstance local;
    private final HazelcastInstance instance;
    private final Serialized serialization;
    private final IMap<Object, Object> map;
    private final boolean remote;
    private final boolean ownStrategy;
    private final Map<String, MapHandle> stores = new HashMap<>();

    /** Opens a map in the given cluster, or in the one that a client configuration leads to. */
    public HazelcastTargetMap(HazelcastInstance local, String mapName, @Nullable String clientXml) {
        this(local, mapName, clientXml, null);
    }

    /** Opens a map as a processor sees it, with the job's own serializers. */
    public HazelcastTargetMap(Processor.Context context, String mapName, @Nullable String clientXml) {
        this(context.hazelcastInstance(), mapName, clientXml, context);
    }

    private HazelcastTargetMap(
            HazelcastInstance local, String mapName, @Nullable String clientXml, Processor.@Nullable Context context) {
        this.local = local;
        remote = clientXml != null;
        instance = clientXml != null ? HazelcastClient.newHazelcastClient(JetInternals.fromXml(clientXml)) : local;
        serialization = remote || context == null ? new Serialized(instance) : new Serialized(context);
        map = instance.getMap(mapName);
        ownStrategy = MapInternals.hasOwnPartitioning(map);
    }

    /** Tells whether a key is serialized alike in every cluster, and equal exactly when its bytes are. */
    static boolean isPlain(Object key) {
        return key instanceof Integer || key instanceof Long || key instanceof String || key instanceof UUID;
    }

    HazelcastInstance instance() {
        return instance;
    }

    @Override
    public String name() {
        return map.getName();
    }

    @Override
    public MapHandle entries() {
        return store(name());
    }

    @Override
    public MapHandle owners() {
        return store(SideMaps.OWNERS);
    }

    @Override
    public MapHandle claims() {
        return store(SideMaps.CLAIMS + name());
    }

    @Override
    public MapHandle rows() {
        return store(SideMaps.ROWS + name());
    }

    @Override
    public boolean hasClaims() {
        return SideMaps.names(instance).contains(SideMaps.CLAIMS + name()) && !claims().isEmpty();
    }

    @Override
    public MapHandle canaries(String sink) {
        return store(SideMaps.configureCanaries(instance, name(), sink));
    }

    @Override
    public List<MapHandle> allCanaries() {
        return SideMaps.canariesOf(instance, name()).stream().map(this::store).toList();
    }

    @Override
    public Object key(Object key) {
        return isPlain(key) ? key : serialization.serializeKey(key, map);
    }

    /** The number itself, or else a hash. */
    @Override
    public long fingerprint(Object key) {
        return key instanceof Integer || key instanceof Long
                ? ((Number) key).longValue() ^ (key instanceof Long ? 0x5DEE_CE66_D1CE_4E5BL : 0)
                : Serialized.hash(data(key));
    }

    @Override
    public Object data(Object keyOrValue) {
        return serialization.serialize(keyOrValue);
    }

    public Object object(Object data) {
        return serialization.deserialize(data);
    }

    @Override
    public Object keyFrom(Object key) {
        return Serialized.isPlain(key) ? object(key) : key;
    }

    @Override
    public int partitionCount() {
        return instance.getPartitionService().getPartitions().size();
    }

    @Override
    public int partitionOf(Object key) {
        return instance.getPartitionService().getPartition(key).getPartitionId();
    }

    @Override
    public Object routeOf(Object key) {
        return ownStrategy && !isPlain(key) ? data(object(key)) : key;
    }

    @Override
    public boolean isPartitionedLikeJob() {
        return !remote && !ownStrategy;
    }

    @Override
    public String members() {
        return Stream.of(local, instance)
                .flatMap(each -> each.getCluster().getMembers().stream())
                .map(member -> member.getUuid().toString())
                .distinct()
                .sorted()
                .collect(Collectors.joining(" "));
    }

    @Override
    public void close() {
        if (remote) {
            instance.shutdown();
        }
    }

    private MapHandle store(String name) {
        return stores.computeIfAbsent(name, absent -> new HazelcastMapHandle(instance.getMap(name), this));
    }
}
