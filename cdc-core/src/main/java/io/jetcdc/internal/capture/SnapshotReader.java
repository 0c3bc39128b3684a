package io.jetcdc.internal.capture;

import io.jetcdc.ChangeRecord;
import io.jetcdc.internal.capture.SnapshotPlan.Progress;
import io.jetcdc.internal.capture.SnapshotPlan.Slot;
import io.jetcdc.internal.spi.CaptureContext;
import io.jetcdc.internal.spi.Metric;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Reads one processor's share of the snapshot, and reports how it is getting on. */
final class SnapshotReader<P> {
    private static final Duration REPORT_PERIOD = Duration.ofSeconds(10);

    private final CaptureContext<ChangeRecord> context;
    private final ReconnectingDatabase<P> connection;
    private final int chunkSize;
    private final Consumer<List<Progress>> flush;
    private final List<Progress> finished = new ArrayList<>();
    private final long startedAt = System.nanoTime();
    private long reportedAt = startedAt;
    private long estimatedRows;
    private long rowsRead;

    /** Takes the way to flush, which gets all progress so far. */
    SnapshotReader(
            CaptureContext<ChangeRecord> context,
            ReconnectingDatabase<P> connection,
            int chunkSize,
            Consumer<List<Progress>> flush) {
        this.context = context;
        this.connection = connection;
        this.chunkSize = chunkSize;
        this.flush = flush;
    }

    /** Reads the given ranges of a state's plan, and returns what became of them. */
    List<Progress> read(CaptureState<P> state, List<Slot> slots) {
        estimatedRows = slots.stream()
                .mapToLong(slot -> state.plan().range(slot).estimatedRows())
                .sum();
        context.count(Metric.SNAPSHOT_ROWS_ESTIMATED, estimatedRows);
        context.metric(Metric.SNAPSHOT_RANGES_LEFT, slots.size());
        slots.stream()
                .collect(Collectors.groupingBy(
                        Slot::table,
                        Collectors.summingLong(slot -> state.plan().range(slot).estimatedRows())))
                .forEach((table, rows) -> context.expectRows(table, rows, false));
        context.watermark(state.mark().time());
        for (Slot slot : slots) {
            RangeReader<P> reader = new RangeReader<>(context, state, slot, chunkSize, this::batchRead);
            while (!connection.get(reader::read)) {
                connection.close();
            }
            finished.add(reader.progress());
            flush.accept(List.copyOf(finished));
            context.count(Metric.SNAPSHOT_RANGES_LEFT, -1);
        }
        if (!slots.isEmpty()) {
            context.logger().info("Snapshot: read " + rowsRead + " rows in " + slots.size() + " ranges");
        }
        return List.copyOf(finished);
    }

    private void batchRead(Progress current, int rows) {
        connection.reached();
        context.heard();
        List<Progress> all = new ArrayList<>(finished);
        all.add(current);
        flush.accept(all);
        rowsRead += rows;
        context.count(Metric.SNAPSHOT_ROWS_READ, rows);
        long now = System.nanoTime();
        if (now - reportedAt > REPORT_PERIOD.toNanos() && rowsRead > 0) {
            reportedAt = now;
            long secondsLeft = (long) ((now - startedAt) / 1e9 * Math.max(0, estimatedRows - rowsRead) / rowsRead);
            context.logger()
                    .info("Snapshot: read " + rowsRead + " of about " + Math.max(estimatedRows, rowsRead)
                            + " rows, now in " + current.slot().table() + "; about " + secondsLeft + " s left");
        }
    }
}
