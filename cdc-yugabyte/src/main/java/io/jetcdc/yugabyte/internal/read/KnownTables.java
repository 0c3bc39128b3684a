package io.jetcdc.yugabyte.internal.read;

import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.yugabyte.internal.pb.RowMessage;
import io.jetcdc.yugabyte.internal.state.TableColumns;
import io.jetcdc.yugabyte.internal.state.TableState;
import io.jetcdc.yugabyte.internal.state.TabletState;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The captured tables of one tablet, each with its progress and the layout in which its rows now arrive. */
final class KnownTables {
    private final TabletState tablet;
    private final TabletOutput output;
    private final Map<String, TableState> states = new LinkedHashMap<>();
    private final Map<String, TupleLayout> layouts = new HashMap<>();

    KnownTables(TabletState tablet, TabletOutput output) {
        this.tablet = tablet;
        this.output = output;
        tablet.tables().forEach(this::put);
    }

    List<TableState> all() {
        return List.copyOf(states.values());
    }

    List<TableState> in(TableState.Phase phase) {
        return states.values().stream().filter(table -> table.phase() == phase).toList();
    }

    void put(TableState table) {
        if (states.put(table.id(), table) == null) {
            output.know(table.definition());
        }
    }

    @Nullable
    TableState get(String id) {
        return states.get(id);
    }

    /** Returns the table that a record is about, or null if it is not captured. */
    @Nullable
    TableState of(RowMessage message) {
        if (message.hasTableId()) {
            return states.get(message.getTableId());
        }
        return states.values().stream()
                .filter(table -> table.definition().name().table().equals(message.getTable()))
                .findFirst()
                .orElse(null);
    }

    TupleLayout layout(TableState table) {
        return layouts.computeIfAbsent(table.id(), id -> output.layout(table.definition()));
    }

    /** Takes a DDL record. It may be older than the table's newest definition, if the log lies behind the snapshot. */
    void define(RowMessage message, long timestamp, long sequence) {
        TableState table = of(message);
        if (table == null) {
            return;
        }
        TableId name = table.definition().name();
        TableColumns definition = new TableColumns(
                table.id(),
                message.getTable().isEmpty() ? name : new TableId(name.database(), name.schema(), message.getTable()),
                message.getSchemaVersion(),
                message.getSchema().getColumnInfoList().stream()
                        .map(column -> new TableColumns.Attribute(column.getName(), column.getOid(), column.getIsKey()))
                        .toList());
        output.requireStreamable(definition);
        layouts.put(table.id(), output.layout(definition));
        output.announce(definition, timestamp, sequence, tablet);
        if (definition.version() > table.definition().version()) {
            put(table.with(definition));
        }
    }
}
