package io.jetcdc.mysql.internal.ddl;

import io.jetcdc.internal.model.row.TableId;
import java.util.LinkedHashSet;
import java.util.Set;

/** Finds the tables that a statement writes to, when a session logged it in place of its rows. */
final class DataStatement {
    private DataStatement() {}

    /** Tells whether the statement is one that writes rows. */
    static boolean addTargets(Tokens tokens, Effects effects) {
        if (tokens.takeAny("INSERT", "REPLACE")) {
            tokens.takeAny("LOW_PRIORITY", "DELAYED", "HIGH_PRIORITY");
            tokens.take("IGNORE");
            tokens.take("INTO");
            effects.written().add(tokens.table());
        } else if (tokens.take("LOAD")) {
            while (!tokens.atEnd() && !tokens.take("INTO", "TABLE")) {
                tokens.next();
            }
            effects.written().add(tokens.table());
        } else if (tokens.atAny("UPDATE", "DELETE", "WITH")) {
            effects.written().addAll(mentioned(tokens));
        } else if (tokens.takeAny("SELECT", "DO")) {
            // The call of a stored function that wrote something, most likely in its own database.
            for (TableId function : mentioned(tokens)) {
                effects.written().add(function);
                effects.written().addAll(effects.tablesIn(function.database()));
            }
        } else {
            return false;
        }
        return true;
    }

    /** Returns every name in the rest of a statement, read as a table's. */
    static Set<TableId> mentioned(Tokens tokens) {
        Set<TableId> names = new LinkedHashSet<>();
        while (!tokens.atEnd()) {
            if (tokens.peek(0).isName()
                    && (!tokens.peek(1).is(".") || tokens.peek(2).isName())) {
                names.add(tokens.table());
            } else {
                tokens.next();
            }
        }
        return names;
    }
}
