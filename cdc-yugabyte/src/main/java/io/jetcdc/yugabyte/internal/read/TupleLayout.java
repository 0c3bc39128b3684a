package io.jetcdc.yugabyte.internal.read;

import io.jetcdc.CdcException;
import io.jetcdc.internal.model.pgtypes.PgType;
import io.jetcdc.internal.model.pgtypes.PgTypes;
import io.jetcdc.internal.model.row.Absent;
import io.jetcdc.internal.model.row.Column;
import io.jetcdc.internal.model.row.TableSchema;
import io.jetcdc.internal.model.row.ValueType;
import io.jetcdc.internal.spi.TableFilter;
import io.jetcdc.yugabyte.internal.pb.Datum;
import io.jetcdc.yugabyte.internal.pb.LegacyRecord;
import io.jetcdc.yugabyte.internal.state.TableColumns;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns the tuples of one version of a table into rows of its captured columns. */
final class TupleLayout {
    private static final int NOT_CAPTURED = -1;

    private final TableColumns definition;
    private final TableSchema schema;
    private final Map<String, Integer> indexes = new HashMap<>();
    private final List<PgType> types = new ArrayList<>();

    TupleLayout(TableColumns definition, TableFilter filter) {
        this.definition = definition;
        List<Column> columns = new ArrayList<>();
        List<Integer> key = new ArrayList<>();
        for (TableColumns.Attribute column : definition.columns()) {
            boolean captured = filter.keeps(definition.name(), column.name(), column.key());
            indexes.put(column.name(), captured ? columns.size() : NOT_CAPTURED);
            if (column.key()) {
                key.add(columns.size());
            }
            if (captured) {
                PgType type = PgTypes.of(column.oid(), -1);
                types.add(type);
                columns.add(type.column(column.name()));
            }
        }
        schema = new TableSchema(
                definition.name(),
                columns,
                key.stream().mapToInt(Integer::intValue).toArray());
    }

    TableColumns definition() {
        return definition;
    }

    TableSchema schema() {
        return schema;
    }

    /** Returns the SQL type of each captured column. */
    Map<String, String> sqlTypes() {
        Map<String, String> byName = new LinkedHashMap<>();
        schema.columns().forEach(column -> byName.put(column.name(), column.sqlType()));
        return byName;
    }

    boolean has(String column) {
        return indexes.containsKey(column);
    }

    /** Reads an inserted or a snapshot row, where the server may leave out a NULL. */
    @Nullable
    Object[] wholeRow(List<Datum> tuple) {
        @Nullable Object[] row = partialRow(tuple);
        for (int i = 0; i < row.length; i++) {
            if (row[i] == Absent.VALUE) {
                row[i] = null;
            }
        }
        return row;
    }

    /** Reads a row in which a column that is left out is not known. */
    @Nullable
    Object[] partialRow(List<Datum> tuple) {
        return requireKey(read(tuple));
    }

    /** Reads an update's old row, or returns null if the tuple is all padding. */
    @Nullable
    Object @Nullable [] oldRow(List<Datum> tuple) {
        return tuple.stream().anyMatch(Datum::hasColumnName) ? read(tuple) : null;
    }

    @Nullable
    Object[] legacyRow(LegacyRecord record) {
        @Nullable Object[] row = unknownRow();
        for (List<LegacyRecord.Pair> pairs : List.of(record.getKeyList(), record.getChangesList())) {
            for (LegacyRecord.Pair pair : pairs) {
                // The newest definition is all there is, so an unknown column is one that has been dropped.
                int index = indexes.getOrDefault(pair.getColumn(), NOT_CAPTURED);
                if (index != NOT_CAPTURED) {
                    row[index] = legacyValue(index, pair.getValue());
                }
            }
        }
        return requireKey(row);
    }

    /** Returns a row with the same key and no other value. */
    @Nullable
    Object[] keyOnly(@Nullable Object[] row) {
        @Nullable Object[] key = unknownRow();
        for (int i = 0; i < schema.keySize(); i++) {
            key[schema.keyColumn(i)] = row[schema.keyColumn(i)];
        }
        return key;
    }

    private @Nullable Object[] read(List<Datum> tuple) {
        @Nullable Object[] row = unknownRow();
        for (Datum datum : tuple) {
            if (datum.hasColumnName()) {
                Integer index = indexes.get(datum.getColumnName());
                if (index == null) {
                    throw new CdcException(
                            CdcException.Kind.DATA,
                            "YugabyteDB sent the column " + datum.getColumnName() + ", which version "
                                    + definition.version() + " of " + definition.name() + " lacks.",
                            "restart the job," + " which asks for the table's definition again.");
                }
                if (index != NOT_CAPTURED) {
                    row[index] = value(index, datum);
                }
            }
        }
        return row;
    }

    private @Nullable Object value(int index, Datum datum) {
        return switch (datum.getValueCase()) {
            case VALUE_NOT_SET -> null;
            case MISSING -> Absent.VALUE;
            case TEXT_VALUE -> parse(index, datum.getTextValue());
            case INT32_VALUE -> typed(index, ValueType.INT, datum.getInt32Value());
            case INT64_VALUE -> typed(index, ValueType.LONG, datum.getInt64Value());
            case FLOAT_VALUE -> typed(index, ValueType.FLOAT, datum.getFloatValue());
            case DOUBLE_VALUE -> typed(index, ValueType.DOUBLE, datum.getDoubleValue());
            case BOOL_VALUE -> typed(index, ValueType.BOOLEAN, datum.getBoolValue());
            case BYTES_VALUE ->
                typed(index, ValueType.BYTES, datum.getBytesValue().toByteArray());
        };
    }

    /** Legacy values are in the storage engine's form, which is the SQL type's for the simple types only. */
    private @Nullable Object legacyValue(int index, LegacyRecord.Value value) {
        return switch (value.getValueCase()) {
            case VALUE_NOT_SET -> null;
            case INT16_VALUE -> typed(index, ValueType.INT, value.getInt16Value());
            case INT32_VALUE -> typed(index, ValueType.INT, value.getInt32Value());
            case INT64_VALUE -> typed(index, ValueType.LONG, value.getInt64Value());
            case UINT32_VALUE -> typed(index, ValueType.LONG, Integer.toUnsignedLong(value.getUint32Value()));
            case FLOAT_VALUE -> typed(index, ValueType.FLOAT, value.getFloatValue());
            case DOUBLE_VALUE -> typed(index, ValueType.DOUBLE, value.getDoubleValue());
            case BOOL_VALUE -> typed(index, ValueType.BOOLEAN, value.getBoolValue());
            case TEXT_VALUE -> parse(index, value.getTextValue());
            case BINARY_VALUE ->
                typed(index, ValueType.BYTES, value.getBinaryValue().toByteArray());
            case INT8_VALUE, TIMESTAMP_VALUE, DECIMAL_VALUE -> throw unreadable(index, null);
        };
    }

    private Object parse(int index, String text) {
        try {
            return types.get(index).parse(text);
        } catch (CdcException e) {
            throw unreadable(index, e);
        }
    }

    private Object typed(int index, ValueType sent, Object value) {
        PgType type = types.get(index);
        if (type.valueType() != sent || type.isArray()) {
            throw unreadable(index, null);
        }
        return value;
    }

    private @Nullable Object[] requireKey(@Nullable Object[] row) {
        for (int i = 0; i < schema.keySize(); i++) {
            if (row[schema.keyColumn(i)] == Absent.VALUE) {
                throw new CdcException(
                        CdcException.Kind.DATA,
                        "YugabyteDB sent a change of " + definition.name() + " without its key.",
                        "use a stream of record type PG_FULL.");
            }
        }
        return row;
    }

    private @Nullable Object[] unknownRow() {
        @Nullable Object[] row = new Object[types.size()];
        Arrays.fill(row, Absent.VALUE);
        return row;
    }

    private CdcException unreadable(int index, @Nullable Throwable cause) {
        return new CdcException(
                CdcException.Kind.DATA,
                "YugabyteDB sent a value of " + definition.name() + "."
                        + schema.columns().get(index).name()
                        + " that cannot be read as " + types.get(index) + ".",
                "leave the column out with" + " setColumnExcludeList.",
                cause);
    }
}
