package io.jetcdc.mysql.internal.binlog;

import com.hazelcast.logging.ILogger;
import io.jetcdc.internal.model.row.Column;
import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.internal.model.row.TableSchema;
import io.jetcdc.internal.spi.RefreshCause;
import io.jetcdc.mysql.internal.cascade.CascadeGraph;
import io.jetcdc.mysql.internal.cascade.Cascades;
import io.jetcdc.mysql.internal.ddl.Effects;
import io.jetcdc.mysql.internal.ddl.Interpreter;
import io.jetcdc.mysql.internal.ddl.LoggedStatement;
import io.jetcdc.mysql.internal.position.Point;
import io.jetcdc.mysql.internal.schema.MySqlCatalog;
import io.jetcdc.mysql.internal.schema.MySqlExclusions;
import io.jetcdc.mysql.internal.schema.Scope;
import io.jetcdc.mysql.internal.schema.TableDef;
import io.jetcdc.mysql.internal.server.MySqlServerInfo;
import io.jetcdc.mysql.internal.server.TableQueries;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Applies a logged statement to the definitions, and tells the listener what it means for captured tables. A table is
 * read again unless the statement is proved to leave its captured columns as they were.
 */
final class SchemaChanges {
    private final MySqlServerInfo server;
    private final Scope scope;
    private final Decoders decoders;
    private final Delivery delivery;
    private final Cascades cascades;
    private final Confirmations confirmations;
    private final ILogger logger;
    private final Map<TableId, Boolean> kept = new HashMap<>();
    private @Nullable MySqlCatalog followed;
    private List<TableId> captured = List.of();
    private boolean warned;

    SchemaChanges(MySqlServerInfo server, Decoders decoders, Delivery delivery, Cascades cascades, ILogger logger) {
        this.server = server;
        this.scope = server.scope();
        this.decoders = decoders;
        this.delivery = delivery;
        this.cascades = cascades;
        this.confirmations = new Confirmations(server, delivery);
        this.logger = logger;
        followCatalog();
    }

    Confirmations confirmations() {
        return confirmations;
    }

    /** Has the server confirm definitions, between transactions, and tells whether the catalog has changed. */
    boolean confirm(Point point) {
        followCatalog();
        Set<TableId> surprises = confirmations.advance(point);
        boolean changed = followCatalog();
        for (TableId id : surprises) {
            // It has had a foreign key that was not watched.
            CascadeGraph.Node node = cascades.graph().node(id);
            for (TableId table :
                    node == null ? Set.<TableId>of() : cascades.graph().capturedFrom(node)) {
                delivery.listener().needsRefresh(table, RefreshCause.LOG_GAP);
            }
        }
        return changed;
    }

    /** Notes rows of a captured table that no DDL has made known, as one that the user cannot see. */
    void found(TableId id) {
        confirmations.altered(List.of(id));
        delivery.redefine(delivery.catalog().with(Map.of(id, TableDef.unknown("it was not known"))));
        followCatalog();
    }

    /** A restart empties the MEMORY tables, which the server logs only once someone opens them. */
    void serverStarted() {
        for (TableId id : captured) {
            if (Objects.requireNonNull(delivery.catalog().tables().get(id))
                    .engine()
                    .equals("memory")) {
                delivery.listener().needsRefresh(id, RefreshCause.LOG_GAP);
            }
        }
    }

    void apply(Query query) {
        LoggedStatement statement = query.statement(server);
        MySqlCatalog before = delivery.catalog();
        Effects effects = Interpreter.run(statement, before, scope);
        if (!effects.written().isEmpty()) {
            wrote(effects.written(), query);
        }
        delivery.redefine(effects.catalog());
        confirmations.altered(effects.affected());
        for (TableId id : effects.affected()) {
            CascadeGraph.Node node = cascades.graph().node(id);
            boolean rowsChanged = effects.emptied().contains(id)
                    || effects.unlogged().contains(id)
                    || effects.redefined().contains(id);
            if (node != null && rowsChanged) {
                cascades.changedUnseen(node, false);
            }
            if (isDelivered(id)) {
                report(id, before.tables().get(id), effects, statement.sql());
            }
        }
        followCatalog();
    }

    @SuppressWarnings("ReferenceEquality") // A catalog is replaced whenever it changes.
    private boolean followCatalog() {
        MySqlCatalog catalog = delivery.catalog();
        if (catalog == followed) {
            return false;
        }
        followed = catalog;
        kept.keySet().retainAll(catalog.tables().keySet());
        captured = catalog.tables().keySet().stream()
                .filter(id -> kept.computeIfAbsent(id, scope::captures))
                .toList();
        cascades.follow(server.logsCascades() ? CascadeGraph.EMPTY : CascadeGraph.of(catalog, captured, scope));
        confirmations.follow(captured, cascades.graph().tables());
        return true;
    }

    private boolean isDelivered(TableId id) {
        return scope.captures(id) && !delivery.skips(id);
    }

    /** Handles a statement that a session logged in place of its rows. */
    private void wrote(Set<TableId> targets, Query query) {
        targets.stream()
                .filter(id -> captured.contains(id) && isDelivered(id))
                .forEach(id -> delivery.gap(
                        id,
                        "a session logged a statement in place of its rows",
                        "keep binlog_format=ROW in every session"));
        if (mayReachCaptured(targets, query.updatedDatabases())) {
            if (!warned) {
                warned = true;
                logger.warning(
                        "The statement at " + delivery.position() + " was logged in place of its rows, and may have"
                                + " reached a captured table through a view, a trigger or a foreign key. Each such statement has"
                                + " every table read again. Remedy: keep binlog_format=ROW in every session.");
            }
            cascades.forget();
            captured.forEach(delivery::lacksChanges);
        }
    }

    private boolean mayReachCaptured(Set<TableId> targets, @Nullable List<String> updatedDatabases) {
        Set<String> watched = Stream.concat(captured.stream(), cascades.graph().tables().stream())
                .map(TableId::database)
                .collect(Collectors.toSet());
        if (updatedDatabases != null) {
            return updatedDatabases.stream().map(scope::fold).anyMatch(watched::contains);
        }
        List<TableId> ordinary = targets.stream()
                .filter(id -> !Scope.isSystem(id.database()) && !id.database().isEmpty())
                .toList();
        return ordinary.stream().anyMatch(id -> watched.contains(id.database()))
                || new TableQueries(server).mayWriteElsewhere(ordinary);
    }

    private void report(TableId id, @Nullable TableDef old, Effects effects, String sql) {
        TableDef now = delivery.catalog().tables().get(id);
        if (Objects.requireNonNullElse(now == null ? old : now, TableDef.DENIED).isSequence()) {
            return;
        }
        boolean replaced = !effects.origin(id).equals(id);
        boolean emptied = effects.emptied().contains(id);
        if (now != null && (replaced || (emptied && effects.redefined().contains(id)))) {
            now = MySqlExclusions.inherited(id, old, now, scope.filter());
            delivery.redefine(delivery.catalog().with(Map.of(id, now)));
        }
        TableSchema before = old != null && old.isKnown() ? decoders.schema(id, old) : null;
        TableSchema after = now != null && now.isKnown() ? decoders.schema(id, now) : null;
        // From a start in the past, a table may exist although its definition at that time is not known.
        boolean existed = old != null
                || (delivery.position().pendingFor(id) != null
                        && !effects.redefined().contains(id));
        if (existed && (emptied || (old != null && now == null))) {
            delivery.transaction().truncate(before == null ? new TableSchema(id, List.of()) : before);
        }
        if (!Objects.equals(before, after) && (now == null || now.isKnown())) {
            delivery.transaction().schemaChange(before, after, sql);
        }
        // A table whose definition is not known is read once the server has supplied it.
        if (now != null && (replaced || effects.unlogged().contains(id))) {
            delivery.transaction().needsRefresh(id, RefreshCause.ROWS_MOVED);
        } else if (before != null && after != null && !emptied && mayDiffer(before, after, effects.touchedColumns())) {
            delivery.transaction().needsRefresh(id, RefreshCause.ROWS_ALTERED);
        }
    }

    /** Tells whether rows that were delivered may now have another key, other columns or other values. */
    private static boolean mayDiffer(TableSchema before, TableSchema after, Set<String> touched) {
        return !before.keyShape().equals(after.keyShape())
                || Stream.concat(before.columns().stream(), after.columns().stream())
                        .map(Column::name)
                        .anyMatch(touched::contains)
                || !after.columns().stream()
                        .map(Column::name)
                        .toList()
                        .containsAll(before.columns().stream().map(Column::name).toList());
    }
}
