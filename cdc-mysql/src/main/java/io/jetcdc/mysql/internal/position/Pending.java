package io.jetcdc.mysql.internal.position;

import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.mysql.internal.schema.TableDef;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Definitions that were read from the server, and that hold only from a later place in the log.
 *
 * @param tables the definitions, with null for a table that does not exist by then
 * @param skipUntilThen whether earlier rows of these tables are left out, because a snapshot will cover them
 */
public record Pending(Point from, Map<TableId, @Nullable TableDef> tables, boolean skipUntilThen) {}
