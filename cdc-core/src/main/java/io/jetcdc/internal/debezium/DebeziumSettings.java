package io.jetcdc.internal.debezium;

import com.hazelcast.jet.retry.RetryStrategy;
import io.jetcdc.CdcException;
import io.jetcdc.internal.spi.Secrets;
import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A connector and what was asked of it.
 *
 * @param properties the user's, under today's names and without our defaults
 * @param stopsOnSchemaChange whether the job stops where DDL may have changed rows
 */
public record DebeziumSettings(
        String name,
        String connectorClass,
        Map<String, String> properties,
        @Nullable RetryStrategy reconnect,
        boolean stopsOnSchemaChange,
        ConnectorHooks hooks)
        implements Serializable {

    static final String HEARTBEAT_INTERVAL = "heartbeat.interval.ms";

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

    /** Returns settings with the names of Debezium 1.9 translated, or throws for a property that we refuse. */
    public static DebeziumSettings of(
            String name,
            String connectorClass,
            Map<String, String> given,
            @Nullable RetryStrategy reconnect,
            boolean stopsOnSchemaChange) {
        Map<String, String> properties = new HashMap<>();
        given.forEach((key, value) -> {
            if (key.equals(currentName(key)) || !given.containsKey(currentName(key))) {
                properties.put(currentName(key), value);
            }
        });
        properties.computeIfPresent(
                "snapshot.mode", (key, mode) -> switch (mode.strip().toLowerCase(Locale.ROOT)) {
                    case "never", "schema_only" -> "no_data";
                    case "exported" -> "initial";
                    default -> mode;
                });
        DebeziumSettings settings = new DebeziumSettings(
                name, connectorClass, Map.copyOf(properties), reconnect, stopsOnSchemaChange, ConnectorHooks.NONE);
        settings.refuseUnsafe();
        return settings;
    }

    /** Returns today's name for a property of Debezium 1.9. */
    static String currentName(String key) {
        if (key.equals("database.server.name")) {
            return "topic.prefix";
        }
        if (key.startsWith("database.history.")) {
            return "schema.history.internal." + key.substring("database.history.".length());
        }
        return key.replaceFirst("\\.whitelist$", ".include.list").replaceFirst("\\.blacklist$", ".exclude.list");
    }

    DebeziumSettings with(ConnectorHooks other) {
        return new DebeziumSettings(name, connectorClass, properties, reconnect, stopsOnSchemaChange, other);
    }

    /** Returns these settings with the hooks of the connector's database, if it is one of ours. */
    DebeziumSettings withHooksOfDatabase() {
        if (hooks != ConnectorHooks.NONE || dialect() == OffsetDialect.OTHER) {
            return this;
        }
        return ServiceLoader.load(ConnectorHooks.Provider.class, DebeziumSettings.class.getClassLoader()).stream()
                .map(ServiceLoader.Provider::get)
                .filter(provider -> provider.connectors().contains(connectorClass))
                .findFirst()
                .map(provider -> with(provider.hooks(this)))
                .orElseThrow(() -> new CdcException("The connector " + connectorClass + " runs with the checks of its"
                        + " database. Remedy: put the jar jet-cdc-"
                        + (dialect() == OffsetDialect.BINLOG ? "mysql" : "postgres")
                        + " on the class path of every member."));
    }

    String snapshotMode() {
        return value("snapshot.mode", "initial");
    }

    OffsetDialect dialect() {
        return OffsetDialect.of(connectorClass);
    }

    boolean isOn(String key) {
        return value(key, "false").equals("true");
    }

    /** Tells whether a start without an offset reads every row. */
    boolean readsRows() {
        return Set.of("initial", "initial_only", "always", "when_needed").contains(snapshotMode());
    }

    boolean isSnapshotOnly() {
        return snapshotMode().equals("initial_only");
    }

    /** Returns everything that the connector is started with. */
    Map<String, String> forConnector(boolean records) {
        Map<String, String> all = new HashMap<>(DEFAULTS);
        all.putAll(dialect().defaults());
        all.putAll(records ? RECORD_DEFAULTS : Map.of());
        all.put("name", name);
        all.put("topic.prefix", name.replaceAll("[^A-Za-z0-9._-]", "_"));
        all.putAll(properties);
        all.put(ConnectorHooks.CONNECTOR, connectorClass);
        if (records) {
            // They tell of dropped tables, whether or not the user is to see them.
            all.put("include.schema.changes", "true");
        }
        return all;
    }

    /** Returns a message with the values of secret properties hidden. */
    String redact(String message) {
        return Secrets.hide(message, properties);
    }

    @Override
    public String toString() {
        return name + " (" + connectorClass + ")";
    }

    private void refuseUnsafe() {
        if (value("lsn.flush.mode", "").equals("connector_and_driver")) {
            throw new IllegalStateException("lsn.flush.mode=connector_and_driver lets the server drop changes that no"
                    + " checkpoint holds. Remove it; heartbeat.action.query keeps a quiet slot moving");
        }
        if (value("offset.mismatch.strategy", "no_validation").startsWith("trust_")) {
            throw new IllegalStateException("offset.mismatch.strategy would move the slot past the last checkpoint, or"
                    + " skip to wherever the slot is. Remove it");
        }
        for (String key : List.of("transforms", "predicates")) {
            if (properties.containsKey(key)) {
                throw new IllegalStateException("The property " + key
                        + " belongs to Kafka Connect and would have no effect. Use the pipeline's map and filter");
            }
        }
    }

    private String value(String key, String otherwise) {
        return properties.getOrDefault(key, otherwise).strip().toLowerCase(Locale.ROOT);
    }
}
