package io.jetcdc.internal.sink;

import com.hazelcast.jet.config.ProcessingGuarantee;
import io.jetcdc.CdcException;
import io.jetcdc.ChangeRecord;
import io.jetcdc.Operation;
import io.jetcdc.internal.model.row.SourceTable;
import io.jetcdc.internal.runtime.store.SinkProgress;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The one processor of a sink that gets the records with no row. It announces {@link Cutoff}s to all, learns when they
 * have swept, watches the map for damage, and tells those who wait for the job how far the sink is.
 *
 * <p>Whether an earlier record can still arrive is told by checkpoints, or in a job without them by the clock.
 */
final class SinkLeader {
    private static final long INSPECTION_NANOS = TimeUnit.SECONDS.toNanos(2);
    private static final long OVERTAKING_NANOS = TimeUnit.SECONDS.toNanos(1);

    private final String mapName;
    private final SinkJob job;
    private final SinkExchange notes;
    private final int life;
    private final boolean oneTable;
    private final Cutoffs cutoffs;
    private final KeylessTables keyless;
    private final MapRepairer repairer;
    private final Set<SourceTable> tables;
    private final int[] tablesTold;
    private final long memoryNanos;
    private final long startedAt;
    private @Nullable SinkProgress reported;
    private long checkpoints;
    private long inspectedAt;
    private boolean tidied;
    private boolean last;

    /** {@code marksLost} if the restored cutoffs cannot be swept. */
    SinkLeader(
            TargetMap target,
            SinkJob job,
            MapSinkSettings settings,
            SinkState state,
            boolean marksLost,
            long memoryNanos) {
        this.mapName = target.name();
        this.job = job;
        this.notes = new SinkExchange(job);
        this.life = state.life() + 1;
        this.memoryNanos = memoryNanos;
        this.oneTable = settings.oneTable();
        this.startedAt = job.nanoTime();
        this.inspectedAt = startedAt;
        this.cutoffs = marksLost
                ? new Cutoffs(life, List.of(), List.of(), 0)
                : new Cutoffs(life, state.cutoffs(), state.ends(), 0);
        this.keyless = new KeylessTables(mapName, job, state.keyless());
        this.tables = new HashSet<>(state.tables());
        this.tablesTold = new int[job.processors()];
        this.repairer = new MapRepairer(target, job, settings, tables, this::collectTables);
        tables.addAll(notes.earlierTables());
        tables.addAll(repairer.inheritedTables());
        if (marksLost) {
            state.cutoffs().forEach(cutoff -> tables.add(cutoff.table()));
        }
        repairer.start(state.isGuarded(), marksLost, target.entries()::isEmpty);
        publish();
    }

    void accept(ChangeRecord record) {
        Operation operation = record.operation();
        boolean marker =
                operation == Operation.TRUNCATE || operation == Operation.SYNC_BEGIN || operation == Operation.SYNC_END;
        if ((marker || operation.isRowChange()) && !keyless.passesOver(record, now()) && marker) {
            cutoffs.accept(record, now());
        }
    }

    /** Tells whether the other processors have something to hear. */
    boolean hasNews() {
        return cutoffs.hasChanged();
    }

    /** Does what is due by the clock. */
    void advance() {
        if (job.guarantee() == ProcessingGuarantee.NONE) {
            settle(now() - OVERTAKING_NANOS);
            cutoffs.forget(last ? now() : now() - memoryNanos);
            tidy();
        }
        if (job.nanoTime() - inspectedAt > INSPECTION_NANOS) {
            inspect();
        }
        publish();
    }

    byte[] checkpoint(String version1) {
        checkpoints++;
        settle(settledUpTo());
        collectTables();
        if (job.hasRequests()) {
            inspect();
        }
        publish();
        return new SinkState(
                        life,
                        job.execution(),
                        checkpoints,
                        cutoffs.saved(),
                        cutoffs.savedEnds(),
                        tables,
                        keyless.waiting(),
                        version1,
                        List.of(),
                        List.of())
                .encode();
    }

    void committed() {
        cutoffs.forget(settledUpTo());
        tidy();
        publish();
    }

    /** Notes that the input has ended, here and soon at every processor. */
    void complete() {
        if (!last) {
            inspect();
            if (repairer.isHealing()) {
                throw new CdcException(
                        CdcException.Kind.DESTINATION,
                        "The map '" + mapName + "' was damaged while it was filled, and its sources have ended.",
                        "run the job again.");
            }
            keyless.settle(Long.MAX_VALUE);
            cutoffs.settle(Long.MAX_VALUE, Long.MAX_VALUE);
            cutoffs.abandon();
            last = true;
            notes.announce(new SinkExchange.Announcement(cutoffs.published(), true));
        }
    }

    Set<SourceTable> waiting() {
        return keyless.waiting();
    }

    private long now() {
        return job.guarantee() == ProcessingGuarantee.NONE ? job.nanoTime() - startedAt : checkpoints;
    }

    /** Under at-least-once, a record that is here already may come from after the last barrier, but not after the next. */
    private long settledUpTo() {
        return checkpoints - (job.guarantee() == ProcessingGuarantee.AT_LEAST_ONCE ? 2 : 1);
    }

    private void settle(long upTo) {
        keyless.settle(upTo);
        cutoffs.settle(upTo, checkpoints);
    }

    private void inspect() {
        inspectedAt = job.nanoTime();
        collectTables();
        repairer.inspect();
    }

    private void tidy() {
        if (!tidied) {
            tidied = true;
            notes.removeEarlier();
        }
    }

    private void publish() {
        if (cutoffs.isSweeping()) {
            cutoffs.finish(notes.swept(), now());
        }
        repairer.advance(!cutoffs.isIdle());
        if (cutoffs.hasChanged()) {
            notes.announce(new SinkExchange.Announcement(cutoffs.published(), last));
        }
        String waitsFor = Stream.concat(
                        Stream.of("The map '" + mapName + "' was damaged, and its tables are being read again.")
                                .filter(text -> repairer.isHealing()),
                        keyless.waiting().stream()
                                .filter(tables::contains)
                                .map(table -> "The map '" + mapName + "' waits for " + table.table()
                                        + " to have a primary key again."))
                .sorted()
                .collect(Collectors.joining(" "));
        SinkProgress progress = new SinkProgress(job.execution(), cutoffs.received(), cutoffs.swept(), waitsFor);
        if (!progress.equals(reported)) {
            job.report(progress);
            reported = progress;
        }
    }

    private void collectTables() {
        for (int processor = 0; processor < tablesTold.length; processor++) {
            for (SourceTable next = notes.table(processor, tablesTold[processor]);
                    next != null;
                    next = notes.table(processor, ++tablesTold[processor])) {
                tables.add(next);
            }
        }
        if (oneTable && tables.size() > 1) {
            throw new CdcException(
                    "The table's name matches "
                            + tables.stream()
                                    .map(table -> table.table().toString())
                                    .sorted()
                                    .collect(Collectors.joining(" and "))
                            + ", whose keys would clash in one map. Remove the change log, and add it with schema.table or with a pattern");
        }
    }
}
