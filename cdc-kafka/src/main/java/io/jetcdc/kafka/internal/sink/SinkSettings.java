package io.jetcdc.kafka.internal.sink;

import io.jetcdc.internal.model.row.TableSchema;
import io.jetcdc.kafka.MessageFormat;
import io.jetcdc.kafka.internal.avro.AvroEncoder;
import io.jetcdc.kafka.internal.avro.Registry;
import io.jetcdc.kafka.internal.client.Clients;
import io.jetcdc.kafka.internal.debezium.DebeziumEncoder;
import io.jetcdc.kafka.internal.debezium.DebeziumModes;
import io.jetcdc.kafka.internal.format.JsonEncoder;
import io.jetcdc.kafka.internal.format.MaxwellEncoder;
import io.jetcdc.kafka.internal.format.TableEncoder;
import io.jetcdc.kafka.internal.message.Formats;
import java.io.Serializable;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What a sink was built with.
 *
 * @param partitions of a new topic; null for the broker's default, as is {@code replicationFactor}
 * @param markCommits whether a record of COMMIT follows each transaction, so that its last row can say so
 * @param selection stands for what the source leaves out, where it would not notice a change of that itself
 * @param wholeTables false if the topics are to hold only changes
 */
public record SinkSettings(
        String name,
        Clients clients,
        MessageFormat format,
        TopicPattern topic,
        @Nullable Integer partitions,
        @Nullable Short replicationFactor,
        Map<String, String> topicConfig,
        boolean tombstones,
        boolean markCommits,
        String selection,
        boolean wholeTables)
        implements Serializable {

    private static final String PREFIX = "jet-cdc.";

    public String transactionalId() {
        return clients.properties().getOrDefault("transactional.id", PREFIX + name);
    }

    /** Returns a text that differs for two sinks unless the topics of one hold what the other would have written. */
    String layout() {
        return String.join(
                " ",
                topic.text(),
                format.name(),
                Formats.isDebezium(format)
                        ? DebeziumModes.of(clients.properties()).toString()
                        : "",
                "" + tombstones,
                "" + wholeTables,
                selection);
    }

    /** Tells whether a row that a TRUNCATE or a reading removes gets a message of its own. */
    boolean sweeps() {
        return tombstones || !Formats.hasMarkers(format);
    }

    /** Returns a table's encoder. {@code product} is that of its source. */
    public TableEncoder encoder(TableSchema schema, String product, @Nullable Registry registry) {
        String target = topic.topicOf(schema.id());
        boolean mySql =
                product.isEmpty() ? schema.id().schema().equals(schema.id().database()) : product.equals("mysql");
        return switch (format) {
            case JSON -> new JsonEncoder(schema, topic.isShared());
            case MAXWELL -> new MaxwellEncoder(schema);
            case AVRO -> new AvroEncoder(schema, target, topic.isShared(), Objects.requireNonNull(registry));
            case DEBEZIUM, DEBEZIUM_SCHEMALESS, DEBEZIUM_AVRO ->
                new DebeziumEncoder(
                        schema,
                        new DebeziumEncoder.Target(
                                name,
                                target,
                                mySql,
                                format == MessageFormat.DEBEZIUM,
                                DebeziumModes.of(clients.properties()),
                                registry));
        };
    }

    public String positionTopic() {
        return PREFIX + name + ".position";
    }
}
