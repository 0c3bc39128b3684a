package io.jetcdc.kafka.internal.sink;

import io.jetcdc.CdcException;
import io.jetcdc.internal.model.record.RowChange;
import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.kafka.MessageFormat;
import io.jetcdc.kafka.internal.avro.AvroFrame;
import io.jetcdc.kafka.internal.client.Clients;
import io.jetcdc.kafka.internal.client.Topics;
import io.jetcdc.kafka.internal.message.Formats;
import io.jetcdc.kafka.internal.message.MessageDecoder;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** The last messages of a topic, newest first, which show how it has been written. */
public record TopicTail(String topic, List<ConsumerRecord<byte[], byte[]>> messages) {
    private static final int PER_PARTITION = 64;
    private static final int ENOUGH = 32;

    public static TopicTail read(Clients clients, Consumer<byte[], byte[]> consumer, String topic, int partitionCount) {
        List<TopicPartition> partitions = Topics.partitions(topic, partitionCount);
        consumer.assign(partitions);
        Map<TopicPartition, Long> starts = consumer.beginningOffsets(partitions);
        Map<TopicPartition, Long> ends = consumer.endOffsets(partitions);
        Deque<ConsumerRecord<byte[], byte[]>> found = new ArrayDeque<>();
        // A stretch can hold nothing but tombstones and aborted transactions.
        for (long length = PER_PARTITION; found.size() < ENOUGH && !ends.equals(starts); length *= 8) {
            Map<TopicPartition, Long> from = new HashMap<>();
            for (TopicPartition partition : partitions) {
                from.put(
                        partition,
                        Math.max(starts.getOrDefault(partition, 0L), ends.getOrDefault(partition, 0L) - length));
            }
            from.forEach(consumer::seek);
            long most = (long) PER_PARTITION * partitionCount;
            clients.readUpTo(consumer, ends, message -> {
                if (message.value() != null && found.add(message) && found.size() > most) {
                    found.remove();
                }
            });
            ends = from;
        }
        return new TopicTail(
                topic,
                found.stream()
                        .sorted(Comparator.<ConsumerRecord<byte[], byte[]>>comparingLong(ConsumerRecord::timestamp)
                                .thenComparingLong(ConsumerRecord::offset)
                                .reversed())
                        .toList());
    }

    /** Returns the placement that keeps each of the topic's keys in its partition. */
    KeyPlacement placement(int partitions, MessageDecoder decoder, MessageFormat format) {
        KeyPlacement kafkas = new KeyPlacement(partitions, true);
        boolean conforms = true;
        for (ConsumerRecord<byte[], byte[]> message : messages) {
            Stamp stamp = Stamp.in(message);
            if (stamp != null) {
                return stamp.placement();
            }
            RowChange change = Ownership.tryDecode(decoder, message);
            conforms &= message.key() == null
                    || change == null
                    || change.row() == null
                    || message.partition() == kafkas.partitionOfKey(message.key())
                    || (change.tableSchema().keySize() == 0 && !Formats.isDebezium(format));
        }
        if (!conforms && Formats.isDebezium(format)) {
            throw new CdcException(
                    CdcException.Kind.DESTINATION,
                    "The keys of the topic " + topic
                            + " are not where Kafka's partitioner puts them, so they would lose their order.",
                    "write to another topic.");
        }
        return new KeyPlacement(partitions, conforms);
    }

    /** Returns a table's last message that has a row, or null. Fails if that has another format. */
    public @Nullable ConsumerRecord<byte[], byte[]> lastOf(
            TableId table, TableOwner owner, MessageDecoder decoder, MessageFormat format) {
        Ownership<Boolean> ownership = new Ownership<>(decoder);
        ownership.add(table, owner, true);
        for (ConsumerRecord<byte[], byte[]> message : messages) {
            boolean unreadable = AvroFrame.isOne(message.value()) && !Formats.isAvro(format);
            if (ownership.of(message) != null || (unreadable && Stamp.in(message) == null)) {
                if (unreadable || decoder.formatOf(message.value()) != format) {
                    throw new CdcException(
                            CdcException.Kind.DESTINATION,
                            "The topic " + topic + " holds " + table + " in another format than "
                                    + Formats.nameOf(format) + ", and its consumers could not read both.",
                            "write to another topic, or delete this one.");
                }
                RowChange change = Ownership.tryDecode(decoder, message);
                if (change != null && change.row() != null) {
                    return message;
                }
            }
        }
        return null;
    }
}
