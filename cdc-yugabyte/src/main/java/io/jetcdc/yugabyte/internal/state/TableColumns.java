package io.jetcdc.yugabyte.internal.state;

import io.jetcdc.internal.model.row.TableId;
import java.util.List;

/** One version of a table: all its columns, captured or not, in the server's order. */
public record TableColumns(String id, TableId name, int version, List<Attribute> columns) {
    /** A column, with the OID of its PostgreSQL type. */
    public record Attribute(String name, int oid, boolean key) {}
}
