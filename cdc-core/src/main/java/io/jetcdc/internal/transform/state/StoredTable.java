package io.jetcdc.internal.transform.state;

import io.jetcdc.internal.model.row.SourceTable;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;

/** The rows of one table in one {@link RowShard}. */
public final class StoredTable {
    final SourceTable table;
    final Map<Object, StoredRow> rows = new HashMap<>();
    int reading;
    boolean inReading;
    boolean whole;

    StoredTable(SourceTable table) {
        this.table = table;
    }

    public SourceTable table() {
        return table;
    }

    /** Returns the rows by their {@link ValueKeys}. */
    public Map<Object, StoredRow> rows() {
        return Collections.unmodifiableMap(rows);
    }

    /** Tells whether a reading has begun and not ended. */
    public boolean isInReading() {
        return inReading;
    }

    /** Tells whether a reading has been seen from its beginning to its end, and every change since. */
    public boolean isWhole() {
        return whole;
    }

    void begin() {
        reading++;
        inReading = true;
    }

    boolean isUnseen(StoredRow row) {
        return inReading && row.reading != reading;
    }
}
