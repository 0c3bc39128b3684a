package io.jetcdc.internal.capture;

import com.hazelcast.logging.Logger;
import io.jetcdc.ChangeRecord;
import io.jetcdc.StartMode;
import io.jetcdc.internal.capture.SnapshotPlan.Progress;
import io.jetcdc.internal.capture.SnapshotPlan.Slot;
import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.internal.spi.Capability;
import io.jetcdc.internal.spi.Capture;
import io.jetcdc.internal.spi.CaptureContext;
import io.jetcdc.internal.spi.ConnectionLostException;
import io.jetcdc.internal.spi.Database;
import io.jetcdc.internal.spi.Dialect;
import io.jetcdc.internal.spi.Finding;
import io.jetcdc.internal.spi.NameFilter;
import io.jetcdc.internal.spi.SavedState;
import io.jetcdc.internal.spi.SqlSettings;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Captures a database with one log. The first processor coordinates and later streams; it and some of the others read
 * the snapshot, and later the tables that are refreshed. {@link Handover} says why snapshot and log fit together.
 */
public record SqlCapture<P>(SqlSettings settings, Dialect<P> dialect) implements Capture<ChangeRecord> {
    private static final int MAX_READERS_PER_MEMBER = 16;

    @Override
    public int localParallelism() {
        return Math.min(settings.snapshotConnections(), MAX_READERS_PER_MEMBER);
    }

    @Override
    public Set<Capability> capabilities() {
        return Set.of(Capability.COMMANDS);
    }

    @Override
    public @Nullable StartMode keepsPosition() {
        return settings.chosenMode() == StartMode.SNAPSHOT_ONLY ? null : settings.chosenMode();
    }

    @Override
    public String address() {
        return settings.login().toString();
    }

    @Override
    public String product() {
        return dialect.product();
    }

    @Override
    public void run(CaptureContext<ChangeRecord> context) {
        int reader =
                SnapshotPlanner.readerIndex(context.processorIndex(), context.processorCount(), context.memberCount());
        if (reader < SnapshotPlanner.readers(settings, context)) {
            try (ReconnectingDatabase<P> connection = new ReconnectingDatabase<>(settings, dialect, context)) {
                if (reader == 0) {
                    try (ReaderPool<P> pool = new ReaderPool<>(settings, dialect, context)) {
                        new Coordinator<>(settings, dialect, context, connection, pool).run();
                    }
                } else {
                    help(context, connection, reader);
                    if (settings.source().startMode() != StartMode.SNAPSHOT_ONLY
                            && SnapshotPlanner.isRemote(reader, context)) {
                        context.idle();
                        context.flush(SavedState.NONE);
                        ReaderPool.serve(dialect, context, connection, reader);
                    }
                }
            }
        }
    }

    @Override
    public List<Finding> check() {
        try (Database<P> database = open()) {
            return database.check(false);
        } catch (ConnectionLostException e) {
            return List.of(Finding.error(
                    String.valueOf(e.getMessage()), "check the address and the port, and that the server runs."));
        }
    }

    @Override
    public List<TableId> tables() {
        try (Database<P> database = open()) {
            return database.tables();
        }
    }

    @Override
    public void dropServerObjects() {
        try (Database<P> database = open()) {
            database.dropServerObjects();
        }
    }

    @Override
    public Capture<ChangeRecord> temporary() {
        return new SqlCapture<>(settings, dialect.temporary());
    }

    @Override
    public List<Finding> leftovers() {
        try (Database<P> database = open()) {
            return database.leftovers();
        }
    }

    /** Returns a handle on the database outside any running capture. */
    public Database<P> open() {
        return dialect.open(Logger.getLogger(SqlCapture.class));
    }

    /** Reads a share of the snapshot, and stays until the coordinator's saved state holds it. */
    private void help(CaptureContext<ChangeRecord> context, ReconnectingDatabase<P> connection, int reader) {
        SnapshotExchange exchange = new SnapshotExchange(context);
        byte[] plan = exchange.await(SnapshotExchange.PLAN);
        CaptureState<P> state = plan.length == 0
                ? null
                : CheckpointFormat.read(dialect, plan, NameFilter.ALL).state();
        List<Slot> share = state == null
                ? List.of()
                : SnapshotPlanner.share(state.plan(), reader, SnapshotPlanner.readers(settings, context));
        if (state == null || share.isEmpty()) {
            return;
        }
        connection.reached();
        CheckpointTracker<P> tracker = new CheckpointTracker<>(context, dialect, state);
        // Progress refers to the ranges of a plan. The first checkpoint may hold this reader's progress but not yet the
        // coordinator's plan, so the reader saves the plan too until a checkpoint has committed.
        List<Progress> progress = new SnapshotReader<>(
                        context,
                        connection,
                        settings.chunkSize(),
                        made -> tracker.flush(made, tracker.committed() == null))
                .read(state, share);
        connection.close();
        tracker.awaitCommitted(tracker.serial());
        context.idle();
        tracker.flush(progress, false);
        exchange.publish(
                SnapshotExchange.progressOf(reader),
                new Checkpoint<>(dialect, null, state.revision(), progress, 0).encode());
        exchange.await(SnapshotExchange.ABSORBED);
    }
}
