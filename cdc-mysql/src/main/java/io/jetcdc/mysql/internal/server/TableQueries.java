package io.jetcdc.mysql.internal.server;

import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.internal.spi.Collation;
import io.jetcdc.mysql.internal.ddl.Interpreter;
import io.jetcdc.mysql.internal.schema.ColumnDef;
import io.jetcdc.mysql.internal.schema.Scope;
import io.jetcdc.mysql.internal.schema.TableDef;
import io.jetcdc.mysql.internal.wire.MySqlSession;
import io.jetcdc.mysql.internal.wire.ServerError;
import io.jetcdc.mysql.internal.wire.SqlText;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What the server says of its tables now. */
public final class TableQueries {
    private static final int WEIGHTS_AT_ONCE = 200;

    private final MySqlServerInfo server;

    /** A table or a sequence that the user can see. */
    public record Listed(TableId id, String engine, boolean sequence) {
        /** Tells whether a consistent read sees the table as of one moment; a BLACKHOLE is always empty. */
        public boolean hasViews() {
            return engine.equalsIgnoreCase("InnoDB") || engine.equalsIgnoreCase("BLACKHOLE");
        }
    }

    public TableQueries(MySqlServerInfo server) {
        this.server = server;
    }

    /** Returns the tables of all followed databases. */
    public List<Listed> followed() {
        String names = databases().keySet().stream().map(SqlText::literal).collect(Collectors.joining(","));
        return names.isEmpty() ? List.of() : list("TABLE_SCHEMA IN (" + names + ")");
    }

    public List<Listed> captured() {
        Scope scope = server.scope();
        return followed().stream()
                .filter(table -> !table.sequence && scope.captures(table.id))
                .toList();
    }

    public @Nullable Listed find(TableId id) {
        return list(where(id)).stream()
                .filter(table -> table.id.equals(id))
                .findFirst()
                .orElse(null);
    }

    private List<Listed> list(String condition) {
        Scope scope = server.scope();
        return server
                .session()
                .query("SELECT TABLE_SCHEMA, TABLE_NAME, ENGINE, TABLE_TYPE FROM information_schema.TABLES WHERE "
                        + condition + " AND TABLE_TYPE NOT IN ('VIEW', 'TEMPORARY') ORDER BY 1, 2")
                .stream()
                .map(row -> new Listed(
                        scope.id(row.get(0), row.get(1)), row.get(2), row.get(3).equals("SEQUENCE")))
                .filter(table -> scope.follows(table.id.database()))
                .toList();
    }

    static String where(TableId id) {
        return "TABLE_SCHEMA = " + SqlText.literal(id.database()) + " AND TABLE_NAME = " + SqlText.literal(id.table());
    }

    /** Returns the default character set of each followed database. */
    public Map<String, String> databases() {
        Scope scope = server.scope();
        Map<String, String> databases = new HashMap<>();
        for (List<String> row : server.session()
                .query("SELECT SCHEMA_NAME, DEFAULT_CHARACTER_SET_NAME FROM information_schema.SCHEMATA")) {
            if (scope.follows(scope.fold(row.get(0)))) {
                databases.put(scope.fold(row.get(0)), ColumnDef.charsetNamed(row.get(1)));
            }
        }
        return databases;
    }

    public long estimateRows(TableId id) {
        return server
                .session()
                .query("SELECT IFNULL(TABLE_ROWS, 0) FROM information_schema.TABLES WHERE " + where(id))
                .stream()
                .mapToLong(row -> Long.parseUnsignedLong(row.get(0)))
                .findFirst()
                .orElse(0);
    }

    /**
     * Returns a table's definition, or null if there is no such table. Unlike {@code information_schema}, this waits for
     * DDL that is logged but not yet committed.
     */
    public @Nullable TableDef definition(TableId id) {
        while (true) {
            try {
                return definition(server.session(), id);
            } catch (ServerError e) {
                if (!e.isLockConflict()) {
                    throw e;
                }
            }
        }
    }

    /** Does the same on a given connection, but throws if it has waited a second for a lock. */
    public @Nullable TableDef definition(MySqlSession session, TableId id) {
        try {
            List<String> shown = session.row("SHOW CREATE TABLE " + SqlText.name(id));
            boolean view = shown.size() > 2;
            return view ? null : Interpreter.definition(id.database(), shown.get(1), server.scope());
        } catch (ServerError e) {
            if (e.isLockConflict()) {
                throw e;
            } else if (e.isNoSuchTable()) {
                return null;
            }
            return e.isAccessDenied()
                    ? GrantedColumns.definition(server, id)
                    : TableDef.unknown(String.valueOf(e.getMessage())).from(TableDef.Origin.SERVER);
        }
    }

    /** Tells whether the user can see a view, a trigger or a stored function behind any of some names. */
    public boolean mayWriteElsewhere(Collection<TableId> names) {
        return names.stream().anyMatch(name -> {
            String database = SqlText.literal(name.database());
            String object = SqlText.literal(name.table());
            return !server.session()
                    .query("SELECT 1 FROM information_schema.TABLES WHERE " + where(name) + " AND TABLE_TYPE = 'VIEW'"
                            + " UNION ALL SELECT 1 FROM information_schema.TRIGGERS WHERE EVENT_OBJECT_SCHEMA = "
                            + database
                            + " AND EVENT_OBJECT_TABLE = " + object
                            + " UNION ALL SELECT 1 FROM information_schema.ROUTINES WHERE ROUTINE_SCHEMA = " + database
                            + " AND ROUTINE_NAME = " + object)
                    .isEmpty();
        });
    }

    /** Returns the collation of a column of text. */
    public static String collation(MySqlSession session, TableId id, ColumnDef column) {
        return session.value(
                "SELECT COLLATION(MIN(" + SqlText.name(column.name()) + ")) FROM " + SqlText.name(id) + " WHERE FALSE");
    }

    /** Returns the collations of a table's columns, without waiting for DDL. */
    public Map<String, Collation> collations(TableId id) {
        return server
                .session()
                .query("SELECT COLUMN_NAME, COLLATION_NAME FROM information_schema.COLUMNS WHERE " + where(id)
                        + " AND COLLATION_NAME IS NOT NULL")
                .stream()
                .collect(Collectors.toMap(row -> row.get(0), row -> new Collation(row.get(1)), (one, other) -> one));
    }

    /** Returns texts that are equal exactly where the given ones are in a collation. */
    public List<String> weights(String collation, List<String> texts) {
        String charset = SqlText.name(collation.split("_", -1)[0]);
        List<String> weights = new ArrayList<>();
        for (int from = 0; from < texts.size(); from += WEIGHTS_AT_ONCE) {
            weights.addAll(server.session()
                    .row(texts.subList(from, Math.min(texts.size(), from + WEIGHTS_AT_ONCE)).stream()
                            .map(text -> "CONVERT(" + SqlText.literal(text) + " USING " + charset + ") COLLATE "
                                    + SqlText.name(collation))
                            // Trailing spaces have a weight even where the collation ignores them.
                            .map(text -> "HEX(WEIGHT_STRING(IF(" + text + " = RTRIM(" + text + "), RTRIM(" + text
                                    + "), " + text + ")))")
                            .collect(Collectors.joining(", ", "SELECT ", ""))));
        }
        return weights;
    }

    /** Tells, without taking a lock, whether the user may lock a database's tables. */
    public boolean mayLock(String database) {
        try {
            server.session().query("LOCK TABLES " + SqlText.name(database) + ".`jet cdc: no such table` READ");
            server.session().query("UNLOCK TABLES");
            return true;
        } catch (ServerError e) {
            return e.code() != 1044;
        }
    }
}
