package io.jetcdc.internal.runtime.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.hazelcast.core.EntryAdapter;
import com.hazelcast.core.EntryEvent;
import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.jet.Job;
import com.hazelcast.jet.Util;
import com.hazelcast.jet.core.JobNotFoundException;
import com.hazelcast.jet.core.ProcessorMetaSupplier;
import com.hazelcast.map.IMap;
import io.jetcdc.CdcException;
import io.jetcdc.internal.model.codec.Wire;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One job's entries in the shared IMap. Keys are text and values bytes, so members and clients need no classes. */
public final class JobStore {
    /** Is in the name of each note that answers a request. */
    public static final String ANSWER = "/answer/";

    private static final String MAP_NAME = "__jet.cdc.notes";
    private static final String SOURCES = "sources";
    static final String REQUESTS = "requests";
    private static final String SINKS = "sinks";
    private static final String HOLDINGS = "holdings/";
    private static final String LISTENER = "listener";
    private static final String FAILURE = "failure";

    private final HazelcastInstance instance;
    private final IMap<String, byte[]> map;
    private final long jobId;
    private final String prefix;

    public JobStore(HazelcastInstance instance, long jobId) {
        this.instance = instance;
        this.map = instance.getMap(MAP_NAME);
        this.jobId = jobId;
        this.prefix = jobId() + "/";
    }

    public static JobStore of(ProcessorMetaSupplier.Context context) {
        return new JobStore(context.hazelcastInstance(), context.jobId());
    }

    public static boolean isOver(HazelcastInstance instance, String jobId) {
        try {
            Job job = instance.getJet().getJob(Util.idFromString(jobId));
            return job == null || job.getStatus().isTerminal();
        } catch (JobNotFoundException e) {
            return true;
        }
    }

    public String jobId() {
        return Util.idToString(jobId);
    }

    /**
     * Has the notes removed when the job ends, which a processor cannot tell from a restart. Also removes those of jobs
     * whose end nobody heard, as their coordinator had died.
     */
    public void removeAtEnd() {
        byte[] member = instance.getLocalEndpoint().getUuid().toString().getBytes(UTF_8);
        if (Arrays.equals(member, map.put(prefix + LISTENER, member))) {
            return;
        }
        Objects.requireNonNull(instance.getJet().getJob(jobId)).addStatusListener(event -> {
            if (event.getNewStatus().isTerminal()) {
                CompletableFuture.runAsync(this::removeEnded);
            }
        });
        Map<String, Boolean> over = new HashMap<>(Map.of(jobId(), false));
        for (String key : map.keySet()) {
            if (over.computeIfAbsent(key.substring(0, key.indexOf('/')), id -> isOver(instance, id))) {
                map.delete(key);
            }
        }
    }

    /** Tells the name of each note that is set, on one of Hazelcast's threads, until the result is run. */
    public Runnable listen(Consumer<String> names) {
        UUID id = map.addEntryListener(
                new EntryAdapter<String, byte[]>() {
                    @Override
                    public void onEntryEvent(EntryEvent<String, byte[]> event) {
                        if (event.getKey().startsWith(prefix)) {
                            names.accept(event.getKey().substring(prefix.length()));
                        }
                    }
                },
                false);
        // This asks every member, and one that has died must not hold up a restart.
        return () -> CompletableFuture.runAsync(() -> map.removeEntryListener(id));
    }

    /** Keeps a failure, of which Jet keeps only a stack trace, and returns it. */
    public CdcException failed(CdcException failure) {
        try {
            update(
                    FAILURE,
                    parts -> parts.putAll(Map.of(
                            "kind", failure.kind().name(), "problem", failure.problem(), "remedy", failure.remedy())));
        } catch (RuntimeException e) {
            failure.addSuppressed(e);
        }
        return failure;
    }

    /** Returns the failure that ended the job's last execution, if it was one of ours. */
    public @Nullable CdcException failure() {
        Map<String, String> parts = table(FAILURE);
        return parts.isEmpty()
                ? null
                : new CdcException(
                        CdcException.Kind.valueOf(parts.getOrDefault("kind", "")),
                        parts.getOrDefault("problem", ""),
                        parts.getOrDefault("remedy", ""));
    }

    public void forgetFailure() {
        remove(FAILURE);
    }

    public long clusterTime() {
        return instance.getCluster().getClusterTime();
    }

    /** Notes that the job has a source. */
    public void register(String source, SourceListing listing) {
        update(SOURCES, sources -> sources.put(source, listing.text()));
    }

    public Map<String, SourceListing> sources() {
        Map<String, SourceListing> sources = new LinkedHashMap<>();
        table(SOURCES).forEach((name, text) -> sources.put(name, SourceListing.parse(text)));
        return sources;
    }

    public void report(String sink, SinkProgress progress) {
        update(SINKS, sinks -> sinks.put(sink, progress.text()));
    }

    public Map<String, SinkProgress> sinks() {
        Map<String, SinkProgress> sinks = new LinkedHashMap<>();
        table(SINKS).forEach((name, text) -> sinks.put(name, SinkProgress.parse(text)));
        return sinks;
    }

    public void setHoldings(String sink, MapContents holdings) {
        put(HOLDINGS + sink, holdings.encode());
    }

    public boolean hasHoldings(String sink) {
        return map.containsKey(prefix + HOLDINGS + sink);
    }

    public List<MapContents> holdings() {
        return names(HOLDINGS).stream()
                .map(this::get)
                .filter(Objects::nonNull)
                .map(MapContents::decode)
                .toList();
    }

    /** Returns the open requests, by id. */
    public Map<String, String> requests() {
        return table(REQUESTS);
    }

    CompletableFuture<Map<String, String>> requestsAsync() {
        return map.getAsync(prefix + REQUESTS).toCompletableFuture().thenApply(JobStore::parse);
    }

    /** Puts a request to the sources, unless it is there. */
    public void post(String id, String request) {
        update(REQUESTS, requests -> requests.put(id, request));
    }

    public @Nullable String answer(String source, String requestId) {
        byte[] answer = get(answerName(source, requestId));
        return answer == null ? null : new String(answer, UTF_8);
    }

    void setAnswer(String source, String requestId, String answer) {
        if (requests().containsKey(requestId)) {
            put(answerName(source, requestId), answer.getBytes(UTF_8));
        }
    }

    /** Removes a request and its answers. */
    public void withdraw(String id) {
        update(REQUESTS, requests -> requests.remove(id));
        table(SOURCES).keySet().forEach(source -> remove(answerName(source, id)));
    }

    public byte @Nullable [] get(String name) {
        return map.get(prefix + name);
    }

    public void put(String name, byte[] note) {
        map.set(prefix + name, note);
    }

    /** Leaves a note without waiting, for one that the next will replace if it is lost. */
    void putAsync(String name, byte[] note) {
        var unused = map.setAsync(prefix + name, note);
    }

    /** Leaves a note that goes by itself, for whoever may die before removing it. */
    public void put(String name, byte[] note, Duration lifetime) {
        map.set(prefix + name, note, Math.max(1, lifetime.toSeconds()), TimeUnit.SECONDS);
    }

    public void remove(String name) {
        map.delete(prefix + name);
    }

    /** Returns the names of the notes that start with a text. This asks every member. */
    public List<String> names(String start) {
        return map.keySet().stream()
                .filter(key -> key.startsWith(prefix + start))
                .map(key -> key.substring(prefix.length()))
                .toList();
    }

    /** Returns a note that holds a table of texts. One entry, unlike a query, is cheap enough to poll. */
    public Map<String, String> table(String name) {
        return parse(get(name));
    }

    public void update(String name, Consumer<Map<String, String>> change) {
        boolean stored = false;
        while (!stored) {
            byte[] old = get(name);
            Map<String, String> table = parse(old);
            change.accept(table);
            byte[] text = Wire.toBytes(out -> Wire.writeStrings(out, table));
            if (table.isEmpty()) {
                stored = old == null || map.remove(prefix + name, old);
            } else if (old == null) {
                stored = map.putIfAbsent(prefix + name, text) == null;
            } else {
                stored = Arrays.equals(old, text) || map.replace(prefix + name, old, text);
            }
        }
    }

    private void removeEnded() {
        List<String> kept = sources().entrySet().stream()
                .filter(source -> source.getValue().outlastsJob())
                .map(source -> source.getKey() + "/")
                .toList();
        names("").stream()
                .filter(name -> kept.stream().noneMatch(name::startsWith))
                .forEach(this::remove);
    }

    private static String answerName(String source, String requestId) {
        return source + ANSWER + requestId;
    }

    private static Map<String, String> parse(byte @Nullable [] note) {
        return new LinkedHashMap<>(note == null ? Map.of() : Wire.fromBytes(note, Wire::readStrings));
    }
}
