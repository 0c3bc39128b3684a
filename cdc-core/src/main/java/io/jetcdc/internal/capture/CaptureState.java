package io.jetcdc.internal.capture;

import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.internal.spi.TableFilter;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * All that a source needs to resume, apart from its readers' progress.
 *
 * @param lineage the sequence source of every record, drawn at the first start
 * @param revision rises whenever the plan's ranges are renumbered; progress counts only for the revision it was made on
 * @param filter the filter in force, to find the tables and columns that a resumed job adds
 * @param known the tables whose rows may have been delivered
 */
record CaptureState<P>(
        long lineage,
        long revision,
        TableFilter filter,
        Set<TableId> known,
        LogMark<P> mark,
        SnapshotPlan plan,
        PendingReads pending) {

    CaptureState<P> with(LogMark<P> newMark) {
        return new CaptureState<>(lineage, revision, filter, known, newMark, plan, pending);
    }

    CaptureState<P> with(PendingReads newPending) {
        return new CaptureState<>(lineage, revision, filter, known, mark, plan, newPending);
    }

    CaptureState<P> with(SnapshotPlan newPlan) {
        return new CaptureState<>(lineage, revision + 1, filter, known, mark, newPlan, pending);
    }

    CaptureState<P> with(TableFilter newFilter) {
        return new CaptureState<>(lineage, revision, newFilter, known, mark, plan, pending);
    }

    /** Queues tables to be read while the log streams. */
    CaptureState<P> refreshing(Collection<TableId> tables, String request) {
        return with(pending.with(tables, table -> !known.contains(table), request));
    }

    /** Forgets a table that no longer exists, once the pipeline has been told that it has no rows. */
    CaptureState<P> forgetting(TableId table) {
        Set<TableId> rest = new LinkedHashSet<>(known);
        rest.remove(table);
        return new CaptureState<>(lineage, revision, filter, rest, mark, plan, pending);
    }

    CaptureState<P> knowing(Collection<TableId> tables) {
        Set<TableId> all = new LinkedHashSet<>(known);
        all.addAll(tables);
        return new CaptureState<>(lineage, revision, filter, all, mark, plan, pending);
    }

    /** Folds readers' progress into the plan; the log's records are numbered after every snapshot row. */
    CaptureState<P> absorb(List<SnapshotPlan.Progress> progress) {
        SnapshotPlan applied = plan.apply(progress);
        long sequence = Math.max(mark.sequence(), applied.highestSequence() + 1);
        return with(applied).with(mark.with(mark.position(), sequence));
    }
}
