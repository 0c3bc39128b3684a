package io.jetcdc.internal.capture;

import io.jetcdc.CdcException;
import io.jetcdc.ChangeRecord;
import io.jetcdc.StartMode;
import io.jetcdc.internal.capture.SnapshotPlan.Progress;
import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.internal.spi.CaptureContext;
import io.jetcdc.internal.spi.Database;
import io.jetcdc.internal.spi.Dialect;
import io.jetcdc.internal.spi.Flag;
import io.jetcdc.internal.spi.Metric;
import io.jetcdc.internal.spi.NameFilter;
import io.jetcdc.internal.spi.PositionLostException;
import io.jetcdc.internal.spi.SqlSettings;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The first processor of a source. It alone owns the {@link CaptureState}: the other readers get a copy with the plan,
 * and hand their progress back. Each {@link Phase} ends with a flush, so a restart at any point finds a state from which
 * {@link StartUp} enters the right phase again.
 */
final class Coordinator<P> {

    /** Set when a snapshot-only source has finished, after which checkpoints hold no state of it. */
    private static final String FINISHED = "finished";

    private final SqlSettings settings;
    private final Dialect<P> dialect;
    private final CaptureContext<ChangeRecord> context;
    private final ReconnectingDatabase<P> connection;
    private final ChunkReaders<P> pool;
    private final SnapshotExchange exchange;
    private final int readers;
    private final StartMode mode;
    private final WriterGuard<P> guard;

    /** The flush whose state holds every reader's progress. */
    private long absorbed;
    /** The first flush of the log being read; positions in earlier ones may be of a log that was lost. */
    private long firstFlush;

    private @Nullable CommandHandler<P> commands;
    private @Nullable PositionLostException loss;

    /** What follows the start. Each step returns the next: SNAPSHOT, then FINISH or STREAM and RECOVER in turns. */
    private enum Phase {
        /** All readers read the plan's unread ranges, if any, and a checkpoint commits their rows. */
        SNAPSHOT,
        /** The log is read, at first through the {@link Handover}, until the job ends or the position is lost. */
        STREAM,
        /** A new log is begun, and every table is queued for a refresh. */
        RECOVER,
        /** A snapshot-only source waits for its last checkpoint. */
        FINISH,
        DONE
    }

    Coordinator(
            SqlSettings settings,
            Dialect<P> dialect,
            CaptureContext<ChangeRecord> context,
            ReconnectingDatabase<P> connection,
            ChunkReaders<P> pool) {
        this.pool = pool;
        this.settings = settings;
        this.dialect = dialect;
        this.context = context;
        this.connection = connection;
        this.guard = new WriterGuard<>(dialect, context);
        this.exchange = new SnapshotExchange(context);
        this.readers = SnapshotPlanner.readers(settings, context);
        this.mode = settings.source().startMode();
    }

    void run() {
        if (context.restored().isEmpty() && context.store().get(FINISHED) != null) {
            exchange.publish(SnapshotExchange.PLAN, new byte[0]);
            return;
        }
        CheckpointTracker<P> tracker = new StartUp<>(settings, dialect, context, connection).run();
        try (guard) {
            if (mode != StartMode.SNAPSHOT_ONLY && dialect.needsGuard()) {
                guard.start();
            }
            Phase phase = Phase.SNAPSHOT;
            while (phase != Phase.DONE) {
                phase = switch (phase) {
                    case SNAPSHOT -> snapshot(tracker);
                    case STREAM -> stream(tracker);
                    case RECOVER -> recover(tracker, Objects.requireNonNull(loss));
                    case FINISH, DONE -> finish(tracker);
                };
            }
        }
    }

    private Phase finish(CheckpointTracker<P> tracker) {
        connection.close();
        tracker.awaitCommitted(absorbed);
        if (context.hasCheckpoints()) {
            context.store().put(FINISHED, new byte[0]);
        }
        releaseReaders();
        return Phase.DONE;
    }

    private void releaseReaders() {
        exchange.publish(SnapshotExchange.ABSORBED, new byte[0]);
    }

    private Phase snapshot(CheckpointTracker<P> tracker) {
        SnapshotBrackets<P> brackets = new SnapshotBrackets<>(context, tracker);
        boolean opened = brackets.open();
        CaptureState<P> state = tracker.state();
        boolean anything = !state.plan().unread().isEmpty();
        long planned = tracker.flush();
        if (opened && readers > 1) {
            // The barrier puts each SYNC_BEGIN before the other readers' rows.
            tracker.awaitCommitted(planned);
        }
        exchange.publish(
                SnapshotExchange.PLAN,
                anything ? new Checkpoint<>(dialect, state, state.revision(), List.of(), 0).encode() : new byte[0]);
        List<Progress> progress =
                new ArrayList<>(reader(tracker).read(state, SnapshotPlanner.share(state.plan(), 0, readers)));
        if (anything && context.hasCheckpoints()) {
            // Idle connections would only go stale. The committed barrier puts each key's SYNC before its changes.
            connection.close();
            tracker.awaitCommitted(tracker.serial());
        }
        for (int reader = 1; reader < readers; reader++) {
            if (!SnapshotPlanner.share(state.plan(), reader, readers).isEmpty()) {
                progress.addAll(
                        CheckpointFormat.read(dialect, exchange.await(SnapshotExchange.progressOf(reader)), columns())
                                .progress());
            }
        }
        tracker.set(state.absorb(progress));
        brackets.close();
        absorbed = tracker.flush();
        return mode == StartMode.SNAPSHOT_ONLY ? Phase.FINISH : Phase.STREAM;
    }

    private Phase stream(CheckpointTracker<P> tracker) {
        if (commands == null) {
            commands = new CommandHandler<>(context, tracker);
            commands.afterCommit(absorbed, this::releaseReaders);
        }
        try {
            connection.run(new Streamer<>(
                    settings, dialect, context, tracker, commands, connection, pool, guard, firstFlush)::stream);
            return Phase.DONE;
        } catch (PositionLostException e) {
            loss = e;
            return Phase.RECOVER;
        }
    }

    private Phase recover(CheckpointTracker<P> tracker, PositionLostException loss) {
        if (!settings.is(Flag.REFRESH_ON_LOST_POSITION)) {
            throw new CdcException(
                    CdcException.Kind.POSITION,
                    "Source '" + settings.source().name() + "' has lost its position: " + loss.getMessage(),
                    "start a new job with StartMode.SNAPSHOT_THEN_STREAM, after emptying any target but a CdcSinks map; or use"
                            + " setRefreshOnLostPosition(true) to have every table read again.",
                    loss);
        }
        context.logger().warning("History is lost; every table is read again: " + loss.getMessage());
        context.count(Metric.HISTORY_LOST, 1);
        CaptureState<P> old = tracker.state();
        Database.Start<P> start = connection.get(database -> database.begin(true));
        Set<TableId> tables = new LinkedHashSet<>(connection.get(Database::tables));
        old.known().stream().filter(old.filter()::keeps).forEach(tables::add);
        long time = Math.max(start.time(), old.mark().time());
        tracker.set(old.with(LogMark.at(start.position(), time, old.mark().sequence()))
                .with(SnapshotPlan.EMPTY)
                .with(old.pending().startedOver(false))
                .refreshing(tables, PendingReads.AUTOMATIC));
        firstFlush = tracker.flush();
        return Phase.STREAM;
    }

    private NameFilter columns() {
        return settings.source().filter().columns();
    }

    private SnapshotReader<P> reader(CheckpointTracker<P> tracker) {
        return new SnapshotReader<>(
                context, connection, settings.chunkSize(), progress -> tracker.flush(progress, true));
    }
}
