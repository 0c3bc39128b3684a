package io.jetcdc.testkit.contract;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.jetcdc.ChangeRecord;
import io.jetcdc.testkit.server.KafkaBroker;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.jspecify.annotations.Nullable;

/** What a plain read_committed consumer sees. */
public record Topic(KafkaBroker broker, String name) {
    private static final AtomicInteger NAMES = new AtomicInteger();

    /** Returns a name for a sink or a change log that no other test has. */
    public static String unique(String prefix) {
        return prefix + NAMES.incrementAndGet();
    }

    public static @Nullable String text(byte @Nullable [] bytes) {
        return bytes == null ? null : new String(bytes, UTF_8);
    }

    /** Returns what is committed now; nothing if there is no such topic. */
    public List<ConsumerRecord<byte[], byte[]>> messages() {
        return read(ByteArrayDeserializer.class, Map.of());
    }

    public List<ChangeRecord> records() {
        return records(Map.of());
    }

    public List<ChangeRecord> records(Map<String, String> properties) {
        return this.<ChangeRecord>read("io.jetcdc.kafka.ChangeRecordDeserializer", properties).stream()
                .map(ConsumerRecord::value)
                .filter(Objects::nonNull)
                .toList();
    }

    /** Returns the sum of the partitions' ends, which without transactions is the number of messages. */
    public long size() {
        try (KafkaConsumer<byte[], byte[]> consumer = new KafkaConsumer<>(
                Map.of("bootstrap.servers", broker.address()),
                new ByteArrayDeserializer(),
                new ByteArrayDeserializer())) {
            return consumer.endOffsets(partitions(consumer)).values().stream()
                    .mapToLong(Long::longValue)
                    .sum();
        }
    }

    /** Returns what a consumer has that knows only keys and tombstones, and reads one partition after another. */
    public Map<ByteBuffer, byte[]> byKey() {
        Map<ByteBuffer, byte[]> latest = new HashMap<>();
        messages().stream()
                .sorted(Comparator.comparingInt(ConsumerRecord::partition))
                .forEach(message -> latest.compute(ByteBuffer.wrap(message.key()), (key, old) -> message.value()));
        return latest;
    }

    /** Waits for at least so many messages, and returns all. */
    public List<ConsumerRecord<byte[], byte[]>> await(int count) {
        Wait.until(count + " messages in " + name, () -> messages().size() >= count);
        return messages();
    }

    private <V> List<ConsumerRecord<byte[], V>> read(Object deserializer, Map<String, String> properties) {
        Map<String, Object> config = new HashMap<>(properties);
        config.put("bootstrap.servers", broker.address());
        config.put("isolation.level", "read_committed");
        config.put("fetch.max.wait.ms", "10");
        config.put("key.deserializer", ByteArrayDeserializer.class);
        config.put("value.deserializer", deserializer);
        List<ConsumerRecord<byte[], V>> messages = new ArrayList<>();
        try (KafkaConsumer<byte[], V> consumer = new KafkaConsumer<>(config)) {
            List<TopicPartition> partitions = partitions(consumer);
            consumer.assign(partitions);
            consumer.seekToBeginning(partitions);
            Map<TopicPartition, Long> ends = consumer.endOffsets(partitions);
            while (ends.entrySet().stream().anyMatch(end -> consumer.position(end.getKey()) < end.getValue())) {
                consumer.poll(Duration.ofMillis(20)).forEach(messages::add);
            }
        }
        return messages;
    }

    private List<TopicPartition> partitions(KafkaConsumer<?, ?> consumer) {
        return consumer.listTopics().getOrDefault(name, List.of()).stream()
                .map(info -> new TopicPartition(name, info.partition()))
                .toList();
    }
}
