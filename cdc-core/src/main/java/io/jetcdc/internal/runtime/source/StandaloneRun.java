package io.jetcdc.internal.runtime.source;

import com.hazelcast.jet.config.ProcessingGuarantee;
import com.hazelcast.jet.pipeline.StreamSource;
import com.hazelcast.logging.Logger;
import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.internal.spi.Metric;
import io.jetcdc.internal.spi.SourceStore;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Runs a source as one processor with no Hazelcast, for one consuming thread. It behaves as a job without a guarantee
 * does, streaming directly after the snapshot; but if made by {@link #withCheckpoints} it acknowledges to the database
 * only what {@link #checkpoint} has returned.
 */
public final class StandaloneRun<T> implements AutoCloseable {
    private final CaptureRun<T> run;
    private final LocalStore store;
    private long watermark = Long.MIN_VALUE;

    private StandaloneRun(StreamSource<T> source, List<byte[]> restored, boolean checkpoints) {
        Placement placement = new Placement(
                0, 1, 1, checkpoints ? ProcessingGuarantee.EXACTLY_ONCE : ProcessingGuarantee.NONE, false, false);
        store = new LocalStore(source.name());
        run = new CaptureRun<>(
                source.name(),
                BuiltSources.captureOf(source),
                placement,
                restored,
                store,
                Logger.getLogger("io.jetcdc." + source.name()));
        run.start();
    }

    /** Starts a source that acknowledges whatever has been polled. */
    public static <T> StandaloneRun<T> start(StreamSource<T> source) {
        return new StandaloneRun<>(source, List.of(), false);
    }

    /**
     * Starts a source from what {@link #checkpoint} returned, or anew from an empty list. As in a job with a guarantee,
     * streaming begins only after a checkpoint that follows the snapshot's last row.
     */
    public static <T> StandaloneRun<T> withCheckpoints(StreamSource<T> source, List<byte[]> restored) {
        return new StandaloneRun<>(source, restored, true);
    }

    /** Returns the next batch, which may be empty even before the time is up, or throws the source's failure. */
    public List<T> poll(Duration timeout) {
        Batch<T> batch = run.poll(timeout.toMillis());
        if (batch == null) {
            return List.of();
        }
        run.consumed(batch);
        watermark = Math.max(watermark, batch.watermark);
        return batch.items;
    }

    /** Commits a checkpoint after the items polled so far, and returns it. */
    public List<byte[]> checkpoint() {
        List<byte[]> states = run.save();
        run.commit(run.emitted());
        return states;
    }

    /** Tells whether the source has ended and everything has been polled. */
    public boolean isComplete() {
        return run.isComplete();
    }

    public long metric(Metric metric) {
        return run.metric(metric);
    }

    public long watermark() {
        return watermark;
    }

    /** Puts a {@link io.jetcdc.internal.spi.ControlCommand} to the source. */
    public void request(String id, String request) {
        store.requests.put(id, request);
    }

    /** Returns the answer to a request, or null while there is none. */
    public @Nullable String answer(String id) {
        return store.answers.get(id);
    }

    @Override
    public void close() {
        run.close();
    }

    private static final class LocalStore implements SourceStore {
        private final String source;
        private final Map<String, byte[]> notes = new ConcurrentHashMap<>();
        private final Map<String, String> requests = new ConcurrentHashMap<>();
        private final Map<String, String> answers = new ConcurrentHashMap<>();

        LocalStore(String source) {
            this.source = source;
        }

        @Override
        public String source() {
            return source;
        }

        @Override
        public @Nullable Set<TableId> heldTables() {
            return null;
        }

        @Override
        public String execution() {
            return "standalone";
        }

        @Override
        public byte @Nullable [] get(String name) {
            return notes.get(name);
        }

        @Override
        public void put(String name, byte[] note) {
            notes.put(name, note);
        }

        @Override
        public void remove(String name) {
            notes.remove(name);
        }

        @Override
        public Map<String, String> requests() {
            return Map.copyOf(requests);
        }

        @Override
        public void answer(String requestId, String answer) {
            requests.remove(requestId);
            answers.put(requestId, answer);
        }
    }
}
