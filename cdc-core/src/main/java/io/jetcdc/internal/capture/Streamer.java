package io.jetcdc.internal.capture;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.jetcdc.ChangeRecord;
import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.internal.spi.CaptureContext;
import io.jetcdc.internal.spi.ConnectionLostException;
import io.jetcdc.internal.spi.Database;
import io.jetcdc.internal.spi.Dialect;
import io.jetcdc.internal.spi.Flag;
import io.jetcdc.internal.spi.LogReader;
import io.jetcdc.internal.spi.Metric;
import io.jetcdc.internal.spi.SourceStore;
import io.jetcdc.internal.spi.SqlSettings;
import io.jetcdc.internal.spi.Transaction;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The loop that polls the log, and between polls acknowledges, refreshes, answers requests and measures the lag. */
final class Streamer<P> {
    private static final long CHORES_NANOS = TimeUnit.MILLISECONDS.toNanos(25);
    private static final long ASKED_NANOS = TimeUnit.MILLISECONDS.toNanos(1);
    /** A wait for the job most often follows a change within this time. */
    private static final long LIVELY_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

    private static final int LIVELY_WAIT_MILLIS = 2;
    private static final int IDLE_WAIT_MILLIS = 25;
    /** Under an even load a poll may always find a message, and a commit must not wait for a full batch. */
    private static final long FLUSH_NANOS = TimeUnit.MILLISECONDS.toNanos(1);

    private static final long LAG_NANOS = TimeUnit.SECONDS.toNanos(2);
    private static final int POLLS_PER_CLOCK_READ = 64;

    private final SqlSettings settings;
    private final Dialect<P> dialect;
    private final CaptureContext<ChangeRecord> context;
    private final CheckpointTracker<P> tracker;
    private final CommandHandler<P> requests;
    private final ReconnectingDatabase<P> connections;
    private final ChunkReaders<P> readers;
    private final WriterGuard<P> guard;
    private final Deque<Transaction<P>> delivered = new ArrayDeque<>();
    private @Nullable Map<TableId, String> announced;
    private long confirmed;
    private long losses;
    private long choresAt;
    private long lagAt;
    private long flushedAt;
    private long livelyAt;
    private long livelySequence = -1;

    /** Takes the first flush that belongs to this log: earlier positions may be of a log that was lost. */
    Streamer(
            SqlSettings settings,
            Dialect<P> dialect,
            CaptureContext<ChangeRecord> context,
            CheckpointTracker<P> tracker,
            CommandHandler<P> requests,
            ReconnectingDatabase<P> connections,
            ChunkReaders<P> readers,
            WriterGuard<P> guard,
            long firstFlush) {
        this.guard = guard;
        this.settings = settings;
        this.dialect = dialect;
        this.context = context;
        this.tracker = tracker;
        this.requests = requests;
        this.connections = connections;
        this.readers = readers;
        this.confirmed = firstFlush - 1;
        this.losses = connections.losses();
        this.choresAt = context.nanoTime() - CHORES_NANOS;
        this.lagAt = context.nanoTime() - LAG_NANOS;
        this.flushedAt = context.nanoTime();
    }

    /** Streams until the job ends. May be called again after a lost connection. */
    void stream(Database<P> database) {
        if (settings.is(Flag.REFRESH_ON_RECONNECT) && losses != connections.losses()) {
            tracker.set(tracker.state().refreshing(database.tables(), PendingReads.AUTOMATIC));
            losses = connections.losses();
        }
        LogOutput<P> output = new LogOutput<>(context, tracker);
        database.requireHistoryOf(
                tracker.state().plan().tables().values().stream()
                        .flatMap(List::stream)
                        .map(Range::view)
                        .filter(Objects::nonNull)
                        .distinct()
                        .map(dialect::parseViewPoint)
                        .toList(),
                output.position());
        var source = new ChunkedReading.Source<>(
                dialect, database, readers, output, delivered, settings.chunkSize(), context::nanoTime);
        try (LogReader<P> reader = database.openLog(output.position());
                Refresher<P> refresher = new Refresher<>(settings, context, tracker, source, delivered, reader)) {
            if (settings.commitPoints()) {
                output.markCommitPoints(new UnsettledTables<>(tracker, reader, output, database.now()));
            }
            context.whileBlocked(() -> keepAlive(reader, output));
            context.metric(Metric.STREAMING, 1);
            follow(new CommandHandler.Connection<>(database, reader, output, refresher));
        } finally {
            context.whileBlocked(() -> {});
            output.save();
        }
    }

    private void follow(CommandHandler.Connection<P> connection) {
        LogOutput<P> output = connection.output();
        Refresher<P> refresher = connection.refresher();
        LogFollower<P> follower =
                new LogFollower<>(settings, dialect, connection.database(), tracker, output, refresher);
        boolean wait = false;
        for (long polls = 0; ; polls++) {
            boolean busy = refresher.isBusy();
            if (wait && busy) {
                readers.await(1);
            }
            boolean polled = connection.log().poll(follower, wait && !busy ? waitMillis(output) : 0);
            if (polled) {
                connections.reached();
                context.heard();
            }
            if (output.atBoundary()) {
                refresher.advance(!polled);
            }
            if (!polled || polls % POLLS_PER_CLOCK_READ == 0 || wait) {
                chores(connection, !polled && wait);
            }
            if (!polled || (output.atBoundary() && context.nanoTime() - flushedAt > FLUSH_NANOS)) {
                output.flushIfChanged();
                flushedAt = context.nanoTime();
            }
            wait = !polled;
        }
    }

    /** A read of the log ends with the next message, but a request cannot end it. So it is short while one is likely. */
    private int waitMillis(LogOutput<P> output) {
        long now = context.nanoTime();
        if (requests.isAsked() || output.sequence() != livelySequence) {
            livelyAt = now;
            livelySequence = output.sequence();
        }
        return requests.isAsked() ? 1 : now - livelyAt < LIVELY_NANOS ? LIVELY_WAIT_MILLIS : IDLE_WAIT_MILLIS;
    }

    private void chores(CommandHandler.Connection<P> connection, boolean idle) {
        long now = context.nanoTime();
        if (!context.takeNews() && now - choresAt < (requests.isAsked() ? ASKED_NANOS : CHORES_NANOS)) {
            return;
        }
        choresAt = now;
        guard.relieve();
        LogOutput<P> output = connection.output();
        output.flushIfChanged();
        context.checkCancelled();
        readers.await(0);
        confirm(connection.log());
        requests.serve(connection);
        announce(connection.log().waiting());
        context.metric(Metric.LAG_MILLIS, idle ? 0 : Math.max(0, System.currentTimeMillis() - output.time()));
        context.metric(Metric.REFRESH_TABLES_LEFT, tracker.state().pending().size());
        measureBacklog(connection.log(), output);
    }

    private void measureBacklog(LogReader<P> reader, LogOutput<P> output) {
        if (context.nanoTime() - lagAt >= LAG_NANOS) {
            lagAt = context.nanoTime();
            context.metric(Metric.LAG_BYTES, reader.bytesAfter(output.position()));
        }
    }

    private void announce(Map<TableId, String> waiting) {
        Map<TableId, String> before = announced;
        if (waiting.equals(before)) {
            return;
        }
        announced = waiting;
        waiting.forEach((table, reason) -> {
            if (before == null || !reason.equals(before.get(table))) {
                context.logger().warning(table + " is not captured for now, and is read once it can be. " + reason);
            }
        });
        context.waiting(waiting.keySet().stream().map(TableId::toString).collect(Collectors.toSet()));
        String reasons = waiting.entrySet().stream()
                .filter(table -> tracker.state().known().contains(table.getKey()))
                .map(Map.Entry::getValue)
                .collect(Collectors.joining(" "));
        context.store().put(SourceStore.WAITING, reasons.getBytes(UTF_8));
    }

    private void confirm(LogReader<P> reader) {
        Checkpoint<P> committed = tracker.committed();
        CaptureState<P> state = committed == null ? null : committed.state();
        if (committed != null && state != null && committed.serial() > confirmed) {
            reader.confirm(state.mark().position());
            confirmed = committed.serial();
        }
    }

    private void keepAlive(LogReader<P> reader, LogOutput<P> output) {
        try {
            confirm(reader);
            reader.keepAlive();
            measureBacklog(reader, output);
        } catch (ConnectionLostException e) {
            // The batch in hand is whole and must go out. The next poll meets the same failure.
            context.logger().fine("Lost the connection while the pipeline was blocked", e);
            // A server that is shutting down waits for its readers.
            reader.abort();
        }
    }
}
