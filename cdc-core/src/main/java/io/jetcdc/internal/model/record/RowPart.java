package io.jetcdc.internal.model.record;

import io.jetcdc.RecordPart;
import io.jetcdc.internal.model.json.RowJson;
import io.jetcdc.internal.model.mapping.RowMapper;
import io.jetcdc.internal.model.row.Absent;
import io.jetcdc.internal.model.row.Rows;
import io.jetcdc.internal.model.row.TableSchema;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A view of a row, or of its key alone. */
@SuppressWarnings("ArrayRecordComponent") // Rows are never changed.
public record RowPart(TableSchema schema, @Nullable Object @Nullable [] row, boolean keyOnly) implements RecordPart {

    @Override
    public <T> @Nullable T toObject(Class<T> type) {
        return row == null ? null : RowMapper.map(schema, row, keyOnly, type);
    }

    @Override
    public Map<String, @Nullable Object> toMap() {
        Map<String, @Nullable Object> map = new LinkedHashMap<>();
        for (int n = 0; n < size(); n++) {
            if (value(n) != Absent.VALUE) {
                map.put(name(n), value(n));
            }
        }
        return map;
    }

    @Override
    public List<String> missingColumns() {
        List<String> missing = new ArrayList<>();
        for (int n = 0; n < size(); n++) {
            if (value(n) == Absent.VALUE) {
                missing.add(name(n));
            }
        }
        return missing;
    }

    @Override
    public String toJson() {
        return RowJson.of(schema).part(row, keyOnly);
    }

    /** Parts are equal if they show the same values under the same names, whatever their tables. */
    @Override
    public boolean equals(@Nullable Object other) {
        if (!(other instanceof RowPart that) || size() != that.size()) {
            return false;
        }
        for (int n = 0; n < size(); n++) {
            if (!name(n).equals(that.name(n)) || !Rows.sameValue(value(n), that.value(n))) {
                return false;
            }
        }
        return true;
    }

    @Override
    public int hashCode() {
        int hash = 0;
        for (int n = 0; n < size(); n++) {
            hash = 31 * hash + Rows.hash(value(n));
        }
        return hash;
    }

    @Override
    public String toString() {
        return toJson();
    }

    String name(int n) {
        return schema.columns().get(index(n)).name();
    }

    @Nullable
    Object value(int n) {
        return row == null ? Absent.VALUE : row[index(n)];
    }

    int size() {
        if (row == null) {
            return 0;
        }
        return keyOnly ? schema.keySize() : schema.columns().size();
    }

    private int index(int n) {
        return keyOnly ? schema.keyColumn(n) : n;
    }
}
