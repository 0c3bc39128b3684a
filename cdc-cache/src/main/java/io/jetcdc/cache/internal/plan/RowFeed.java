package io.jetcdc.cache.internal.plan;

import com.hazelcast.function.PredicateEx;
import io.jetcdc.CdcException;
import io.jetcdc.RecordPart;
import io.jetcdc.internal.model.record.RowPart;
import io.jetcdc.internal.model.row.Absent;
import io.jetcdc.internal.model.row.Column;
import io.jetcdc.internal.model.row.TableSchema;
import io.jetcdc.internal.transform.state.StoredRow;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Turns the changes of a table into the {@link Delta}s of one place in one view. */
public abstract class RowFeed {
    final String view;
    final String table;
    private final @Nullable PredicateEx<RecordPart> filter;
    private final Map<TableSchema, Binding> bindings = new HashMap<>();

    /** What a feed does with the rows of one schema; {@code deltaFn} takes a row's id and values, and may give null. */
    record Binding(List<KeyColumns> keys, BiFunction<Object, @Nullable Object[], @Nullable Delta> deltaFn) {}

    /** A row with its values at hand. One that the database has yet to send counts as NULL. */
    @SuppressWarnings("ArrayRecordComponent") // Rows are never changed, and images are not compared.
    public record Image(TableSchema schema, @Nullable Object[] values) {
        public static @Nullable Image of(@Nullable StoredRow row) {
            if (row == null) {
                return null;
            }
            @Nullable Object[] values = row.values();
            for (int i = 0; i < values.length; i++) {
                values[i] = values[i] == Absent.VALUE ? null : values[i];
            }
            return new Image(row.schema(), values);
        }
    }

    /** What an epoch has done to a row. */
    public record Change(
            Object id, @Nullable Image before, @Nullable Image after) {}

    RowFeed(String view, String table, @Nullable PredicateEx<RecordPart> filter) {
        this.view = view;
        this.table = table;
        this.filter = filter;
    }

    public String table() {
        return table;
    }

    public void apply(List<Change> changes, TextComparison texts, Consumer<Delta> out) {
        Map<TableSchema, List<@Nullable Object[]>> rows = new IdentityHashMap<>(2);
        Consumer<@Nullable Image> note = image -> {
            if (image != null) {
                rows.computeIfAbsent(image.schema, schema -> new ArrayList<>()).add(image.values);
            }
        };
        changes.forEach(change -> {
            note.accept(change.before);
            note.accept(change.after);
        });
        Map<TableSchema, Binding> bound = new IdentityHashMap<>(2);
        rows.forEach((schema, some) -> {
            Binding binding = bindings.computeIfAbsent(schema, absent -> bind(schema, texts));
            binding.keys.forEach(key -> key.prepare(some));
            bound.put(schema, binding);
        });
        for (Change change : changes) {
            Delta before = deltaOf(change.id, change.before, bound);
            Delta after = deltaOf(change.id, change.after, bound);
            if (before != null && (after == null || (!before.isLike(after) && !replaces(before, after)))) {
                out.accept(before.removal());
            }
            if (after != null && (before == null || !before.isLike(after))) {
                out.accept(after);
            }
        }
    }

    /** Works out the columns, or fails because the view cannot be kept over them. */
    abstract Binding bind(TableSchema schema, TextComparison texts);

    /** Tells whether the next step drops a delta by itself when it gets a later one. */
    abstract boolean replaces(Delta before, Delta after);

    int[] indexesOf(TableSchema schema, List<String> columns) {
        List<String> names = schema.columns().stream().map(Column::name).toList();
        for (String column : columns) {
            if (!names.contains(column)) {
                throw refusal(
                        "needs the column '" + column + "', and " + table + " has only " + names + ".",
                        "correct the view, or the source's lists of columns.");
            }
        }
        return columns.stream().mapToInt(names::indexOf).toArray();
    }

    CdcException refusal(String problem, String remedy) {
        return new CdcException(CdcException.Kind.SET_UP, "The view '" + view + "' " + problem, remedy);
    }

    private @Nullable Delta deltaOf(Object id, @Nullable Image row, Map<TableSchema, Binding> bound) {
        return row == null || (filter != null && !filter.test(new RowPart(row.schema, row.values, false)))
                ? null
                : Objects.requireNonNull(bound.get(row.schema)).deltaFn.apply(id, row.values);
    }
}
