package io.jetcdc.cache.internal.sql;

import io.jetcdc.internal.model.row.TableSchema;
import java.io.Serializable;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What the entries of a map look like to SQL. */
public interface MapShape extends Serializable {
    /** Returns the statement that maps it, given the captured tables by name; or null while it cannot be told. */
    @Nullable
    String statement(Map<String, TableSchema> tables);

    String map();
}
