package io.jetcdc.internal.runtime.source;

import com.hazelcast.jet.config.ProcessingGuarantee;
import com.hazelcast.logging.ILogger;
import io.jetcdc.CdcException;
import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.internal.runtime.store.Signal;
import io.jetcdc.internal.spi.Capture;
import io.jetcdc.internal.spi.CaptureContext;
import io.jetcdc.internal.spi.Metric;
import io.jetcdc.internal.spi.SavedState;
import io.jetcdc.internal.spi.SourceStore;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One capture on its thread. The public methods are the capture's side; the others are for whoever consumes its batches,
 * which therefore never waits on the database.
 */
final class CaptureRun<T> implements CaptureContext<T> {
    // A checkpoint waits for the batch being emitted, so batches are small.
    private static final int BATCH_ITEMS = 256;
    private static final long BATCH_BYTES = 512 << 10;
    private static final long KEEP_ALIVE_MILLIS = 100;
    private static final long JOIN_MILLIS = 3_000;

    private final Placement placement;
    private final List<byte[]> restored;
    private final SourceStore store;
    private final ILogger logger;
    private final Thread thread;
    private final BatchQueue<T> queue = new BatchQueue<>();
    private final AtomicLongArray metrics = new AtomicLongArray(Metric.values().length);
    private final Set<Runnable> aborts = ConcurrentHashMap.newKeySet();

    private final Map<TableId, RowCounter.Estimate> estimates = new ConcurrentHashMap<>();
    private final Signal news = new Signal();
    private Batch<T> open = new Batch<>();
    private Runnable keepAlive = () -> {};
    private @Nullable SavedState emitted;
    private volatile @Nullable SavedState committed;
    private volatile @Nullable Throwable failure;
    private volatile Set<String> waiting = Set.of();
    private final AtomicBoolean unread = new AtomicBoolean();
    // Counts of batches: those flushed, those consumed, and those that someone waits to see committed.
    private long flushed;
    private long consumed;
    private volatile long awaited;
    private volatile boolean heard;
    private volatile boolean reconnecting;
    private volatile boolean ended;
    private volatile boolean cancelled;

    CaptureRun(
            String name,
            Capture<T> capture,
            Placement placement,
            List<byte[]> restored,
            SourceStore store,
            ILogger logger) {
        this.placement = placement;
        this.restored = List.copyOf(restored);
        this.store = store;
        this.logger = logger;
        this.thread = new Thread(() -> run(capture), "jet-cdc-" + name + "-" + placement.processorIndex());
        thread.setDaemon(true);
    }

    void start() {
        thread.start();
    }

    /** Returns the next batch, or null. Throws the capture's failure once the batches before it are consumed. */
    @Nullable
    Batch<T> poll(long millis) {
        Throwable thrown = failure;
        if (thrown != null && queue.isEmpty()) {
            throw thrown instanceof RuntimeException e ? e : new CdcException("Capture failed: " + thrown, thrown);
        }
        try {
            return queue.poll(ended ? 0 : millis);
        } catch (InterruptedException e) {
            throw interrupted();
        }
    }

    boolean nextHasNoItems() {
        return queue.nextHasNoItems();
    }

    boolean isComplete() {
        return ended && failure == null && queue.isEmpty();
    }

    /** Notes that every item of a batch has been handed on. */
    void consumed(Batch<T> batch) {
        emitted = batch.state;
        consumed++;
        if (!placement.checkpoints()) {
            commit(batch.state);
        }
    }

    long consumedBatches() {
        return consumed;
    }

    /** Returns how many batches the capture waits to see committed. */
    long awaitedBatches() {
        return awaited;
    }

    /** Returns the state after the last consumed batch, or null before the first. */
    @Nullable
    SavedState emitted() {
        return emitted;
    }

    /** Returns what a checkpoint must hold now. */
    List<byte[]> save() {
        if (emitted == null) {
            // What was taken over is adapted first, and a restart before that takes it over again.
            return placement.takingOver() ? List.of() : restored;
        }
        byte[] bytes = emitted.encode();
        return bytes.length == 0 ? List.of() : List.of(bytes);
    }

    void commit(@Nullable SavedState state) {
        if (state != null) {
            committed = state;
            announce();
        }
    }

    long metric(Metric metric) {
        return metrics.get(metric.ordinal());
    }

    Map<TableId, RowCounter.Estimate> estimates() {
        return estimates;
    }

    Set<String> waiting() {
        return waiting;
    }

    /** Tells whether the server has been heard since the last call. */
    boolean takeHeard() {
        boolean was = heard;
        if (was) {
            heard = false;
        }
        return was;
    }

    boolean isReconnecting() {
        return reconnecting;
    }

    void close() {
        cancelled = true;
        aborts.forEach(this::abort);
        thread.interrupt();
        boolean interrupted = Thread.interrupted();
        try {
            thread.join(JOIN_MILLIS);
        } catch (InterruptedException e) {
            interrupted = true;
        }
        if (thread.isAlive()) {
            logger.warning("The thread " + thread.getName() + " is still closing its connections");
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    @Override
    public int processorIndex() {
        return placement.processorIndex();
    }

    @Override
    public int processorCount() {
        return placement.processorCount();
    }

    @Override
    public int memberCount() {
        return placement.memberCount();
    }

    @Override
    public boolean hasCheckpoints() {
        return placement.checkpoints();
    }

    @Override
    public boolean sinksMayBeAhead() {
        return placement.overtaken() || placement.guarantee() == ProcessingGuarantee.AT_LEAST_ONCE;
    }

    @Override
    public boolean isTakingOver() {
        return placement.takingOver();
    }

    @Override
    public long nanoTime() {
        return System.nanoTime();
    }

    @Override
    public void heard() {
        if (!heard) {
            heard = true;
        }
    }

    @Override
    public void reconnected() {
        reconnecting = false;
    }

    @Override
    public List<byte[]> restored() {
        return restored;
    }

    @Override
    public void emit(T item, long timestamp, long heapBytes) {
        open.add(item, timestamp, heapBytes);
    }

    @Override
    public boolean batchIsFull() {
        return open.items.size() >= BATCH_ITEMS || open.bytes >= BATCH_BYTES;
    }

    @Override
    public boolean isBackedUp() {
        return queue.isBackedUp();
    }

    @Override
    public void waiting(Set<String> tables) {
        waiting = tables;
        metric(Metric.TABLES_WAITING, tables.size());
    }

    @Override
    public void watermark(long timestamp) {
        open.watermark = timestamp;
        open.idle = false;
    }

    @Override
    public void idle() {
        open.idle = true;
    }

    @Override
    public void flush(SavedState state) {
        checkCancelled();
        open.state = state;
        try {
            while (!queue.offer(open, KEEP_ALIVE_MILLIS)) {
                checkCancelled();
                keepAlive.run();
            }
        } catch (InterruptedException e) {
            throw interrupted();
        }
        flushed++;
        open = new Batch<>();
    }

    @Override
    public void hurryCheckpoint() {
        awaited = flushed;
        queue.wake();
    }

    @Override
    public boolean takeNews() {
        return unread.get() && unread.getAndSet(false);
    }

    @Override
    public @Nullable SavedState committed() {
        return committed;
    }

    @Override
    public void whileBlocked(Runnable keepAlive) {
        this.keepAlive = keepAlive;
    }

    @Override
    public Runnable onCancel(Runnable abort) {
        aborts.add(abort);
        if (cancelled) {
            abort(abort);
        }
        return () -> aborts.remove(abort);
    }

    @Override
    public void pause(Duration time) {
        checkCancelled();
        try {
            Thread.sleep(time.toMillis());
        } catch (InterruptedException e) {
            throw interrupted();
        }
    }

    @Override
    public <V> V await(Supplier<@Nullable V> condition) {
        try {
            V value = null;
            while (value == null) {
                checkCancelled();
                value = news.test(condition);
            }
            return value;
        } catch (InterruptedException e) {
            throw interrupted();
        }
    }

    @Override
    public void checkCancelled() {
        if (cancelled) {
            throw new CancellationException("The job has ended");
        }
    }

    @Override
    public SourceStore store() {
        return store;
    }

    @Override
    public void metric(Metric metric, long value) {
        metrics.set(metric.ordinal(), value);
    }

    @Override
    public void expectRows(TableId table, long rows, boolean refresh) {
        estimates.put(table, new RowCounter.Estimate(rows, refresh));
    }

    @Override
    public void count(Metric metric, long amount) {
        metrics.addAndGet(metric.ordinal(), amount);
        if (metric == Metric.RECONNECTS) {
            reconnecting = true;
        }
    }

    @Override
    public ILogger logger() {
        return logger;
    }

    private void run(Capture<T> capture) {
        try (AutoCloseable listening = store.onChange(this::announce)::run) {
            capture.run(this);
        } catch (Throwable e) {
            failure = e;
        } finally {
            ended = true;
        }
    }

    private void announce() {
        unread.set(true);
        news.ring();
    }

    /** Ends a {@link #poll} that is waiting. Thread-safe. */
    void wake() {
        queue.wake();
    }

    private void abort(Runnable abort) {
        try {
            abort.run();
        } catch (RuntimeException e) {
            logger.fine("Could not abort a connection", e);
        }
    }

    private static CancellationException interrupted() {
        Thread.currentThread().interrupt();
        return new CancellationException("Interrupted");
    }
}
