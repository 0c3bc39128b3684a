package io.jetcdc.mysql.internal.position;

import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.mysql.internal.schema.MySqlCatalog;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A place between two transactions, with the table definitions needed to read on. */
public record BinlogPosition(Point point, MySqlCatalog catalog, List<Pending> pending, Bindings bindings) {
    /** Moves to a later point, where pending definitions may take effect. */
    public BinlogPosition at(Point next, MySqlCatalog nextCatalog, Bindings nextBindings) {
        if (pending.isEmpty()) {
            return new BinlogPosition(next, nextCatalog, pending, nextBindings);
        }
        MySqlCatalog current = nextCatalog;
        List<Pending> later = new ArrayList<>();
        for (Pending definitions : pending) {
            if (next.includes(definitions.from())) {
                current = current.with(definitions.tables());
            } else {
                later.add(definitions);
            }
        }
        return new BinlogPosition(
                next, current, later.size() == pending.size() ? pending : List.copyOf(later), nextBindings);
    }

    /** Returns what a table's definition waits for, if anything. */
    public @Nullable Pending pendingFor(TableId table) {
        Pending found = null;
        for (Pending definitions : pending) {
            if (definitions.tables().containsKey(table)) {
                found = definitions;
            }
        }
        return found;
    }

    @Override
    public String toString() {
        return point.toString();
    }
}
