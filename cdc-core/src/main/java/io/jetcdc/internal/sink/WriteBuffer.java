package io.jetcdc.internal.sink;

import io.jetcdc.internal.runtime.hazelcast.Serialized;
import io.jetcdc.internal.runtime.store.ClusterFailures;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** Gathers writes while the batch before is on its way. One batch at a time keeps each key's writes in order. */
final class WriteBuffer {
    private static final int MAX_WRITES = 32_768;
    /** The next records wait while a batch with claims is written. */
    private static final int MAX_CLAIMED_WRITES = 6_000;

    private static final long MAX_BYTES = 8 << 20;

    // A batch costs a call for each partition, so in a flood it pays to wait for more. A trickle never waits.
    private static final int FLOOD_WRITES = 200;
    private static final long LINGER_NANOS = TimeUnit.MILLISECONDS.toNanos(25);

    private final TargetMap target;
    private final SinkJob job;
    private final Owners owners;
    private final UndoLog undo;
    private List<EntryWrite> writes = new ArrayList<>();
    private CompletableFuture<?> inFlight = CompletableFuture.completedFuture(null);
    private long bytes;
    private long sentAt;

    WriteBuffer(TargetMap target, SinkJob job, Owners owners, UndoLog undo) {
        this.target = target;
        this.job = job;
        this.owners = owners;
        this.undo = undo;
        this.sentAt = job.nanoTime();
    }

    void add(EntryWrite write) {
        Object value = write.value();
        writes.add(write);
        bytes += value == null ? 0 : Serialized.size(value);
        if (writes.size() >= (owners.hasClaims(false) ? MAX_CLAIMED_WRITES : MAX_WRITES) || bytes >= MAX_BYTES) {
            send();
        }
    }

    void sendIfFree() {
        if (inFlight.isDone() && (writes.size() < FLOOD_WRITES || job.nanoTime() - sentAt > LINGER_NANOS)) {
            send();
        }
    }

    /** Returns when every write so far is in the map. */
    void flush() {
        send();
        await();
    }

    /** Waits for the batch on its way. */
    void await() {
        ClusterFailures.await(inFlight);
    }

    private void send() {
        await();
        if (writes.isEmpty()) {
            return;
        }
        List<EntryWrite> batch = writes;
        writes = new ArrayList<>(batch.size());
        bytes = 0;
        undo.write();
        Consumer<Object> watcher = Objects.requireNonNullElse(job.watcher(), key -> {});
        if (owners.hasClaims(false)) {
            ClaimedBatch.apply(target, batch, watcher);
        } else {
            Map<Object, Object> puts = new HashMap<>(batch.size() * 2);
            Set<Object> removals = new HashSet<>();
            for (EntryWrite write : batch) {
                Object key = Objects.requireNonNull(write.key());
                Object value = write.value();
                watcher.accept(key);
                if (value != null) {
                    puts.put(key, value);
                } else if (write.owner().first()) {
                    puts.remove(key);
                    removals.add(key);
                }
            }
            removals.removeIf(puts::containsKey);
            inFlight = target.entries().writeAsync(puts, removals);
        }
        sentAt = job.nanoTime();
    }
}
