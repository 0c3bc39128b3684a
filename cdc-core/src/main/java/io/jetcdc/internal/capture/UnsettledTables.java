package io.jetcdc.internal.capture;

import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.internal.spi.LogReader;
import io.jetcdc.internal.spi.ViewPoint;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Tells of which tables the records so far do not add up to the state at the log's position: those in the hand-over,
 * those that must be read, and those that wait. Until the log has passed the moment at which it was opened that goes for
 * every table, since the pipeline may have had later records in an earlier run.
 */
final class UnsettledTables<P> implements Supplier<Set<TableId>> {
    private final CheckpointTracker<P> tracker;
    private final LogReader<P> log;
    private final LogOutput<P> output;
    private @Nullable ViewPoint<P> opened;

    UnsettledTables(CheckpointTracker<P> tracker, LogReader<P> log, LogOutput<P> output, ViewPoint<P> opened) {
        this.tracker = tracker;
        this.log = log;
        this.output = output;
        this.opened = opened;
    }

    @Override
    public Set<TableId> get() {
        CaptureState<P> state = tracker.state();
        if (opened != null && opened.isBehind(output.position())) {
            opened = null;
        }
        if (opened == null
                && state.pending().size() == 0
                && state.plan().tables().isEmpty()
                && log.waiting().isEmpty()) {
            return Set.of();
        }
        Set<TableId> tables = new HashSet<>(state.pending().lacking());
        tables.addAll(state.plan().tables().keySet());
        tables.addAll(log.waiting().keySet());
        if (opened != null) {
            tables.addAll(state.known());
        }
        return tables;
    }
}
