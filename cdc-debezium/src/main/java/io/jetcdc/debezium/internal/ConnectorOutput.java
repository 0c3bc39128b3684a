package io.jetcdc.debezium.internal;

import io.jetcdc.internal.model.row.TableId;
import java.util.Map;
import java.util.Set;

/** Turns a connector's messages into a source's items, and has its own share of the saved state. */
interface ConnectorOutput {

    /** Notes that the connector starts, with an offset or without. */
    default void connectorStarts(boolean resuming, long timestamp) {}

    /** Emits the items, if any, for a message that the pipeline does not have yet. */
    void emit(ConnectorMessage message, long timestamp, DebeziumState.Delivered delivered);

    /** Notes a message that the pipeline already has. */
    default void skip(ConnectorMessage message) {}

    default long sequence() {
        return 0;
    }

    default Set<TableId> tables() {
        return Set.of();
    }

    default Map<TableId, Map<String, String>> definitions() {
        return Map.of();
    }
}
