package io.jetcdc.internal.model.record;

import io.jetcdc.ColumnChange;
import io.jetcdc.Operation;
import io.jetcdc.SchemaChange;
import io.jetcdc.Tablet;
import io.jetcdc.internal.model.codec.SchemaCodec;
import io.jetcdc.internal.model.codec.ValueCodec;
import io.jetcdc.internal.model.codec.Wire;
import io.jetcdc.internal.model.row.Column;
import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.internal.model.row.TableSchema;
import io.jetcdc.internal.model.row.ValueType;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The binary form of records and their parts. Whoever stores it writes {@link #VERSION} first. */
public final class RecordCodec {
    public static final int VERSION = 1;

    /** The version of whole records, which from 2 on may name their source. Parts serve as keys, and must not change. */
    public static final int CHANGE_VERSION = 2;

    /** An operation is stored as its place here, so add at the end. */
    private static final List<Operation> OPERATIONS = List.of(
            Operation.UNSPECIFIED,
            Operation.SYNC,
            Operation.INSERT,
            Operation.UPDATE,
            Operation.DELETE,
            Operation.TRUNCATE,
            Operation.SYNC_END,
            Operation.SCHEMA_CHANGE,
            Operation.COMMIT,
            Operation.SYNC_BEGIN);

    private static final int BEFORE = 1;
    private static final int AFTER = 1 << 1;
    private static final int TRANSACTION = 1 << 2;
    private static final int POSITION = 1 << 3;
    private static final int THREAD = 1 << 4;
    private static final int REQUEST = 1 << 5;
    private static final int TABLET = 1 << 6;
    private static final int STATEMENT = 1 << 7;
    private static final int REFRESH = 1 << 8;
    private static final int SCHEMA_CHANGE = 1 << 9;
    private static final int SUPERSEDED = 1 << 10;
    private static final int SOURCE = 1 << 11;

    private RecordCodec() {}

    public static void writeChange(DataOutput out, RowChange change) throws IOException {
        Provenance from = change.provenance();
        SchemaChange schemaChange = change.schemaChange();
        Wire.writeCount(
                out,
                flag(change.before(), BEFORE)
                        | flag(change.after(), AFTER)
                        | flag(from.transactionId(), TRANSACTION)
                        | flag(from.position(), POSITION)
                        | flag(from.threadId(), THREAD)
                        | flag(from.requestId(), REQUEST)
                        | flag(from.tablet(), TABLET)
                        | flag(from.statement(), STATEMENT)
                        | flag(schemaChange, SCHEMA_CHANGE)
                        | (from.refresh() != 0 ? REFRESH : 0)
                        | (from.source().isEmpty() ? 0 : SOURCE)
                        | (change.superseded() ? SUPERSEDED : 0));
        Wire.writeCount(out, OPERATIONS.indexOf(change.operation()));
        SchemaCodec.write(out, change.tableSchema());
        writeRow(out, change.before());
        writeRow(out, change.after());
        Wire.writeLong(out, change.timestamp());
        Wire.writeLong(out, change.sequenceValue());
        Wire.writeLong(out, change.transactionIndex());
        writeProvenance(out, from);
        if (schemaChange != null) {
            writeSchemaChange(out, schemaChange);
        }
    }

    public static RowChange readChange(DataInput in) throws IOException {
        int flags = Wire.readCount(in);
        int operation = Wire.readCount(in);
        if (operation >= OPERATIONS.size() || flags >= SOURCE << 1) {
            throw Wire.damaged("a record has the operation " + operation + " and the flags " + flags);
        }
        TableSchema schema = SchemaCodec.read(in);
        return new RowChange(
                OPERATIONS.get(operation),
                schema,
                (flags & BEFORE) == 0 ? null : readRow(in, schema),
                (flags & AFTER) == 0 ? null : readRow(in, schema),
                Wire.readLong(in),
                Wire.readLong(in),
                Wire.readLong(in),
                readProvenance(in, flags),
                (flags & SCHEMA_CHANGE) == 0 ? null : readSchemaChange(in),
                (flags & SUPERSEDED) != 0);
    }

    /**
     * Hazelcast partitions and compares keys by their bytes. So a key is written with nothing that could differ
     * between equal keys: not its table, the other columns or the width of a type.
     */
    static void writePart(DataOutput out, RowPart part) throws IOException {
        TableSchema schema = part.schema();
        SchemaCodec.write(
                out, part.keyOnly() ? schema.derived(RecordCodec.class, (table, name) -> keyAlone(table)) : schema);
        out.writeBoolean(part.keyOnly());
        out.writeBoolean(part.row() != null);
        for (int n = 0; n < part.size(); n++) {
            ValueCodec.write(out, part.value(n));
        }
    }

    static RowPart readPart(DataInput in) throws IOException {
        TableSchema schema = SchemaCodec.read(in);
        boolean keyOnly = in.readBoolean();
        return new RowPart(schema, in.readBoolean() ? readRow(in, schema) : null, keyOnly);
    }

    static void writeColumnChange(DataOutput out, ColumnChange change) throws IOException {
        Wire.writeString(out, change.column());
        ValueCodec.write(out, change.oldValue());
        ValueCodec.write(out, change.newValue());
        out.writeBoolean(change.oldValueKnown());
    }

    static ColumnChange readColumnChange(DataInput in) throws IOException {
        return new ColumnChange(Wire.readString(in), ValueCodec.read(in), ValueCodec.read(in), in.readBoolean());
    }

    static void writeSchemaChange(DataOutput out, SchemaChange change) throws IOException {
        Wire.writeStrings(out, change.columnsBefore());
        Wire.writeStrings(out, change.columnsAfter());
        Wire.writeNullableString(out, change.ddl());
    }

    static SchemaChange readSchemaChange(DataInput in) throws IOException {
        return new SchemaChange(Wire.readStrings(in), Wire.readStrings(in), Wire.readNullableString(in));
    }

    static void writeTablet(DataOutput out, Tablet tablet) throws IOException {
        Wire.writeString(out, tablet.id());
        Wire.writeString(out, tablet.keyRangeStart());
        Wire.writeString(out, tablet.keyRangeEnd());
    }

    static Tablet readTablet(DataInput in) throws IOException {
        return new Tablet(Wire.readString(in), Wire.readString(in), Wire.readString(in));
    }

    private static void writeProvenance(DataOutput out, Provenance from) throws IOException {
        writeIfPresent(out, from.source().isEmpty() ? null : from.source());
        Wire.writeLong(out, from.sequenceSource());
        writeIfPresent(out, from.transactionId());
        writeIfPresent(out, from.position());
        Long threadId = from.threadId();
        if (threadId != null) {
            Wire.writeLong(out, threadId);
        }
        writeIfPresent(out, from.statement());
        writeIfPresent(out, from.requestId());
        Tablet tablet = from.tablet();
        if (tablet != null) {
            writeTablet(out, tablet);
        }
        if (from.refresh() != 0) {
            Wire.writeLong(out, from.refresh());
        }
    }

    private static Provenance readProvenance(DataInput in, int flags) throws IOException {
        return new Provenance(
                (flags & SOURCE) == 0 ? "" : Wire.readString(in),
                Wire.readLong(in),
                (flags & TRANSACTION) == 0 ? null : Wire.readString(in),
                (flags & POSITION) == 0 ? null : Wire.readString(in),
                (flags & THREAD) == 0 ? null : Wire.readLong(in),
                (flags & STATEMENT) == 0 ? null : Wire.readString(in),
                (flags & REQUEST) == 0 ? null : Wire.readString(in),
                (flags & TABLET) == 0 ? null : readTablet(in),
                (flags & REFRESH) == 0 ? 0 : Wire.readLong(in));
    }

    private static TableSchema keyAlone(TableSchema schema) {
        List<Column> columns = new ArrayList<>();
        for (int n = 0; n < schema.keySize(); n++) {
            Column column = schema.columns().get(schema.keyColumn(n));
            // A time's digits decide the unit in which an integer field shows it.
            boolean time = column.type() == ValueType.DATE_TIME || column.type() == ValueType.TIME;
            columns.add(new Column(
                    column.name(),
                    column.type(),
                    column.array(),
                    time ? column.sqlType() : "",
                    -1,
                    time ? column.scale() : -1));
        }
        return new TableSchema(
                new TableId("", "", ""),
                columns,
                IntStream.range(0, columns.size()).toArray());
    }

    private static void writeRow(DataOutput out, @Nullable Object @Nullable [] row) throws IOException {
        for (int i = 0; row != null && i < row.length; i++) {
            ValueCodec.write(out, row[i]);
        }
    }

    private static @Nullable Object[] readRow(DataInput in, TableSchema schema) throws IOException {
        @Nullable Object[] row = new Object[schema.columns().size()];
        for (int i = 0; i < row.length; i++) {
            row[i] = ValueCodec.read(in);
        }
        return row;
    }

    private static void writeIfPresent(DataOutput out, @Nullable Object text) throws IOException {
        if (text != null) {
            Wire.writeString(out, text.toString());
        }
    }

    private static int flag(@Nullable Object value, int flag) {
        return value == null ? 0 : flag;
    }
}
