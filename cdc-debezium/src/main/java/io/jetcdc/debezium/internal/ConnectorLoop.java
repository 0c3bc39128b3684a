package io.jetcdc.debezium.internal;

import io.jetcdc.CdcException;
import io.jetcdc.debezium.internal.ConnectorMessage.Kind;
import io.jetcdc.internal.spi.CaptureContext;
import io.jetcdc.internal.spi.ConnectionLostException;
import io.jetcdc.internal.spi.Metric;
import io.jetcdc.internal.spi.PositionLostException;
import io.jetcdc.internal.spi.Reconnects;
import io.jetcdc.internal.spi.SavedState;
import io.jetcdc.internal.spi.connector.ConnectorGuard;
import io.jetcdc.internal.spi.connector.ConnectorHooks;
import io.jetcdc.internal.spi.connector.DebeziumSettings;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.connect.source.SourceRecord;

/** Moves a connector's messages into the pipeline, and starts the connector again when its connection is lost. */
final class ConnectorLoop {
    /** How far behind this machine's clock the watermark of an idle database stays. */
    private static final long IDLE_MARGIN_MILLIS = 5_000;

    private static final Duration EMPTY_POLL_PAUSE = Duration.ofMillis(2);

    /** The note with the state at which a source without a snapshot began. */
    private static final String ORIGIN = "origin";

    private final DebeziumSettings settings;
    private final Map<String, String> properties;
    private final ConnectorOutput output;
    private final CaptureContext<?> context;
    private final OffsetTracker position;
    private final SavedHistory.Entries history;
    private final Reconnects reconnects;
    private final long sequenceSource;

    private long serial;
    /** The first flush that holds the whole snapshot. Streaming is reported once that is committed. */
    private long snapshotSerial;

    private long timestamp;
    /** A time before the running task's snapshot, also for a log that holds whole seconds. */
    private long taskStart;

    private boolean streaming;
    private boolean needsOrigin;
    private ConnectorGuard guard = ConnectorGuard.NONE;
    private SavedState guarded;
    private Map<String, ?> lastHeartbeat = Map.of();

    ConnectorLoop(
            DebeziumSettings settings,
            Map<String, String> properties,
            DebeziumState state,
            ConnectorOutput output,
            CaptureContext<?> context) {
        this.settings = settings;
        this.properties = properties;
        this.output = output;
        this.context = context;
        position = new OffsetTracker(OffsetDialect.of(settings), settings.isOn("provide.transaction.metadata"), state);
        history = new SavedHistory.Entries(state.history());
        reconnects = new Reconnects(settings.reconnect(), context);
        sequenceSource = state.sequenceSource();
        serial = state.serial();
        timestamp = state.timestamp();
        guarded = state.guard();
    }

    /** A binlog has no slot to hold its place, so a restart before the first offset is saved must not choose a later one. */
    static DebeziumState startState(CaptureContext<?> context) {
        DebeziumState restored = DebeziumState.restore(context.restored());
        byte[] origin = context.hasCheckpoints() && restored.offsets().isEmpty()
                ? context.store().get(ORIGIN)
                : null;
        return origin == null ? restored : DebeziumState.restore(List.of(origin));
    }

    void run() {
        while (!(settings.isSnapshotOnly() && !position.offsets().isEmpty())) {
            try {
                runTask();
                return;
            } catch (ConnectionLostException e) {
                context.metric(Metric.STREAMING, 0);
                reconnects.backOff(e);
            } catch (PositionLostException e) {
                if (!settings.snapshotMode().equals("when_needed")) {
                    throw new CdcException(
                            CdcException.Kind.POSITION,
                            "Source '" + settings.name() + "' has lost its position: " + e.getMessage(),
                            "start the"
                                    + " job without saved state, or use setRefreshOnLostPosition or snapshot.mode=when_needed.",
                            e);
                }
                context.logger().warning("History is lost; every table is read again: " + e.getMessage());
                context.count(Metric.HISTORY_LOST, 1);
                position.forget();
            }
        }
    }

    private void runTask() {
        position.rewind();
        streaming = false;
        lastHeartbeat = Map.of();
        Map<Map<String, ?>, Map<String, ?>> offsets = position.offsets();
        if (offsets.isEmpty()) {
            history.replace(List.of());
        }
        boolean readsRows = offsets.isEmpty()
                ? settings.readsRows()
                : settings.snapshotMode().equals("always");
        needsOrigin = offsets.isEmpty() && !readsRows && OffsetDialect.of(settings) == OffsetDialect.BINLOG;
        ConnectorHooks.Start start = settings.hooks()
                .prepare(
                        new ConnectorHooks.Resumption(
                                offsets.values().stream().findAny().orElse(null),
                                readsRows ? SavedState.NONE : guarded,
                                readsRows),
                        context.logger());
        Map<String, String> all = new HashMap<>(properties);
        all.putAll(start.properties());
        guard = start.guard();
        Runnable unregister = context.onCancel(guard::abort);
        try (ConnectorGuard ignored = guard;
                ConnectorTask task = new ConnectorTask(settings, all, history)) {
            taskStart = System.currentTimeMillis() / 1_000 * 1_000;
            task.start(offsets);
            watch();
            output.connectorStarts(!offsets.isEmpty(), timestamp);
            flush();
            BinlogWatch binlog = new BinlogWatch(settings, task.tag());
            while (!(streaming && settings.isSnapshotOnly())) {
                context.checkCancelled();
                if (context.committed() instanceof DebeziumState committed) {
                    task.commit(committed.offsets());
                    context.metric(Metric.STREAMING, streaming && committed.serial() >= snapshotSerial ? 1 : 0);
                }
                boolean gotRecords = pump(task.poll());
                binlog.polled(gotRecords, streaming);
                watch();
            }
            position.pause();
            flush();
        } finally {
            unregister.run();
        }
    }

    private void watch() {
        guard.poll();
        guarded = guard.state();
        context.waiting(guard.waiting());
    }

    private boolean pump(List<SourceRecord> records) {
        if (records.isEmpty()) {
            if (position.pause()) {
                flush();
            }
            context.pause(EMPTY_POLL_PAUSE);
            return false;
        }
        reconnects.succeeded();
        boolean wasStreaming = streaming;
        long now = System.currentTimeMillis();
        for (SourceRecord record : records) {
            ConnectorMessage message = ConnectorMessage.of(record);
            streaming |= !message.isInsideSnapshot();
            advanceTime(message, now);
            boolean isNew = position.pass(message);
            if (needsOrigin && !position.offsets().isEmpty()) {
                needsOrigin = false;
                context.store()
                        .put(ORIGIN, state(DebeziumState.Delivered.NOTHING).encode());
            }
            if (isNew) {
                output.emit(message, timestamp, position.delivered());
            } else {
                output.skip(message);
            }
            if (context.batchIsFull()) {
                flush();
            }
        }
        flush();
        if (streaming && !wasStreaming) {
            snapshotSerial = serial;
        }
        return true;
    }

    /** Time never falls, so that no record is late. */
    private void advanceTime(ConnectorMessage message, long now) {
        long time = timestamp;
        if (message.kind() == Kind.HEARTBEAT) {
            if (message.offset().equals(lastHeartbeat)) {
                time = now - IDLE_MARGIN_MILLIS;
                context.metric(Metric.LAG_MILLIS, 0);
            }
            lastHeartbeat = message.offset();
        } else if (message.kind() == Kind.READ || message.isInsideSnapshot()) {
            // A snapshot has one time, and changes made while it is read must not look older.
            time = timestamp == 0 ? taskStart : timestamp;
            context.count(Metric.SNAPSHOT_ROWS_READ, message.kind() == Kind.READ ? 1 : 0);
        } else if (message.source("ts_ms") instanceof Long committed) {
            time = committed;
            context.metric(Metric.LAG_MILLIS, Math.max(0, now - committed));
        } else if (message.kind() == Kind.UNKNOWN) {
            time = now;
        }
        timestamp = Math.max(timestamp, time);
    }

    private void flush() {
        if (timestamp > 0) {
            context.watermark(timestamp);
        }
        context.flush(state(position.delivered()));
    }

    private DebeziumState state(DebeziumState.Delivered delivered) {
        return new DebeziumState(
                ++serial,
                sequenceSource,
                output.sequence(),
                timestamp,
                position.offsets(),
                delivered,
                history.list(),
                output.tables(),
                output.definitions(),
                guarded);
    }
}
