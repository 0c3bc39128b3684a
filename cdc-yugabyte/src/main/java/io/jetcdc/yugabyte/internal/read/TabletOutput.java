package io.jetcdc.yugabyte.internal.read;

import io.jetcdc.CdcException;
import io.jetcdc.ChangeRecord;
import io.jetcdc.Operation;
import io.jetcdc.SchemaChange;
import io.jetcdc.internal.model.record.Provenance;
import io.jetcdc.internal.model.record.RowChange;
import io.jetcdc.internal.spi.CaptureContext;
import io.jetcdc.internal.spi.Metric;
import io.jetcdc.internal.spi.SourceSettings;
import io.jetcdc.yugabyte.internal.state.TableColumns;
import io.jetcdc.yugabyte.internal.state.TabletState;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the readers of one processor share: the way to the job, and the layouts of their tables. */
public final class TabletOutput {
    final BlankKeys blankKeys;

    private final CaptureContext<ChangeRecord> context;
    private final SourceSettings settings;
    private final Runnable flush;
    private final Map<TableColumns, TupleLayout> layouts = new HashMap<>();
    private final Map<String, TableColumns> newest = new HashMap<>();
    private final Set<String> warnings = new HashSet<>();
    private long watermark = Long.MIN_VALUE;

    /** Takes a {@code flush} that hands on the open batch with the state of every reader. */
    public TabletOutput(CaptureContext<ChangeRecord> context, SourceSettings settings, Runnable flush) {
        this.context = context;
        this.settings = settings;
        this.flush = flush;
        this.blankKeys = new BlankKeys(context);
    }

    /** Promises that no later item has an earlier timestamp. */
    public void watermark(long millis) {
        if (millis > watermark) {
            watermark = millis;
            context.watermark(millis);
        }
    }

    /** Has a processor that had no tablet go on from the present, since the job's watermark did not wait for it. */
    public void wake() {
        watermark = System.currentTimeMillis();
    }

    Provenance provenance(TabletState tablet, @Nullable String transactionId) {
        // One sequence for the whole stream, because a key moves from a tablet to its child.
        return new Provenance(
                context.store().source(),
                tablet.streamId().hashCode(),
                transactionId,
                null,
                null,
                null,
                null,
                tablet.tablet(),
                0);
    }

    void emit(RowChange change) {
        // Only a table that was found while streaming, or a legacy stream, can lie behind the watermark.
        context.emit(change, Math.max(change.timestamp(), watermark), change.heapBytes());
    }

    boolean isFull() {
        return context.batchIsFull();
    }

    void flush() {
        flush.run();
    }

    void countSnapshotRows(int rows) {
        context.count(Metric.SNAPSHOT_ROWS_READ, rows);
    }

    void warnOnce(String message) {
        if (warnings.add(message)) {
            context.logger().warning(message);
        }
    }

    TupleLayout layout(TableColumns definition) {
        return layouts.computeIfAbsent(definition, key -> new TupleLayout(key, settings.filter()));
    }

    /** Stops the job if a table has a captured column whose values the server does not send. */
    void requireStreamable(TableColumns definition) {
        if (!layouts.containsKey(definition)) {
            StreamedTypes.check(definition, settings.filter()).forEach(error -> {
                throw new CdcException(error.toString());
            });
        }
    }

    /** Notes a definition that is no news. */
    void know(TableColumns definition) {
        newest.merge(definition.id(), definition, (a, b) -> a.version() >= b.version() ? a : b);
    }

    /** Reports a definition if it is newer than any so far: every tablet of a table logs the same ALTER. */
    void announce(TableColumns definition, long timestamp, long sequence, TabletState tablet) {
        TableColumns known = newest.get(definition.id());
        know(definition);
        if (!settings.schemaChanges() || known == null || known.version() >= definition.version()) {
            return;
        }
        TupleLayout before = layout(known);
        TupleLayout after = layout(definition);
        if (!before.sqlTypes().equals(after.sqlTypes())) {
            SchemaChange change = new SchemaChange(before.sqlTypes(), after.sqlTypes(), null);
            emit(new RowChange(
                    Operation.SCHEMA_CHANGE,
                    after.schema(),
                    null,
                    null,
                    timestamp,
                    sequence,
                    0,
                    provenance(tablet, null),
                    change,
                    false));
        }
    }
}
