package io.jetcdc.kafka.internal.verify;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.jetcdc.CdcControl;
import io.jetcdc.Operation;
import io.jetcdc.Verification;
import io.jetcdc.internal.capture.ChunkCursor;
import io.jetcdc.internal.capture.SqlCapture;
import io.jetcdc.internal.model.record.Provenance;
import io.jetcdc.internal.model.record.RowChange;
import io.jetcdc.internal.model.row.SourceTable;
import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.internal.runtime.store.Deadline;
import io.jetcdc.internal.sink.verify.TableReader;
import io.jetcdc.internal.spi.TableView;
import io.jetcdc.kafka.internal.avro.Registry;
import io.jetcdc.kafka.internal.client.KafkaFailures;
import io.jetcdc.kafka.internal.client.Topics;
import io.jetcdc.kafka.internal.format.TableEncoder;
import io.jetcdc.kafka.internal.message.MessageDecoder;
import io.jetcdc.kafka.internal.sink.KeySpool;
import io.jetcdc.kafka.internal.sink.Ownership;
import io.jetcdc.kafka.internal.sink.SinkSettings;
import io.jetcdc.kafka.internal.sink.TableOwner;
import io.jetcdc.kafka.internal.sink.TopicTail;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeoutException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Compares the last message of each key with its row, while writes go on. It notes where the topics end, reads the
 * tables, waits until the job has committed all that happened meanwhile, and reads the topics. A key with no message
 * after the noted end had no change on its way, so a difference there is real.
 */
public final class TopicVerifier {
    private final SinkSettings settings;
    private final SqlCapture<?> capture;
    private final @Nullable Registry registry;
    private final MessageDecoder decoder;
    private final Ownership<Boolean> ownership;
    private final Map<TopicPartition, Long> noted = new HashMap<>();
    private boolean complete = true;

    public TopicVerifier(SinkSettings settings, SqlCapture<?> capture) {
        this.settings = settings;
        this.capture = capture;
        this.registry = Registry.of(settings.clients().resolved());
        this.decoder = new MessageDecoder(registry);
        this.ownership = new Ownership<>(decoder);
    }

    /**
     * What a member sends back. Keys are {@code schema.table:{"id":7}}.
     *
     * @param complete false also if a table was left out because it has no key
     */
    public record Result(
            boolean timedOut, List<Object> missing, List<Object> stale, List<Object> extra, boolean complete)
            implements Serializable {
        public Verification verification(String sink) throws TimeoutException {
            if (timedOut) {
                throw new TimeoutException("The time ran out while the topics of '" + sink + "' were being compared");
            }
            return new Verification(missing, stale, extra, complete);
        }
    }

    public Result run(CdcControl control, Deadline deadline) throws InterruptedException {
        try {
            return compare(control, deadline);
        } catch (TimeoutException | CancellationException e) {
            return new Result(true, List.of(), List.of(), List.of(), false);
        } catch (KafkaException e) {
            throw KafkaFailures.explain("read the topics of '" + settings.name() + "'", settings.clients(), e);
        }
    }

    private Result compare(CdcControl control, Deadline deadline) throws InterruptedException, TimeoutException {
        control.awaitCaughtUp(deadline.left());
        try (Admin admin = settings.clients().admin();
                Consumer<byte[], byte[]> consumer = settings.clients().consumer();
                KeySpool keys = new KeySpool(KeyFindings::merge)) {
            Set<String> topics = new HashSet<>();
            try (TableReader database = new TableReader(capture)) {
                for (TableId table : database.tables()) {
                    String topic = settings.topic().topicOf(table);
                    List<TopicPartition> partitions = partitions(admin, topic);
                    if (topics.add(topic)) {
                        noted.putAll(consumer.endOffsets(partitions));
                    }
                    readTable(
                            database,
                            table,
                            TopicTail.read(settings.clients(), consumer, topic, partitions.size()),
                            keys,
                            deadline);
                }
            }
            control.awaitCaughtUp(deadline.left());
            List<TopicPartition> partitions = topics.stream()
                    .flatMap(topic -> partitions(admin, topic).stream())
                    .toList();
            consumer.assign(partitions);
            consumer.seekToBeginning(partitions);
            settings.clients()
                    .readUpTo(consumer, Topics.ends(admin, partitions), message -> note(message, keys, deadline));
            return differences(keys);
        }
    }

    private static List<TopicPartition> partitions(Admin admin, String topic) {
        TopicDescription found = Topics.find(admin, topic);
        return Topics.partitions(topic, found == null ? 0 : found.partitions().size());
    }

    private void readTable(TableReader database, TableId table, TopicTail tail, KeySpool keys, Deadline deadline) {
        try (TableView<?> view = database.open(table)) {
            if (view == null || view.schema().keySize() == 0) {
                complete &= view == null;
                return;
            }
            TableOwner owner = TableOwner.of(
                    settings.name(), new SourceTable(capture.settings().source().name(), table), capture.address());
            ownership.add(table, owner, true);
            TableEncoder encoder = settings.encoder(view.schema(), capture.product(), registry);
            ConsumerRecord<byte[], byte[]> last = tail.lastOf(table, owner, decoder, settings.format());
            if (last != null && last.key() != null) {
                encoder.adopt(last.key());
            }
            ChunkCursor cursor = new ChunkCursor(view, null, null);
            boolean more = true;
            while (more) {
                requireTime(deadline);
                more = cursor.read(capture.settings().chunkSize(), row -> {
                    byte[] key = Objects.requireNonNull(encoder.key(row));
                    // Read back, a row has the same values as one from the topic, whatever the format does to them.
                    RowChange expected = decoder.decode(
                            key,
                            encoder.value(RowChange.of(
                                    Operation.SYNC, view.schema(), null, row, 0, 0, Provenance.of("", 0))));
                    keys.put(
                            inTopic(tail.topic(), key),
                            KeyFindings.ofRow(Objects.requireNonNull(expected)).encode());
                });
            }
        }
    }

    private void note(ConsumerRecord<byte[], byte[]> message, KeySpool keys, Deadline deadline) {
        requireTime(deadline);
        if (message.key() != null) {
            RowChange change = ownership.of(message) == null ? null : decoder.decode(message.key(), message.value());
            boolean recent = message.offset()
                    >= noted.getOrDefault(new TopicPartition(message.topic(), message.partition()), 0L);
            keys.put(
                    inTopic(message.topic(), message.key()),
                    KeyFindings.ofMessage(change, recent).encode());
        }
    }

    private Result differences(KeySpool keys) {
        List<Object> missing = new ArrayList<>();
        List<Object> stale = new ArrayList<>();
        List<Object> extra = new ArrayList<>();
        keys.drain((key, encoded) -> {
            KeyFindings found = KeyFindings.decode(encoded);
            if (found.differ() && missing.size() + stale.size() + extra.size() == Verification.MAX_KEYS) {
                complete = false;
            } else if (found.differ()) {
                (found.row() == KeyFindings.NONE ? extra : found.message() == KeyFindings.NONE ? missing : stale)
                        .add(found.label());
            }
        });
        return new Result(false, missing, stale, extra, complete);
    }

    private static byte[] inTopic(String topic, byte[] key) {
        byte[] name = (topic + " ").getBytes(UTF_8);
        return ByteBuffer.allocate(name.length + key.length).put(name).put(key).array();
    }

    private static void requireTime(Deadline deadline) {
        if (deadline.left().isZero()) {
            throw new CancellationException();
        }
    }
}
