package io.jetcdc.kafka.internal.sink;

import com.hazelcast.jet.RestartableException;
import com.hazelcast.jet.config.ProcessingGuarantee;
import com.hazelcast.jet.core.BroadcastKey;
import com.hazelcast.jet.core.Inbox;
import com.hazelcast.jet.core.Outbox;
import com.hazelcast.jet.core.Processor;
import com.hazelcast.jet.core.Watermark;
import com.hazelcast.jet.core.metrics.Metrics;
import com.hazelcast.jet.core.metrics.Unit;
import io.jetcdc.CdcException;
import io.jetcdc.internal.model.record.RowChange;
import io.jetcdc.internal.runtime.source.ExternalState;
import io.jetcdc.internal.runtime.store.JobStore;
import io.jetcdc.internal.runtime.store.KeptPositions;
import io.jetcdc.internal.runtime.store.SourceListing;
import io.jetcdc.internal.spi.ConnectionLostException;
import io.jetcdc.internal.spi.Reconnects;
import io.jetcdc.kafka.internal.avro.Registry;
import io.jetcdc.kafka.internal.client.Clients;
import io.jetcdc.kafka.internal.client.KafkaFailures;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;

/**
 * Runs a {@link TopicWriter} in a job. There is one in the whole cluster: that keeps the order, and puts the data and the
 * position into one transaction.
 */
public final class SinkProcessor implements Processor {
    public static final String MESSAGES = "cdc.kafka.messages";
    public static final String BYTES = "cdc.kafka.bytes";
    /** 1 while the broker or the registry does not answer. */
    public static final String WAITING = "cdc.kafka.waiting";

    private static final long PATIENCE_NANOS = Duration.ofSeconds(5).toNanos();

    private static final long SETTLE_NANOS = Duration.ofMillis(500).toNanos();

    private final SinkSettings settings;
    private @Nullable Registry registry;
    private @Nullable KeptPositions lastPrepared;
    private long notedNumber;
    private long settledAt = System.nanoTime();
    private @Nullable Outbox outbox;
    private @Nullable Context context;
    private @Nullable PreparedTransaction restored;
    private @Nullable KafkaEndpoints destination;
    private @Nullable TopicWriter writer;
    private @Nullable Reconnects reconnects;
    private boolean transactional;
    private boolean reached;
    private boolean completing;
    private long nextAttempt = System.nanoTime();
    private long lastProgress = System.nanoTime();

    SinkProcessor(SinkSettings settings, boolean reached) {
        this.settings = settings;
        this.reached = reached;
    }

    @Override
    public boolean isCooperative() {
        return false;
    }

    @Override
    public void init(Outbox outbox, Context context) {
        this.outbox = outbox;
        this.context = context;
        reconnects = new Reconnects(context.logger());
        transactional = context.processingGuarantee() != ProcessingGuarantee.NONE;
        long interval = context.jobConfig().getSnapshotIntervalMillis();
        long timeout = Long.parseLong(settings.clients().get(Clients.TRANSACTION_TIMEOUT));
        if (transactional && interval * 2 > timeout) {
            throw new CdcException("The job's snapshot interval, " + interval + " ms, must be at most half of Kafka's "
                    + Clients.TRANSACTION_TIMEOUT + ", " + timeout + ", because a transaction lasts for one interval");
        }
    }

    @Override
    public void restoreFromSnapshot(Inbox inbox) {
        for (Object entry = inbox.poll(); entry != null; entry = inbox.poll()) {
            restored = PreparedTransaction.decode((byte[]) ((Map.Entry<?, ?>) entry).getValue());
            reached = true;
        }
    }

    @Override
    public boolean tryProcess() {
        step(writer -> (writer.isSealed() || isReady(writer)) && writer.isFlushed());
        return true;
    }

    @Override
    public void process(int ordinal, Inbox inbox) {
        step(writer -> isReady(writer) && drain(inbox, writer));
    }

    @Override
    public boolean tryProcessWatermark(Watermark watermark) {
        return true;
    }

    @Override
    public boolean snapshotCommitPrepare() {
        return step(writer -> {
            if (!transactional) {
                return writer.isFlushed();
            }
            PreparedTransaction prepared = writer.prepare();
            if (prepared != null) {
                note(prepared);
            }
            return prepared != null
                    && Objects.requireNonNull(outbox)
                            .offerToSnapshot(BroadcastKey.broadcastKey("transaction"), prepared.encode());
        });
    }

    @Override
    public boolean snapshotCommitFinish(boolean success) {
        return step(writer -> writer.finish(success));
    }

    @Override
    public boolean complete() {
        return step(writer -> {
            if (writer.isSealed() && !completing) {
                return false;
            }
            completing = true;
            if (!writer.isSealed()) {
                if (!isReady(writer)) {
                    return false;
                }
                writer.release(false);
            }
            // A sweep needs a commit before it, and another after.
            return (transactional ? writer.prepare() != null && writer.finish(true) : writer.isFlushed())
                    && !writer.hasSweeps();
        });
    }

    @Override
    public void close() {
        if (writer != null) {
            writer.close();
        }
        if (destination != null) {
            destination.close();
        }
    }

    private boolean isReady(TopicWriter writer) {
        if (!transactional && System.nanoTime() - settledAt > SETTLE_NANOS) {
            settledAt = System.nanoTime();
            writer.settle();
        }
        return writer.isReady();
    }

    /**
     * A source that keeps its position in the cluster does so while this sink commits, and a job can end between the two.
     * So the transaction is noted in the cluster first, and a job that goes on from this one checks that Kafka has it.
     */
    private void note(PreparedTransaction prepared) {
        if (lastPrepared != null && prepared.number() != notedNumber) {
            lastPrepared.save(new KeptPositions.Kept(
                    JobStore.of(Objects.requireNonNull(context)).jobId(), List.of(prepared.encode())));
            notedNumber = prepared.number();
        }
    }

    private TopicWriter openWriter(Context context, KafkaEndpoints endpoints) {
        JobStore store = JobStore.of(context);
        JobSources sources = new JobSources(settings.name(), store, Long.toHexString(context.executionId()));
        TopicWriter opened =
                TopicWriter.open(settings, transactional, transactional ? restored : null, endpoints, sources);
        writer = opened;
        if (store.sources().values().stream().anyMatch(SourceListing::keepsPosition)) {
            lastPrepared = new KeptPositions(context.hazelcastInstance(), context.vertexName());
            KeptPositions.Kept kept = lastPrepared.load();
            if (restored == null
                    && !sources.predecessors().isEmpty()
                    && (kept == null
                            || !sources.predecessors().equals(Set.of(kept.jobId()))
                            || PreparedTransaction.decode(kept.states().get(0)).number() != opened.number())) {
                sources.readAgain(null, "Kafka may lack the last records of the job that this one goes on from");
            }
        }
        return opened;
    }

    private static boolean drain(Inbox inbox, TopicWriter writer) {
        for (Object item = inbox.poll(); item != null; item = inbox.poll()) {
            if (item instanceof RowChange change) {
                writer.write(change);
            } else if (item instanceof ExternalState.Part part) {
                writer.note(part);
            } else {
                throw new CdcException("The Kafka sink takes the records of Jet CDC's sources, not a "
                        + item.getClass().getName());
            }
        }
        return true;
    }

    /** Does a step once the writer is open. A failure that will pass restarts the job from its last checkpoint. */
    private boolean step(Predicate<TopicWriter> action) {
        try {
            return tryStep(action);
        } catch (CdcException e) {
            throw JobStore.of(Objects.requireNonNull(context)).failed(e);
        }
    }

    private boolean tryStep(Predicate<TopicWriter> action) {
        TopicWriter open = open();
        try {
            boolean done = open != null && action.test(open);
            long now = System.nanoTime();
            lastProgress = done ? now : lastProgress;
            Metrics.metric(WAITING).set(now - lastProgress > PATIENCE_NANOS ? 1 : 0);
            if (open != null) {
                Metrics.metric(MESSAGES).set(open.messages());
                Metrics.metric(BYTES, Unit.BYTES).set(open.bytes());
            }
            return done;
        } catch (KafkaException e) {
            // Without checkpoints a restart would begin anew and repeat everything.
            throw transactional && KafkaFailures.isPassing(e)
                    ? new RestartableException(explain(e).getMessage(), e)
                    : explain(e);
        }
    }

    /** Returns null while a destination that has answered before does not. */
    private @Nullable TopicWriter open() {
        if (writer == null && System.nanoTime() - nextAttempt >= 0) {
            Context context = Objects.requireNonNull(this.context);
            try {
                if (destination == null) {
                    registry = registry == null ? Registry.of(settings.clients().resolved()) : registry;
                    destination = KafkaEndpoints.reach(settings, registry, transactional);
                    reached = true;
                }
                return openWriter(context, destination);
            } catch (KafkaException e) {
                if (!reached || !(explain(e) instanceof ConnectionLostException lost)) {
                    throw explain(e);
                }
                nextAttempt = System.nanoTime()
                        + Objects.requireNonNull(reconnects).pauseAfter(lost).toNanos();
            }
        }
        return writer;
    }

    private CdcException explain(KafkaException e) {
        return KafkaFailures.explain("write the records of '" + settings.name() + "'", settings.clients(), e);
    }
}
