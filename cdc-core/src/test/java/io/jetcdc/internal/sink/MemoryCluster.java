package io.jetcdc.internal.sink;

import com.hazelcast.internal.serialization.Data;
import com.hazelcast.internal.serialization.SerializationService;
import com.hazelcast.internal.serialization.impl.DefaultSerializationServiceBuilder;
import io.jetcdc.internal.runtime.store.MapContents;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** A target map and its side maps in memory, with the faults of a cluster. */
public final class MemoryCluster implements TargetMap {
    public static final int PARTITIONS = 5;

    private static final SerializationService SERIALIZATION = new DefaultSerializationServiceBuilder().build();

    private final Map<String, Map<Object, Object>> maps = new TreeMap<>();
    private final Random random;
    private final boolean remote;
    private int members;
    private int writesUntilCrash = -1;

    /** Is told of each entry that a sink removes. */
    public Consumer<Object> onRemoval = key -> {};

    /** Whether the canaries are out of the faults' reach, as if there were none. */
    public boolean blind;

    /** Thrown in the middle of a write, of which only a part has happened. */
    public static final class Crash extends RuntimeException {
        private static final long serialVersionUID = 1L;

        Crash() {
            super(null, null, false, false);
        }
    }

    public MemoryCluster(Random random, boolean remote) {
        this.random = random;
        this.remote = remote;
    }

    public Map<Object, Object> contents() {
        Map<Object, Object> contents = new HashMap<>();
        map("entries")
                .forEach((key, value) -> contents.put(SERIALIZATION.toObject(key), SERIALIZATION.toObject(value)));
        return contents;
    }

    public void crashWithin(int writes) {
        writesUntilCrash = writes;
    }

    public void changeMembers() {
        members++;
    }

    /** Loses a partition of the target and its canaries, and of the other side maps unless those have more backups. */
    public void lose(int partition, boolean sideMaps) {
        maps.forEach((name, map) -> {
            if (isMerged(name) || (sideMaps && !name.startsWith("canaries"))) {
                map.keySet().removeIf(key -> partitionOf(key) == partition);
            }
        });
    }

    /** Tells whether a sink has planted a canary in a partition since that was last lost. */
    public boolean hasCanary(int partition) {
        return canaries("sink").keys().stream()
                .anyMatch(key -> key.toString().contains("/") && partitionOf(key) == partition);
    }

    /** Cuts off a member that has a copy of a partition, and returns its merge. */
    public Runnable split(int partition) {
        Map<String, Map<Object, Object>> copies = new HashMap<>();
        maps.forEach((name, map) -> map.forEach((key, value) -> {
            if (isMerged(name) && partitionOf(key) == partition) {
                copies.computeIfAbsent(name, absent -> new HashMap<>()).put(key, value);
            }
        }));
        changeMembers();
        return () -> copies.forEach((name, copy) -> copy.forEach(map(name)::putIfAbsent));
    }

    public void forgetClaims() {
        map("claims").values().removeIf(byte[].class::isInstance);
        map("rows").clear();
    }

    /** Returns what a sink's supplier would tell the sources. */
    public MapContents holdings() {
        return Owners.holdings(this);
    }

    @Override
    public String name() {
        return "map";
    }

    @Override
    public MapHandle entries() {
        return new MemoryStore("entries");
    }

    @Override
    public MapHandle owners() {
        return new MemoryStore("owners");
    }

    @Override
    public MapHandle claims() {
        return new MemoryStore("claims");
    }

    @Override
    public MapHandle rows() {
        return new MemoryStore("rows");
    }

    @Override
    public boolean hasClaims() {
        return !claims().isEmpty();
    }

    @Override
    public MapHandle canaries(String sink) {
        return new MemoryStore("canaries " + sink);
    }

    @Override
    public List<MapHandle> allCanaries() {
        return List.of(canaries("sink"));
    }

    @Override
    public Object key(Object key) {
        return HazelcastTargetMap.isPlain(key) ? key : data(key);
    }

    @Override
    public long fingerprint(Object key) {
        return data(key).hash64();
    }

    @Override
    public Data data(Object keyOrValue) {
        return SERIALIZATION.toData(keyOrValue);
    }

    @Override
    public Object keyFrom(Object key) {
        return key(SERIALIZATION.toObject(key));
    }

    @Override
    public int partitionCount() {
        return PARTITIONS;
    }

    @Override
    public int partitionOf(Object key) {
        return Math.floorMod(jobPartitionOf(key) + (remote ? 1 : 0), PARTITIONS);
    }

    /** Returns the partition that a job sends a route's records to. */
    public int jobPartitionOf(Object route) {
        return Math.floorMod(key(route).hashCode(), PARTITIONS);
    }

    @Override
    public Object routeOf(Object key) {
        return key;
    }

    @Override
    public boolean isPartitionedLikeJob() {
        return !remote;
    }

    @Override
    public String members() {
        return Integer.toString(members);
    }

    private boolean isMerged(String name) {
        return name.equals("entries") || (name.startsWith("canaries") && !blind);
    }

    private Map<Object, Object> map(String name) {
        return maps.computeIfAbsent(name, absent -> new LinkedHashMap<>());
    }

    private final class MemoryStore implements MapHandle {
        private final String name;
        private final Map<Object, Object> map;

        MemoryStore(String name) {
            this.name = name;
            this.map = map(name);
        }

        @Override
        public Map<Object, Object> getAll(Collection<?> keys) {
            Map<Object, Object> found = new HashMap<>();
            keys.forEach(key -> found.compute(key, (same, none) -> map.get(key)));
            return found;
        }

        @Override
        public CompletableFuture<?> writeAsync(Map<?, ?> puts, Collection<?> removals) {
            boolean crashes = writesUntilCrash >= 0 && writesUntilCrash-- == 0;
            // The keys of canaries are random, and must not sway the seed's choices.
            Random chance = crashes ? new Random(random.nextLong()) : null;
            puts.forEach((key, value) -> {
                if (!crashes || chance.nextBoolean()) {
                    map.put(key, value);
                }
            });
            for (Object key : removals) {
                if ((!crashes || chance.nextBoolean()) && map.remove(key) != null && name.equals("entries")) {
                    onRemoval.accept(SERIALIZATION.toObject(key));
                }
            }
            if (crashes) {
                throw new Crash();
            }
            return CompletableFuture.completedFuture(null);
        }

        @Override
        public Object putIfAbsent(Object key, Object value) {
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
            return map.keySet().stream()
                    .filter(key -> partitionOf(key) == partition)
                    .toList()
                    .iterator();
        }
    }
}
