package io.jetcdc.debezium.internal;

import io.jetcdc.internal.spi.connector.ConnectorHooks;
import io.jetcdc.internal.spi.connector.DebeziumSettings;
import java.util.HashMap;
import java.util.Map;

/** Our defaults for a connector's properties. */
final class ConnectorProperties {
    private static final Map<String, String> DEFAULTS = Map.of(
            // Debezium's 500 ms would be most of a change's latency.
            "poll.interval.ms", "10",
            "max.queue.size.in.bytes", String.valueOf(32 << 20),
            "executor.shutdown.timeout.ms", "1000",
            // Heartbeats move the offset while no captured table changes.
            "heartbeat.interval.ms", "1000",
            "tombstones.on.delete", "false");

    /** What it takes for records to equal the database. */
    private static final Map<String, String> RECORD_DEFAULTS = Map.of(
            "skipped.operations", "none",
            "column.propagate.source.type", ".*",
            "bigint.unsigned.handling.mode", "precise",
            "enable.time.adjuster", "false",
            "include.unknown.datatypes", "true",
            "interval.handling.mode", "string",
            "event.converting.failure.handling.mode", "fail");

    private ConnectorProperties() {}

    /** Returns everything that the connector is started with. */
    static Map<String, String> of(DebeziumSettings settings, boolean records) {
        Map<String, String> all = new HashMap<>(DEFAULTS);
        all.putAll(OffsetDialect.of(settings).defaults());
        all.putAll(records ? RECORD_DEFAULTS : Map.of());
        all.put("name", settings.name());
        all.put("topic.prefix", settings.name().replaceAll("[^A-Za-z0-9._-]", "_"));
        all.putAll(settings.properties());
        all.put(ConnectorHooks.CONNECTOR, settings.connectorClass());
        if (records) {
            // They tell of dropped tables, whether or not the user is to see them.
            all.put("include.schema.changes", "true");
        }
        return all;
    }
}
