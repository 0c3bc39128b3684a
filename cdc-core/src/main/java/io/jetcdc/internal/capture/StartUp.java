package io.jetcdc.internal.capture;

import io.jetcdc.ChangeRecord;
import io.jetcdc.StartMode;
import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.internal.spi.CaptureContext;
import io.jetcdc.internal.spi.Database;
import io.jetcdc.internal.spi.Dialect;
import io.jetcdc.internal.spi.Finding;
import io.jetcdc.internal.spi.Flag;
import io.jetcdc.internal.spi.SqlSettings;
import io.jetcdc.internal.spi.TableFilter;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out the state that an execution of the job starts in: a new one, or a saved one in line with the settings. */
final class StartUp<P> {
    private final SqlSettings settings;
    private final Dialect<P> dialect;
    private final CaptureContext<ChangeRecord> context;
    private final ReconnectingDatabase<P> connection;
    private final StartMode mode;
    private final TableFilter filter;
    private final @Nullable Set<TableId> held;

    StartUp(
            SqlSettings settings,
            Dialect<P> dialect,
            CaptureContext<ChangeRecord> context,
            ReconnectingDatabase<P> connection) {
        this.settings = settings;
        this.dialect = dialect;
        this.context = context;
        this.connection = connection;
        this.mode = settings.source().startMode();
        this.filter = settings.source().filter();
        this.held = context.store().heldTables();
    }

    CheckpointTracker<P> run() {
        byte[] origin = context.restored().isEmpty() ? context.store().get(CheckpointTracker.ORIGIN) : null;
        CaptureState<P> saved =
                Checkpoint.merge(dialect, origin == null ? context.restored() : List.of(origin), filter.columns());
        if (saved != null) {
            connection.reached();
        }
        connection.run(
                database -> Finding.enforce(settings.source().name(), database.check(saved != null), context.logger()));
        if (saved != null && context.hasCheckpoints()) {
            return new CheckpointTracker<>(context, dialect, connection.get(database -> resume(database, saved)));
        }
        if (saved != null) {
            context.logger().warning("The job restarted with no processing guarantee, so the source starts afresh");
        }
        CheckpointTracker<P> tracker =
                new CheckpointTracker<>(context, dialect, connection.get(database -> begin(database, saved)));
        tracker.noteOrigin();
        return tracker;
    }

    private CaptureState<P> begin(Database<P> database, @Nullable CaptureState<P> before) {
        Database.Start<P> start = database.begin(false);
        Set<TableId> delivered = before == null ? Set.of() : before.known();
        CaptureState<P> state = new CaptureState<>(
                ThreadLocalRandom.current().nextLong(),
                0,
                filter,
                delivered,
                LogMark.at(start.position(), start.time(), 0),
                SnapshotPlan.EMPTY,
                PendingReads.EMPTY);
        List<TableId> tables = database.tables();
        if (mode != StartMode.STREAM_ONLY) {
            Stream<TableId> earlier = Stream.concat(delivered.stream(), held == null ? Stream.empty() : held.stream());
            return snapshot(
                    database,
                    state,
                    tables,
                    earlier.filter(Predicate.not(Set.copyOf(tables)::contains)).toList());
        }
        // The changes up to this restart are lost, which a map must not stay without.
        return state.knowing(tables)
                .refreshing(before == null || held == null ? Set.of() : kept(held), PendingReads.AUTOMATIC);
    }

    /** Brings a saved state in line with the table filter, which may have changed. */
    private CaptureState<P> resume(Database<P> database, CaptureState<P> saved) {
        CaptureState<P> state = saved.with(filter)
                .with(saved.plan().without(table -> !filter.keeps(table)))
                .with(saved.pending().without(table -> !filter.keeps(table)));
        List<TableId> interrupted = state.plan().unread().stream()
                .map(SnapshotPlan.Slot::table)
                .distinct()
                .toList();
        if (context.isTakingOver()) {
            state = takeOver(database, state, interrupted);
        } else if (context.sinksMayBeAhead() && mode != StartMode.SNAPSHOT_ONLY) {
            // A sink may have kept rows from after the checkpoint, and cannot tell which. A refresh removes stale ones.
            // The sink may also have ended the refresh under way, and forgotten which rows that had delivered.
            state = state.with(state.pending()
                            .startedOver(false)
                            .perhapsDelivered()
                            .renumbered())
                    .refreshing(interrupted, PendingReads.AUTOMATIC);
        }
        List<TableId> tables = database.tables();
        if (!saved.filter().columns().isLike(filter.columns()) && settings.is(Flag.REFRESH_ON_SCHEMA_CHANGE)) {
            state = state.with(state.pending().startedOver(false))
                    .refreshing(tables.stream().filter(saved.known()::contains).toList(), PendingReads.AUTOMATIC);
        }
        List<TableId> added =
                tables.stream().filter(table -> !saved.filter().keeps(table)).toList();
        if (added.isEmpty()) {
            return state;
        }
        LogMark<P> mark = state.mark();
        state = mode == StartMode.SNAPSHOT_ONLY
                ? state
                : state.with(mark.with(database.adopt(mark.position(), added), mark.sequence()));
        return mode == StartMode.STREAM_ONLY ? state.knowing(added) : snapshot(database, state, added, List.of());
    }

    /** The new job's pipeline has had no SYNC_BEGIN, so every reading that was under way starts over. */
    private CaptureState<P> takeOver(Database<P> database, CaptureState<P> saved, List<TableId> interrupted) {
        List<TableId> again = Stream.concat(interrupted.stream(), saved.pending().openBrackets().stream())
                .distinct()
                .toList();
        CaptureState<P> state = saved.with(saved.plan().without(again::contains))
                .with(saved.pending().startedOver(false).renumbered().withOpenBrackets(Set.of()));
        return again.isEmpty()
                ? state
                : SnapshotPlanner.add(
                        state, again, database, SnapshotPlanner.readers(settings, context), settings, true);
    }

    /** Plans the snapshot of some tables, and has the pipeline told of those that it may hold and that are not there. */
    private CaptureState<P> snapshot(
            Database<P> database, CaptureState<P> state, List<TableId> tables, List<TableId> absent) {
        boolean marked = settings.is(Flag.SYNC_MARKERS) || held != null;
        int readers = SnapshotPlanner.readers(settings, context);
        if (mode == StartMode.SNAPSHOT_ONLY) {
            return SnapshotPlanner.add(
                    state,
                    Stream.concat(tables.stream(), kept(absent).stream()).toList(),
                    database,
                    readers,
                    settings,
                    marked);
        }
        CaptureState<P> planned = SnapshotPlanner.add(state, tables, database, readers, settings, marked);
        return planned.knowing(kept(absent)).refreshing(kept(absent), PendingReads.AUTOMATIC);
    }

    private List<TableId> kept(Collection<TableId> tables) {
        return tables.stream().filter(filter::keeps).distinct().toList();
    }
}
