package io.jetcdc.internal.runtime.source;

import io.jetcdc.internal.runtime.store.CheckpointRequests;
import java.util.concurrent.TimeUnit;

/** Asks for checkpoints for as long as a capture waits for one, and knows when one is about to come. On a processor's thread. */
final class CheckpointDemand implements AutoCloseable {
    /** A request can come before Jet counts the job as running, and is then ignored. */
    private static final long REPEAT_NANOS = TimeUnit.MILLISECONDS.toNanos(200);

    private static final long NEAR_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

    private final CheckpointRequests requests;
    private final Runnable unlisten;
    private volatile long heardAt = System.nanoTime() - NEAR_NANOS;
    private long sentAt = System.nanoTime() - REPEAT_NANOS;
    private long sentFor;
    // Counts of batches: those in the checkpoint under way, in the last one, and those that are committed.
    private long saving = -1;
    private long saved;
    private long committed;

    CheckpointDemand(CheckpointRequests requests, Runnable wake) {
        this.requests = requests;
        this.unlisten = requests.listen(() -> {
            heardAt = System.nanoTime();
            wake.run();
        });
    }

    /** Tells whether the processor should soon let Jet have its thread again. */
    boolean isNear() {
        return saving >= 0 || System.nanoTime() - heardAt < NEAR_NANOS;
    }

    void follow(long awaited, long consumed) {
        if (awaited > committed
                && consumed >= awaited
                && saving < 0
                && (sentFor < awaited || System.nanoTime() - sentAt > REPEAT_NANOS)) {
            sentFor = awaited;
            sentAt = System.nanoTime();
            requests.send();
        }
    }

    void began(long consumed) {
        saving = consumed;
    }

    /** @param late whether only the checkpoint before this one counts as committed */
    void ended(boolean success, boolean late) {
        if (success) {
            committed = late ? saved : saving;
            saved = saving;
            sentFor = 0;
        }
        saving = -1;
    }

    @Override
    public void close() {
        unlisten.run();
    }
}
