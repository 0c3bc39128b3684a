package io.jetcdc.cache.internal.spec;

import io.jetcdc.ChangeRecord;
import io.jetcdc.internal.model.json.JsonValues;
import io.jetcdc.internal.model.record.RowPart;
import io.jetcdc.internal.model.row.Column;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The keys of JSON entries. A key stays the same if a column is renamed or an integer widened. */
public final class EntryKeys {
    private EntryKeys() {}

    public static Object of(ChangeRecord record) {
        RowPart key = (RowPart) record.key();
        return of(key.schema().keyOf(Objects.requireNonNull(key.row())));
    }

    public static Object of(@Nullable Object[] key) {
        Object only = key.length == 1 ? key[0] : null;
        if (only instanceof Integer number) {
            return number.longValue();
        }
        return only instanceof Long || only instanceof String || only instanceof UUID
                ? only
                : JsonValues.toJson(Arrays.asList(key));
    }

    /** A group can be NULL, so a text must not look like the key of that one. */
    public static Object ofGroup(@Nullable Object[] group) {
        return group.length == 1 && group[0] instanceof String text && text.startsWith("[")
                ? JsonValues.toJson(List.of(text))
                : of(group);
    }

    /** Returns the class of the keys that some columns give. */
    public static Class<?> classOf(List<Column> columns) {
        if (columns.size() != 1 || columns.get(0).array()) {
            return String.class;
        }
        return switch (columns.get(0).type()) {
            case INT, LONG -> Long.class;
            case UUID -> UUID.class;
            default -> String.class;
        };
    }
}
