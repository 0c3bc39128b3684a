package io.jetcdc.mysql.internal.schema;

import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.internal.spi.Finding;
import io.jetcdc.internal.spi.NameFilter;
import io.jetcdc.internal.spi.TableFilter;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Keeps an excluded column excluded when it or its table gets a name that the exclude list does not match. */
public final class MySqlExclusions {
    private MySqlExclusions() {}

    /** Returns a definition whose excluded columns carry the names that they are excluded under. */
    public static TableDef marked(TableId id, TableDef table, TableFilter filter) {
        return table.withColumns(table.columns().stream()
                .map(column -> column.kind() == Kind.HIDDEN
                        ? column
                        : column.excludedAs(filter.exclusion(id, column.name(), markOf(column))))
                .toList());
    }

    public static boolean hasAny(TableId id, TableDef table, TableFilter filter) {
        return marked(id, table, filter).columns().stream()
                .anyMatch(column -> !markOf(column).isEmpty());
    }

    /** Returns a definition whose columns are excluded where their namesakes in a marked one are. */
    public static TableDef copied(TableDef marked, TableDef table) {
        return table.withColumns(table.columns().stream()
                .map(column -> {
                    ColumnDef namesake = marked.column(column.name());
                    return namesake == null || !markOf(column).isEmpty() ? column : column.excludedAs(markOf(namesake));
                })
                .toList());
    }

    /** Does the same for a table that takes another's place or none's, and stops where an excluded column is lost. */
    public static TableDef inherited(TableId id, @Nullable TableDef earlier, TableDef table, TableFilter filter) {
        TableDef old = marked(id, earlier == null ? TableDef.DENIED : earlier, filter);
        if (!table.isKnown()) {
            return table.columns().isEmpty() ? table.withColumns(old.columns()) : table;
        }
        TableDef heir = copied(old, table);
        if (heir.isPartial()) {
            return heir;
        }
        Map<String, String> names =
                heir.columns().stream().collect(Collectors.toMap(ColumnDef::name, MySqlExclusions::markOf));
        filter.requireExclusions(
                id,
                old.columns().stream()
                        .filter(column -> !markOf(column).isEmpty()
                                && heir.column(column.name()) == null
                                && !names.containsValue(markOf(column)))
                        .map(ColumnDef::name)
                        .toList(),
                names,
                heir.captured(id, filter).stream()
                        .map(ColumnDef::name)
                        .filter(name -> old.column(name) == null && !heir.key().contains(name))
                        .toList());
        return heir;
    }

    /**
     * Returns how many columns that the user cannot see a table may have. Their names are not known, so each needs an
     * exclude pattern of its own that matches no visible one. An include list has been checked at the start.
     */
    public static long hiddenAllowed(TableId id, TableDef table, TableFilter filter) {
        return filter.columns().include().isEmpty()
                ? filter.columns().exclude().stream()
                        .filter(pattern -> mayMatchHidden(pattern, id, table))
                        .count()
                : Long.MAX_VALUE;
    }

    public static boolean mayMatchHidden(Pattern pattern, TableId id, TableDef table) {
        Matcher start = NameFilter.matcher(pattern, id + ".");
        return table.isPartial()
                && (start.matches() || start.hitEnd())
                && table.columns().stream()
                        .noneMatch(column -> column.kind() != Kind.HIDDEN
                                && NameFilter.matcher(pattern, id + "." + column.name())
                                        .matches());
    }

    public static Finding tooManyHidden(TableId id) {
        return Finding.error(
                "The user may read only some columns of " + id
                        + ", and the column lists do not leave out all the others.",
                "GRANT SELECT on the missing columns, or give setColumnExcludeList a pattern for each.");
    }

    private static String markOf(ColumnDef column) {
        return column.traits().excludedAs();
    }
}
