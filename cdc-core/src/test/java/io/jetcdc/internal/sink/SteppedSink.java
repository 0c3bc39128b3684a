package io.jetcdc.internal.sink;

import com.hazelcast.jet.config.ProcessingGuarantee;
import io.jetcdc.ChangeRecord;
import io.jetcdc.internal.runtime.store.MapContents;
import io.jetcdc.internal.runtime.store.SinkProgress;
import io.jetcdc.internal.simulation.MemoryJob;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;

/** One real processor of the map sink, in a {@link MemoryJob}. */
public final class SteppedSink implements SinkJob {
    private final MemoryJob job;
    private final MemoryCluster cluster;
    private final MapSinkSettings settings;
    private final String execution;
    private final int processor;
    private final int processors;
    private final LongSupplier clock;
    private long heardAt;
    private final List<byte[]> restored;
    private MapWriter writer;

    public SteppedSink(
            MemoryJob job,
            MemoryCluster cluster,
            MapSinkSettings settings,
            String execution,
            int processor,
            int processors,
            LongSupplier clock,
            List<byte[]> restored) {
        this.job = job;
        this.cluster = cluster;
        this.settings = settings;
        this.execution = execution;
        this.processor = processor;
        this.processors = processors;
        this.clock = clock;
        this.restored = restored;
    }

    public static int processorOf(
            ChangeRecord record, MemoryCluster cluster, MapSinkSettings settings, int processors) {
        return cluster.jobPartitionOf(settings.routing().apply(record)) % processors;
    }

    public void apply(ChangeRecord record) {
        writer().apply(record);
    }

    public void advance() {
        writer().advance();
    }

    public List<byte[]> checkpoint() {
        return writer().checkpoint();
    }

    public void committed() {
        writer().committed();
    }

    private MapWriter writer() {
        if (writer == null) {
            writer = new MapWriter(
                    cluster, this, settings, SinkState.of(restored), Version1State.NONE, TimeUnit.SECONDS.toNanos(3));
        }
        return writer;
    }

    @Override
    public void report(SinkProgress progress) {
        job.progress = progress;
    }

    @Override
    public String jobId() {
        return job.id;
    }

    @Override
    public String execution() {
        return execution;
    }

    @Override
    public String sinkId() {
        return "sink";
    }

    @Override
    public int processor() {
        return processor;
    }

    @Override
    public int processors() {
        return processors;
    }

    @Override
    public ProcessingGuarantee guarantee() {
        return job.guarantee;
    }

    @Override
    public long nanoTime() {
        return clock.getAsLong();
    }

    /** Events take their time. */
    @Override
    public boolean takeNews() {
        boolean due = nanoTime() - heardAt > 10_000_000;
        heardAt = due ? nanoTime() : heardAt;
        return due;
    }

    @Override
    public boolean receives(Object route) {
        return cluster.jobPartitionOf(route) % processors == processor;
    }

    @Override
    public int[] partitions() {
        return IntStream.range(0, MemoryCluster.PARTITIONS)
                .filter(partition -> partition % processors == processor)
                .toArray();
    }

    @Override
    public byte[] get(String name) {
        return job.notes.get("sink/" + name);
    }

    @Override
    public void put(String name, byte[] note) {
        job.notes.put("sink/" + name, note);
    }

    @Override
    public void remove(String name) {
        job.notes.remove("sink/" + name);
    }

    @Override
    public List<String> names(String prefix) {
        return job.notes.keySet().stream()
                .filter(name -> name.startsWith("sink/" + prefix))
                .map(name -> name.substring("sink/".length()))
                .toList();
    }

    @Override
    public boolean canReadAgain() {
        return true;
    }

    @Override
    public boolean hasRequests() {
        return !job.requests.isEmpty();
    }

    @Override
    public boolean ask(String id, String request) {
        job.requests.put(id, request);
        return job.isAnswered(id);
    }

    @Override
    public void withdraw(String id) {
        job.requests.remove(id);
    }

    @Override
    public String addressOf(String source) {
        return "server of " + source;
    }

    @Override
    public boolean marksSnapshot(String source) {
        return MapContents.of(List.of(job.holdings), source, addressOf(source)) != null;
    }

    @Override
    public boolean isLive(String jobId) {
        return jobId.equals(job.id);
    }

    @Override
    public Set<String> predecessors() {
        return job.predecessors;
    }

    @Override
    public Consumer<Object> watcher() {
        return null;
    }

    @Override
    public void reportToWatchers() {}

    @Override
    public void warn(String message) {}
}
