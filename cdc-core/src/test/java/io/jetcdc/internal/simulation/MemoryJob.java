package io.jetcdc.internal.simulation;

import com.hazelcast.jet.config.ProcessingGuarantee;
import io.jetcdc.internal.runtime.store.MapContents;
import io.jetcdc.internal.runtime.store.SinkProgress;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** What outlasts the executions of one job: its notes, its requests and its last checkpoint. */
public final class MemoryJob {
    public final String id;
    public final ProcessingGuarantee guarantee;
    public final List<String> sources;
    public final Set<String> predecessors;
    public final Map<String, byte[]> notes = new TreeMap<>();
    public final Map<String, String> requests = new LinkedHashMap<>();
    public final Set<String> answers = new HashSet<>();
    public SinkProgress progress;

    public MapContents holdings;
    Map<String, List<byte[]>> sourceStates = Map.of();
    List<byte[]> sinkState = List.of();

    MemoryJob(String id, ProcessingGuarantee guarantee, List<String> sources, Set<String> predecessors) {
        this.id = id;
        this.guarantee = guarantee;
        this.sources = sources;
        this.predecessors = predecessors;
    }

    public boolean isAnswered(String request) {
        return sources.stream().allMatch(source -> answers.contains(source + " " + request));
    }
}
