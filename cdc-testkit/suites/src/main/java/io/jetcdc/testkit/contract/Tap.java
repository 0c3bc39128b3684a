package io.jetcdc.testkit.contract;

import com.hazelcast.jet.pipeline.StreamSource;
import io.jetcdc.CdcSourceBuilder;
import io.jetcdc.ChangeRecord;
import io.jetcdc.internal.runtime.source.StandaloneRun;
import io.jetcdc.internal.spi.ControlCommand;
import io.jetcdc.internal.spi.Metric;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;

/** Collects a source's records without Hazelcast, checkpointing after every batch. For one thread. */
public final class Tap implements AutoCloseable {

    private final StreamSource<ChangeRecord> source;
    private final List<ChangeRecord> records = new ArrayList<>();
    private StandaloneRun<ChangeRecord> run;
    private List<byte[]> state = List.of();
    private long largestState;
    private int taken;

    public Tap(CdcSourceBuilder<?> builder) {
        this(builder.build());
    }

    public Tap(StreamSource<ChangeRecord> source) {
        this.source = source;
        this.run = StandaloneRun.withCheckpoints(source, state);
    }

    /** Reads until a condition holds, and no batch further. Throws the source's failure. */
    public void readUntil(String what, BooleanSupplier condition) {
        Wait.until(what, () -> {
            long deadline = System.nanoTime() + Duration.ofSeconds(1).toNanos();
            while (!condition.getAsBoolean()) {
                if (System.nanoTime() > deadline) {
                    return false;
                }
                readBatch();
            }
            return true;
        });
    }

    /** Returns the next records. */
    public List<ChangeRecord> take(int count) {
        readUntil(count + " records after " + taken, () -> records.size() >= taken + count);
        taken += count;
        return List.copyOf(records.subList(taken - count, taken));
    }

    /** Takes the records up to the first that matches, and returns those before it. */
    public List<ChangeRecord> takeBefore(Predicate<ChangeRecord> end) {
        List<ChangeRecord> before = new ArrayList<>();
        readUntil("the last record", () -> {
            while (taken < records.size()) {
                ChangeRecord next = records.get(taken++);
                if (end.test(next)) {
                    return true;
                }
                before.add(next);
            }
            return false;
        });
        return before;
    }

    /** Reads until the log is being read, and takes all that came so far. */
    public List<ChangeRecord> takeSnapshot() {
        readUntil("the source to stream", () -> run.metric(Metric.STREAMING) > 0);
        return take(records.size() - taken);
    }

    /** Reads until the source has delivered all that is committed now, with the refreshes for it, and takes that. */
    public List<ChangeRecord> catchUp() {
        readUntil("the source to catch up", caughtUp());
        return take(records.size() - taken);
    }

    /** Asks the source to catch up, also after restarts, and returns the condition that it has. */
    public BooleanSupplier caughtUp() {
        String id = UUID.randomUUID().toString();
        Set<StandaloneRun<?>> asked = new HashSet<>();
        return () -> {
            if (asked.add(run)) {
                run.request(id, ControlCommand.AWAIT_CAUGHT_UP.with(""));
            }
            return run.answer(id) != null;
        };
    }

    public long metric(Metric metric) {
        return run.metric(metric);
    }

    /** Reads until the source ends, and takes the rest. */
    public List<ChangeRecord> takeToEnd() {
        readUntil("the source to complete", run::isComplete);
        return take(records.size() - taken);
    }

    /** Returns all records read so far, taken or not. */
    public List<ChangeRecord> all() {
        return Collections.unmodifiableList(records);
    }

    /** Returns the bytes of the largest checkpoint so far. */
    public long largestState() {
        return largestState;
    }

    /** Starts again from the last checkpoint; what the source had read ahead is lost, as in a crash. */
    public void restart() {
        close();
        run = StandaloneRun.withCheckpoints(source, state);
    }

    @Override
    public void close() {
        run.close();
    }

    private void readBatch() {
        records.addAll(run.poll(Duration.ofMillis(20)));
        state = run.checkpoint();
        largestState = Math.max(
                largestState, state.stream().mapToLong(part -> part.length).sum());
    }
}
