package io.jetcdc.kafka.internal.source;

import io.jetcdc.CdcException;
import io.jetcdc.ChangeRecord;
import io.jetcdc.ParsingException;
import io.jetcdc.internal.model.record.Provenance;
import io.jetcdc.internal.model.record.RowChange;
import io.jetcdc.internal.spi.CaptureContext;
import io.jetcdc.internal.spi.Metric;
import io.jetcdc.kafka.internal.avro.Registry;
import io.jetcdc.kafka.internal.client.Topics;
import io.jetcdc.kafka.internal.message.MarkerHeader;
import io.jetcdc.kafka.internal.message.MessageDecoder;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Reads the topics, going on with each new consumer from where the last one failed. */
final class TopicReader {
    private static final Duration POLL = Duration.ofMillis(100);
    private static final long DISCOVERY_NANOS = Duration.ofSeconds(5).toNanos();
    private static final long WATERMARK_NANOS = Duration.ofSeconds(1).toNanos();

    private final TopicCapture capture;
    private final CaptureContext<ChangeRecord> context;
    private final MessageDecoder decoder;
    private final Map<TopicPartition, Long> next;
    private final Set<TopicPartition> assigned = new HashSet<>();
    private final Map<String, String> sources = new HashMap<>();
    private final Tombstones tombstones;
    private final Retention retention;
    private final Watermarks watermarks = new Watermarks();
    private final long sequenceSource;
    private List<TopicPartition> existing = List.of();
    private Markers markers;
    private long sequence;
    private boolean warned;

    TopicReader(TopicCapture capture, CaptureContext<ChangeRecord> context) {
        Offsets restored = Offsets.restore(context.restored());
        this.capture = capture;
        this.context = context;
        this.decoder = new MessageDecoder(Registry.of(capture.clients().resolved()));
        this.tombstones = new Tombstones(decoder, restored);
        this.retention = new Retention(capture.allowTrimmed(), restored.currentAt());
        this.next = new HashMap<>(restored.next());
        this.markers = new Markers(restored.markers());
        this.sequence = restored.sequence();
        this.sequenceSource = capture.topics().pattern().hashCode() * 0x9E3779B97F4A7C15L;
    }

    /** Reads until the job ends or Kafka fails; {@code connected} runs once Kafka has answered. */
    void read(Consumer<byte[], byte[]> consumer, Admin admin, Runnable connected) {
        assigned.clear();
        markers = new Markers(markers.emitted());
        discover(consumer);
        retention.check(admin, existing, end -> isReached(end, consumer));
        connected.run();
        context.metric(Metric.STREAMING, 1);
        long discovered = System.nanoTime();
        while (true) {
            context.checkCancelled();
            if (System.nanoTime() - discovered > (watermarks.isBehind() ? WATERMARK_NANOS : DISCOVERY_NANOS)) {
                discover(consumer);
                retention.check(admin, existing, end -> isReached(end, consumer));
                if (watermarks.isBehind()) {
                    watermarks.endAt(Topics.ends(admin, existing));
                }
                discovered = System.nanoTime();
            }
            if (assigned.isEmpty()) {
                context.pause(POLL);
                continue;
            }
            ConsumerRecords<byte[], byte[]> messages = poll(consumer);
            for (TopicPartition partition : messages.partitions()) {
                for (ConsumerRecord<byte[], byte[]> message : messages.records(partition)) {
                    if (!markers.isWaiting(partition)) {
                        take(partition, message, consumer, admin);
                    }
                }
            }
            // Steps over transaction markers and aborted messages, which retention may delete before the next message.
            messages.nextOffsets().forEach((partition, after) -> {
                if (!markers.isWaiting(partition)) {
                    next.put(partition, after.offset());
                }
            });
            emitDueMarkers(consumer);
            context.watermark(
                    watermarks.advance(existing, end -> !markers.isWaiting(end.getKey()) && isReached(end, consumer)));
            context.flush(new Offsets(
                    Map.copyOf(next),
                    sequence,
                    markers.emitted(),
                    tombstones.awaited(),
                    tombstones.schemas(),
                    retention.currentAt()));
        }
    }

    private ConsumerRecords<byte[], byte[]> poll(Consumer<byte[], byte[]> consumer) {
        try {
            return consumer.poll(POLL);
        } catch (OffsetOutOfRangeException e) {
            throw new CdcException(
                    "Kafka no longer has the messages at " + e.offsetOutOfRangePartitions()
                            + ", so changes are missing."
                            + " Start the job anew, and give the topic a longer retention",
                    e);
        }
    }

    private void take(
            TopicPartition partition,
            ConsumerRecord<byte[], byte[]> message,
            Consumer<byte[], byte[]> consumer,
            Admin admin) {
        RowChange change = decode(partition, message);
        RowChange beginning = change == null ? null : markers.missingBeginning(partition.topic(), change);
        if (beginning != null) {
            // The partition goes on with this same message.
            await(partition, message.offset() - 1, beginning, consumer, admin);
        } else if (change != null && change.row() == null && !markers.wasEmitted(partition.topic(), change)) {
            await(partition, message.offset(), change, consumer, admin);
        } else {
            if (change != null && change.row() != null) {
                emit(partition, change);
                if (message.value() != null) {
                    tombstones.delivered(partition, message.key(), change);
                }
            }
            next.put(partition, message.offset() + 1);
        }
    }

    private void await(
            TopicPartition partition, long offset, RowChange marker, Consumer<byte[], byte[]> consumer, Admin admin) {
        List<TopicPartition> siblings = assigned.stream()
                .filter(other -> other.topic().equals(partition.topic()))
                .toList();
        markers.await(new Markers.Waiting(partition, offset, marker, Topics.ends(admin, siblings)));
        consumer.pause(List.of(partition));
    }

    private void emitDueMarkers(Consumer<byte[], byte[]> consumer) {
        Markers.Waiting due;
        while ((due = markers.due(end -> isReached(end, consumer))) != null) {
            emit(due.partition(), due.marker());
            for (Markers.Waiting copy : markers.release(due)) {
                next.put(copy.partition(), copy.offset() + 1);
                consumer.seek(copy.partition(), copy.offset() + 1);
                consumer.resume(List.of(copy.partition()));
            }
        }
    }

    private static boolean isReached(Map.Entry<TopicPartition, Long> end, Consumer<?, ?> consumer) {
        return consumer.position(end.getKey()) >= end.getValue();
    }

    /** Partitions interleave in any way and Maxwell has no sequence, so records are numbered anew. */
    private void emit(TopicPartition partition, RowChange read) {
        Provenance old = read.provenance();
        Provenance provenance = new Provenance(
                sources.computeIfAbsent(
                        partition.topic(), topic -> context.store().source() + "/" + topic),
                sequenceSource,
                old.transactionId(),
                old.position(),
                old.threadId(),
                old.statement(),
                old.requestId(),
                old.tablet(),
                old.refresh());
        RowChange change = new RowChange(
                read.operation(),
                read.tableSchema(),
                read.before(),
                read.after(),
                read.timestamp(),
                ++sequence,
                read.transactionIndex(),
                provenance,
                null,
                read.superseded());
        context.emit(change, watermarks.read(partition, change.timestamp()), change.heapBytes());
    }

    private @Nullable RowChange decode(TopicPartition partition, ConsumerRecord<byte[], byte[]> message) {
        try {
            if (message.value() != null) {
                return decoder.decode(message.key(), message.value());
            }
            byte[] marker = MarkerHeader.in(message);
            return marker == null
                    ? tombstones.deletionOf(partition, message)
                    : marker.length == 0 ? null : decoder.decode(null, marker);
        } catch (ParsingException e) {
            throw new CdcException(
                    "The message at offset " + message.offset() + " of " + partition + " is no change record: "
                            + e.getMessage() + ". Let the source's pattern match change-log topics only",
                    e);
        }
    }

    private void discover(Consumer<byte[], byte[]> consumer) {
        existing = capture.partitions(consumer);
        Set<TopicPartition> added = new HashSet<>(existing);
        added.removeAll(assigned);
        if (added.isEmpty()) {
            if (assigned.isEmpty() && !warned) {
                warned = true;
                context.logger().warning("No topic matches " + capture.topics() + " yet. Waiting for one");
            }
            return;
        }
        assigned.addAll(added);
        consumer.assign(assigned);
        consumer.beginningOffsets(added).forEach((partition, start) -> {
            if (!next.containsKey(partition)) {
                retention.checkStart(partition, start);
                next.put(partition, start);
            }
        });
        added.forEach(partition -> consumer.seek(partition, next.getOrDefault(partition, 0L)));
    }
}
