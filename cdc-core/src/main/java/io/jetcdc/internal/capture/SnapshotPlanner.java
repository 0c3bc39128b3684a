package io.jetcdc.internal.capture;

import io.jetcdc.StartMode;
import io.jetcdc.internal.capture.SnapshotPlan.Slot;
import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.internal.spi.CaptureContext;
import io.jetcdc.internal.spi.Database;
import io.jetcdc.internal.spi.Flag;
import io.jetcdc.internal.spi.SqlSettings;
import io.jetcdc.internal.spi.TableView;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Decides which ranges there are, and which processor reads which. */
public final class SnapshotPlanner {
    // Estimates of fresh tables are often 0, so with few tables each is probed whatever its estimate.
    private static final int FEW_TABLES = 64;

    private SnapshotPlanner() {}

    /** Returns how many processors read. Without checkpoints only a single one keeps a key's records in order. */
    static int readers(SqlSettings settings, CaptureContext<?> context) {
        return context.hasCheckpoints() ? Math.min(settings.snapshotConnections(), context.processorCount()) : 1;
    }

    /** Returns a processor's number among the readers, which are dealt round the members. */
    public static int readerIndex(int processor, int processors, int members) {
        int perMember = processors / members;
        return processor % perMember * members + processor / perMember;
    }

    /**
     * Plans the snapshot of tables, each in up to {@code parts} ranges, or leaves them to the streaming phase.
     *
     * @param marked whether all come between markers; one that was delivered before always does
     */
    static <P> CaptureState<P> add(
            CaptureState<P> before,
            List<TableId> tables,
            Database<P> database,
            int parts,
            SqlSettings settings,
            boolean marked) {
        Set<TableId> bracketed = new LinkedHashSet<>(before.pending().openBrackets());
        // The value before that of the rows is kept for their SYNC_BEGIN.
        long sequence =
                before.mark().sequence() + (marked || tables.stream().anyMatch(before.known()::contains) ? 1 : 0);
        CaptureState<P> state = before.with(before.mark().with(before.mark().position(), sequence));
        boolean streams = settings.source().startMode() != StartMode.SNAPSHOT_ONLY;
        Map<TableId, List<Range>> planned = new LinkedHashMap<>();
        for (TableId table : tables) {
            boolean again = state.known().contains(table);
            if (streams && settings.is(Flag.SKIP_UNREADY_TABLES) && isKeyless(database, table, state)) {
                // It comes as a table that appeared, which a map sink waits for instead of refusing it.
                state = state.refreshing(List.of(table), PendingReads.AUTOMATIC);
            } else if (streams && database.blocksWriters(table)) {
                state = state.with(state.pending()
                        .with(
                                List.of(table),
                                id -> !again && (!marked || settings.is(Flag.SYNC_MARKERS)),
                                PendingReads.SNAPSHOT));
            } else {
                // Rows without a key cannot overwrite their old copies. A TRUNCATE must come before them, from one
                // reader.
                boolean truncate = again && isKeyless(database, table, state);
                long rows = database.estimateRows(table);
                planned.put(table, List.of(new Range(null, null, null, sequence, truncate, rows)));
                if (!truncate && parts > 1 && (rows > settings.chunkSize() || tables.size() <= FEW_TABLES)) {
                    split(database, table, state, rows, parts, settings.chunkSize())
                            .ifPresent(ranges -> planned.put(table, ranges));
                }
                if (marked || again) {
                    bracketed.add(table);
                }
            }
        }
        return state.knowing(planned.keySet())
                .with(state.plan().with(planned))
                .with(state.pending().withOpenBrackets(bracketed));
    }

    private static <P> Optional<List<Range>> split(
            Database<P> database, TableId table, CaptureState<P> state, long rows, int parts, int chunkSize) {
        try (TableView<P> view = ShortViews.open(database, table, state.mark().position())) {
            return Optional.ofNullable(view)
                    .map(open -> ranges(
                            open,
                            KeySplitter.split(open, parts, chunkSize, rows),
                            state.mark().sequence()));
        }
    }

    private static <P> boolean isKeyless(Database<P> database, TableId table, CaptureState<P> state) {
        try (TableView<P> view = database.openLooseView(table, state.mark().position())) {
            return view != null && view.schema().keySize() == 0;
        }
    }

    /** Tells whether a reader runs on another member than the coordinator. */
    static boolean isRemote(int reader, CaptureContext<?> context) {
        return reader % context.memberCount() != 0;
    }

    /** Returns one reader's share of the unread ranges. Every processor works out the same shares. */
    static List<Slot> share(SnapshotPlan plan, int reader, int readers) {
        List<Slot> slots = new ArrayList<>(plan.unread());
        slots.sort(Comparator.comparingLong(slot -> -plan.range(slot).estimatedRows()));
        long[] loads = new long[readers];
        List<Slot> share = new ArrayList<>();
        for (Slot slot : slots) {
            int lightest = 0;
            for (int i = 1; i < readers; i++) {
                lightest = loads[i] < loads[lightest] ? i : lightest;
            }
            // Opening a view costs about as much as reading a thousand rows.
            loads[lightest] += plan.range(slot).estimatedRows() + 1_000;
            if (lightest == reader) {
                share.add(slot);
            }
        }
        return share;
    }

    private static List<Range> ranges(TableView<?> view, KeySplitter.Split split, long sequence) {
        long rows = split.rows() / (split.bounds().size() + 1);
        String order = split.bounds().isEmpty() ? null : view.keyOrder();
        List<Range> ranges = new ArrayList<>();
        split.bounds().forEach(bound -> ranges.add(new Range(bound, order, null, sequence, false, rows)));
        ranges.add(new Range(null, order, null, sequence, false, rows));
        return List.copyOf(ranges);
    }
}
