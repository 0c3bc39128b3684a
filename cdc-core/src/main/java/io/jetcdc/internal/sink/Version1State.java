package io.jetcdc.internal.sink;

import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.map.IMap;
import io.jetcdc.CdcException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * What version 1 of the sink left in the target's cluster: the keys that an unfinished refresh had seen, and those of
 * snapshot rows after its last checkpoint. Its sources read interrupted tables anew, but a topic cannot, so the keys
 * that were seen are spared by the next sweep.
 */
final class Version1State {
    static final Version1State NONE = new Version1State("", Set.of(), () -> {});

    private final String text;
    private final Set<Object> seen;
    private final Runnable removal;
    private boolean needed;
    private boolean saved;

    private Version1State(String text, Set<Object> seen, Runnable removal) {
        this.text = text;
        this.seen = seen;
        this.removal = removal;
        this.needed = !seen.isEmpty();
        this.saved = !text.isEmpty();
    }

    /** Takes {@link SinkState#version1}. */
    static Version1State of(String text, HazelcastTargetMap target, boolean canReadAgain) {
        List<String> lines = text.lines().toList();
        if (lines.isEmpty()) {
            return NONE;
        }
        HazelcastInstance cluster = target.instance();
        String seenPrefix = SideMaps.PREFIX + "seen." + lines.get(1) + ".";
        Set<Object> seen = new HashSet<>();
        for (String refresh : canReadAgain ? List.<String>of() : lines.subList(3, lines.size())) {
            MapHandle marks = new HazelcastMapHandle(cluster.getMap(seenPrefix + refresh), target);
            if (marks.isEmpty()) {
                throw new CdcException(
                        CdcException.Kind.SAVED_STATE,
                        "The saved state is from the middle of a refresh of the map '" + target.name()
                                + "', and the record of the keys that it had seen is gone.",
                        "resume from later state, or clear the map and start the job without saved state.");
            }
            IntStream.range(0, target.partitionCount())
                    .forEach(partition -> marks.keys(partition).forEachRemaining(seen::add));
        }
        return new Version1State(text, seen, () -> {
            Set<String> maps = SideMaps.names(cluster);
            maps.stream()
                    .filter(name -> name.startsWith(seenPrefix))
                    .forEach(name -> cluster.getMap(name).destroy());
            if (maps.contains(SideMaps.PREFIX + "undo")) {
                IMap<String, byte[]> undo = cluster.getMap(SideMaps.PREFIX + "undo");
                undo.keySet().stream()
                        .filter(key -> key.startsWith(lines.get(1) + " "))
                        .forEach(undo::delete);
            }
        });
    }

    boolean spares(Object key) {
        return needed && seen.contains(key);
    }

    /** Notes that every processor has swept. */
    void swept() {
        needed = false;
    }

    /** Returns the text for as long as a restart would need it. */
    String saved() {
        return saved && needed ? text : "";
    }

    void committed() {
        if (saved && !needed) {
            saved = false;
            removal.run();
        }
    }
}
