package io.jetcdc.kafka.internal.sink;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.jetcdc.CdcException;
import io.jetcdc.Operation;
import io.jetcdc.internal.model.record.RowChange;
import io.jetcdc.internal.runtime.source.ExternalState;
import io.jetcdc.kafka.internal.client.Clients;
import io.jetcdc.kafka.internal.format.MaxwellEncoder;
import io.jetcdc.kafka.internal.message.Formats;
import io.jetcdc.kafka.internal.message.MarkerHeader;
import io.jetcdc.kafka.internal.message.MessageDecoder;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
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
    private final DataTopics topics;
    private final Sweeper sweeper;
    private final JobSources sources;
    private final Inventory inventory;
    private final OrderGuard order = new OrderGuard();
    private final Map<Integer, List<byte[]>> parts = new TreeMap<>();
    private long number;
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
            KafkaEndpoints endpoints,
            JobSources sources) {
        PositionTopic position = new PositionTopic(settings);
        // The commit record comes first: before Kafka 4, the noted epoch would also commit a later, unfinished
        // transaction.
        if (restored != null && CommitRecord.decode(position.read()).number() < restored.number()) {
            restored.tryCommit(settings);
        }
        Sender sender = new Sender(settings.clients(), transactional ? settings.transactionalId() : null);
        try {
            byte[] committed = new byte[0];
            if (transactional) {
                sender.takeOver();
                committed = position.read();
            }
            CommitRecord record = CommitRecord.decode(committed);
            if (restored != null) {
                checkInStep(settings, restored.number(), record.number());
            }
            return new TopicWriter(settings, sender, endpoints, sources, record, committed, restored != null);
        } catch (RuntimeException e) {
            sender.close();
            throw e;
        }
    }

    private TopicWriter(
            SinkSettings settings,
            Sender sender,
            KafkaEndpoints endpoints,
            JobSources sources,
            CommitRecord record,
            byte[] recordBytes,
            boolean restored) {
        this.settings = settings;
        this.sender = sender;
        this.sources = sources;
        this.number = record.number();
        this.recordBytes = recordBytes;
        this.held = record.held();
        this.inventory = record.inventory();
        MessageDecoder decoder = new MessageDecoder(endpoints.registry());
        this.topics = new DataTopics(settings, endpoints.admin(), inventory, decoder);
        sources.use(inventory);
        reconcile(restored
                || !record.states().isEmpty()
                || !sources.predecessors().isEmpty());
        this.router = new Router(settings, topics, inventory, sources, endpoints.registry());
        this.sweeper = new Sweeper(settings, endpoints.admin(), inventory, sources, sender, decoder);
    }

    /** A position holds only for the settings and the topics that it was written with. */
    private void reconcile(boolean resumed) {
        boolean lost = topics.forgetLost();
        boolean changed = inventory.layout.isEmpty()
                ? number == 0 || !inventory.topics.keySet().stream().allMatch(settings.topic()::matches)
                : !inventory.layout.equals(settings.layout());
        if (changed || !resumed) {
            inventory.tables.clear();
            inventory.request = "";
        }
        inventory.layout = settings.layout();
        if (held != null && !inventory.topics.containsKey(held.topic())) {
            held = null;
        }
        if (resumed && settings.wholeTables() && (changed || lost)) {
            sources.readAgain(
                    null,
                    changed
                            ? "'" + settings.name() + "' has other settings than its position was written with"
                            : "A topic of '" + settings.name() + "' was deleted");
        }
    }

    /** Returns the number of the last commit record. */
    long number() {
        return number;
    }

    /** Does what is due between records, and tells whether some may be written now. */
    boolean isReady() {
        if (sealed) {
            return false;
        }
        sources.followRequest();
        return sweeper.advance();
    }

    /** Stands in for a commit in a job without checkpoints. */
    void settle() {
        if (sweeper.hasWork()) {
            sender.flush();
            sweeper.committed();
        }
    }

    boolean hasSweeps() {
        return sweeper.hasWork();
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
        Route route = router.routeOf(change);
        @Nullable Object[] row = change.row();
        if (route == null) {
            return;
        } else if (row == null) {
            mark(route, change);
            return;
        }
        route.blank = false;
        route.known.readingIsEmpty = false;
        byte[] key = route.needsKeys ? route.encoder.uniqueKey() : route.encoder.key(row);
        boolean tombstone = operation == Operation.DELETE && settings.tombstones() && route.schema.keySize() > 0;
        TopicMessage message = new TopicMessage(
                route.known.topic,
                route.placement.partitionOf(route.schema, row, key),
                key,
                route.encoder.value(change),
                tombstone,
                route.stamp(inventory));
        if (settings.markCommits() && change.transactionId() != null && operation != Operation.SYNC) {
            held = message;
        } else {
            send(message);
        }
    }

    private void mark(Route route, RowChange marker) {
        Operation operation = marker.operation();
        Inventory.KnownTable known = route.known;
        boolean described = !marker.tableSchema().columns().isEmpty();
        // A snapshot's markers are of no use in a topic that had nothing before it.
        boolean needless = !described && (operation == Operation.SYNC_END ? known.readingSince == 0 : route.blank);
        if (operation == Operation.SYNC_END) {
            if (known.readingSince > 0) {
                sweeper.schedule(known, known.readingSince);
            }
            known.readingSince = 0;
        } else if (!route.blank && operation == Operation.TRUNCATE) {
            sweeper.schedule(known, ++inventory.epoch);
        } else if (!route.blank && operation == Operation.SYNC_BEGIN) {
            known.readingSince = ++inventory.epoch;
            known.readingIsEmpty = true;
        }
        if (needless) {
            return;
        }
        if (Formats.hasMarkers(settings.format())) {
            // Partitions have no common order, so each needs to be told which of its rows came before.
            for (int partition = 0; partition < route.placement.partitions(); partition++) {
                sendMarker(route, partition, marker, settings.tombstones());
            }
        } else if (known.keyForm == Inventory.KEYLESS
                && (operation == Operation.TRUNCATE || (operation == Operation.SYNC_BEGIN && !described))) {
            // Rows without a key cannot be deleted one by one.
            RowChange truncate = RowChange.of(
                    Operation.TRUNCATE,
                    marker.tableSchema(),
                    null,
                    null,
                    marker.timestamp(),
                    marker.sequenceValue(),
                    marker.provenance());
            sendMarker(route, route.placement.partitionOf(marker.tableSchema(), new Object[0], null), truncate, false);
        }
    }

    private void sendMarker(Route route, int partition, RowChange marker, boolean tombstone) {
        byte[] key = route.encoder.markerKey(marker.operation());
        byte[] value = route.encoder.value(marker);
        send(new TopicMessage(route.known.topic, partition, key, value, false, route.stamp(inventory)));
        if (tombstone) {
            sender.send(route.known.topic, partition, key, null, MarkerHeader.of(value));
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
            sweeper.report();
        }
        return sender.isFlushed() ? sender.prepare(number) : null;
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
        } else {
            sweeper.committed();
            sweeper.report();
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
        sweeper.close();
        sender.close();
        topics.close();
    }

    private void send(TopicMessage message) {
        byte[] key = message.key();
        sender.send(message.topic(), message.partition(), key, message.value(), Stamp.headers(message.stamp()));
        if (message.tombstone()) {
            sender.send(message.topic(), message.partition(), key, null, List.of());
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
        if (sender.inTransaction()
                || !Arrays.equals(recordBytes, new CommitRecord(number, states, inventory, held).encode())) {
            byte[] next = new CommitRecord(++number, states, inventory, held).encode();
            CommitRecordChunks.difference(
                    recordBytes,
                    next,
                    (key, value) -> sender.send(settings.positionTopic(), 0, key.getBytes(UTF_8), value, List.of()));
            recordBytes = next;
        }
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
