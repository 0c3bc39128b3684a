package io.jetcdc.testkit.contract;

import io.jetcdc.ChangeRecord;
import java.io.Serializable;
import java.util.Map;
import java.util.Objects;

/**
 * A row of any {@link Table}.
 *
 * @param id what the table derives the row's key from
 */
public record Row(long id, long version, String note) implements Serializable {

    public static Row of(long id, long version) {
        return new Row(id, version, "note " + id + "/" + version);
    }

    /** Reads the new row of a record. */
    public static Row of(ChangeRecord record) {
        return of(record.value().toMap());
    }

    public static Row of(Map<String, ?> columns) {
        Object version = Objects.requireNonNull(columns.get("version"), () -> "No version in " + columns);
        return new Row(Table.idOf(columns), ((Number) version).longValue(), String.valueOf(columns.get("note")));
    }
}
