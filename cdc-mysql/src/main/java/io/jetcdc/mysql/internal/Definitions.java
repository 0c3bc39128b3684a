package io.jetcdc.mysql.internal;

import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.internal.spi.ConnectionLostException;
import io.jetcdc.mysql.internal.binlog.LogSearch;
import io.jetcdc.mysql.internal.position.Bindings;
import io.jetcdc.mysql.internal.position.BinlogPosition;
import io.jetcdc.mysql.internal.position.Pending;
import io.jetcdc.mysql.internal.position.Point;
import io.jetcdc.mysql.internal.schema.MySqlCatalog;
import io.jetcdc.mysql.internal.schema.Scope;
import io.jetcdc.mysql.internal.schema.TableDef;
import io.jetcdc.mysql.internal.server.MySqlServerInfo;
import io.jetcdc.mysql.internal.server.TableQueries;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Ties the server's table definitions to places in the binlog, without a lock. A definition that was read after a point
 * holds at that point if the log has no DDL for the table from there on; one that has is read again.
 */
final class Definitions {
    private static final int MAX_ROUNDS = 50;

    private final MySqlServerInfo server;
    private final TableQueries tables;
    private final LogSearch search;

    Definitions(MySqlServerInfo server) {
        this.server = server;
        this.tables = new TableQueries(server);
        this.search = new LogSearch(server);
    }

    /** Returns the position at the end of the log. */
    BinlogPosition now() {
        return at(server.end(), true);
    }

    /** Returns the position at an earlier point. A table that was altered since is unknown until its last DDL. */
    BinlogPosition inThePast(Point start) {
        return at(start, false);
    }

    private BinlogPosition at(Point start, boolean mayLeaveOut) {
        Point readAfter = server.end();
        Map<String, String> databases = new HashMap<>(tables.databases());
        Map<TableId, @Nullable TableDef> current = read(followed());
        addParents(current);
        LogSearch.Ddl ddl = search.ddlAfter(start);

        Map<TableId, @Nullable TableDef> atStart = new HashMap<>(current);
        List<Pending> pending = new ArrayList<>();
        Set<TableId> unsettled = new HashSet<>();

        if (!mayLeaveOut) {
            // Their defaults are known only as they are now.
            databases.keySet().removeAll(ddl.databases().keySet());
        }
        ddl.tables().forEach((id, last) -> {
            atStart.put(id, null);
            if (!mayLeaveOut && readAfter.includes(last)) {
                pending.add(new Pending(last, Collections.singletonMap(id, current.get(id)), false));
            } else {
                unsettled.add(id);
            }
        });
        pending.addAll(settle(unsettled, mayLeaveOut));
        return new BinlogPosition(
                ddl.start(), new MySqlCatalog(databases, Map.of()).with(atStart), List.copyOf(pending), Bindings.NONE);
    }

    /** Returns the tables of the databases that hold a captured one, since any of them may be renamed into its place. */
    private List<TableId> followed() {
        Scope scope = server.scope();
        List<TableId> all =
                tables.followed().stream().map(TableQueries.Listed::id).toList();
        Set<String> databases =
                all.stream().filter(scope::captures).map(TableId::database).collect(Collectors.toSet());
        return all.stream()
                .filter(id -> databases.contains(id.database()) || scope.isMappingTable(id))
                .toList();
    }

    /** Adds the parents of foreign keys in other databases. DDL there is not looked for, so they await confirmation. */
    private void addParents(Map<TableId, @Nullable TableDef> definitions) {
        List<TableId> captured =
                definitions.keySet().stream().filter(server.scope()::captures).toList();
        while (true) {
            Set<TableId> parents = MySqlCatalog.EMPTY.with(definitions).ancestors(captured);
            parents.removeAll(definitions.keySet());
            if (parents.isEmpty()) {
                return;
            }
            read(parents).forEach((id, table) -> definitions.put(id, table == null ? null : table.unconfirmed()));
        }
    }

    /** Makes sure that a position has, or will have, a definition for each of the tables. */
    BinlogPosition adopt(BinlogPosition position, List<TableId> adopted) {
        Map<String, String> databases = new HashMap<>(tables.databases());
        databases.putAll(position.catalog().databases());
        List<Pending> pending = new ArrayList<>(position.pending());
        pending.addAll(settle(new HashSet<>(adopted), true));
        return new BinlogPosition(
                position.point(),
                new MySqlCatalog(databases, position.catalog().tables()),
                List.copyOf(pending),
                position.bindings());
    }

    private List<Pending> settle(Set<TableId> unsettled, boolean skipUntilThen) {
        List<Pending> pending = new ArrayList<>();
        for (int round = 0; !unsettled.isEmpty(); round++) {
            if (round == MAX_ROUNDS) {
                throw new ConnectionLostException("The definitions of " + unsettled + " change without a pause.", null);
            }
            Point from = server.end();
            Map<TableId, @Nullable TableDef> settled = read(unsettled);
            settled.keySet().removeAll(search.ddlAfter(from).tables().keySet());
            if (!settled.isEmpty()) {
                pending.add(new Pending(from, settled, skipUntilThen));
            }
            unsettled.removeAll(settled.keySet());
        }
        return pending;
    }

    private Map<TableId, @Nullable TableDef> read(Collection<TableId> ids) {
        Map<TableId, @Nullable TableDef> definitions = new HashMap<>();
        ids.forEach(id -> definitions.put(id, tables.definition(id)));
        return definitions;
    }
}
