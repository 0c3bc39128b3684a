package io.jetcdc.internal.runtime.store;

import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.jet.core.Processor;
import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.internal.spi.SourceStore;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The store of one source in a Jet job. */
public final class ClusterSourceStore implements SourceStore {
    /** Requests are read when one is posted, and this often in case that event was lost. */
    private static final long BACKSTOP_NANOS = TimeUnit.SECONDS.toNanos(1);

    private final JobStore notes;
    private final String source;
    private final String execution;
    private final Set<String> seen = new HashSet<>();
    private final Map<String, String> unanswered = new LinkedHashMap<>();
    private CompletableFuture<Map<String, String>> reading = CompletableFuture.completedFuture(Map.of());
    private volatile boolean posted = true;
    private long readAt = System.nanoTime();

    public ClusterSourceStore(Processor.Context context) {
        HazelcastInstance instance = context.hazelcastInstance();
        this.notes = new JobStore(instance, context.jobId());
        this.source = context.vertexName();
        this.execution = Long.toHexString(context.executionId());
    }

    @Override
    public String source() {
        return source;
    }

    @Override
    public @Nullable Set<TableId> heldTables() {
        SourceListing listing = notes.sources().get(source);
        return MapContents.of(notes.holdings(), source, listing == null ? "" : listing.address());
    }

    @Override
    public String execution() {
        return execution;
    }

    @Override
    public byte @Nullable [] get(String name) {
        return notes.get(source + "/" + name);
    }

    @Override
    public void put(String name, byte[] note) {
        notes.put(source + "/" + name, note);
    }

    @Override
    public void remove(String name) {
        notes.remove(source + "/" + name);
    }

    /** Goes by the last reading while the next is on its way, so that the log never queues behind a busy map. */
    @Override
    public Map<String, String> requests() {
        if (reading.isDone() && (posted || System.nanoTime() - readAt > BACKSTOP_NANOS)) {
            posted = false;
            readAt = System.nanoTime();
            reading = notes.requestsAsync();
            // Waiting briefly saves a request the time until the next call.
            reading.copy().completeOnTimeout(Map.of(), 2, TimeUnit.MILLISECONDS).join();
        }
        if (reading.isDone()) {
            Map<String, String> requests = reading.join();
            unanswered.keySet().retainAll(requests.keySet());
            seen.retainAll(requests.keySet());
            requests.forEach((id, request) -> {
                if (seen.add(id) && notes.answer(source, id) == null) {
                    unanswered.put(id, request);
                }
            });
        }
        return new LinkedHashMap<>(unanswered);
    }

    @Override
    public void answer(String requestId, String answer) {
        notes.setAnswer(source, requestId, answer);
        unanswered.remove(requestId);
    }

    @Override
    public Runnable onChange(Runnable task) {
        return notes.listen(name -> {
            if (name.equals(JobStore.REQUESTS)) {
                posted = true;
            }
            task.run();
        });
    }
}
