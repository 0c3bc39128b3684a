package io.jetcdc.mysql.internal.binlog;

import io.jetcdc.CdcException;
import io.jetcdc.internal.model.row.Rows;
import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.internal.model.row.TableSchema;
import io.jetcdc.internal.spi.LogListener;
import io.jetcdc.mysql.internal.cascade.CascadeGraph;
import io.jetcdc.mysql.internal.cascade.Cascades;
import io.jetcdc.mysql.internal.position.BinlogPosition;
import io.jetcdc.mysql.internal.schema.TableDef;
import io.jetcdc.mysql.internal.server.MySqlServerInfo;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns the events of rows into calls of the listener, and has their cascades followed. */
final class RowEvents {
    private final MySqlServerInfo server;
    private final Decoders decoders;
    private final Delivery delivery;
    private final SchemaChanges schemaChanges;
    private final Cascades cascades;
    private final Labels labels;
    private final Set<TableId> mappedUnseen = new HashSet<>();

    RowEvents(
            MySqlServerInfo server,
            Decoders decoders,
            Delivery delivery,
            SchemaChanges schemaChanges,
            Cascades cascades) {
        this.server = server;
        this.decoders = decoders;
        this.delivery = delivery;
        this.schemaChanges = schemaChanges;
        this.cascades = cascades;
        this.labels = new Labels(server);
    }

    boolean concerns(Decoders.Mapped table) {
        return table.captured || cascades.graph().node(table.id) != null;
    }

    void beginTransaction() {
        mappedUnseen.clear();
    }

    /** MariaDB hides foreign keys from a user with column rights, but maps each table that a cascade may reach. */
    void mapped(Decoders.Mapped table) {
        TableDef definition = table.captured && server.isMariaDb()
                ? delivery.catalog().tables().get(table.id)
                : null;
        if (definition != null && definition.isPartial()) {
            mappedUnseen.add(table.id);
        }
    }

    /** Takes an event of any table. */
    void accept(Decoders.Mapped table, Event event) {
        if (!mappedUnseen.isEmpty()) {
            mappedUnseen.remove(table.id);
            if (event.cascades()) {
                mappedUnseen.forEach(delivery::lacksChanges);
                mappedUnseen.clear();
            }
        }
        CascadeGraph.Node node = cascades.graph().node(table.id);
        boolean delivered = table.captured && !delivery.skips(table.id);
        if (node == null && !delivered) {
            return;
        }
        boolean inForce = event.cascades();
        TableDef definition = delivery.catalog().tables().get(table.id);
        if (definition != null && definition.isKnown()) {
            decode(
                    decoders.decoder(table, definition, node == null ? null : node.schema()),
                    event,
                    node,
                    delivered,
                    inForce);
            return;
        }
        if (node != null) {
            cascades.changedUnseen(node, inForce);
        }
        if (delivered && delivery.position().pendingFor(table.id) != null) {
            decode(selfDescribed(table), event, null, true, false);
        } else if (delivered && definition == null) {
            schemaChanges.found(table.id);
        }
    }

    private RowDecoder selfDescribed(Decoders.Mapped table) {
        RowDecoder decoder = decoders.selfDescribed(table);
        if (decoder == null) {
            throw new CdcException(
                    CdcException.Kind.DATA,
                    "The rows of " + table.id + " at " + delivery.position() + " cannot be decoded: the"
                            + " table was altered later, and its definition from before is not in the binlog.",
                    "start" + " after that DDL, or with a snapshot. On MySQL, binlog_row_metadata=FULL avoids this.");
        }
        return decoder;
    }

    private void decode(
            RowDecoder decoder, Event event, CascadeGraph.@Nullable Node node, boolean delivered, boolean inForce) {
        TableId id = decoder.schema().id();
        LogListener<BinlogPosition> listener = delivered ? delivery.rowsOf(id) : null;
        TableSchema schema = node == null || !delivered ? decoder.schema() : Objects.requireNonNull(node.captured());
        RowListener rows = (before, after) -> {
            if (decoder.hasLabelsInDoubt() && !resolveLabels(decoder, before, after) && delivered) {
                delivery.gap(
                        id,
                        "a label in its key has a character that the server shows as '?'",
                        "set binlog_row_metadata=FULL on MySQL, or repeat the column's definition in ALTER TABLE ... MODIFY");
                return;
            }
            if (listener != null) {
                deliver(listener, schema, project(node, before), project(node, after));
            }
            if (node != null) {
                cascades.changed(node, before, after, inForce);
            }
        };
        boolean whole = node != null && node.isParent() && inForce && !event.inserts()
                ? decodeAhead(decoder, event, node, rows)
                : decoder.decode(event, rows);
        if (!whole && delivered) {
            delivery.gap(
                    id,
                    "a session logged only some columns of its rows",
                    "keep binlog_row_image=FULL in every session");
        }
        if (!whole && node != null) {
            cascades.changedUnseen(node, inForce);
        }
    }

    /** Announces all of a parent's rows before it hands on the first. */
    private boolean decodeAhead(RowDecoder decoder, Event event, CascadeGraph.Node parent, RowListener rows) {
        List<Cascades.Change> changes = new ArrayList<>();
        boolean whole = decoder.decode(event, (before, after) -> changes.add(new Cascades.Change(before, after)));
        cascades.expect(parent, changes);
        changes.forEach(change -> rows.changed(change.before(), change.after()));
        return whole;
    }

    /** Tells whether the rows can be told from others. */
    private boolean resolveLabels(
            RowDecoder decoder, @Nullable Object @Nullable [] before, @Nullable Object @Nullable [] after) {
        TableSchema schema = decoder.schema();
        labels.resolve(schema, decoder.table(), after);
        labels.resolve(schema, decoder.table(), before);
        return Stream.of(before, after)
                .allMatch(row -> row == null || Rows.isWhole(schema.keySize() == 0 ? row : schema.keyOf(row)));
    }

    void forgetLabels() {
        labels.forget();
    }

    private static @Nullable Object @Nullable [] project(
            CascadeGraph.@Nullable Node node, @Nullable Object @Nullable [] row) {
        return node == null || row == null ? row : node.project(row);
    }

    private static void deliver(
            LogListener<BinlogPosition> listener,
            TableSchema schema,
            @Nullable Object @Nullable [] before,
            @Nullable Object @Nullable [] after) {
        if (after == null) {
            listener.delete(schema, Objects.requireNonNull(before));
        } else if (before == null) {
            listener.insert(schema, after);
        } else {
            listener.update(schema, before, after);
        }
    }
}
