package io.jetcdc.mysql.internal.ddl;

import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.mysql.internal.schema.MySqlCatalog;
import io.jetcdc.mysql.internal.schema.MySqlExclusions;
import io.jetcdc.mysql.internal.schema.Scope;
import io.jetcdc.mysql.internal.schema.TableDef;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What one statement did. */
public final class Effects {
    private final MySqlCatalog before;
    private final Scope scope;
    private final Map<TableId, @Nullable TableDef> changed = new LinkedHashMap<>();
    private final Set<TableId> redefined = new LinkedHashSet<>();
    private final Map<TableId, TableId> origins = new HashMap<>();
    private final Map<String, @Nullable String> databases = new HashMap<>();
    private final Set<TableId> emptied = new LinkedHashSet<>();
    private final Set<TableId> unlogged = new LinkedHashSet<>();
    private final Set<TableId> written = new LinkedHashSet<>();
    private final Set<String> touchedColumns = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);

    Effects(MySqlCatalog before, Scope scope) {
        this.before = before;
        this.scope = scope;
    }

    /** Returns the followed tables whose rows may have another layout now, or that came or went. */
    public Set<TableId> redefined() {
        return redefined;
    }

    /** Returns every table that DDL did anything to. */
    public Set<TableId> affected() {
        Set<TableId> all = new LinkedHashSet<>(changed.keySet());
        all.addAll(emptied);
        all.addAll(unlogged);
        return all;
    }

    /** Returns the databases that came, went or changed their default. */
    public Set<String> databases() {
        return databases.keySet();
    }

    /** Returns the name that a table had before the statement. */
    public TableId origin(TableId table) {
        return origins.getOrDefault(table, table);
    }

    /** Returns the tables that were truncated or replaced by an empty one. */
    public Set<TableId> emptied() {
        return emptied;
    }

    /** Returns the tables that DDL may have moved rows into or out of, without logging them. */
    public Set<TableId> unlogged() {
        return unlogged;
    }

    /** Returns the tables and views that the statement may have written to, being logged in place of its rows. */
    public Set<TableId> written() {
        return written;
    }

    /** Returns the old and new names of the altered table's columns that are not proved to hold what they held. */
    public Set<String> touchedColumns() {
        return touchedColumns;
    }

    public MySqlCatalog catalog() {
        if (changed.isEmpty() && databases.isEmpty()) {
            return before;
        }
        Map<String, String> charsets = new HashMap<>(before.databases());
        databases.forEach((name, charset) -> charsets.compute(name, (same, old) -> charset));
        return new MySqlCatalog(charsets, before.with(changed).tables());
    }

    /** Returns a table's definition, with its excluded columns marked. */
    @Nullable
    TableDef table(TableId id) {
        TableDef table =
                changed.containsKey(id) ? changed.get(id) : before.tables().get(id);
        return table == null ? null : MySqlExclusions.marked(id, table, scope.filter());
    }

    void define(TableId id, @Nullable TableDef table) {
        if (amend(id, table)) {
            redefined.add(id);
            // A foreign key follows the renaming of the columns that it refers to.
            childrenOf(id).forEach((child, definition) -> changed.put(child, definition.unconfirmed()));
        }
    }

    /** Notes a definition that lays out rows as the one before did, and tells whether the table is followed. */
    boolean amend(TableId id, @Nullable TableDef table) {
        // The parent of a foreign key is followed wherever it lies.
        boolean followed = scope.follows(id.database()) || before.tables().containsKey(id);
        if (followed) {
            changed.put(id, table);
        }
        return followed;
    }

    void rename(TableId from, TableId to) {
        TableDef table = table(from);
        TableId origin = origin(from);
        define(from, null);
        origins.remove(from);
        define(to, table == null ? TableDef.unknown("it was renamed from " + from) : table.unconfirmed());
        origins.put(to, origin);
        // Whether a foreign key follows its parent depends on the session's settings.
        childrenOf(from)
                .forEach((child, definition) -> changed.put(
                        child,
                        definition
                                .unconfirmed()
                                .withForeignKeys(definition.foreignKeys().stream()
                                        .flatMap(key ->
                                                key.parent().equals(from) ? Stream.of(key, key.to(to)) : Stream.of(key))
                                        .distinct()
                                        .toList())));
    }

    String charset(String database) {
        return before.databases().getOrDefault(database, "");
    }

    void defineDatabase(String database, @Nullable String charset) {
        if (scope.follows(database)) {
            databases.put(database, charset);
        }
    }

    List<TableId> tablesIn(String database) {
        return before.tables().keySet().stream()
                .filter(id -> id.database().equals(database))
                .sorted(Comparator.comparing(TableId::table))
                .toList();
    }

    private Map<TableId, TableDef> childrenOf(TableId parent) {
        Map<TableId, TableDef> children = new HashMap<>();
        BiConsumer<TableId, @Nullable TableDef> visit = (id, table) -> {
            if (table != null
                    && !table.foreignKeys().isEmpty()
                    && table.foreignKeys().stream().anyMatch(key -> key.parent().equals(parent))) {
                children.put(id, table);
            }
        };
        before.tables().forEach(visit);
        children.keySet().removeAll(changed.keySet());
        changed.forEach(visit);
        return children;
    }
}
