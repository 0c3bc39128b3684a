package io.jetcdc.testkit.contract.fault;

import com.hazelcast.jet.pipeline.Pipeline;
import com.hazelcast.jet.pipeline.StreamSource;
import com.hazelcast.jet.pipeline.StreamStage;
import com.hazelcast.jet.retry.IntervalFunction;
import com.hazelcast.jet.retry.RetryStrategies;
import io.jetcdc.ChangeRecord;
import io.jetcdc.testkit.contract.Caches;
import io.jetcdc.testkit.contract.Checker;
import io.jetcdc.testkit.contract.Counts;
import io.jetcdc.testkit.contract.Gate;
import io.jetcdc.testkit.contract.Row;
import io.jetcdc.testkit.contract.Subject;
import io.jetcdc.testkit.contract.Table;
import io.jetcdc.testkit.contract.TestJob;
import io.jetcdc.testkit.contract.Write;
import io.jetcdc.testkit.contract.Writers;
import io.jetcdc.testkit.server.TestCluster;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;
import org.awaitility.core.ConditionTimeoutException;
import org.jspecify.annotations.Nullable;

/** One exactly-once job under seeded writers, led through every {@link Phase} with at most one fault in each. */
final class Trial implements AutoCloseable {

    private static final int ROWS = 400;
    private static final int CHUNK_ROWS = 40;
    private static final int BULK_ROWS = 1_500;
    private static final int BULK_NOTE = 200;
    private static final Table BULK = new Table("bulk", Table.Key.NUMBER);
    private static final Predicate<ChangeRecord> BULK_ROW =
            Gate.LOGGED_CHANGE.and(record -> record.table().equals(BULK.name()));

    final Subject subject;
    final TestCluster cluster;
    final Random random;
    final Writers writers;
    final Gate gate;
    final Checkpoints checkpoints = new Checkpoints();
    final TestJob job;

    private final Map<Phase, Fault> plan;
    private final List<Table> written;
    private final List<Table> tables;
    private final Checker checker = new Checker();
    private final Caches caches;
    private final Map<Table, Integer> truncates = new HashMap<>();
    private @Nullable Runnable nextGate;

    Trial(Subject subject, TestCluster cluster, Map<Phase, Fault> plan, long seed) {
        this(subject, cluster, plan, seed, source -> source);
    }

    Trial(
            Subject subject,
            TestCluster cluster,
            Map<Phase, Fault> plan,
            long seed,
            UnaryOperator<StreamSource<ChangeRecord>> tamper) {
        this.subject = subject;
        this.cluster = cluster;
        this.plan = plan;
        random = new Random(seed);
        written = Writers.tablesFor(subject);
        subject.create(BULK);
        writers = new Writers(subject, written, ROWS, seed);
        tables = new ArrayList<>(writers.tables());
        tables.add(BULK);
        gate = new Gate(1 + random.nextInt(24));
        gate.closeAfter(30 + random.nextInt(ROWS / 4), Gate.SNAPSHOT_ROW);
        checkpoints.hold();

        Duration timeout = Duration.ofSeconds(plan.containsValue(Fault.CONNECTION_STALLED) ? 2 : 30);
        StreamSource<ChangeRecord> source = subject.source(CHUNK_ROWS, timeout)
                .setReconnectBehavior(RetryStrategies.custom()
                        .intervalFunction(IntervalFunction.constant(200))
                        .build())
                .build();
        Pipeline pipeline = Pipeline.create();
        StreamStage<ChangeRecord> records =
                pipeline.readFrom(gate.guard(tamper.apply(source))).withoutTimestamps();
        checker.attachTo(records);
        caches = new Caches(cluster, tables, records);
        checkpoints.attachTo(pipeline);
        job = new TestJob(cluster, pipeline);
    }

    Verdict run() {
        runToStreaming();
        largeTransaction();
        idle();
        return verdict();
    }

    /** Leads the job through the phases of the snapshot and the hand-over. */
    void runToStreaming() {
        writers.resume();
        awaitGate(Phase.BEFORE_FIRST_CHECKPOINT);
        strike(
                Phase.BEFORE_FIRST_CHECKPOINT,
                () -> gate.closeAfter(ROWS / 2 + random.nextInt(ROWS), Gate.SNAPSHOT_ROW));

        awaitGate(Phase.MID_SNAPSHOT);
        runPastACheckpoint(Phase.MID_SNAPSHOT, Gate.SNAPSHOT_ROW);
        strike(
                Phase.MID_SNAPSHOT,
                random.nextBoolean()
                        ? gate::closeAtStreaming
                        : () -> gate.closeAfter(random.nextInt(20), Gate.LOGGED_CHANGE));

        awaitGate(Phase.HAND_OVER);
        strike(Phase.HAND_OVER, gate::open);
    }

    Checker checker() {
        return checker;
    }

    /** Lets the job go on towards the next phase. A fault calls it if it needs the readers to move. */
    void proceed() {
        checkpoints.release();
        if (nextGate != null) {
            nextGate.run();
            nextGate = null;
        }
    }

    void expectRestart(Runnable cause) {
        int executions = gate.executions();
        cause.run();
        job.await("the job to restart", () -> gate.executions() > executions);
    }

    /** Picks a table to alter; mostly the one that is being read. */
    Table victim() {
        return written.stream()
                .filter(table -> table.name().equals(gate.tableAtGate()) && random.nextInt(4) > 0)
                .findFirst()
                .orElse(written.get(random.nextInt(written.size())));
    }

    /** Runs DDL, letting those readers move whose locks it waits for. */
    void alter(Table table, Runnable ddl) {
        gate.exempt(table.name());
        ddl.run();
        gate.exempt(null);
    }

    void truncate(Table table) {
        writers.truncate(table, () -> subject.truncate(table));
        truncates.merge(table, 1, Integer::sum);
    }

    @Override
    public void close() {
        try (checker;
                caches;
                writers;
                job) {
            checkpoints.release();
            subject.restoreNetwork();
        }
    }

    private void largeTransaction() {
        writers.pause();
        catchUp();
        gate.closeAfter(50 + random.nextInt(BULK_ROWS / 4), BULK_ROW);
        // Otherwise the whole transaction would be in socket buffers, out of a network fault's reach.
        subject.stallAfter(BULK_ROWS * BULK_NOTE * 3L / 4);
        subject.commit(LongStream.rangeClosed(1, BULK_ROWS)
                .mapToObj(id -> Write.insert(BULK, new Row(id, 1, "b".repeat(BULK_NOTE))))
                .toList());
        awaitGateThroughStall("the large transaction");
        runPastACheckpoint(Phase.LARGE_TRANSACTION, BULK_ROW);
        writers.resume();
        strike(Phase.LARGE_TRANSACTION, gate::open);
    }

    private void idle() {
        writers.awaitCommits(3);
        writers.pause();
        catchUp();
        checkpoints.awaitNext(job);
        strike(Phase.IDLE, gate::open);
        writers.resume();
        writers.awaitCommits(6);
        writers.pause();
    }

    private void awaitGate(Phase phase) {
        job.await("the phase " + phase, gate::isClosed);
        // So that the views before and after the fault differ.
        writers.awaitCommits(8);
    }

    /** Commits what has passed the gate, then delivers more that no checkpoint covers. */
    private void runPastACheckpoint(Phase phase, Predicate<ChangeRecord> kind) {
        if (plan.containsKey(phase)) {
            checkpoints.awaitNext(job);
            checkpoints.hold();
            gate.closeAfter(30 + random.nextInt(70), kind);
            awaitGateThroughStall("records after the checkpoint");
        }
    }

    /** A source that reconnects reads a transaction again, and would meet the planned stall too early. */
    private void awaitGateThroughStall(String what) {
        int reconnects = gate.reconnects();
        job.await(what, () -> {
            if (gate.reconnects() > reconnects) {
                subject.restoreNetwork();
            }
            return gate.isClosed();
        });
    }

    private void strike(Phase phase, Runnable next) {
        nextGate = next;
        Fault fault = plan.get(phase);
        if (fault != null) {
            fault.strike(this);
        }
        subject.restoreNetwork();
        proceed();
    }

    private void catchUp() {
        writers.touchAll();
        for (Table table : writers.tables()) {
            Map<Long, Row> truth = subject.read(table);
            job.awaitNone(() -> checker.differences(table, truth));
        }
    }

    private Verdict verdict() {
        writers.touchAll();
        subject.commit(Write.update(BULK, Row.of(1, 2)));
        Map<Table, Map<Long, Row>> truth = new HashMap<>();
        tables.forEach(table -> truth.put(table, subject.read(table)));
        List<String> missing = new ArrayList<>();
        List<String> wrong = new ArrayList<>();
        try {
            job.await("the records to add up to the database", () -> {
                missing.clear();
                wrong.clear();
                truth.forEach((table, rows) -> missing.addAll(checker.differences(table, rows)));
                if (missing.isEmpty()) {
                    truth.forEach((table, rows) -> wrong.addAll(caches.differences(table, rows)));
                }
                return missing.isEmpty() && wrong.isEmpty();
            });
        } catch (ConditionTimeoutException expected) {
            // What still differs is counted.
        }
        List<String> examples = new ArrayList<>(checker.examples());
        missing.stream().limit(5).forEach(examples::add);
        wrong.stream().limit(5).forEach(examples::add);
        // A TRUNCATE makes a ledger forget, so one too many could hide repeats. A keyless table may get them: see
        // SnapshotContract.
        long extraTruncates = tables.stream()
                .filter(table -> table.key() != Table.Key.NONE)
                .mapToLong(table ->
                        Math.max(0, checker.ledger(table.name()).truncates() - truncates.getOrDefault(table, 0)))
                .sum();
        Counts counts = checker.counts().plus(new Counts(missing.size(), extraTruncates, 0));
        return new Verdict(checker.records(), counts, wrong.size(), examples);
    }
}
