package io.jetcdc.kafka.internal.sink;

import io.jetcdc.internal.spi.options.Require;
import io.jetcdc.kafka.MessageFormat;
import io.jetcdc.kafka.internal.avro.Registry;
import io.jetcdc.kafka.internal.avro.RegistrySettings;
import io.jetcdc.kafka.internal.client.Clients;
import io.jetcdc.kafka.internal.debezium.DebeziumModes;
import io.jetcdc.kafka.internal.message.Formats;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;

/** Collects and checks the settings of a sink, for its builder and for change logs. */
public final class SinkOptions {
    private static final int MAX_PARTITIONS = 10_000;
    private static final Map<String, Set<String>> ONLY_ALLOWED = Map.of(
            "acks", Set.of("all", "-1"),
            "enable.idempotence", Set.of("true"),
            "partitioner.class", Set.of(),
            "key.serializer", Set.of(),
            "value.serializer", Set.of());

    private final Map<String, String> properties = new HashMap<>();
    private final Map<String, String> topicConfig = new HashMap<>();
    private MessageFormat format = MessageFormat.JSON;
    private @Nullable TopicPattern topic;
    private @Nullable Integer partitions;
    private @Nullable Short replicationFactor;
    private @Nullable Boolean tombstones;
    private boolean markCommits;
    private String selection = "";
    private boolean wholeTables = true;

    public void format(MessageFormat format) {
        this.format = Objects.requireNonNull(format, "format");
    }

    public void topic(String pattern) {
        topic = new TopicPattern(pattern);
    }

    public void partitions(int count) {
        partitions = (int) Require.range("The number of partitions", count, 1, MAX_PARTITIONS);
    }

    public void replicationFactor(int replicas) {
        replicationFactor = (short) Require.range("The replication factor", replicas, 1, Short.MAX_VALUE);
    }

    public void topicConfig(String key, String value) {
        topicConfig.put(Objects.requireNonNull(key, "key"), Objects.requireNonNull(value, "value"));
    }

    public void tombstones(boolean tombstones) {
        this.tombstones = tombstones;
    }

    public void markCommits(boolean mark) {
        markCommits = mark;
    }

    /** See {@link SinkSettings}. */
    public void source(String selection, boolean wholeTables) {
        this.selection = selection;
        this.wholeTables = wholeTables;
    }

    public void property(String key, String value) {
        Set<String> allowed = ONLY_ALLOWED.get(key);
        if (allowed != null && !allowed.contains(value.strip().toLowerCase(Locale.ROOT))) {
            throw new IllegalArgumentException(
                    "The property " + key + " cannot be changed: the order and the guarantee depend on it");
        }
        ConfigDef.ConfigKey known = ProducerConfig.configDef().configKeys().get(key);
        if (known != null && known.type != ConfigDef.Type.CLASS) {
            checkValue(known, value);
        }
        RegistrySettings.check(key, value);
        DebeziumModes.check(key, value);
        boolean number = known != null && (known.type == ConfigDef.Type.INT || known.type == ConfigDef.Type.LONG);
        properties.put(key, key.equals(Clients.SERVERS) ? Clients.checkServers(value) : number ? value.strip() : value);
    }

    /** Returns the settings, or throws {@link IllegalStateException}. */
    public SinkSettings settings(String name) {
        if (Formats.isAvro(format) != properties.containsKey(Registry.URL)) {
            throw new IllegalStateException(
                    Formats.isAvro(format)
                            ? "The format " + Formats.nameOf(format) + " needs the URL of a schema registry"
                            : "Only the formats avro and debezium-avro use a schema registry: choose one of them, or leave the URL out");
        }
        if (Formats.isDebezium(format) && topic != null && !topic.text().contains("{table}")) {
            throw new IllegalStateException("Debezium's keys do not name their table, so the topic needs {table}");
        }
        if (markCommits && format != MessageFormat.MAXWELL) {
            throw new IllegalStateException("Only the format maxwell marks commits");
        }
        return new SinkSettings(
                name,
                new Clients(properties),
                format,
                topic != null ? topic : new TopicPattern(name + ".{schema}.{table}"),
                partitions,
                replicationFactor,
                Map.copyOf(topicConfig),
                tombstones != null ? tombstones : format != MessageFormat.MAXWELL,
                markCommits,
                selection,
                wholeTables);
    }

    private static void checkValue(ConfigDef.ConfigKey known, String value) {
        try {
            Object parsed = ConfigDef.parseType(known.name, value, known.type);
            if (known.validator != null) {
                known.validator.ensureValid(known.name, parsed);
            }
        } catch (ConfigException e) {
            throw new IllegalArgumentException(e.getMessage(), e);
        }
    }
}
