package io.jetcdc.internal.model.json;

import io.jetcdc.internal.model.row.Absent;
import io.jetcdc.internal.model.row.Column;
import io.jetcdc.internal.model.row.TableSchema;
import io.jetcdc.internal.model.row.ValueType;
import org.jspecify.annotations.Nullable;

/** Writes the rows of one schema as JSON objects. Names are escaped once. */
public final class RowJson {
    private static final int MAX_SIZE_HINT = 4096;

    private final TableSchema schema;
    private final String[] labels;
    private final boolean[] documents;
    private final String origin;
    /** The length of the last object. Races on it are harmless. */
    private int sizeHint = 128;

    private RowJson(TableSchema schema) {
        this.schema = schema;
        labels = new String[schema.columns().size()];
        documents = new boolean[labels.length];
        for (int i = 0; i < labels.length; i++) {
            Column column = schema.columns().get(i);
            labels[i] = JsonValues.toJson(column.name()) + ':';
            documents[i] = column.type() == ValueType.JSON;
        }
        origin = ",\"__db\":" + JsonValues.toJson(schema.id().database())
                + ",\"__schema\":" + JsonValues.toJson(schema.id().schema())
                + ",\"__table\":" + JsonValues.toJson(schema.id().table())
                + ",\"__ts_ms\":";
    }

    public static RowJson of(TableSchema schema) {
        return schema.derived(RowJson.class, (table, name) -> new RowJson(table));
    }

    /** Returns the row or its key; columns that were not sent are left out. */
    public String part(@Nullable Object @Nullable [] row, boolean keyOnly) {
        StringBuilder out = open(row, keyOnly, keyOnly ? 48 : sizeHint);
        return keyOnly ? out.append('}').toString() : close(out);
    }

    /** Returns the row followed by the fields that describe its change. */
    public String change(@Nullable Object @Nullable [] row, @Nullable String operation, long timestamp) {
        StringBuilder out = open(row, false, sizeHint);
        JsonValues.append(out.append(out.length() > 1 ? ",\"__op\":" : "\"__op\":"), operation, false);
        return close(out.append(origin).append(timestamp));
    }

    private StringBuilder open(@Nullable Object @Nullable [] row, boolean keyOnly, int capacity) {
        StringBuilder out = new StringBuilder(capacity).append('{');
        int size = keyOnly ? schema.keySize() : labels.length;
        for (int n = 0; row != null && n < size; n++) {
            int i = keyOnly ? schema.keyColumn(n) : n;
            if (row[i] != Absent.VALUE) {
                if (out.length() > 1) {
                    out.append(',');
                }
                JsonValues.append(out.append(labels[i]), row[i], documents[i]);
            }
        }
        return out;
    }

    private String close(StringBuilder out) {
        if (out.length() >= sizeHint && sizeHint < MAX_SIZE_HINT) {
            sizeHint = Math.min(out.length() + 32, MAX_SIZE_HINT);
        }
        return out.append('}').toString();
    }
}
