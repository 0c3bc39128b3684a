package io.jetcdc.internal.sink;

import com.hazelcast.jet.RestartableException;
import com.hazelcast.jet.config.ProcessingGuarantee;
import io.jetcdc.ChangeRecord;
import io.jetcdc.internal.model.row.SourceTable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One processor of a map sink: it writes the entries that are {@linkplain Routing routed} to it, and sweeps those. */
final class MapWriter {
    /** The notes are read when one is set, and this often in case that event was lost. */
    private static final long BACKSTOP_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

    private final SinkJob job;
    private final SinkExchange notes;
    private final RefreshSweeper.Parts parts;
    private final UndoLog undo;
    private final TableWriter.Context context;
    private final @Nullable SinkLeader leader;
    private final Version1State released;
    private final long memoryNanos;
    private final boolean marksLost;
    private final Set<SourceTable> restoredTables;
    private final Map<SourceTable, TableWriter> tables = new HashMap<>();
    private final Set<SourceTable> told = new HashSet<>();
    private Map<SourceTable, List<Cutoff>> cutoffsByTable = Map.of();
    private SinkExchange.Announcement announced;
    private byte @Nullable [] announcement;
    private @Nullable TableWriter lastTable;
    private @Nullable RefreshSweeper sweep;
    private long sweepingUpTo;
    private long checkpoints;
    private long polledAt;
    private long agedAt;
    private boolean inputEnded;

    /**
     * Starts by taking back what a restart will not mend.
     *
     * @param memoryNanos for how long a record can be overtaken in a job without checkpoints
     */
    MapWriter(
            TargetMap target,
            SinkJob job,
            MapSinkSettings settings,
            SinkState state,
            Version1State released,
            long memoryNanos) {
        int life = state.life() + 1;
        Owners owners = new Owners(target, job);
        this.job = job;
        this.notes = new SinkExchange(job);
        this.released = released;
        this.memoryNanos = memoryNanos;
        this.undo = new UndoLog(target, job, life);
        this.parts = new RefreshSweeper.Parts(
                target,
                job,
                owners,
                new SequenceFilter(job, life),
                new WriteBuffer(target, job, owners, undo),
                life,
                released::spares);
        this.context = new TableWriter.Context(parts, settings, settings.routing(), undo, this::registered);
        this.polledAt = job.nanoTime();
        this.agedAt = polledAt;
        this.restoredTables = state.tables();
        // Under at-least-once the end of a reading may be in a checkpoint that lacks its last rows.
        this.marksLost = !restoreMarks(state) || (!state.ends().isEmpty() && job.canReadAgain());
        // Until the leader speaks, nothing is swept and nothing forgotten.
        this.announced = new SinkExchange.Announcement(
                state.cutoffs().stream().map(Cutoff::place).toList(), false);
        follow();
        job.reportToWatchers();
        rollBack(state);
        this.leader = job.receives(Routing.LEADER)
                ? new SinkLeader(target, job, settings, state, marksLost, memoryNanos)
                : null;
    }

    void apply(ChangeRecord record) {
        if (Routing.isForLeader(record)) {
            Objects.requireNonNull(leader).accept(record);
            return;
        }
        TableWriter table = lastTable;
        if (table == null || !table.isOf(record)) {
            table = tables.computeIfAbsent(Routing.tableOf(record), this::newTable);
            lastTable = table;
        }
        table.apply(record);
    }

    /** Does a little of what is due, and tells whether there is more. */
    boolean advance() {
        parts.buffer().sendIfFree();
        long now = job.nanoTime();
        if (job.takeNews() || (leader != null && leader.hasNews()) || now - polledAt > BACKSTOP_NANOS) {
            polledAt = now;
            if (leader != null) {
                leader.advance();
            }
            poll();
        }
        if (job.guarantee() == ProcessingGuarantee.NONE && now - agedAt > memoryNanos) {
            agedAt = now;
            poll();
            parts.recent().age();
        }
        return sweep();
    }

    /** Brings the map up to date with every row received, and returns what the checkpoint must hold. */
    List<byte[]> checkpoint() {
        parts.buffer().flush();
        job.reportToWatchers();
        undo.checkpoint();
        tables.values().forEach(TableWriter::checkpoint);
        checkpoints++;
        List<byte[]> state = new ArrayList<>();
        if (leader != null) {
            state.add(leader.checkpoint(released.saved()));
        }
        poll();
        parts.recent().age();
        state.addAll(parts.recent().save());
        return state;
    }

    void committed() {
        undo.committed();
        tables.values().forEach(TableWriter::committed);
        parts.recent().committed();
        if (leader != null) {
            leader.committed();
            released.committed();
        }
    }

    /** Finishes after the input has ended, and tells whether it has. */
    boolean complete() {
        inputEnded = true;
        parts.buffer().flush();
        if (leader != null) {
            leader.complete();
        }
        advance();
        // A processor that has ended is in no checkpoint, so it stays for as long as a restart could need its marks.
        return announced.last() && announced.cutoffs().isEmpty();
    }

    /** Waits for the batch on its way, which would undo the next execution's writes if it landed after them. */
    void close() {
        parts.buffer().await();
    }

    Set<SourceTable> waiting() {
        return leader == null ? Set.of() : leader.waiting();
    }

    private boolean restoreMarks(SinkState state) {
        if (state.cutoffs().isEmpty()) {
            return true;
        }
        List<byte[]> pieces = new ArrayList<>(state.marks());
        state.markNotes().stream().map(job::get).filter(Objects::nonNull).forEach(pieces::add);
        parts.recent().restore(pieces);
        return pieces.size() == state.marks().size() + state.markNotes().size();
    }

    private void rollBack(SinkState state) {
        Set<SourceTable> swept = new HashSet<>(notes.readEarlier());
        state.cutoffs().stream().filter(Cutoff::reading).forEach(cutoff -> swept.add(cutoff.table()));
        Map<SourceTable, Optional<Owners.Owner>> owners = new HashMap<>();
        undo.forEachAfter(
                state,
                entry -> owners.computeIfAbsent(
                                entry.table(),
                                table -> Optional.ofNullable(parts.owners().find(table)))
                        .filter(owner ->
                                !swept.contains(entry.table()) && parts.writes(entry.table(), owner, entry.key()))
                        .ifPresent(owner -> parts.buffer()
                                .add(
                                        entry.row() == null
                                                ? EntryWrite.of(owner, entry.key(), null)
                                                : EntryWrite.withdrawal(owner, entry.row(), entry.key()))));
        parts.buffer().flush();
    }

    private TableWriter newTable(SourceTable table) {
        TableWriter writer = new TableWriter(table, context, restoredTables.contains(table));
        writer.follow(cutoffsByTable.getOrDefault(table, List.of()));
        return writer;
    }

    private void registered(SourceTable table, boolean rerouted) {
        if (told.add(table)) {
            notes.reportTable(told.size() - 1, table);
            tables.values().forEach(TableWriter::lookAgain);
        }
        if (rerouted) {
            poll();
            if (cutoffsByTable.getOrDefault(table, List.of()).stream().anyMatch(cutoff -> cutoff.sweep() != 0)) {
                throw new RestartableException(
                        "Other processors may be sweeping " + table.table() + ", whose key function has changed");
            }
        }
    }

    private void poll() {
        byte[] latest = notes.announcement();
        if (latest != null && !Arrays.equals(latest, announcement)) {
            announcement = latest;
            announced = SinkExchange.parse(latest);
            follow();
        }
        parts.owners().hasClaims(true);
    }

    private void follow() {
        Map<SourceTable, List<Cutoff>> before = cutoffsByTable;
        cutoffsByTable = announced.cutoffs().stream().collect(Collectors.groupingBy(Cutoff::table));
        parts.recent().keepFor(announced.cutoffs());
        if (sweepingUpTo > 0 && announced.cutoffs().isEmpty()) {
            released.swept();
        }
        tables.forEach((table, writer) -> {
            if (!Objects.equals(before.get(table), cutoffsByTable.get(table))) {
                writer.follow(cutoffsByTable.getOrDefault(table, List.of()));
            }
        });
    }

    private boolean sweep() {
        if (sweep == null) {
            List<Cutoff> due = announced.cutoffs().stream()
                    .filter(cutoff -> cutoff.sweep() > sweepingUpTo)
                    .sorted(Comparator.comparingLong(Cutoff::sweep))
                    .takeWhile(cutoff -> cutoff.dueAfter() <= checkpoints || inputEnded)
                    .toList();
            if (due.isEmpty()) {
                return false;
            }
            sweepingUpTo = due.get(due.size() - 1).sweep();
            sweep = new RefreshSweeper(
                    parts,
                    due.stream()
                            .filter(cutoff -> !marksLost || cutoff.life() == parts.life())
                            .toList());
        }
        if (!sweep.advance()) {
            sweep = null;
            job.reportToWatchers();
            notes.reportSwept(sweepingUpTo);
        }
        return true;
    }
}
