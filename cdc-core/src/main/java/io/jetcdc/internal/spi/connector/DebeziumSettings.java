package io.jetcdc.internal.spi.connector;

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

    public static final String HEARTBEAT_INTERVAL = "heartbeat.interval.ms";

    /** The modules that have hooks, by connector. */
    private static final Map<String, String> JARS = Map.of(
            "io.debezium.connector.mysql.MySqlConnector",
            "mysql",
            "io.debezium.connector.mariadb.MariaDbConnector",
            "mysql",
            "io.debezium.connector.postgresql.PostgresConnector",
            "postgres");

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
    public DebeziumSettings withHooksOfDatabase() {
        if (hooks != ConnectorHooks.NONE || !JARS.containsKey(connectorClass)) {
            return this;
        }
        return ServiceLoader.load(ConnectorHooks.Provider.class, DebeziumSettings.class.getClassLoader()).stream()
                .map(ServiceLoader.Provider::get)
                .filter(provider -> provider.connectors().contains(connectorClass))
                .findFirst()
                .map(provider -> with(provider.hooks(this)))
                .orElseThrow(() -> new CdcException(
                        CdcException.Kind.SET_UP,
                        "The connector " + connectorClass + " runs with the checks of its" + " database.",
                        "put the jar jet-cdc-" + JARS.get(connectorClass) + " on the class path of every member."));
    }

    public String snapshotMode() {
        return value("snapshot.mode", "initial");
    }

    public boolean isOn(String key) {
        return value(key, "false").equals("true");
    }

    /** Tells whether a start without an offset reads every row. */
    public boolean readsRows() {
        return Set.of("initial", "initial_only", "always", "when_needed").contains(snapshotMode());
    }

    public boolean isSnapshotOnly() {
        return snapshotMode().equals("initial_only");
    }

    /** Returns a message with the values of secret properties hidden. */
    public String redact(String message) {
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
