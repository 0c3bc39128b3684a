package io.jetcdc.internal.runtime.source;

import com.hazelcast.jet.core.AbstractProcessor;
import com.hazelcast.jet.core.BroadcastKey;
import com.hazelcast.jet.core.EventTimePolicy;
import io.jetcdc.CdcException;
import io.jetcdc.internal.runtime.hazelcast.JobQueues;
import io.jetcdc.internal.runtime.store.CheckpointRequests;
import io.jetcdc.internal.runtime.store.ClusterSourceStore;
import io.jetcdc.internal.runtime.store.JobStore;
import io.jetcdc.internal.runtime.store.KeptPositions;
import io.jetcdc.internal.runtime.store.RowCountStore;
import io.jetcdc.internal.runtime.store.SourceListing;
import io.jetcdc.internal.runtime.store.StatusStore;
import io.jetcdc.internal.spi.Capability;
import io.jetcdc.internal.spi.Capture;
import io.jetcdc.internal.spi.SavedState;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The one source processor: emits a capture's batches, and saves the state of the last one in each checkpoint. State is
 * broadcast, so after a change of cluster size every processor sees all of it.
 */
final class SourceProcessor<T> extends AbstractProcessor {
    // Waiting on the queue, unlike Jet's back-off, ends as soon as there is a batch.
    private static final long WAIT_MILLIS = 20;
    private static final long WAIT_MILLIS_NEAR_CHECKPOINT = 1;

    private final String name;
    private final Capture<T> capture;
    private final @Nullable ExternalState external;
    private final Queue<Object> outgoing = new ArrayDeque<>();
    private final EventTime eventTime;
    private final SourceMetrics metrics = new SourceMetrics();
    private final Set<ByteBuffer> restored = new LinkedHashSet<>();

    private @Nullable Context context;
    private @Nullable JobQueues queues;
    private @Nullable CheckpointDemand demand;
    private @Nullable CaptureRun<T> run;
    private @Nullable Queue<byte[]> unsaved;
    private @Nullable SavedState saved;
    private @Nullable SavedState lastCommitted;
    private @Nullable KeptPositions positions;
    private @Nullable CheckpointStamps stamps;
    private @Nullable String restoredStamp;
    private @Nullable String unsavedStamp;
    private List<byte[]> savedBytes = List.of();
    private byte[] kept = {};
    private boolean takingOver;
    private long lastTimestamp;
    private boolean completing;

    SourceProcessor(String name, Capture<T> capture, @Nullable ExternalState external, EventTimePolicy<Object> policy) {
        this.name = name;
        this.capture = capture;
        this.external = external;
        this.eventTime = new EventTime(policy, outgoing);
    }

    @Override
    public boolean isCooperative() {
        return false;
    }

    @Override
    protected void init(Context context) {
        this.context = context;
        this.queues = new JobQueues(context);
    }

    @Override
    public boolean complete() {
        try {
            return emit();
        } catch (CdcException e) {
            throw notes().failed(e);
        }
    }

    private boolean emit() {
        CaptureRun<T> run = run();
        if (stamps != null) {
            stamps.runsOn();
        }
        metrics.publish(run, false);
        if (!emitOutgoing() || Objects.requireNonNull(queues).areFull()) {
            return false;
        }
        metrics.health.taken();
        if (completing) {
            return true;
        }
        if (demand != null) {
            demand.follow(run.awaitedBatches(), run.consumedBatches());
        }
        Batch<T> batch = run.poll(demand != null && demand.isNear() ? WAIT_MILLIS_NEAR_CHECKPOINT : WAIT_MILLIS);
        if (batch != null) {
            take(batch);
        } else if (run.isComplete()) {
            completing = true;
            metrics.publish(run, true);
            emitPart(List.of());
        } else {
            eventTime.tick();
        }
        return emitOutgoing() && completing;
    }

    @Override
    public boolean saveToSnapshot() {
        CaptureRun<T> run = run();
        metrics.publish(run, false);
        if (unsaved == null) {
            // A capture may rely on a flush without items being in every checkpoint that starts after it.
            while (run.nextHasNoItems()) {
                take(Objects.requireNonNull(run.poll(0)));
            }
            List<byte[]> states = run.save();
            saved = run.emitted();
            if (demand != null) {
                demand.began(run.consumedBatches());
            }
            savedBytes = states;
            unsavedStamp = stamps == null ? null : stamps.next(saved == null);
            unsaved = new ArrayDeque<>(states);
            emitPart(states);
        }
        if (!emitOutgoing()
                || (unsavedStamp != null && !tryEmitToSnapshot(BroadcastKey.broadcastKey("stamp"), unsavedStamp))) {
            return false;
        }
        unsavedStamp = null;
        for (byte[] state = unsaved.peek(); state != null; state = unsaved.peek()) {
            String key = context().globalProcessorIndex() + "/" + unsaved.size();
            if (!tryEmitToSnapshot(BroadcastKey.broadcastKey(key), state)) {
                return false;
            }
            unsaved.remove();
        }
        unsaved = null;
        return true;
    }

    @Override
    public boolean snapshotCommitFinish(boolean success) {
        if (demand != null) {
            demand.ended(success, external != null);
        }
        if (success) {
            keepPosition();
            if (stamps != null) {
                stamps.committed();
            }
            // An external store commits in this same phase, so only the checkpoint before is certain to be in it.
            run().commit(external == null ? saved : lastCommitted);
            lastCommitted = saved;
        }
        return true;
    }

    @Override
    protected void restoreFromSnapshot(Object key, Object value) {
        if (value instanceof String stamp) {
            restoredStamp = stamp;
        } else {
            restored.add(ByteBuffer.wrap((byte[]) value));
        }
    }

    @Override
    public void close() {
        if (run != null) {
            run.close();
        }
        if (demand != null) {
            demand.close();
        }
    }

    /** This comes before the database may forget the log up to there. */
    private void keepPosition() {
        if (positions != null && saved != null && savedBytes.size() == 1 && !Arrays.equals(kept, savedBytes.get(0))) {
            positions.save(new KeptPositions.Kept(notes().jobId(), savedBytes));
            kept = savedBytes.get(0);
        }
    }

    private void take(Batch<T> batch) {
        for (int i = 0; i < batch.items.size(); i++) {
            T item = batch.items.get(i);
            lastTimestamp = batch.timestamps[i];
            metrics.count(item);
            eventTime.item(item, lastTimestamp);
        }
        if (batch.watermark != Batch.NO_WATERMARK) {
            eventTime.watermark(batch.watermark);
        }
        if (batch.idle) {
            eventTime.idle();
        }
        run().consumed(batch);
        Objects.requireNonNull(queues).emitted(batch.items.size(), batch.bytes);
    }

    private void emitPart(List<byte[]> states) {
        if (external != null) {
            Placement placement = placement();
            eventTime.item(
                    new ExternalState.Part(placement.processorIndex(), placement.processorCount(), states),
                    lastTimestamp);
        }
    }

    private boolean emitOutgoing() {
        for (Object item = outgoing.peek(); item != null; item = outgoing.peek()) {
            if (!tryEmit(item)) {
                return false;
            }
            outgoing.remove();
        }
        return true;
    }

    /** Starts the capture on first use, which is after the state is restored. */
    private CaptureRun<T> run() {
        if (run == null) {
            Context context = context();
            List<byte[]> states = restored.isEmpty() && external != null
                    ? external.load()
                    : restored.stream().map(ByteBuffer::array).toList();
            SourceListing listing = notes().sources().get(context.vertexName());
            Placement place = placement();
            RowCountStore counts = new RowCountStore(notes(), context.vertexName());
            metrics.reportRowsTo(tables ->
                    counts.write(context.executionId(), place.processorIndex(), place.processorCount(), tables));
            boolean first = place.processorIndex() == 0;
            if (first) {
                metrics.reportTo(new StatusStore(notes(), context.vertexName()));
            }
            if (first && listing != null && listing.keepsPosition()) {
                positions = new KeptPositions(context.hazelcastInstance(), context.vertexName());
                takingOver = states.isEmpty() && !listing.predecessor().isEmpty();
                states = takingOver ? keptStates(positions) : states;
            }
            if (first && place.checkpoints() && capture.keepsPosition() != null) {
                stamps = new CheckpointStamps(
                        new KeptPositions(context.hazelcastInstance(), context.vertexName()),
                        notes().jobId(),
                        restoredStamp);
            }
            run = new CaptureRun<>(
                    name, capture, placement(), states, new ClusterSourceStore(context), context.logger());
            run.start();
            demand =
                    placement().checkpoints() ? new CheckpointDemand(new CheckpointRequests(notes()), run::wake) : null;
        }
        return run;
    }

    private List<byte[]> keptStates(KeptPositions positions) {
        KeptPositions.Kept position = positions.load();
        if (position == null) {
            throw new CdcException(
                    CdcException.Kind.POSITION,
                    "The position of the source '" + name + "' was lost with the members that held it.",
                    "submit the job again, with StartMode.RESUME_OR_SNAPSHOT.");
        }
        return position.states();
    }

    private JobStore notes() {
        return new JobStore(context().hazelcastInstance(), context().jobId());
    }

    /** Jet counts the idle stand-ins of a single processor, and may give the real one any index. */
    private Placement placement() {
        Context context = context();
        boolean overtaken = stamps != null && stamps.isOvertaken();
        return capture.has(Capability.SINGLE_PROCESSOR)
                ? new Placement(0, 1, 1, context.processingGuarantee(), takingOver, overtaken)
                : new Placement(
                        context.globalProcessorIndex(),
                        context.totalParallelism(),
                        context.memberCount(),
                        context.processingGuarantee(),
                        takingOver,
                        overtaken);
    }

    private Context context() {
        return Objects.requireNonNull(context);
    }
}
