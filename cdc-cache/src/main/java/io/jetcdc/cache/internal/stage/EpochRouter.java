package io.jetcdc.cache.internal.stage;

import io.jetcdc.cache.internal.spec.CacheSpec;
import io.jetcdc.internal.model.record.CommitPoint;
import io.jetcdc.internal.model.record.RowChange;
import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.internal.transform.state.RowShard;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Sends each record of the views' tables to the processor that remembers its row, and ends epochs at commit points.
 * Only the log has those, so one router ends all epochs. The rest pass on rows of a snapshot, which checkpoints keep apart
 * from the log's records.
 */
final class EpochRouter extends ViewStage {
    /** Transactions that follow each other faster than this share an epoch. */
    private static final long EPOCH_NANOS = TimeUnit.MILLISECONDS.toNanos(2);

    private static final int MAX_WAITING = 256;

    private final Set<String> tables;
    private final Map<TableId, Boolean> wanted = new HashMap<>();

    /** The records after {@link #point}. They join its epoch if their own commit comes in time. */
    private final List<RowChange> waiting = new ArrayList<>();

    private @Nullable CommitPoint point;
    private long endedAt = System.nanoTime();

    EpochRouter(CacheSpec spec) {
        tables = spec.viewTables();
    }

    @Override
    void take(Object item) {
        RowChange record = (RowChange) item;
        CommitPoint reached = CommitPoint.of(record);
        if (reached != null) {
            point = reached;
            routeWaiting();
            endEpochIfDue();
        } else if (wanted.computeIfAbsent(record.tableSchema().id(), id -> tables.contains(id.toString()))) {
            waiting.add(record);
            if (point == null || waiting.size() >= MAX_WAITING) {
                endEpoch();
            }
        }
    }

    @Override
    boolean advance() {
        return false;
    }

    @Override
    public boolean tryProcess() {
        endEpochIfDue();
        return super.tryProcess();
    }

    @Override
    public boolean saveToSnapshot() {
        endEpoch();
        return super.saveToSnapshot();
    }

    private void endEpochIfDue() {
        if (point != null && System.nanoTime() - endedAt >= EPOCH_NANOS) {
            endEpoch();
        }
    }

    private void endEpoch() {
        if (point != null) {
            dispatcher()
                    .endEpoch(new EpochEnd(
                            point.unsettled().stream().map(TableId::toString).collect(Collectors.toSet()), Set.of()));
            point = null;
            endedAt = System.nanoTime();
        }
        routeWaiting();
    }

    private void routeWaiting() {
        Dispatcher to = dispatcher();
        for (RowChange record : waiting) {
            if (RowShard.isForAll(record) || (record.operation().isRowChange() && !record.hasKey())) {
                IntStream.range(0, to.processors())
                        .forEach(processor -> to.send(processor, record, record.heapBytes()));
            } else if (record.operation().isRowChange()) {
                to.send(to.processors() == 1 ? 0 : to.ownerOfRow(RowStage.keyOf(record)), record, record.heapBytes());
            }
        }
        waiting.clear();
    }
}
