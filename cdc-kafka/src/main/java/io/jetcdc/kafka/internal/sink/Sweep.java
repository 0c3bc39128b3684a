package io.jetcdc.kafka.internal.sink;

import io.jetcdc.internal.model.row.SourceTable;
import io.jetcdc.kafka.internal.client.Clients;
import io.jetcdc.kafka.internal.client.Topics;
import io.jetcdc.kafka.internal.message.Formats;
import io.jetcdc.kafka.internal.message.MessageDecoder;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InterruptException;
import org.jspecify.annotations.Nullable;

/**
 * Finds the keys of some tables that are gone, by reading their topics on a thread of its own while the sink writes on.
 * Only for the last stretch must the sink stand still, so that no key is written between being found and being removed.
 */
final class Sweep implements AutoCloseable {
    private static final byte[] ALIVE = {};
    private static final Duration POLL = Duration.ofMillis(10);
    private static final int QUEUED = 64;

    /** A table whose keys are gone if they were last written before an epoch. */
    record Target(SourceTable table, TableOwner owner, String topic, KeyPlacement placement, long below) {}

    /** @param value its last one, if a deletion is to be made of that */
    @SuppressWarnings("ArrayRecordComponent") // Never changed or compared.
    record Gone(Target target, int partition, byte[] key, byte[] value) {}

    final List<Target> targets;
    final List<TopicPartition> partitions;

    private final SinkSettings settings;
    private final int lineage;
    private final Ownership<Integer> ownership;
    private final Map<TopicPartition, Integer> indexes = new HashMap<>();
    private final BlockingQueue<Gone> gone = new ArrayBlockingQueue<>(QUEUED);
    private final CompletableFuture<Void> caughtUp = new CompletableFuture<>();
    private final CompletableFuture<Void> finished = new CompletableFuture<>();
    private final Thread thread;
    private volatile @Nullable Map<TopicPartition, Long> ends;
    private KeySpool keys = newSpool();

    Sweep(SinkSettings settings, MessageDecoder decoder, int lineage, List<Target> targets) {
        this.settings = settings;
        this.lineage = lineage;
        this.targets = targets;
        this.ownership = new Ownership<>(decoder);
        this.partitions = targets.stream()
                .flatMap(target -> Topics.partitions(target.topic, target.placement.partitions()).stream())
                .distinct()
                .toList();
        partitions.forEach(partition -> indexes.put(partition, indexes.size()));
        for (int i = 0; i < targets.size(); i++) {
            ownership.add(targets.get(i).table.table(), targets.get(i).owner, i);
        }
        thread = new Thread(this::run, "jet-cdc-" + settings.name() + "-sweep");
        thread.setDaemon(true);
        thread.start();
    }

    /** Waits briefly, and tells whether it has come near the topics' ends or has failed. */
    boolean isNearEnd(Duration wait) {
        return caughtUp.copy()
                .thenApply(done -> true)
                .completeOnTimeout(false, wait.toMillis(), TimeUnit.MILLISECONDS)
                .join();
    }

    /** Takes the ends at which the sink now stands still. */
    void finishAt(Map<TopicPartition, Long> offsets) {
        ends = offsets;
    }

    /** Returns the next key that is gone, or null if none comes within a moment. */
    @Nullable
    Gone poll() {
        try {
            return gone.poll(1, TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            throw new InterruptException(e);
        }
    }

    /** Tells whether every key has been polled, or throws the failure. */
    boolean isDone() {
        if (!finished.isDone() || !gone.isEmpty()) {
            return false;
        }
        try {
            finished.join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException failure ? failure : e;
        }
        return true;
    }

    @Override
    public void close() {
        thread.interrupt();
    }

    private void run() {
        try {
            scan();
            keys.drain((key, value) -> {
                if (value.length > 0) {
                    hand(key, value);
                }
            });
            finished.complete(null);
        } catch (RuntimeException | Error e) {
            finished.completeExceptionally(e);
        } finally {
            caughtUp.complete(null);
            keys.close();
        }
    }

    private void scan() {
        try (Consumer<byte[], byte[]> consumer = settings.clients().consumer()) {
            consumer.assign(partitions);
            consumer.seekToBeginning(partitions);
            Map<TopicPartition, Long> first = consumer.endOffsets(partitions);
            while (Clients.left(consumer, first) > 0) {
                consumer.poll(POLL).forEach(this::note);
            }
            dropLiveKeys();
            caughtUp.complete(null);
            for (Map<TopicPartition, Long> last = ends; last == null || Clients.left(consumer, last) > 0; last = ends) {
                consumer.poll(POLL).forEach(this::note);
            }
        }
    }

    /** This leaves little to merge while the sink stands still. */
    private void dropLiveKeys() {
        try (KeySpool all = keys) {
            keys = newSpool();
            all.drain((key, value) -> {
                if (value.length > 0) {
                    keys.put(key, value);
                }
            });
        }
    }

    private void note(ConsumerRecord<byte[], byte[]> message) {
        if (message.key() == null) {
            return;
        }
        Integer target = ownership.of(message);
        Stamp stamp = Stamp.in(message);
        boolean stale = target != null
                && (stamp == null || stamp.lineage() != lineage || stamp.epoch() < targets.get(target).below);
        keys.put(
                prefixed(
                        Objects.requireNonNull(indexes.get(new TopicPartition(message.topic(), message.partition()))),
                        message.key()),
                target != null && stale
                        ? prefixed(target, Formats.hasMarkers(settings.format()) ? ALIVE : message.value())
                        : ALIVE);
    }

    private void hand(byte[] key, byte[] value) {
        try {
            gone.put(new Gone(
                    targets.get(ByteBuffer.wrap(value).getInt()),
                    partitions.get(ByteBuffer.wrap(key).getInt()).partition(),
                    rest(key),
                    rest(value)));
        } catch (InterruptedException e) {
            throw new InterruptException(e);
        }
    }

    private static KeySpool newSpool() {
        return new KeySpool((earlier, later) -> later);
    }

    private static byte[] prefixed(int index, byte[] bytes) {
        return ByteBuffer.allocate(Integer.BYTES + bytes.length)
                .putInt(index)
                .put(bytes)
                .array();
    }

    private static byte[] rest(byte[] prefixed) {
        return Arrays.copyOfRange(prefixed, Integer.BYTES, prefixed.length);
    }
}
