package io.jetcdc.internal.sink;

import com.hazelcast.jet.RestartableException;
import com.hazelcast.jet.core.AbstractProcessor;
import com.hazelcast.jet.core.BroadcastKey;
import com.hazelcast.jet.core.Inbox;
import com.hazelcast.jet.core.Watermark;
import com.hazelcast.jet.core.metrics.Metrics;
import com.hazelcast.spi.properties.HazelcastProperties;
import io.jetcdc.CdcException;
import io.jetcdc.ChangeRecord;
import io.jetcdc.internal.model.row.SourceTable;
import io.jetcdc.internal.runtime.store.ClusterFailures;
import io.jetcdc.internal.runtime.store.JobStore;
import io.jetcdc.internal.spi.Metric;
import io.jetcdc.internal.spi.WaitingMetrics;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Drives a {@link MapWriter} in a Jet job. Its state is broadcast, so that any number of processors can restore it. */
final class MapSinkProcessor extends AbstractProcessor {
    /** How long a sweep may keep the next records back. */
    private static final long TURN_NANOS = TimeUnit.MILLISECONDS.toNanos(5);

    private final MapSinkSettings settings;
    private final Set<ByteBuffer> restored = new LinkedHashSet<>();
    private final WaitingMetrics metrics = new WaitingMetrics();
    private @Nullable Context context;
    private @Nullable HazelcastTargetMap target;
    private @Nullable JetSinkJob job;
    private @Nullable MapWriter writer;
    private @Nullable Queue<byte[]> unsaved;
    private @Nullable Set<SourceTable> announced;
    private String sealedBefore = "";

    MapSinkProcessor(MapSinkSettings settings) {
        this.settings = settings;
    }

    @Override
    public boolean isCooperative() {
        return false;
    }

    @Override
    protected void init(Context context) {
        this.context = context;
    }

    @Override
    public void process(int ordinal, Inbox inbox) {
        withWriter(writer -> {
            for (Object item = inbox.poll(); item != null; item = inbox.poll()) {
                writer.apply((ChangeRecord) item);
            }
            return true;
        });
    }

    @Override
    public boolean tryProcess() {
        return withWriter(writer -> {
            long start = System.nanoTime();
            boolean more;
            do {
                more = writer.advance();
            } while (more && System.nanoTime() - start < TURN_NANOS);
            announceWaiting(writer.waiting());
            return true;
        });
    }

    @Override
    public boolean tryProcessWatermark(Watermark watermark) {
        return true;
    }

    @Override
    public boolean saveToSnapshot() {
        if (unsaved == null) {
            unsaved = new ArrayDeque<>(withWriter(MapWriter::checkpoint));
        }
        for (byte[] part = unsaved.peek(); part != null; part = unsaved.peek()) {
            String key = Objects.requireNonNull(context).globalProcessorIndex() + "/" + unsaved.size();
            if (!tryEmitToSnapshot(BroadcastKey.broadcastKey(key), part)) {
                return false;
            }
            unsaved.remove();
        }
        unsaved = null;
        return true;
    }

    @Override
    public boolean snapshotCommitFinish(boolean success) {
        return !success
                || withWriter(writer -> {
                    writer.committed();
                    return true;
                });
    }

    @Override
    protected void restoreFromSnapshot(Object key, Object value) {
        restored.add(ByteBuffer.wrap((byte[]) value));
    }

    @Override
    public boolean complete() {
        return withWriter(MapWriter::complete);
    }

    @Override
    public void close() {
        if (job != null) {
            job.close();
        }
        try (HazelcastTargetMap closing = target) {
            if (writer != null && closing != null && job != null) {
                writer.close();
                if (settings.clientXml() != null) {
                    reportIfOvertaken(closing.canaries(job.sinkId()), job.execution());
                }
            }
        } catch (RuntimeException e) {
            getLogger().fine("The last batch failed", e);
        }
    }

    /** A member that was frozen wakes in an execution that is over, and the other cluster still takes its writes. */
    private void reportIfOvertaken(MapHandle canaries, String execution) {
        if (!List.of("", sealedBefore, execution).contains(Canaries.sealedBy(canaries))) {
            Canaries.raiseAlarm(canaries, execution);
        }
    }

    private <T> T withWriter(Function<MapWriter, T> work) {
        try {
            return work.apply(writer == null ? open() : writer);
        } catch (CdcException e) {
            throw JobStore.of(Objects.requireNonNull(context)).failed(e);
        } catch (Exception e) {
            // Jet restarts a job by itself only when its own cluster changes.
            if (settings.clientXml() != null && ClusterFailures.isPassing(e)) {
                throw new RestartableException("The cluster of the map '" + settings.mapName() + "' has changed", e);
            }
            throw e;
        }
    }

    /** Opens the map on first use, which is after the state is restored. */
    private MapWriter open() {
        Context context = Objects.requireNonNull(this.context);
        target = new HazelcastTargetMap(context, settings.mapName(), settings.clientXml());
        job = new JetSinkJob(context, target);
        if (settings.clientXml() != null) {
            sealedBefore = Canaries.sealedBy(target.canaries(job.sinkId()));
        }
        SinkState state = SinkState.of(restored.stream().map(ByteBuffer::array).toList());
        restored.clear();
        long memoryNanos =
                new HazelcastProperties(context.hazelcastInstance().getConfig()).getNanos(MapSink.ORDER_MEMORY);
        writer = new MapWriter(
                target,
                job,
                settings,
                state,
                Version1State.of(state.version1(), target, job.canReadAgain()),
                memoryNanos);
        return writer;
    }

    private void announceWaiting(Set<SourceTable> waiting) {
        if (!waiting.equals(announced)) {
            announced = waiting;
            Metrics.metric(Metric.TABLES_WAITING.metricName()).set(waiting.size());
            metrics.publish(
                    waiting.stream().map(table -> table.table().toString()).collect(Collectors.toSet()));
        }
    }
}
