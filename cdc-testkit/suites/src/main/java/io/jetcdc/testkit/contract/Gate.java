package io.jetcdc.testkit.contract;

import com.hazelcast.jet.pipeline.StreamSource;
import io.jetcdc.ChangeRecord;
import io.jetcdc.Operation;
import io.jetcdc.internal.CdcSources;
import io.jetcdc.internal.spi.Capture;
import io.jetcdc.internal.spi.CaptureContext;
import io.jetcdc.internal.spi.Metric;
import java.io.Serializable;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Holds a source's readers at an exact record, on their own threads and with their queries open, so that a test meets a
 * phase for certain and not by timing. A closed gate stays closed through restarts of the job.
 */
public final class Gate {

    public static final Predicate<ChangeRecord> SNAPSHOT_ROW = record -> record.operation() == Operation.SYNC;
    public static final Predicate<ChangeRecord> LOGGED_CHANGE = record -> switch (record.operation()) {
        case INSERT, UPDATE, DELETE -> true;
        default -> false;
    };

    private final int batchSize;
    private final AtomicInteger executions = new AtomicInteger();
    private final AtomicInteger reconnects = new AtomicInteger();
    private final AtomicInteger waiting = new AtomicInteger();
    private final Map<String, Map<Integer, Long>> snapshotRows = new TreeMap<>();
    private Predicate<ChangeRecord> counted = record -> false;
    private long allowance;
    private boolean atStreaming;
    private boolean closed;
    private String tableAtGate = "";
    private @Nullable String exempt;
    private volatile boolean streaming;

    /** Makes an open gate. A checkpoint can fall after every {@code batchSize} records of a reader. */
    public Gate(int batchSize) {
        this.batchSize = batchSize;
    }

    /** Returns the same source, behind this gate. */
    @SuppressWarnings("unchecked")
    public StreamSource<ChangeRecord> guard(StreamSource<ChangeRecord> source) {
        Guard guard = new Guard(CdcSources.captureOf(source), Handle.to(this));
        return CdcSources.of(source.name(), (Capture<ChangeRecord>) Spy.of(Capture.class, guard));
    }

    /** Opens, and closes again for all records at the first of a kind that comes after so many of that kind. */
    public synchronized void closeAfter(long records, Predicate<ChangeRecord> kind) {
        counted = kind;
        allowance = records;
        atStreaming = false;
        closed = false;
    }

    /** Opens, and closes again when the snapshot is over and before any of the log is delivered. */
    public synchronized void closeAtStreaming() {
        closeAfter(0, LOGGED_CHANGE);
        atStreaming = true;
    }

    public void open() {
        closeAfter(0, record -> false);
    }

    /** Lets one table's records pass even while closed, so that its readers give up their locks; null ends that. */
    public synchronized void exempt(@Nullable String table) {
        exempt = table;
    }

    public synchronized boolean isClosed() {
        return closed;
    }

    /** Returns the table of the record that last closed the gate. */
    public synchronized String tableAtGate() {
        return tableAtGate;
    }

    public int waitingReaders() {
        return waiting.get();
    }

    /** Returns how often the source has been started. */
    public int executions() {
        return executions.get();
    }

    public int reconnects() {
        return reconnects.get();
    }

    /** Tells whether the latest execution has begun to read the log. */
    public boolean isStreaming() {
        return streaming;
    }

    /** Returns how many snapshot rows of a table have passed, by processor. */
    public synchronized Map<Integer, Long> snapshotRows(String table) {
        return Map.copyOf(snapshotRows.getOrDefault(table, Map.of()));
    }

    private synchronized boolean admits(ChangeRecord record, int processor) {
        if (!record.table().equals(exempt)) {
            if (!closed && counted.test(record) && allowance-- <= 0) {
                closed = true;
                tableAtGate = record.table();
            }
            if (closed) {
                return false;
            }
        }
        if (SNAPSHOT_ROW.test(record)) {
            snapshotRows
                    .computeIfAbsent(record.table(), table -> new TreeMap<>())
                    .merge(processor, 1L, Long::sum);
        }
        return true;
    }

    private synchronized boolean admitsStreaming() {
        closed |= atStreaming;
        return !atStreaming;
    }

    private record Guard(Capture<ChangeRecord> capture, Handle<Gate> gate) implements InvocationHandler, Serializable {
        @Override
        public @Nullable Object invoke(Object self, Method method, Object[] arguments) throws Throwable {
            if (!method.getName().equals("run")) {
                return Spy.forward(capture, method, arguments);
            }
            Reader reader = gate.get().new Reader((CaptureContext<?>) arguments[0]);
            return Spy.forward(capture, method, Spy.of(CaptureContext.class, reader));
        }
    }

    /** Stands between one processor's capture and its context. */
    private final class Reader implements InvocationHandler {

        private final CaptureContext<?> context;
        private int unflushed;

        Reader(CaptureContext<?> context) {
            this.context = context;
            if (context.processorIndex() == 0) {
                streaming = false;
                executions.incrementAndGet();
            }
        }

        @Override
        public @Nullable Object invoke(Object self, Method method, Object[] arguments) throws Throwable {
            switch (method.getName()) {
                case "emit" -> {
                    holdUntil(() -> admits((ChangeRecord) arguments[0], context.processorIndex()));
                    unflushed++;
                }
                case "batchIsFull" -> {
                    return unflushed >= batchSize || context.batchIsFull();
                }
                case "flush" -> unflushed = 0;
                case "metric" -> {
                    if (arguments[0] == Metric.STREAMING && (Long) arguments[1] > 0) {
                        holdUntil(Gate.this::admitsStreaming);
                        streaming = true;
                    }
                }
                case "count" -> reconnects.addAndGet(arguments[0] == Metric.RECONNECTS ? 1 : 0);
                default -> {}
            }
            return Spy.forward(context, method, arguments);
        }

        private void holdUntil(BooleanSupplier admitted) {
            if (admitted.getAsBoolean()) {
                return;
            }
            waiting.incrementAndGet();
            try {
                do {
                    context.pause(Duration.ofMillis(10));
                } while (!admitted.getAsBoolean());
            } finally {
                waiting.decrementAndGet();
            }
        }
    }
}
