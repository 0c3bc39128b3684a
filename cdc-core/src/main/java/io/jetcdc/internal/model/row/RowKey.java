package io.jetcdc.internal.model.row;

import org.jspecify.annotations.Nullable;

/** Some of a row's values, as the key of a hash map. Bytes are compared by content. */
public final class RowKey {
    private final @Nullable Object[] values;

    public RowKey(@Nullable Object[] values) {
        this.values = values;
    }

    public static RowKey of(TableSchema schema, @Nullable Object[] row) {
        return new RowKey(schema.keyOf(row));
    }

    public @Nullable Object[] values() {
        return values;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof RowKey that && Rows.sameValue(values, that.values);
    }

    @Override
    public int hashCode() {
        int hash = 0;
        for (Object value : values) {
            hash = 31 * hash + Rows.hash(value);
        }
        return hash;
    }
}
