package io.jetcdc.kafka.internal.sink;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.hazelcast.logging.ILogger;
import io.jetcdc.CdcException;
import io.jetcdc.Operation;
import io.jetcdc.internal.model.record.RowChange;
import io.jetcdc.internal.runtime.source.ExternalState;
import io.jetcdc.kafka.internal.avro.Registry;
import io.jetcdc.kafka.internal.client.Clients;
import io.jetcdc.kafka.internal.format.MaxwellEncoder;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.kafka.clients.admin.Admin;
import org.jspecify.annotations.Nullable;

/**
 * Writes records in one Kafka transaction for each checkpoint.
 *
 * <p>In the checkpoint's first phase the transaction is flushed, with a numbered {@link CommitRecord} as its last message, and
 * the checkpoint notes that number. The second phase commits. A job that restarts in between commits the transaction it
 * finds noted. Then, whatever happened, the record in Kafka must bear the checkpoint's number: that proves that the
 * topics hold exactly the records before the checkpoint.
 */
final class TopicWriter implements AutoCloseable {
    private final SinkSettings settings;
    private final Sender sender;
    private final Router router;
    private final OrderGuard order = new OrderGuard();
    private final Map<Integer, List<byte[]>> parts = new TreeMap<>();
    private CommitRecord record;
    private byte[] recordBytes;
    private int partCount;
    private @Nullable TopicMessage held;
    private boolean sealed;
    private long messages;
    private long bytes;

    /**
     * Takes over from the sink's earlier producer.
     *
     * @param restored what the checkpoint being restored holds, or null on a first start
     */
    static TopicWriter open(
            SinkSettings settings,
            boolean transactional,
            @Nullable PreparedTransaction restored,
            Admin admin,
            @Nullable Registry registry,
            ILogger logger) {
        PositionTopic position = new PositionTopic(settings);
        // The commit record comes first: before Kafka 4, the noted epoch would also commit a later, unfinished
        // transaction.
        if (restored != null && decode(position.read()).number() < restored.number()) {
            restored.tryCommit(settings);
        }
        Sender sender = new Sender(settings.clients(), transactional ? settings.transactionalId() : null);
        try {
            byte[] committed = new byte[0];
            if (transactional) {
                sender.takeOver();
                committed = position.read();
            }
            CommitRecord record = decode(committed);
            if (restored != null) {
                checkInStep(settings, restored.number(), record.number());
            }
            Router router = new Router(settings, admin, registry, record.partitions(), logger);
            return new TopicWriter(settings, sender, router, record, committed);
        } catch (RuntimeException e) {
            sender.close();
            throw e;
        }
    }

    private TopicWriter(SinkSettings settings, Sender sender, Router router, CommitRecord record, byte[] recordBytes) {
        this.settings = settings;
        this.sender = sender;
        this.router = router;
        this.record = record;
        this.recordBytes = recordBytes;
        this.held = record.held();
    }

    void write(RowChange change) {
        Operation operation = change.operation();
        if (operation == Operation.SCHEMA_CHANGE) {
            return;
        }
        order.check(change);
        release(operation == Operation.COMMIT);
        if (operation == Operation.COMMIT) {
            return;
        }
        Router.Route route = router.routeOf(change.tableSchema());
        byte[] value = route.encoder().value(change);
        @Nullable Object[] row = change.row();
        if (row == null) {
            // Partitions have no common order, so each needs to be told which of its rows came before.
            byte[] key = route.encoder().markerKey(operation);
            for (int partition = 0; partition < route.partitions(); partition++) {
                send(new TopicMessage(route.topic(), partition, key, value, false));
            }
            return;
        }
        boolean tombstone = operation == Operation.DELETE
                && settings.tombstones()
                && route.schema().keySize() > 0;
        TopicMessage message = new TopicMessage(
                route.topic(), route.partitionOf(row), route.encoder().key(row), value, tombstone);
        if (settings.markCommits() && change.transactionId() != null && operation != Operation.SYNC) {
            held = message;
        } else {
            send(message);
        }
    }

    /** Notes a source processor's state for the next commit record. One that has completed keeps its last part. */
    void note(ExternalState.Part part) {
        parts.put(part.processorIndex(), part.states());
        partCount = part.processorCount();
    }

    /** The first phase. Returns null until the broker has every message; then nothing may be written until the second. */
    @Nullable
    PreparedTransaction prepare() {
        if (!sealed) {
            writeRecord();
            sealed = true;
        }
        return sender.isFlushed() ? sender.prepare(record.number()) : null;
    }

    /** Tells whether a checkpoint is between its phases. */
    boolean isSealed() {
        return sealed;
    }

    /** The second phase; false if it is to be repeated. After a failed checkpoint the transaction goes on. */
    boolean finish(boolean commit) {
        if (!commit) {
            sender.reopen();
        } else if (!sender.commit()) {
            return false;
        }
        sealed = false;
        return true;
    }

    /** Sends the row that waits to learn whether it ends its transaction. */
    void release(boolean endsTransaction) {
        TopicMessage message = held;
        if (message != null) {
            held = null;
            send(endsTransaction ? message.withValue(MaxwellEncoder.withCommit(message.value())) : message);
        }
    }

    boolean isFlushed() {
        return sender.isFlushed();
    }

    long messages() {
        return messages;
    }

    long bytes() {
        return bytes;
    }

    @Override
    public void close() {
        sender.close();
    }

    private void send(TopicMessage message) {
        byte[] key = message.key();
        sender.send(message.topic(), message.partition(), key, message.value());
        if (message.tombstone()) {
            sender.send(message.topic(), message.partition(), key, null);
        }
        messages++;
        bytes += message.value().length + (key == null ? 0 : key.length);
    }

    private void writeRecord() {
        if (parts.size() != partCount) {
            throw new IllegalStateException("Only " + parts.size() + " of " + partCount + " positions arrived");
        }
        // Processors that have not started yet all repeat the states that they were restored from.
        List<byte[]> states = parts.values().stream()
                .flatMap(List::stream)
                .map(ByteBuffer::wrap)
                .distinct()
                .map(ByteBuffer::array)
                .toList();
        Map<String, Integer> partitions = router.partitions();
        if (sender.inTransaction()
                || !Arrays.equals(recordBytes, new CommitRecord(record.number(), states, partitions, held).encode())) {
            record = new CommitRecord(record.number() + 1, states, partitions, held);
            byte[] next = record.encode();
            CommitRecordChunks.difference(
                    recordBytes,
                    next,
                    (key, value) -> sender.send(settings.positionTopic(), 0, key.getBytes(UTF_8), value));
            recordBytes = next;
        }
    }

    private static CommitRecord decode(byte[] bytes) {
        return bytes.length == 0 ? CommitRecord.EMPTY : CommitRecord.decode(bytes);
    }

    private static void checkInStep(SinkSettings settings, long checkpoint, long committed) {
        String remedy = " Resume a change log, which goes on from the position in Kafka. Submit any other job anew,"
                + " without a snapshot, which reads its tables again";
        if (committed < checkpoint) {
            throw new CdcException("Kafka does not have the records of the last checkpoint of '" + settings.name()
                    + "': their transaction outlasted " + Clients.TRANSACTION_TIMEOUT + " or was ended by another job"
                    + " of that name, or the topic " + settings.positionTopic() + " was deleted." + remedy);
        }
        if (committed > checkpoint) {
            throw new CdcException("Kafka has later records of '" + settings.name() + "' than the snapshot that this"
                    + " job starts from, so they would be repeated." + remedy);
        }
    }
}
