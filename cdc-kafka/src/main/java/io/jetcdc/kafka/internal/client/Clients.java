package io.jetcdc.kafka.internal.client;

import io.jetcdc.internal.spi.SecretReferences;
import io.jetcdc.internal.spi.url.SourceUrl;
import java.io.Serializable;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;

/**
 * Makes Kafka's clients from a user's properties.
 *
 * @param properties also those of the schema registry, which Kafka's clients ignore
 */
public record Clients(Map<String, String> properties) implements Serializable {
    public static final String SERVERS = "bootstrap.servers";
    public static final String TRANSACTION_TIMEOUT = "transaction.timeout.ms";

    // Jet does not interrupt a processor, so no call may block for long.
    private static final String PATIENCE_MILLIS = "15000";
    private static final Map<String, String> DEFAULTS = Map.of(
            "max.block.ms",
            PATIENCE_MILLIS,
            "default.api.timeout.ms",
            PATIENCE_MILLIS,
            "enable.metrics.push",
            "false",
            "compression.type",
            "lz4",
            "batch.size",
            "131072",
            "buffer.memory",
            "67108864",
            // The topic's own limit decides, and it counts compressed bytes.
            "max.request.size",
            "33554432",
            // The most that a broker allows by default: a prepared transaction must outlast a restart.
            TRANSACTION_TIMEOUT,
            "900000",
            "max.poll.records",
            "2000",
            "auto.offset.reset",
            "none");

    public Clients {
        properties = Map.copyOf(properties);
    }

    /** Returns {@code host:port[,host:port...]} without spaces, or throws {@link IllegalArgumentException}. */
    public static String checkServers(String servers) {
        for (String server : servers.split(",", -1)) {
            if (!hasHostAndPort(server.strip().replaceFirst("^[A-Z_]+://", ""))) {
                throw new IllegalArgumentException("Kafka's address is host:port, with commas between brokers");
            }
        }
        return servers.replaceAll("\\s", "");
    }

    /** Returns the properties with the passwords that a change log has sealed or named. For a member only. */
    public Map<String, String> resolved() {
        return SecretReferences.resolve(properties);
    }

    public String servers() {
        return get(SERVERS);
    }

    /** Returns a property that is required or has a default. */
    public String get(String key) {
        return Objects.requireNonNull(properties.getOrDefault(key, DEFAULTS.get(key)), key);
    }

    public KafkaProducer<byte[], byte[]> producer(@Nullable String transactionalId) {
        Map<String, Object> config = config();
        config.put("enable.idempotence", "true");
        config.compute("transactional.id", (key, old) -> transactionalId);
        return new KafkaProducer<>(config, new ByteArraySerializer(), new ByteArraySerializer());
    }

    /** Returns a consumer of committed messages that belongs to no group. */
    public KafkaConsumer<byte[], byte[]> consumer() {
        Map<String, Object> config = config();
        config.remove("group.id");
        config.put("enable.auto.commit", "false");
        config.put("allow.auto.create.topics", "false");
        config.put("isolation.level", "read_committed");
        // Closing waits for the fetch that is under way.
        config.putIfAbsent("fetch.max.wait.ms", "100");
        return new KafkaConsumer<>(config, new ByteArrayDeserializer(), new ByteArrayDeserializer());
    }

    public Admin admin() {
        Map<String, Object> config = config();
        // This client refuses to wait longer for one request than for a whole call.
        config.put("request.timeout.ms", get("default.api.timeout.ms"));
        return Admin.create(config);
    }

    /** Hands over a consumer's messages before the given ends, or fails if it stops getting nearer to them. */
    public void readUpTo(
            Consumer<byte[], byte[]> consumer,
            Map<TopicPartition, Long> ends,
            java.util.function.Consumer<ConsumerRecord<byte[], byte[]>> messages) {
        long patience =
                Duration.ofMillis(Long.parseLong(get("default.api.timeout.ms"))).toNanos();
        long progressAt = System.nanoTime();
        for (long left = left(consumer, ends); left > 0; ) {
            for (ConsumerRecord<byte[], byte[]> message : consumer.poll(Duration.ofMillis(20))) {
                if (message.offset()
                        < ends.getOrDefault(new TopicPartition(message.topic(), message.partition()), 0L)) {
                    messages.accept(message);
                }
            }
            long before = left;
            left = left(consumer, ends);
            progressAt = left < before ? System.nanoTime() : progressAt;
            if (System.nanoTime() - progressAt > patience) {
                throw new TimeoutException(
                        "Timed out reading " + ends.keySet().iterator().next().topic());
            }
        }
    }

    /** Returns how many offsets a consumer is from the given ends. */
    public static long left(Consumer<?, ?> consumer, Map<TopicPartition, Long> ends) {
        return ends.entrySet().stream()
                .mapToLong(end -> Math.max(0, end.getValue() - consumer.position(end.getKey())))
                .sum();
    }

    /** Waits for an answer of the admin client, and throws its failure as it is. */
    public static <T> T await(KafkaFuture<T> future) {
        try {
            return future.get();
        } catch (InterruptedException e) {
            throw new InterruptException(e);
        } catch (ExecutionException e) {
            throw e.getCause() instanceof KafkaException failure ? failure : new KafkaException(e.getCause());
        }
    }

    /** Leaves out the properties, which hold passwords. */
    @Override
    public String toString() {
        return "Kafka at " + servers();
    }

    private Map<String, Object> config() {
        Map<String, Object> config = new HashMap<>(DEFAULTS);
        config.putAll(resolved());
        return config;
    }

    private static boolean hasHostAndPort(String server) {
        try {
            return SourceUrl.Address.parse(server).port() != null;
        } catch (IllegalArgumentException malformed) {
            return false;
        }
    }
}
