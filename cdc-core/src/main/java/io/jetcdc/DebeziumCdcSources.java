package io.jetcdc;

import com.hazelcast.jet.pipeline.StreamSource;
import com.hazelcast.jet.retry.RetryStrategy;
import io.jetcdc.internal.CdcSources;
import io.jetcdc.internal.spi.Capture;
import io.jetcdc.internal.spi.connector.ConnectorCapture;
import io.jetcdc.internal.spi.connector.DebeziumSettings;
import io.jetcdc.internal.spi.options.Require;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Sources that run any Debezium connector on the members' class path. The connector's offsets and schema history are
 * kept in the job's snapshots, so there is no need for Kafka. The members need the jar {@code jet-cdc-debezium}.
 */
public final class DebeziumCdcSources {
    private DebeziumCdcSources() {}

    /** Starts a source of change records from the connector class with the given name. */
    public static Builder<ChangeRecord> debezium(String name, String connectorClass) {
        return new Builder<>(name, connectorClass, ConnectorCapture::ofRecords);
    }

    /** Starts a source of change records from the given connector. */
    public static Builder<ChangeRecord> debezium(String name, Class<?> connectorClass) {
        return debezium(name, connectorClass.getName());
    }

    /**
     * Starts a source of each message's key and value, as the JSON that Kafka Connect would write without schemas. The
     * key is null for a table without one, and the value for a tombstone.
     */
    public static Builder<Map.Entry<String, String>> debeziumJson(String name, String connectorClass) {
        return new Builder<>(name, connectorClass, ConnectorCapture::ofJson);
    }

    /** Does what {@link #debeziumJson(String, String)} does, for the given connector. */
    public static Builder<Map.Entry<String, String>> debeziumJson(String name, Class<?> connectorClass) {
        return debeziumJson(name, connectorClass.getName());
    }

    /**
     * Collects a connector's properties.
     *
     * @param <T> the type of the source's items
     */
    public static final class Builder<T> {
        private final String name;
        private final String connectorClass;
        private final Function<DebeziumSettings, Capture<T>> capture;
        private final Map<String, String> properties = new HashMap<>();
        private @Nullable RetryStrategy reconnect;
        private boolean stopsOnSchemaChange = true;

        private Builder(String name, String connectorClass, Function<DebeziumSettings, Capture<T>> capture) {
            this.name = Require.text("The source's name", name);
            this.connectorClass = Require.text("The connector's class", connectorClass);
            this.capture = capture;
        }

        /** Sets one of the connector's properties. */
        public Builder<T> setProperty(String key, String value) {
            properties.put(Require.text("A property's key", key), Objects.requireNonNull(value, "value"));
            return this;
        }

        /** Sets how a lost connection is retried, as {@link CdcSourceBuilder#setReconnectBehavior} does. */
        public Builder<T> setReconnectBehavior(RetryStrategy strategy) {
            reconnect = Objects.requireNonNull(strategy, "strategy");
            return this;
        }

        /**
         * Sets whether the job stops where MySQL, MariaDB or PostgreSQL changes rows without logging them, as by DDL or
         * a cascade. The default is true. Without it the pipeline gets what the log holds, and can differ from the
         * tables.
         */
        public Builder<T> setStopOnSchemaChange(boolean stop) {
            stopsOnSchemaChange = stop;
            return this;
        }

        /**
         * Returns the source. Later changes to this builder do not affect it.
         *
         * @throws IllegalStateException if a property could lose changes, or would have no effect outside Kafka Connect
         */
        public StreamSource<T> build() {
            return CdcSources.of(
                    name,
                    capture.apply(
                            DebeziumSettings.of(name, connectorClass, properties, reconnect, stopsOnSchemaChange)));
        }
    }
}
