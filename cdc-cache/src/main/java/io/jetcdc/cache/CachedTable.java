package io.jetcdc.cache;

import com.hazelcast.function.FunctionEx;
import com.hazelcast.function.PredicateEx;
import io.jetcdc.RecordPart;
import io.jetcdc.cache.internal.spec.Names;
import io.jetcdc.cache.internal.spec.TableSpec;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A table of a {@link CdcCache} with more settings than {@link CdcCache.Builder#table(String)} has. It is immutable: each
 * method returns a new one. Its functions run on the members, and must depend on the row alone.
 *
 * @param <V> the type of the values; a {@link RecordPart} is stored as JSON
 */
public final class CachedTable<V> {
    final TableSpec spec;

    private CachedTable(TableSpec spec) {
        this.spec = spec;
    }

    /**
     * Returns a table whose rows are stored as JSON. A key of one integer column is a {@code Long}, one of text or a
     * UUID is that, and any other is the text of a JSON array.
     *
     * @param table {@code schema.table}, or {@code database.table} on MySQL; the map is named as the part after the dot
     */
    public static CachedTable<RecordPart> of(String table) {
        return new CachedTable<>(new TableSpec(table, mapOf(table), null, RecordPart.class, new TableSpec.WholeRow()));
    }

    /** Returns a table whose keys and rows are stored as {@link RecordPart#toObject} makes them. */
    public static <V> CachedTable<V> of(String table, Class<?> keyClass, Class<V> valueClass) {
        Objects.requireNonNull(keyClass, "keyClass");
        Objects.requireNonNull(valueClass, "valueClass");
        return new CachedTable<>(
                new TableSpec(table, mapOf(table), keyClass, valueClass, row -> row.toObject(valueClass)));
    }

    /** Sets the name of the map. */
    public CachedTable<V> into(String map) {
        return new CachedTable<>(new TableSpec(
                spec.table(), Names.of("A map's name", map), spec.keyClass(), spec.valueClass(), spec.valueFn()));
    }

    /** Keeps only the rows that pass a test. One that no longer does is removed. */
    public CachedTable<V> where(PredicateEx<? super V> filter) {
        Objects.requireNonNull(filter, "filter");
        return then(spec.valueClass(), value -> filter.test(value) ? value : null);
    }

    /** Stores what a function makes of each row, or nothing where it returns null. */
    public <R> CachedTable<R> map(FunctionEx<? super V, ? extends R> mapper) {
        return then(null, Objects.requireNonNull(mapper, "mapper"));
    }

    @SuppressWarnings("unchecked")
    private <R> CachedTable<R> then(@Nullable Class<?> valueClass, FunctionEx<? super V, ?> next) {
        FunctionEx<RecordPart, ?> first = spec.valueFn();
        return new CachedTable<>(new TableSpec(spec.table(), spec.map(), spec.keyClass(), valueClass, row -> {
            V value = (V) first.apply(row);
            return value == null ? null : next.apply(value);
        }));
    }

    private static String mapOf(String table) {
        return Names.table(table).substring(table.indexOf('.') + 1);
    }
}
