package io.jetcdc.internal.sink;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.hazelcast.jet.config.ProcessingGuarantee;
import com.hazelcast.jet.core.Processor;
import io.jetcdc.internal.runtime.hazelcast.JetInternals;
import io.jetcdc.internal.runtime.store.JobStore;
import io.jetcdc.internal.runtime.store.MapContents;
import io.jetcdc.internal.runtime.store.SinkProgress;
import io.jetcdc.internal.runtime.store.SourceListing;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A sink's processor in a Jet job. */
final class JetSinkJob implements SinkJob {
    private final Processor.Context context;
    private final JobStore notes;
    private final String prefix;
    private final BitSet partitions = new BitSet();
    private final ToIntFunction<Object> partitioner;
    private final Map<String, SourceListing> sources;
    private final TouchedKeys watch;
    private final AtomicBoolean news = new AtomicBoolean(true);
    private final Runnable unlisten;

    JetSinkJob(Processor.Context context, HazelcastTargetMap target) {
        this.context = context;
        this.notes = new JobStore(context.hazelcastInstance(), context.jobId());
        this.prefix = context.vertexName() + "/";
        this.partitioner = JetInternals.partitioner(context);
        this.sources = notes.sources();
        this.watch = new TouchedKeys(notes, target);
        IntStream.of(context.processorPartitions()).forEach(partitions::set);
        this.unlisten = notes.listen(name -> {
            if (name.startsWith(prefix) || name.contains(JobStore.ANSWER)) {
                news.set(true);
            }
        });
    }

    void close() {
        unlisten.run();
    }

    @Override
    public boolean takeNews() {
        return news.get() && news.getAndSet(false);
    }

    @Override
    public void report(SinkProgress progress) {
        notes.report(context.vertexName(), progress);
    }

    @Override
    public String jobId() {
        return notes.jobId();
    }

    @Override
    public String execution() {
        return Long.toHexString(context.executionId());
    }

    @Override
    public String sinkId() {
        String cluster = context.hazelcastInstance().getConfig().getClusterName();
        // Sources of other live jobs can have the same names only where those keep no position.
        List<String> sourceNames = new TreeMap<>(sources)
                .entrySet().stream()
                        .map(source -> source.getKey()
                                + (source.getValue().keepsPosition()
                                        ? ""
                                        : " " + source.getValue().address()))
                        .toList();
        return Long.toHexString(UUID.nameUUIDFromBytes((cluster + prefix + sourceNames).getBytes(UTF_8))
                .getLeastSignificantBits());
    }

    @Override
    public int processor() {
        return context.globalProcessorIndex();
    }

    @Override
    public int processors() {
        return context.totalParallelism();
    }

    @Override
    public ProcessingGuarantee guarantee() {
        return context.processingGuarantee();
    }

    @Override
    public long nanoTime() {
        return System.nanoTime();
    }

    @Override
    public boolean receives(Object route) {
        return partitions.get(partitioner.applyAsInt(route));
    }

    @Override
    public int[] partitions() {
        return partitions.stream().toArray();
    }

    @Override
    public byte @Nullable [] get(String name) {
        return notes.get(prefix + name);
    }

    @Override
    public void put(String name, byte[] note) {
        notes.put(prefix + name, note);
    }

    @Override
    public void remove(String name) {
        notes.remove(prefix + name);
    }

    @Override
    public List<String> names(String start) {
        return notes.names(prefix + start).stream()
                .map(name -> name.substring(prefix.length()))
                .toList();
    }

    @Override
    public boolean canReadAgain() {
        return !sources.isEmpty() && sources.values().stream().allMatch(SourceListing::takesRequests);
    }

    @Override
    public boolean hasRequests() {
        return !notes.requests().isEmpty();
    }

    @Override
    public boolean ask(String id, String request) {
        notes.post(id, request);
        return sources.keySet().stream().allMatch(source -> notes.answer(source, id) != null);
    }

    @Override
    public void withdraw(String id) {
        notes.withdraw(id);
    }

    @Override
    public String addressOf(String source) {
        SourceListing listing = sources.get(source);
        return listing == null ? "" : listing.address();
    }

    @Override
    public boolean marksSnapshot(String source) {
        return canReadAgain() && MapContents.of(notes.holdings(), source, addressOf(source)) != null;
    }

    @Override
    public boolean isLive(String jobId) {
        return jobId.equals(jobId()) || !JobStore.isOver(context.hazelcastInstance(), jobId);
    }

    @Override
    public Set<String> predecessors() {
        return sources.values().stream()
                .map(SourceListing::predecessor)
                .filter(job -> !job.isEmpty())
                .collect(Collectors.toSet());
    }

    @Override
    public @Nullable Consumer<Object> watcher() {
        return watch.isOpen() ? watch::touch : null;
    }

    @Override
    public void reportToWatchers() {
        watch.exchange();
    }

    @Override
    public void warn(String message) {
        context.logger().warning(message);
    }
}
