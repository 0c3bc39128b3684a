package io.jetcdc.internal.sink;

import com.hazelcast.config.MapConfig;
import com.hazelcast.core.DistributedObject;
import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.map.IMap;
import io.jetcdc.internal.runtime.hazelcast.MapPolicy;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The names, the configuration and the end of the maps that sinks keep beside their targets. */
final class SideMaps {
    /** Jet's prefix keeps a user's default map configuration, with its expiry and eviction, away from these maps. */
    static final String PREFIX = "__jet.cdc.";

    static final String OWNERS = PREFIX + "owners";
    static final String CLAIMS = PREFIX + "keys.";
    static final String ROWS = PREFIX + "rows.";

    /** Jet's own configuration would give these the wrong number of backups, and keep them out of a merge. */
    private static final String CANARIES = "jet-cdc.canaries.";

    private static final Pattern OF_A_MAP = Pattern.compile(
            "(?:" + Pattern.quote(CLAIMS) + "|" + Pattern.quote(ROWS) + "|" + Pattern.quote(CANARIES)
                    + "\\d\\.\\w+\\.)(.*)",
            Pattern.DOTALL);

    private SideMaps() {}

    /** Returns the name of a sink's map of canaries. */
    static String configureCanaries(HazelcastInstance instance, String mapName, String sink) {
        if (!MapPolicy.of(instance, OWNERS).shedding().isEmpty()) {
            // A cluster with Jet switched off has no configuration for Jet's prefix.
            instance.getConfig().addMapConfig(new MapConfig(PREFIX + "*"));
        }
        int backups = Math.min(
                MapPolicy.of(instance, mapName).backups(),
                MapPolicy.of(instance, OWNERS).backups());
        String prefix = CANARIES + backups + ".";
        instance.getConfig().addMapConfig(new MapConfig(prefix + "*").setBackupCount(backups));
        return prefix + sink + "." + mapName;
    }

    static Set<String> names(HazelcastInstance instance) {
        return instance.getDistributedObjects().stream()
                .filter(IMap.class::isInstance)
                .map(DistributedObject::getName)
                .collect(Collectors.toSet());
    }

    /** Removes all that was kept for maps which have been destroyed. */
    static void removeOrphans(HazelcastInstance instance) {
        // A target is made before its side maps, so these are listed first.
        Set<String> sides = names(instance);
        Set<Object> owners =
                sides.contains(OWNERS) ? new HashSet<>(instance.getMap(OWNERS).keySet()) : Set.of();
        Set<String> maps = names(instance);
        for (String name : sides) {
            Matcher side = OF_A_MAP.matcher(name);
            if (side.matches() && !maps.contains(side.group(1))) {
                instance.getMap(name).destroy();
            }
        }
        owners.stream()
                .filter(key -> !maps.contains(Owners.mapOf(key)))
                .forEach(key -> instance.getMap(OWNERS).delete(key));
    }

    /** Returns the names of the maps of canaries that all sinks keep for a map. */
    static List<String> canariesOf(HazelcastInstance instance, String mapName) {
        return names(instance).stream()
                .filter(name -> name.startsWith(CANARIES)
                        && OF_A_MAP.matcher(name).replaceFirst("$1").equals(mapName))
                .toList();
    }
}
