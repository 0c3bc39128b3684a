package io.jetcdc.cache.internal.plan;

import io.jetcdc.internal.model.codec.ValueCodec;
import io.jetcdc.internal.model.codec.Wire;
import io.jetcdc.internal.model.row.Rows;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What one step of a view tells the next.
 *
 * <p>In a document it is a row, by its {@code id}, with its JSON so far and no closing brace. Its values are the keys of
 * its joins, the key that it has in its parent or in the map, and then the values that children are ordered by. In an
 * aggregate the values are those of the group and of the measures. In the end it is an entry.
 */
public final class Delta {
    private static final @Nullable Object[] NO_VALUES = {};

    /** Where it goes; see {@link ViewPlan#stepOf}. */
    public final int input;

    /** What it is joined, grouped or stored by. */
    public final Object key;

    /** Null if the row or the entry is gone. */
    public final @Nullable String json;

    final Object id;
    final @Nullable Object[] values;

    Delta(int input, Object key, Object id, @Nullable Object[] values, @Nullable String json) {
        this.input = input;
        this.key = key;
        this.id = id;
        this.values = values;
        this.json = json;
    }

    static Delta entry(int input, Object key, @Nullable String json) {
        return new Delta(input, key, key, NO_VALUES, json);
    }

    public static Delta read(DataInput in) throws IOException {
        int input = Wire.readCount(in);
        Object key = Objects.requireNonNull(ValueCodec.read(in));
        Object id = Objects.requireNonNull(ValueCodec.read(in));
        return new Delta(input, key, id, readValues(in), Wire.readNullableString(in));
    }

    static @Nullable Object[] readValues(DataInput in) throws IOException {
        @Nullable Object[] values = new Object[Wire.readCount(in)];
        for (int i = 0; i < values.length; i++) {
            values[i] = ValueCodec.read(in);
        }
        return values;
    }

    public void write(DataOutput out) throws IOException {
        Wire.writeCount(out, input);
        ValueCodec.write(out, key);
        ValueCodec.write(out, id);
        writeValues(out);
        Wire.writeNullableString(out, json);
    }

    void writeValues(DataOutput out) throws IOException {
        Wire.writeCount(out, values.length);
        for (Object value : values) {
            ValueCodec.write(out, value);
        }
    }

    public long heapBytes() {
        return 32L * (values.length + 2) + (json == null ? 0 : json.length());
    }

    Delta removal() {
        return new Delta(input, key, id, values, null);
    }

    boolean isLike(Delta other) {
        return key.equals(other.key) && Objects.equals(json, other.json) && Rows.sameValue(values, other.values);
    }
}
