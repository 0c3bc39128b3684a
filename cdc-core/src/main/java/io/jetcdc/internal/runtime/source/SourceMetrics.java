package io.jetcdc.internal.runtime.source;

import com.hazelcast.jet.core.metrics.Metrics;
import com.hazelcast.jet.core.metrics.Unit;
import io.jetcdc.ChangeRecord;
import io.jetcdc.Operation;
import io.jetcdc.internal.model.record.RowChange;
import io.jetcdc.internal.runtime.store.StatusStore;
import io.jetcdc.internal.runtime.store.TableRows;
import io.jetcdc.internal.spi.Metric;
import io.jetcdc.internal.spi.WaitingMetrics;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Copies a capture's figures into Jet's metrics, which only the processor's thread can reach, and into its status. */
final class SourceMetrics {
    private static final long PERIOD_NANOS = 100_000_000;

    private static final long STATUS_NANOS = 400_000_000;

    /** The counts of very many tables are stored less often. */
    private static final long NANOS_PER_TABLE = 1_000_000;

    final SourceHealth health = new SourceHealth();
    private final long[] records = new long[Operation.values().length];
    private final WaitingMetrics waiting = new WaitingMetrics();
    private long publishedAt = System.nanoTime() - PERIOD_NANOS;

    private @Nullable StatusStore status;
    private long statusAt = System.nanoTime() - STATUS_NANOS;

    private final RowCounter rows = new RowCounter();
    private Consumer<Map<String, TableRows>> rowsStore = tables -> {};
    private @Nullable Map<String, TableRows> storedRows;
    private long rowsDueAt = System.nanoTime();

    void reportRowsTo(Consumer<Map<String, TableRows>> store) {
        rowsStore = store;
    }

    /** Makes this processor the one that speaks for the source. */
    void reportTo(StatusStore notes) {
        status = notes;
    }

    void count(Object item) {
        if (item instanceof ChangeRecord change) {
            records[change.operation().ordinal()]++;
        }
        if (item instanceof RowChange change) {
            rows.count(change);
        }
    }

    void publish(CaptureRun<?> run, boolean force) {
        long now = System.nanoTime();
        if (!force && now - publishedAt < PERIOD_NANOS) {
            return;
        }
        publishedAt = now;
        health.sample(run);
        if (status != null && now - statusAt >= STATUS_NANOS) {
            statusAt = now;
            status.write(health.status(run));
        }
        if (force || now - rowsDueAt >= 0) {
            Map<String, TableRows> tables = rows.tables(run.estimates());
            rowsDueAt = now + Math.max(STATUS_NANOS, tables.size() * NANOS_PER_TABLE);
            if (!tables.equals(storedRows)) {
                storedRows = tables;
                rowsStore.accept(tables);
            }
        }
        waiting.publish(run.waiting());
        for (Metric metric : Metric.values()) {
            Unit unit = metric == Metric.LAG_MILLIS ? Unit.MS : metric == Metric.LAG_BYTES ? Unit.BYTES : Unit.COUNT;
            Metrics.metric(metric.metricName(), unit)
                    .set(metric == Metric.LAG_MILLIS ? health.lagMillis(run) : run.metric(metric));
        }
        for (Operation operation : Operation.values()) {
            Metrics.metric("cdc.records." + operation.name().toLowerCase(Locale.ROOT))
                    .set(records[operation.ordinal()]);
        }
    }
}
