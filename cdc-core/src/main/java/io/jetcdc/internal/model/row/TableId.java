package io.jetcdc.internal.model.row;

import java.io.Serializable;

/** A table's name as declared. On a database without schemas, {@code schema} repeats {@code database}. */
public record TableId(String database, String schema, String table) implements Serializable {

    /** Returns {@code schema.table}, which is what table patterns match. */
    @Override
    public String toString() {
        return schema + "." + table;
    }
}
