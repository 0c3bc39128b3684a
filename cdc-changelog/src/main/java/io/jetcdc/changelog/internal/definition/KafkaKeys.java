package io.jetcdc.changelog.internal.definition;

import io.jetcdc.kafka.MessageFormat;
import io.jetcdc.kafka.internal.avro.Registry;
import io.jetcdc.kafka.internal.client.Clients;
import io.jetcdc.kafka.internal.message.Formats;
import io.jetcdc.kafka.internal.sink.SinkOptions;

/** Turns the section {@code kafka} of a definition into a sink's options. It loads only where the Kafka jar is. */
public final class KafkaKeys {
    private KafkaKeys() {}

    public static SinkOptions options(ChangeLogDefinition definition) {
        SinkOptions options = new SinkOptions();
        definition.values().keySet().forEach(setting -> apply(definition, setting, options));
        return options;
    }

    static void check(ChangeLogDefinition definition, Setting setting) {
        apply(definition, setting, new SinkOptions());
    }

    private static void apply(ChangeLogDefinition definition, Setting setting, SinkOptions options) {
        switch (setting) {
            case SERVERS -> options.property(Clients.SERVERS, String.join(",", definition.list(setting)));
            case FORMAT -> options.format(format(definition.text(setting)));
            case SCHEMA_REGISTRY -> options.property(Registry.URL, definition.text(setting));
            case TOPIC -> options.topic(definition.text(setting));
            case PARTITIONS -> options.partitions(definition.number(setting));
            case REPLICATION_FACTOR -> options.replicationFactor(definition.number(setting));
            case TOMBSTONES -> options.tombstones(definition.flag(setting, true));
            case TOPIC_CONFIG -> definition.pairs(setting).forEach(options::topicConfig);
            case PROPERTIES -> definition.pairs(setting).forEach(options::property);
            default -> {}
        }
    }

    private static MessageFormat format(String name) {
        for (MessageFormat format : MessageFormat.values()) {
            if (Formats.nameOf(format).equalsIgnoreCase(name.replace('_', '-'))) {
                return format;
            }
        }
        throw new IllegalArgumentException(
                "The format is json, maxwell or avro, or else debezium, debezium-schemaless or debezium-avro, not '"
                        + name + "'");
    }
}
