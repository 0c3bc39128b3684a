package io.jetcdc.mysql.internal.schema;

import io.jetcdc.internal.model.row.TableId;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The definitions that hold at one place in the log. The maps are never changed.
 *
 * @param databases the default character set of each followed database
 */
public record MySqlCatalog(Map<String, String> databases, Map<TableId, TableDef> tables) {
    public static final MySqlCatalog EMPTY = new MySqlCatalog(Map.of(), Map.of());

    /** Returns a catalog in which some tables are replaced, or removed where the value is null. */
    public MySqlCatalog with(Map<TableId, @Nullable TableDef> changes) {
        Map<TableId, TableDef> changed = new HashMap<>(tables);
        changes.forEach((id, table) -> changed.compute(id, (same, old) -> table));
        return new MySqlCatalog(databases, changed);
    }

    /** Returns the tables whose changes can cascade into one of the given ones, at any depth. */
    public Set<TableId> ancestors(Collection<TableId> children) {
        Set<TableId> found = new LinkedHashSet<>();
        Deque<TableId> open = new ArrayDeque<>(children);
        while (!open.isEmpty()) {
            TableDef table = tables.get(open.remove());
            for (ForeignKey key : table == null ? List.<ForeignKey>of() : table.foreignKeys()) {
                if (found.add(key.parent())) {
                    open.add(key.parent());
                }
            }
        }
        return found;
    }
}
