package io.jetcdc.kafka.internal.source;

import io.jetcdc.Operation;
import io.jetcdc.internal.model.record.Provenance;
import io.jetcdc.internal.model.record.RowChange;
import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.internal.model.row.TableSchema;
import io.jetcdc.kafka.internal.message.MessageDecoder;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/** Finds the deletion that a tombstone stands for, where compaction has removed the message before it. */
final class Tombstones {
    private final MessageDecoder decoder;
    private final Map<TopicPartition, Long> awaited;
    private final Map<String, Map<TableId, TableSchema>> schemas = new HashMap<>();
    private @Nullable Map<String, List<TableSchema>> saved;

    Tombstones(MessageDecoder decoder, Offsets restored) {
        this.decoder = decoder;
        this.awaited = new HashMap<>(restored.deleted());
        restored.schemas().forEach((topic, tables) -> tables.forEach(schema -> learn(topic, schema)));
    }

    /** Notes a row that was delivered. */
    void delivered(TopicPartition partition, byte @Nullable [] key, RowChange change) {
        learn(partition.topic(), change.tableSchema());
        if (key != null && change.operation() == Operation.DELETE) {
            awaited.put(partition, hash(key));
        } else if (key != null && awaited.containsKey(partition)) {
            awaited.remove(partition, hash(key));
        }
    }

    /** Returns null if the deletion was delivered, or no row of the table. */
    @Nullable
    RowChange deletionOf(TopicPartition partition, ConsumerRecord<byte[], byte[]> tombstone) {
        if (tombstone.key() == null || awaited.remove(partition, hash(tombstone.key()))) {
            return null;
        }
        for (TableSchema schema :
                schemas.getOrDefault(partition.topic(), Map.of()).values()) {
            @Nullable Object[] row = decoder.rowOf(tombstone.key(), schema);
            if (row != null) {
                return RowChange.of(
                        Operation.DELETE, schema, row, null, tombstone.timestamp(), 0, Provenance.of("", 0));
            }
        }
        return null;
    }

    Map<TopicPartition, Long> awaited() {
        return Map.copyOf(awaited);
    }

    Map<String, List<TableSchema>> schemas() {
        if (saved == null) {
            saved = schemas.entrySet().stream()
                    .collect(Collectors.toMap(
                            Map.Entry::getKey,
                            topic -> List.copyOf(topic.getValue().values())));
        }
        return saved;
    }

    private void learn(String topic, TableSchema schema) {
        if (!schema.equals(
                schemas.computeIfAbsent(topic, first -> new HashMap<>()).put(schema.id(), schema))) {
            saved = null;
        }
    }

    private static long hash(byte[] key) {
        return (long) Utils.murmur2(key) << 32 | Integer.toUnsignedLong(Arrays.hashCode(key));
    }
}
