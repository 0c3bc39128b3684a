package io.jetcdc.mysql.internal.binlog;

import io.jetcdc.CdcException;
import io.jetcdc.internal.model.row.Absent;
import io.jetcdc.internal.model.row.TableSchema;
import io.jetcdc.mysql.internal.schema.ColumnDef;
import io.jetcdc.mysql.internal.schema.TableDef;
import io.jetcdc.mysql.internal.server.MySqlServerInfo;
import io.jetcdc.mysql.internal.value.Conditions;
import io.jetcdc.mysql.internal.value.DoubtfulLabel;
import io.jetcdc.mysql.internal.wire.ServerError;
import io.jetcdc.mysql.internal.wire.SqlText;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Finds the labels that a definition shows with a question mark. Nothing but a row tells the real one, so the row of the
 * change is asked, once for each label. If it has changed again since, the value is missing, and that change follows.
 */
final class Labels {
    private static final int MAX_KNOWN = 10_000;

    private final MySqlServerInfo server;
    private final Map<List<Object>, String> known = new HashMap<>();

    Labels(MySqlServerInfo server) {
        this.server = server;
    }

    /** Replaces each {@link DoubtfulLabel} of a row by its text, or by {@link Absent}. */
    void resolve(TableSchema schema, TableDef table, @Nullable Object @Nullable [] row) {
        for (int i = 0; row != null && i < row.length; i++) {
            if (row[i] instanceof DoubtfulLabel label) {
                if (known.size() > MAX_KNOWN) {
                    forget();
                }
                String text =
                        known.computeIfAbsent(List.of(schema.id(), label), absent -> ask(schema, table, row, label));
                row[i] = text == null ? Absent.VALUE : text;
            }
        }
    }

    void forget() {
        known.clear();
    }

    private @Nullable String ask(TableSchema schema, TableDef table, @Nullable Object[] row, DoubtfulLabel label) {
        List<ColumnDef> key = table.keyColumns(schema.id(), server.scope().filter());
        boolean byKey = !key.isEmpty() && key.stream().allMatch(Conditions::canMatch);
        String column = SqlText.name(label.column().name());
        try {
            return server
                    .session()
                    .query("SELECT " + column + " FROM " + SqlText.name(schema.id()) + " WHERE " + column + " + 0 = "
                            + label.number() + (byKey ? " AND " + Conditions.equal(key, schema.keyOf(row)) : "")
                            + " LIMIT 1")
                    .stream()
                    .map(found -> found.get(0))
                    .filter(text -> asShown(text).equals(asShown(label.shown())))
                    .findFirst()
                    .orElse(null);
        } catch (ServerError e) {
            // The table has been altered since, or is being altered, and a refresh follows.
            if (e.isLockConflict()) {
                return ask(schema, table, row, label);
            } else if (e.isAccessDenied()) {
                throw new CdcException(TableDef.DENIED.refusal(schema.id()).toString(), e);
            }
            return null;
        }
    }

    /** Returns a label as the server shows it in a definition. */
    static String asShown(String label) {
        return label.replaceAll("[\\x{10000}-\\x{10FFFF}]", "?");
    }
}
