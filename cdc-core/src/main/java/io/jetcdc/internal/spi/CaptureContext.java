package io.jetcdc.internal.spi;

import com.hazelcast.logging.ILogger;
import io.jetcdc.internal.model.row.TableId;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A running {@link Capture}'s way to its processor. For the capture's own thread, unless a method says otherwise.
 * Methods that wait throw {@link java.util.concurrent.CancellationException} once the job ends.
 *
 * <p>Items travel in batches, each with the state that holds after it. Checkpoints fall between batches only.
 */
public interface CaptureContext<T> {

    /** Returns this processor's index in the cluster, from 0. */
    int processorIndex();

    int processorCount();

    /** Returns the number of members. Each has the same number of processors, with consecutive indexes. */
    int memberCount();

    /** Tells whether the job has a processing guarantee, and so takes checkpoints. */
    boolean hasCheckpoints();

    /**
     * Tells whether a sink may hold more than the restored state covers, and not know which: in an at-least-once job, or in
     * one from an export that another job went on after.
     */
    default boolean sinksMayBeAhead() {
        return false;
    }

    /**
     * Returns what all processors saved in the checkpoint being restored, in no order; empty on a first start. Until its
     * first flush a processor saves all of this again, so stale copies occur: merging must let the newest win.
     */
    List<byte[]> restored();

    /**
     * Tells whether {@link #restored} is the first processor's state from an earlier job, so that the pipeline's own
     * state is not from the same moment, or is empty.
     */
    boolean isTakingOver();

    /** Returns the time for measuring intervals, as {@link System#nanoTime} does. */
    long nanoTime();

    /** Notes that a connection which counted among the {@link Metric#RECONNECTS} is back. Thread-safe. */
    void reconnected();

    /** Notes that the server has just sent something. Thread-safe, and cheap. */
    void heard();

    /** Adds an item to the open batch. Never waits. */
    void emit(T item, long timestamp, long heapBytes);

    /** Tells whether the open batch should be flushed at the next point where the state can be described. */
    boolean batchIsFull();

    /** Tells whether enough flushed items wait for the pipeline to keep it busy. */
    boolean isBackedUp();

    /** Promises that no item after the open batch has an earlier timestamp. */
    void watermark(long timestamp);

    /** Stops holding back the job's watermark after the open batch, until the next item or watermark. */
    void idle();

    /** Hands on the open batch, which may be empty. Waits while the queue is full. */
    void flush(SavedState state);

    /**
     * Returns the newest flushed state that a committed checkpoint holds, or null if there is none yet. Only this may be
     * acknowledged to the database. Without checkpoints it is the state of the last batch emitted. Thread-safe.
     */
    @Nullable
    SavedState committed();

    /** Has checkpoints taken ahead of their time until all that has been flushed is {@link #committed}. */
    default void hurryCheckpoint() {}

    /** Tells whether the {@link #store} or what is {@link #committed} may have changed since the last call. */
    default boolean takeNews() {
        return false;
    }

    /** Sets a task that runs on the capture's thread about every 100 ms while {@link #flush} waits. */
    void whileBlocked(Runnable keepAlive);

    /**
     * Has {@code abort} run, on another thread, when the job ends, to free this thread from blocking I/O. It must not
     * block. Running the result takes the registration back.
     */
    Runnable onCancel(Runnable abort);

    /** Waits for the given time. Thread-safe, like {@link #onCancel} and {@link #checkCancelled}. */
    void pause(Duration time);

    /** Waits for a value that depends on the {@link #store} or on what is {@link #committed}. Thread-safe. */
    default <V> V await(Supplier<@Nullable V> condition) {
        V value = condition.get();
        for (; value == null; value = condition.get()) {
            pause(Duration.ofMillis(10));
        }
        return value;
    }

    /** Throws if the job has ended. */
    void checkCancelled();

    SourceStore store();

    /** Sets a metric. Records by operation are counted by the processor. Thread-safe. */
    void metric(Metric metric, long value);

    /** Sets the names of the tables that cannot be captured for now, for the metrics. */
    void waiting(Set<String> tables);

    /** Says how many rows this processor is about to read of a table; of a refresh it delivers them all. */
    default void expectRows(TableId table, long rows, boolean refresh) {}

    /** Adds to a metric. Thread-safe. */
    void count(Metric metric, long amount);

    ILogger logger();
}
