package io.jetcdc.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import com.hazelcast.jet.pipeline.StreamSource;
import io.jetcdc.CdcException;
import io.jetcdc.ChangeRecord;
import io.jetcdc.Operation;
import io.jetcdc.StartMode;
import io.jetcdc.internal.runtime.source.StandaloneRun;
import io.jetcdc.internal.spi.Metric;
import io.jetcdc.testkit.contract.Wait;
import io.jetcdc.testkit.server.TestDatabase;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;

/** A source run without Hazelcast, as an exactly-once job would run it, and the records that it gave. */
final class Pipe implements AutoCloseable {
    final List<ChangeRecord> records = new ArrayList<>();
    private StreamSource<ChangeRecord> source;
    private StandaloneRun<ChangeRecord> run;
    private List<byte[]> saved = List.of();
    private int savedRecords;
    private boolean checkpointing = true;

    Pipe(PostgresCdcSources.Builder builder) {
        source = builder.build();
        run = StandaloneRun.withCheckpoints(source, saved);
    }

    static PostgresCdcSources.Builder source(TestDatabase db) {
        return PostgresCdcSources.postgres("test")
                .setDatabaseAddress(db.host())
                .setDatabasePort(db.port())
                .setDatabaseUser(db.user())
                .setDatabasePassword(db.password())
                .setDatabaseName(db.name());
    }

    static String slot(TestDatabase db) {
        return "jet_cdc_test_" + db.name();
    }

    /** Starts a source and returns once its snapshot is over. */
    static Pipe streaming(PostgresCdcSources.Builder builder) {
        Pipe pipe = new Pipe(builder);
        try {
            pipe.awaitStreaming();
            return pipe;
        } catch (RuntimeException | AssertionError e) {
            pipe.close();
            throw e;
        }
    }

    /** Returns the ended run of a source that reads a snapshot only. */
    static Pipe snapshot(PostgresCdcSources.Builder builder) {
        try (Pipe pipe = new Pipe(builder.setStartMode(StartMode.SNAPSHOT_ONLY))) {
            pipe.until("the end", () -> pipe.run.isComplete());
            return pipe;
        }
    }

    /** Returns the message with which a new source stops. */
    static String failureOf(PostgresCdcSources.Builder builder) {
        try (Pipe pipe = new Pipe(builder)) {
            return pipe.failure();
        }
    }

    void awaitStreaming() {
        until("streaming", () -> run.metric(Metric.STREAMING) == 1);
        drain();
    }

    void until(String what, BooleanSupplier condition) {
        long start = System.nanoTime();
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - start > Wait.PATIENCE.toNanos()) {
                throw new AssertionError("Waited in vain for " + what + "; the last records are "
                        + describe(records.subList(Math.max(0, records.size() - 30), records.size())));
            }
            drain();
        }
    }

    /** Waits for a record as {@link #events} writes it. */
    void awaitEvent(String event) {
        until(event, () -> events().contains(event));
    }

    /** Waits until the source has acted on the log and the catalog as they are now. */
    void catchUp(TestDatabase db) {
        long now = Long.parseLong(db.queryValue("SELECT (extract(epoch FROM clock_timestamp()) * 1000)::bigint"));
        until("the watermark", () -> run.watermark() > now && run.metric(Metric.REFRESH_TABLES_LEFT) == 0);
    }

    /** Waits until the records add up to the database, and asserts that nothing follows that would change that. */
    void awaitEqual(TestDatabase db) {
        var expected = Selected.tables(db);
        until("the rows " + expected, () -> Replica.of(records).equals(expected));
        catchUp(db);
        assertThat(Replica.of(records)).isEqualTo(expected);
    }

    /** Returns the message with which the source stops. */
    String failure() {
        try {
            until("a failure", () -> false);
        } catch (CdcException e) {
            return e.getMessage();
        }
        throw new IllegalStateException();
    }

    void checkpointing(boolean on) {
        checkpointing = on;
    }

    /** Stops, and forgets the records after the last checkpoint. */
    void stop() {
        run.close();
        records.subList(savedRecords, records.size()).clear();
    }

    void resume() {
        run = StandaloneRun.withCheckpoints(source, saved);
    }

    /** Resumes with other settings. */
    void resume(PostgresCdcSources.Builder builder) {
        source = builder.build();
        resume();
    }

    long metric(Metric metric) {
        return run.metric(metric);
    }

    List<String> events() {
        return describe(records);
    }

    List<ChangeRecord> of(Operation operation) {
        return records.stream()
                .filter(record -> record.operation() == operation)
                .toList();
    }

    @Override
    public void close() {
        run.close();
    }

    private void drain() {
        List<ChangeRecord> batch = run.poll(Duration.ofMillis(20));
        records.addAll(batch);
        if (checkpointing) {
            saved = run.checkpoint();
            savedRecords = records.size();
        }
    }

    private static List<String> describe(List<ChangeRecord> records) {
        return records.stream()
                .map(record -> (record.operation() + " " + record.table() + " "
                                + record.value().toMap())
                        .replace(" {}", ""))
                .toList();
    }
}
