package io.jetcdc.internal.capture;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.jetcdc.ChangeRecord;
import io.jetcdc.internal.capture.SnapshotPlan.Progress;
import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.internal.spi.CaptureContext;
import io.jetcdc.internal.spi.Dialect;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A processor's current state, and which of its flushes are committed. */
final class CheckpointTracker<P> {
    static final String ORIGIN = "origin";

    private static final String BEGUN = "begun";
    private static final int MAX_BEGUN = 1_000;

    private final CaptureContext<ChangeRecord> context;
    private final Dialect<P> dialect;
    private CaptureState<P> state;
    private long serial;

    private @Nullable Set<TableId> notedTables;

    CheckpointTracker(CaptureContext<ChangeRecord> context, Dialect<P> dialect, CaptureState<P> state) {
        this.context = context;
        this.dialect = dialect;
        this.state = state;
    }

    CaptureState<P> state() {
        return state;
    }

    void set(CaptureState<P> newState) {
        state = newState;
    }

    /** Flushes the open batch with the current state, and returns the flush's serial number. */
    long flush() {
        if (!context.hasCheckpoints() && !state.known().equals(notedTables)) {
            // A restart starts afresh, and must know of every table whose rows the pipeline may have.
            noteOrigin();
        }
        return flush(List.of(), true);
    }

    long flush(List<Progress> progress, boolean withState) {
        context.flush(new Checkpoint<>(dialect, withState ? state : null, state.revision(), progress, ++serial));
        return serial;
    }

    /** Keeps the state for a restart that has no checkpoint. Before the first, it must not choose a later position. */
    void noteOrigin() {

        Set<TableId> all = new LinkedHashSet<>(Objects.requireNonNullElse(notedTables, Set.of()));
        all.addAll(state.known());
        notedTables = state.known();
        context.store()
                .put(ORIGIN, new Checkpoint<>(dialect, state.knowing(all), state.revision(), List.of(), 0).encode());
    }

    /** Returns the serial number of the last flush. */
    long serial() {
        return serial;
    }

    @SuppressWarnings("unchecked")
    @Nullable
    Checkpoint<P> committed() {
        return context.committed() instanceof Checkpoint<?> checkpoint ? (Checkpoint<P>) checkpoint : null;
    }

    boolean isCommitted(long flush) {
        Checkpoint<P> committed = committed();
        return committed != null && committed.serial() >= flush;
    }

    /** Has every flush so far committed without waiting for the job's interval. */
    void hurry() {
        context.hurryCheckpoint();
    }

    void awaitCommitted(long flush) {
        hurry();
        context.await(() -> isCommitted(flush) ? true : null);
    }

    /** Notes outside the checkpoints that a table's first reading begins, since a restart can take back the rest. */
    void noteBegun(TableId table) {
        List<String> tables = new ArrayList<>(begun());
        tables.add(0, table.toString());
        context.store()
                .put(
                        BEGUN,
                        String.join("\0", tables.subList(0, Math.min(tables.size(), MAX_BEGUN)))
                                .getBytes(UTF_8));
    }

    /** Tells whether an earlier execution may have delivered rows of a table that is unread by the state. */
    boolean mayHaveBegun(TableId table) {
        return context.isTakingOver() || begun().contains(table.toString());
    }

    private List<String> begun() {
        byte[] note = context.store().get(BEGUN);
        return note == null ? List.of() : List.of(new String(note, UTF_8).split("\0", -1));
    }
}
