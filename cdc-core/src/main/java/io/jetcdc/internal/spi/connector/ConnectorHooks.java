package io.jetcdc.internal.spi.connector;

import com.hazelcast.logging.ILogger;
import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.internal.spi.Dialect;
import io.jetcdc.internal.spi.Finding;
import io.jetcdc.internal.spi.SavedState;
import java.io.Serializable;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a database's module adds to its Debezium connector: the checks of the direct engine. */
public interface ConnectorHooks extends Serializable {
    /** Debezium's post-processor that reads values which were not sent from the table. */
    String REREADER = "io.debezium.processors.reselect.ReselectColumnsPostProcessor";

    /** The property that names the connector, which {@link #prepare} may replace with another of its kind. */
    String CONNECTOR = "connector.class";

    /** For the connector of any other database. */
    ConnectorHooks NONE = new ConnectorHooks() {};

    /** Tells whether a table that the connector mentions is one of the captured. */
    default boolean captures(TableId table) {
        return true;
    }

    /** Returns how long a server that sends heartbeats may be silent. */
    default Duration silenceLimit() {
        return Duration.ofSeconds(30);
    }

    /** Runs the start checks, or returns null to leave that to the connector. */
    default @Nullable List<Finding> check() {
        return null;
    }

    /**
     * Where the connector is about to start.
     *
     * @param offset null if it has none
     * @param guard the last {@link ConnectorGuard#state()}; empty if there was none, or if the rows are read anew
     * @param readsRows whether it begins with a snapshot
     */
    record Resumption(@Nullable Map<String, ?> offset, SavedState guard, boolean readsRows) {

        public boolean isFirstStart() {
            return offset == null && guard == SavedState.NONE;
        }
    }

    /** The properties that only the server could tell, which replace all others, and the guard of this run. */
    record Start(Map<String, String> properties, ConnectorGuard guard) {}

    /** Runs before each start of the connector. It reports failures as a {@link Dialect} does. */
    default Start prepare(Resumption from, ILogger logger) {
        return new Start(Map.of(), ConnectorGuard.NONE);
    }

    default void dropServerObjects() {}

    /** Makes the hooks for a connector that the user configured. Found by {@link java.util.ServiceLoader}. */
    interface Provider {

        Set<String> connectors();

        ConnectorHooks hooks(DebeziumSettings settings);
    }
}
