package io.jetcdc.internal.model.row;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * The captured columns of a table at one moment. A row is an {@code Object[]} with one element for each, and is never
 * changed once handed on. Readers keep one instance for as long as it holds, because derived things are cached on it.
 */
public final class TableSchema {
    private final TableId id;
    private final List<Column> columns;
    private final int[] key;
    private final ConcurrentMap<Object, Object> derived = new ConcurrentHashMap<>();

    /** Creates a schema; {@code key} holds the indexes of the key's columns, in the key's order. */
    public TableSchema(TableId id, List<Column> columns, int... key) {
        this.id = id;
        this.columns = List.copyOf(columns);
        this.key = key.clone();
    }

    public TableId id() {
        return id;
    }

    public List<Column> columns() {
        return columns;
    }

    /** Returns the number of key columns, 0 for a table without a key. */
    public int keySize() {
        return key.length;
    }

    /** Returns the index in the row of the key's {@code n}th column. */
    public int keyColumn(int n) {
        return key[n];
    }

    public @Nullable Object[] keyOf(@Nullable Object[] row) {
        @Nullable Object[] values = new Object[key.length];
        for (int i = 0; i < key.length; i++) {
            values[i] = row[key[i]];
        }
        return values;
    }

    /** Returns a text that is the same for two schemas exactly if a row has the same key in both. */
    public String keyShape() {
        return derived(
                TableSchema.class,
                (table, name) -> Arrays.stream(key)
                        .mapToObj(index -> columns.get(index).name() + " "
                                + columns.get(index).type())
                        .toList()
                        .toString());
    }

    /** Tells whether an update changed the key. A value that was not sent is unchanged. */
    public boolean keyDiffers(@Nullable Object[] before, @Nullable Object[] after) {
        for (int index : key) {
            if (before[index] != Absent.VALUE
                    && after[index] != Absent.VALUE
                    && !Objects.deepEquals(before[index], after[index])) {
                return true;
            }
        }
        return false;
    }

    /** Returns what {@code compute} works out from this schema, computing it once for each {@code name}. */
    @SuppressWarnings("unchecked")
    public <K, V> V derived(K name, BiFunction<TableSchema, K, V> compute) {
        Object value = derived.get(name);
        if (value == null) {
            value = compute.apply(this, name);
            derived.put(name, value);
        }
        return (V) value;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other
                || (other instanceof TableSchema that
                        && id.equals(that.id)
                        && columns.equals(that.columns)
                        && Arrays.equals(key, that.key));
    }

    @Override
    public int hashCode() {
        return id.hashCode() * 31 + columns.size();
    }

    @Override
    public String toString() {
        return id + columns.stream().map(Column::name).toList().toString();
    }
}
