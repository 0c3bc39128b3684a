package io.jetcdc.internal.transform.state;

import io.jetcdc.internal.model.codec.ValueCodec;
import io.jetcdc.internal.model.codec.Wire;
import io.jetcdc.internal.model.row.Column;
import io.jetcdc.internal.model.row.TableSchema;
import java.io.DataInput;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A row as it is remembered: its values as bytes, which take a fraction of the heap of their objects. */
public final class StoredRow {
    final TableSchema schema;
    final byte[] bytes;

    /** The number of the reading of its table in which the row last had a record. */
    int reading;

    StoredRow(TableSchema schema, byte[] bytes) {
        this.schema = schema;
        this.bytes = bytes;
    }

    public TableSchema schema() {
        return schema;
    }

    public @Nullable Object[] values() {
        DataInput in = Wire.input(bytes);
        @Nullable Object[] values = new Object[schema.columns().size()];
        try {
            for (int i = 0; i < values.length; i++) {
                values[i] = ValueCodec.read(in);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return values;
    }

    /** Returns the values in the columns of another schema of the table, with {@code missing} for those that it lacked. */
    public @Nullable Object[] valuesIn(TableSchema other, @Nullable Object missing) {
        @Nullable Object[] values = values();
        if (schema.equals(other)) {
            return values;
        }
        List<String> names = schema.columns().stream().map(Column::name).toList();
        return other.columns().stream()
                .map(column -> names.indexOf(column.name()))
                .map(index -> index < 0 ? missing : values[index])
                .toArray();
    }

    boolean isLike(StoredRow other) {
        return Arrays.equals(bytes, other.bytes) && schema.equals(other.schema);
    }
}
