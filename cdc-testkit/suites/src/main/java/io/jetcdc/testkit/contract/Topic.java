package io.jetcdc.testkit.contract;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.jetcdc.ChangeRecord;
import io.jetcdc.testkit.server.KafkaBroker;
import java.time.Duration;
import java.util.ArrayList;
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
            List<TopicPartition> partitions = consumer.listTopics().getOrDefault(name, List.of()).stream()
                    .map(info -> new TopicPartition(name, info.partition()))
                    .toList();
            consumer.assign(partitions);
            consumer.seekToBeginning(partitions);
            Map<TopicPartition, Long> ends = consumer.endOffsets(partitions);
            while (ends.entrySet().stream().anyMatch(end -> consumer.position(end.getKey()) < end.getValue())) {
                consumer.poll(Duration.ofMillis(20)).forEach(messages::add);
            }
        }
        return messages;
    }
}
