package io.jetcdc.mysql.internal.binlog;

import io.jetcdc.CdcException;
import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.internal.spi.RefreshCause;
import io.jetcdc.mysql.internal.position.Point;
import io.jetcdc.mysql.internal.schema.ColumnDef;
import io.jetcdc.mysql.internal.schema.MySqlExclusions;
import io.jetcdc.mysql.internal.schema.Scope;
import io.jetcdc.mysql.internal.schema.TableDef;
import io.jetcdc.mysql.internal.server.MySqlServerInfo;
import io.jetcdc.mysql.internal.server.TableQueries;
import io.jetcdc.mysql.internal.wire.ServerError;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Has the server confirm each definition that came from DDL, or supply one that did not. The server shows the present,
 * so its answer holds once the log has reached the moment of asking with no further DDL for that table.
 */
final class Confirmations {
    private static final int AT_ONCE = 50;
    private static final long AFTER_LOCK_NANOS = TimeUnit.SECONDS.toNanos(5);

    private final MySqlServerInfo server;
    private final Scope scope;
    private final TableQueries tables;
    private final Delivery delivery;
    private final Set<TableId> unconfirmed = new LinkedHashSet<>();
    private final Set<TableId> absent = new HashSet<>();
    private final Map<TableId, @Nullable TableDef> answers = new HashMap<>();
    private Map<TableId, String> waiting = Map.of();
    private @Nullable Point answeredAt;
    private long askAt = System.nanoTime();

    Confirmations(MySqlServerInfo server, Delivery delivery) {
        this.server = server;
        this.scope = server.scope();
        this.tables = new TableQueries(server);
        this.delivery = delivery;
    }

    Map<TableId, String> waiting() {
        return waiting;
    }

    boolean isSettled() {
        return unconfirmed.isEmpty();
    }

    /** Drops the answers that DDL has overtaken. */
    void altered(Collection<TableId> ids) {
        answers.keySet().removeAll(ids);
        absent.removeAll(ids);
    }

    /** Takes up a new catalog, with the tables of it that matter. */
    void follow(Collection<TableId> captured, Collection<TableId> parents) {
        Map<TableId, String> unready = new LinkedHashMap<>();
        unconfirmed.clear();
        for (TableId id : Stream.concat(captured.stream(), parents.stream()).toList()) {
            TableDef table = delivery.catalog().tables().get(id);
            if (delivery.position().pendingFor(id) != null || absent.contains(id)) {
                continue;
            } else if (table == null || !table.isConfirmed()) {
                unconfirmed.add(id);
            } else if (!table.isKnown() && !table.isSequence() && scope.captures(id)) {
                unready.put(id, table.refusal(id).toString());
            }
        }
        waiting = unready;
    }

    /** Takes the next step between transactions, and returns the tables that got a definition with other foreign keys. */
    Set<TableId> advance(Point point) {
        if (answers.isEmpty() && !unconfirmed.isEmpty() && System.nanoTime() - askAt >= 0) {
            ask();
        }
        if (answers.isEmpty() || !point.includes(Objects.requireNonNull(answeredAt))) {
            return Set.of();
        }
        Set<TableId> surprises = new LinkedHashSet<>();
        Map<TableId, @Nullable TableDef> confirmed = new HashMap<>();
        answers.forEach((id, shown) -> {
            TableDef followed = delivery.catalog().tables().get(id);
            TableDef table = shown == null ? null : merge(id, followed, shown);
            confirmed.put(id, table);
            if (table == null) {
                absent.add(id);
            } else if (!(followed == null ? List.of() : followed.foreignKeys()).containsAll(table.foreignKeys())) {
                surprises.add(id);
            }
            if (scope.captures(id) && !deliversAlike(id, followed, table)) {
                delivery.listener().needsRefresh(id, RefreshCause.LOG_GAP);
            }
        });
        answers.clear();
        delivery.redefine(delivery.catalog().with(confirmed));
        return surprises;
    }

    private void ask() {
        for (TableId id : unconfirmed.stream().limit(AT_ONCE).toList()) {
            try {
                answers.put(id, tables.definition(server.session(), id));
            } catch (ServerError locked) {
                // The log has waited a second for this, and gets its turn before the next attempt.
                unconfirmed.remove(id);
                unconfirmed.add(id);
                askAt = System.nanoTime() + AFTER_LOCK_NANOS;
                break;
            }
        }
        answeredAt = server.end();
    }

    private TableDef merge(TableId id, @Nullable TableDef followed, TableDef shown) {
        if (shown.isDenied() && followed != null && followed.isKnown()) {
            // The log has all of a table that was made while it was followed, until the table must be read.
            return followed.from(TableDef.Origin.SERVER);
        } else if (!scope.captures(id)) {
            return shown;
        } else if (shown.isDenied()) {
            throw new CdcException(shown.refusal(id).toString());
        } else if (followed == null || !followed.isKnown()) {
            return MySqlExclusions.inherited(id, followed, shown, scope.filter());
        }
        List<ColumnDef> columns = shown.columns().stream()
                .map(column -> withRealLabels(column, followed.column(column.name())))
                .toList();
        return MySqlExclusions.copied(
                followed, shown.isKnown() ? shown.withColumns(columns) : shown.withColumns(followed.columns()));
    }

    private static ColumnDef withRealLabels(ColumnDef shown, @Nullable ColumnDef followed) {
        boolean same = followed != null
                && ColumnDef.width(shown.charset()) == 4
                && followed.labels().stream().map(Labels::asShown).toList().equals(shown.labels());
        return followed != null && same ? shown.withLabels(followed.labels()) : shown;
    }

    /** Tells whether the rows that were delivered by one definition are right by the other, or none will be. */
    private boolean deliversAlike(TableId id, @Nullable TableDef followed, @Nullable TableDef table) {
        if (table == null || !table.isKnown()) {
            return table != null || followed == null;
        }
        return followed != null
                && followed.isKnown()
                && followed.schema(id, scope.filter()).equals(table.schema(id, scope.filter()))
                && charsets(id, followed).equals(charsets(id, table));
    }

    private List<String> charsets(TableId id, TableDef table) {
        return table.captured(id, scope.filter()).stream()
                .map(ColumnDef::charset)
                .toList();
    }
}
