package io.jetcdc.internal.model.record;

import io.jetcdc.ChangeRecord;
import io.jetcdc.ColumnChange;
import io.jetcdc.Operation;
import io.jetcdc.RecordPart;
import io.jetcdc.SchemaChange;
import io.jetcdc.Tablet;
import io.jetcdc.internal.model.json.RowJson;
import io.jetcdc.internal.model.row.Absent;
import io.jetcdc.internal.model.row.Rows;
import io.jetcdc.internal.model.row.TableSchema;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The one implementation of {@link ChangeRecord}. A record with no row has neither {@code before} nor {@code after}.
 *
 * @param superseded whether {@code after} lacks values only because the row had changed when they were read again
 */
@SuppressWarnings("ArrayRecordComponent") // Rows are never changed, and copying them would cost on every record.
public record RowChange(
        Operation operation,
        TableSchema tableSchema,
        @Nullable Object @Nullable [] before,
        @Nullable Object @Nullable [] after,
        long timestamp,
        long sequenceValue,
        long transactionIndex,
        Provenance provenance,
        @Nullable SchemaChange schemaChange,
        boolean superseded)
        implements ChangeRecord {

    /** Returns a record that belongs to no transaction. */
    public static RowChange of(
            Operation operation,
            TableSchema schema,
            @Nullable Object @Nullable [] before,
            @Nullable Object @Nullable [] after,
            long timestamp,
            long sequenceValue,
            Provenance provenance) {
        return new RowChange(operation, schema, before, after, timestamp, sequenceValue, 0, provenance, null, false);
    }

    /** Returns the row that {@link #value()} shows. */
    public @Nullable Object @Nullable [] row() {
        return after != null ? after : before;
    }

    /** Estimates the heap that this record takes. */
    public long heapBytes() {
        String statement = provenance.statement();
        return 96 + Rows.heapBytes(before) + Rows.heapBytes(after) + (statement == null ? 0 : statement.length() / 64);
    }

    @Override
    public RecordPart key() {
        return new RowPart(tableSchema, row(), true);
    }

    @Override
    public RecordPart value() {
        return new RowPart(tableSchema, row(), false);
    }

    @Override
    public @Nullable RecordPart newValue() {
        return after == null && before != null ? null : new RowPart(tableSchema, after, false);
    }

    @Override
    public @Nullable RecordPart oldValue() {
        return before == null && after != null ? null : new RowPart(tableSchema, before, false);
    }

    @Override
    public List<ColumnChange> changedColumns() {
        List<ColumnChange> changes = new ArrayList<>();
        for (int i = 0; row() != null && i < tableSchema.columns().size(); i++) {
            Object from = before == null ? Absent.VALUE : before[i];
            Object to = after == null ? null : after[i];
            boolean known = from != Absent.VALUE;
            boolean changed = after == null ? known : to != Absent.VALUE && !Rows.sameValue(from, to);
            if (changed) {
                changes.add(new ColumnChange(tableSchema.columns().get(i).name(), known ? from : null, to, known));
            }
        }
        return changes;
    }

    @Override
    public String database() {
        return tableSchema.id().database();
    }

    @Override
    public String schema() {
        return tableSchema.id().schema();
    }

    @Override
    public String table() {
        return tableSchema.id().table();
    }

    @Override
    public String source() {
        return provenance.source();
    }

    @Override
    public boolean hasKey() {
        // A record with no row need not describe its table.
        return tableSchema.keySize() > 0 || (tableSchema.columns().isEmpty() && row() == null);
    }

    @Override
    public long sequenceSource() {
        return provenance.sequenceSource();
    }

    @Override
    public @Nullable String transactionId() {
        return provenance.transactionId();
    }

    @Override
    public @Nullable String position() {
        Object position = provenance.position();
        return position == null ? null : position.toString();
    }

    @Override
    public @Nullable Long threadId() {
        return provenance.threadId();
    }

    @Override
    public @Nullable String statement() {
        return provenance.statement();
    }

    @Override
    public @Nullable String requestId() {
        return provenance.requestId();
    }

    @Override
    public @Nullable Tablet tablet() {
        return provenance.tablet();
    }

    @Override
    public String toJson() {
        return RowJson.of(tableSchema).change(row(), operation.code(), timestamp);
    }

    /** Records are equal if they report the same change at the same place in a sequence. */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof RowChange that
                && operation == that.operation
                && sequenceValue == that.sequenceValue
                && sequenceSource() == that.sequenceSource()
                && timestamp == that.timestamp
                && transactionIndex == that.transactionIndex
                && tableSchema.equals(that.tableSchema)
                && Rows.sameValue(before, that.before)
                && Rows.sameValue(after, that.after)
                && Objects.equals(schemaChange, that.schemaChange);
    }

    @Override
    public int hashCode() {
        return 31 * Long.hashCode(sequenceValue) + key().hashCode();
    }

    @Override
    public String toString() {
        return toJson();
    }
}
