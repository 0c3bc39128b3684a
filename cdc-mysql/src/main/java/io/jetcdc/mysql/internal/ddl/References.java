package io.jetcdc.mysql.internal.ddl;

import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.mysql.internal.schema.ForeignKey;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads what follows REFERENCES in a foreign key. */
final class References {
    private References() {}

    /** Returns the key, or null if it changes no row. A parent without a database lies in the child's. */
    static @Nullable ForeignKey read(Tokens tokens, TableId child, List<String> columns) {
        TableId parent = tokens.table(child.database());
        List<String> parentColumns = tokens.at("(") ? names(tokens) : List.of();
        ForeignKey.Action onDelete = ForeignKey.Action.NONE;
        ForeignKey.Action onUpdate = ForeignKey.Action.NONE;
        while (true) {
            if (tokens.take("MATCH")) {
                tokens.next();
            } else if (tokens.take("ON", "DELETE")) {
                onDelete = action(tokens);
            } else if (tokens.take("ON", "UPDATE")) {
                onUpdate = action(tokens);
            } else {
                boolean passive = onDelete == ForeignKey.Action.NONE && onUpdate == ForeignKey.Action.NONE;
                return passive ? null : new ForeignKey(columns, parent, parentColumns, onDelete, onUpdate);
            }
        }
    }

    static List<String> names(Tokens tokens) {
        List<String> names = new ArrayList<>();
        tokens.expect("(");
        do {
            names.add(tokens.name());
            tokens.skipItem();
        } while (tokens.take(","));
        tokens.expect(")");
        return List.copyOf(names);
    }

    private static ForeignKey.Action action(Tokens tokens) {
        if (tokens.take("CASCADE")) {
            return ForeignKey.Action.CASCADE;
        } else if (tokens.take("SET", "NULL")) {
            return ForeignKey.Action.SET_NULL;
        }
        tokens.takeAny("NO", "SET");
        tokens.next();
        return ForeignKey.Action.NONE;
    }
}
