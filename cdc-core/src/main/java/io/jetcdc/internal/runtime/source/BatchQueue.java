package io.jetcdc.internal.runtime.source;

import java.util.ArrayDeque;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** A queue bounded in bytes. A batch larger than the bound is admitted when the queue is empty. */
final class BatchQueue<T> {
    private static final long MAX_BYTES = 4 << 20;
    private static final int MAX_BATCHES = 256;

    private final Queue<Batch<T>> batches = new ArrayDeque<>();
    private long bytes;

    synchronized boolean offer(Batch<T> batch, long millis) throws InterruptedException {
        if (!fits(batch)) {
            wait(millis);
        }
        if (!fits(batch)) {
            return false;
        }
        batches.add(batch);
        bytes += batch.bytes;
        notifyAll();
        return true;
    }

    synchronized @Nullable Batch<T> poll(long millis) throws InterruptedException {
        if (batches.isEmpty() && millis > 0) {
            wait(millis);
        }
        Batch<T> batch = batches.poll();
        if (batch != null) {
            bytes -= batch.bytes;
            // Waking the producer for every batch would cost a context switch each.
            if (bytes <= MAX_BYTES / 2 && batches.size() <= MAX_BATCHES / 2) {
                notifyAll();
            }
        }
        return batch;
    }

    /** Tells whether the next batch carries state alone. */
    synchronized boolean nextHasNoItems() {
        Batch<T> next = batches.peek();
        return next != null && next.items.isEmpty();
    }

    synchronized void wake() {
        notifyAll();
    }

    synchronized boolean isBackedUp() {
        return bytes > MAX_BYTES / 8;
    }

    synchronized boolean isEmpty() {
        return batches.isEmpty();
    }

    private boolean fits(Batch<T> batch) {
        return batches.isEmpty() || (bytes + batch.bytes <= MAX_BYTES && batches.size() < MAX_BATCHES);
    }
}
