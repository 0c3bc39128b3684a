package io.jetcdc.cache.internal.spec;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.map.IMap;
import io.jetcdc.CdcException;
import io.jetcdc.internal.model.codec.StoredFormat;
import io.jetcdc.internal.model.codec.Wire;
import io.jetcdc.internal.runtime.store.JobStore;
import java.util.Arrays;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** What the cluster knows of a cache beyond its job: its maps, how each is defined, and which have been whole. */
public final class CacheRegistry {
    private static final String MAP_NAME = "__jet.cdc.caches";
    private static final String MAPS = "maps/";
    private static final String WRITER = "writer/";
    private static final StoredFormat FORMAT = new StoredFormat("The list of a cache's maps", 1);

    private final IMap<String, byte[]> store;
    private final String name;

    /**
     * A map of a cache.
     *
     * @param origin the table that it mirrors, or nothing for a view
     * @param digest differs if the map is defined otherwise
     */
    public record Listing(String origin, String digest, boolean loaded) {}

    public CacheRegistry(HazelcastInstance instance, String name) {
        this.store = instance.getMap(MAP_NAME);
        this.name = name;
    }

    public static Map<String, Listing> decode(byte[] bytes) {
        return FORMAT.read(bytes, (in, version) -> {
            Map<String, Listing> maps = new TreeMap<>();
            for (int left = Wire.readCount(in); left > 0; left--) {
                maps.put(Wire.readString(in), new Listing(Wire.readString(in), Wire.readString(in), in.readBoolean()));
            }
            return maps;
        });
    }

    public static byte[] encode(Map<String, Listing> maps) {
        return FORMAT.write(out -> {
            Wire.writeCount(out, maps.size());
            for (Map.Entry<String, Listing> map : new TreeMap<>(maps).entrySet()) {
                Wire.writeString(out, map.getKey());
                Wire.writeString(out, map.getValue().origin);
                Wire.writeString(out, map.getValue().digest);
                out.writeBoolean(map.getValue().loaded);
            }
        });
    }

    public Map<String, Listing> maps() {
        byte[] bytes = store.get(MAPS + name);
        return bytes == null ? Map.of() : decode(bytes);
    }

    public void setMaps(Map<String, Listing> maps) {
        if (maps.isEmpty()) {
            store.delete(MAPS + name);
        } else {
            store.set(MAPS + name, encode(maps));
        }
    }

    /** For the cache's job, beside which nobody changes the list. */
    public void markLoaded(Set<String> loaded) {
        Map<String, Listing> maps = new TreeMap<>(maps());
        maps.replaceAll(
                (map, listing) -> new Listing(listing.origin, listing.digest, listing.loaded || loaded.contains(map)));
        setMaps(maps);
    }

    /** Fails if another cache has one of some maps. */
    public void requireFree(Set<String> maps) {
        for (Map.Entry<String, byte[]> other : store.entrySet()) {
            if (other.getKey().startsWith(MAPS) && !other.getKey().equals(MAPS + name)) {
                for (String map : decode(other.getValue()).keySet()) {
                    if (maps.contains(map)) {
                        throw new CdcException(
                                CdcException.Kind.DESTINATION,
                                "The map '" + map + "' belongs to the cache '"
                                        + other.getKey().substring(MAPS.length()) + "'.",
                                "choose another name for it, or destroy that cache.");
                    }
                }
            }
        }
    }

    /** Takes a map for a job, or fails if another that is live has it, as that of a change log with views may. */
    public static void claim(HazelcastInstance instance, String map, String jobId) {
        IMap<String, byte[]> notes = notes(instance);
        byte[] own = jobId.getBytes(UTF_8);
        for (byte[] held = notes.putIfAbsent(WRITER + map, own);
                held != null && !Arrays.equals(held, own);
                held = notes.putIfAbsent(WRITER + map, own)) {
            if (!JobStore.isOver(instance, new String(held, UTF_8))) {
                throw new CdcException(
                        CdcException.Kind.DESTINATION,
                        "The job " + new String(held, UTF_8) + " writes the map '" + map + "' already.",
                        "choose another name for it.");
            }
            notes.remove(WRITER + map, held);
        }
    }

    /** Runs work while nobody else starts or stops this cache. The lock goes with a caller that dies. */
    public void exclusively(Runnable work) {
        store.lock("lock/" + name);
        try {
            work.run();
        } finally {
            store.unlock("lock/" + name);
        }
    }

    /** Returns the map of the registry, for short notes under keys of other kinds. */
    public static IMap<String, byte[]> notes(HazelcastInstance instance) {
        return instance.getMap(MAP_NAME);
    }
}
