package io.jetcdc.internal.simulation;

import com.hazelcast.jet.config.ProcessingGuarantee;
import com.hazelcast.jet.retry.RetryStrategies;
import com.hazelcast.logging.ILogger;
import com.hazelcast.logging.NoLogFactory;
import io.jetcdc.ChangeRecord;
import io.jetcdc.internal.capture.SteppedCapture;
import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.internal.runtime.store.MapContents;
import io.jetcdc.internal.spi.CaptureContext;
import io.jetcdc.internal.spi.ConnectionLostException;
import io.jetcdc.internal.spi.Login;
import io.jetcdc.internal.spi.Metric;
import io.jetcdc.internal.spi.SavedState;
import io.jetcdc.internal.spi.SourceStore;
import io.jetcdc.internal.spi.options.SourceOptions;
import io.jetcdc.internal.spi.options.SqlOptions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;

/**
 * One real processor of a source, in a {@link MemoryJob}. Its capture has a thread, which runs only during a
 * {@link #step}, so a history is the same each time.
 */
final class SteppedSource implements CaptureContext<ChangeRecord>, SourceStore {
    private static final ILogger SILENT = new NoLogFactory().getLogger("");
    private static final ExecutorService THREADS = Executors.newCachedThreadPool(task -> {
        Thread thread = new Thread(task, "model");
        thread.setDaemon(true);
        return thread;
    });

    final String name;
    final int index;
    int barriers;
    SavedState atBarrier;
    boolean ended;

    private final Execution execution;
    private final MemoryJob job;
    private final int count;
    private final List<byte[]> restored;
    private final boolean takingOver;
    private final List<ChangeRecord> open = new ArrayList<>();
    private final Thread world = Thread.currentThread();
    private volatile Thread capture;
    private volatile boolean capturesTurn;
    private boolean cancelled;
    private boolean disconnected;
    private Throwable failure;
    private SavedState emitted;
    private SavedState committed;

    SteppedSource(Execution execution, String name, MemoryServer server, int index, int count, List<byte[]> kept) {
        this.execution = execution;
        this.job = execution.job;
        this.name = name;
        this.index = index;
        this.count = count;
        List<byte[]> own = job.sourceStates.getOrDefault(name, List.of());
        this.takingOver = own.isEmpty() && index == 0 && !job.predecessors.isEmpty();
        this.restored = takingOver ? kept : own;
        SqlOptions options = new SqlOptions(new SourceOptions(name, "database"), 1);
        options.host = name;
        options.user = "";
        options.password = new Login.Fixed("");
        options.chunkSize = 2;
        options.snapshotConnections = count;
        MemoryDialect dialect = new MemoryDialect(server, () -> {
            yieldTurn();
            if (disconnected) {
                disconnected = false;
                throw new ConnectionLostException("cut", null);
            }
        });
        options.source.reconnect = RetryStrategies.indefinitely(1);
        THREADS.execute(() -> {
            capture = Thread.currentThread();
            try {
                awaitTurn();
                SteppedCapture.run(options.settings(), dialect, this, execution.random);
            } catch (CancellationException e) {
                // The execution is over.
            } catch (RuntimeException | Error e) {
                failure = e;
            }
            ended = true;
            capturesTurn = false;
            LockSupport.unpark(world);
        });
    }

    void step() {
        if (!ended) {
            capturesTurn = true;
            LockSupport.unpark(capture);
            while (capturesTurn) {
                LockSupport.park();
            }
        }
        if (failure != null) {
            throw new AssertionError("The source failed", failure);
        }
    }

    void cancel() {
        cancelled = true;
        step();
    }

    void disconnect() {
        disconnected = true;
    }

    /** Returns what the checkpoint holds of this processor. */
    List<byte[]> barrier() {
        barriers++;
        atBarrier = emitted;
        byte[] state = ended || emitted == null ? new byte[0] : emitted.encode();
        return state.length > 0 ? List.of(state) : ended || emitted != null || takingOver ? List.of() : restored;
    }

    void commit() {
        committed = atBarrier == null ? committed : atBarrier;
    }

    private void yieldTurn() {
        checkCancelled();
        capturesTurn = false;
        LockSupport.unpark(world);
        awaitTurn();
    }

    private void awaitTurn() {
        while (!capturesTurn) {
            LockSupport.park();
        }
        checkCancelled();
    }

    @Override
    public int processorIndex() {
        return index;
    }

    @Override
    public int processorCount() {
        return count;
    }

    @Override
    public int memberCount() {
        return 1;
    }

    @Override
    public boolean hasCheckpoints() {
        return job.guarantee != ProcessingGuarantee.NONE;
    }

    @Override
    public boolean sinksMayBeAhead() {
        return job.guarantee == ProcessingGuarantee.AT_LEAST_ONCE;
    }

    @Override
    public List<byte[]> restored() {
        return restored;
    }

    @Override
    public boolean isTakingOver() {
        return takingOver;
    }

    @Override
    public long nanoTime() {
        return execution.clock.getAsLong();
    }

    @Override
    public void emit(ChangeRecord item, long timestamp, long heapBytes) {
        open.add(item);
    }

    @Override
    public boolean batchIsFull() {
        return open.size() >= 2;
    }

    @Override
    public boolean isBackedUp() {
        return false;
    }

    @Override
    public void flush(SavedState state) {
        checkCancelled();
        boolean any = !open.isEmpty();
        open.forEach(record -> execution.send(record, barriers));
        open.clear();
        emitted = state;
        committed = hasCheckpoints() ? committed : state;
        if (any && execution.random.nextBoolean()) {
            yieldTurn();
        }
    }

    @Override
    public SavedState committed() {
        return committed;
    }

    @Override
    public void pause(Duration time) {
        yieldTurn();
    }

    @Override
    public void checkCancelled() {
        if (cancelled) {
            throw new CancellationException();
        }
    }

    @Override
    public Runnable onCancel(Runnable abort) {
        return () -> {};
    }

    @Override
    public SourceStore store() {
        return this;
    }

    @Override
    public ILogger logger() {
        return SILENT;
    }

    @Override
    public String source() {
        return name;
    }

    @Override
    public Set<TableId> heldTables() {
        return MapContents.of(List.of(job.holdings), name, "server of " + name);
    }

    @Override
    public String execution() {
        return execution.id;
    }

    @Override
    public byte[] get(String note) {
        return job.notes.get(name + "/" + note);
    }

    @Override
    public void put(String note, byte[] bytes) {
        job.notes.put(name + "/" + note, bytes);
    }

    @Override
    public void remove(String note) {
        job.notes.remove(name + "/" + note);
    }

    @Override
    public Map<String, String> requests() {
        Map<String, String> unanswered = new LinkedHashMap<>(job.requests);
        unanswered.keySet().removeIf(id -> job.answers.contains(name + " " + id));
        return unanswered;
    }

    @Override
    public void answer(String requestId, String answer) {
        job.answers.add(name + " " + requestId);
    }

    @Override
    public void heard() {}

    @Override
    public void reconnected() {}

    @Override
    public void watermark(long timestamp) {}

    @Override
    public void idle() {}

    @Override
    public void whileBlocked(Runnable keepAlive) {}

    @Override
    public void metric(Metric metric, long value) {}

    @Override
    public void waiting(Set<String> tables) {}

    @Override
    public void count(Metric metric, long amount) {}
}
