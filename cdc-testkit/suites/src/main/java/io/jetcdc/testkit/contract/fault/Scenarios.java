package io.jetcdc.testkit.contract.fault;

import static io.jetcdc.testkit.contract.Contract.ITEMS;
import static io.jetcdc.testkit.contract.Contract.OTHERS;
import static org.assertj.core.api.Assertions.assertThat;

import com.hazelcast.jet.config.EdgeConfig;
import com.hazelcast.jet.config.ProcessingGuarantee;
import com.hazelcast.jet.pipeline.Pipeline;
import com.hazelcast.jet.pipeline.ServiceFactories;
import com.hazelcast.jet.pipeline.Sinks;
import com.hazelcast.jet.pipeline.StreamStage;
import io.jetcdc.ChangeRecord;
import io.jetcdc.testkit.contract.Caches;
import io.jetcdc.testkit.contract.Checker;
import io.jetcdc.testkit.contract.Counts;
import io.jetcdc.testkit.contract.Gate;
import io.jetcdc.testkit.contract.Handle;
import io.jetcdc.testkit.contract.Row;
import io.jetcdc.testkit.contract.SqlSubject;
import io.jetcdc.testkit.contract.Table;
import io.jetcdc.testkit.contract.TestJob;
import io.jetcdc.testkit.contract.Write;
import io.jetcdc.testkit.server.TestCluster;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Restarts that other CDC sources are known to get wrong, at the sizes where they do. */
final class Scenarios {

    private static final int SNAPSHOT_ROWS = 60_000;
    private static final int LOADED_ROWS = 20_000;
    // A checkpoint under way and the last one each wait for a queue, an inbox and a batch, and the commit between them
    // for an inbox. That is five queues and a half; the rest is for the time that the request takes.
    private static final int MOST_IN_A_GRACEFUL_RESTART = 8 * EdgeConfig.DEFAULT_QUEUE_SIZE;
    private static final int MOST_IN_A_FORCED_RESTART = 5_000;
    private static final Table UNCAPTURED = new Table("uncaptured", Table.Key.NUMBER);

    private final SqlSubject subject;
    private final TestCluster cluster;
    private final Gate gate = new Gate(Integer.MAX_VALUE);
    private final Checkpoints checkpoints = new Checkpoints();
    private final Pipeline pipeline = Pipeline.create();
    private final StreamStage<ChangeRecord> records;

    Scenarios(SqlSubject subject, TestCluster cluster) {
        this.subject = subject;
        this.cluster = cluster;
        subject.create(ITEMS);
        records = pipeline.readFrom(gate.guard(subject.source()
                        .setTableExcludeList(".*\\." + UNCAPTURED.name())
                        .build()))
                .withoutTimestamps();
        checkpoints.attachTo(pipeline);
    }

    void restartInsideSnapshot() {
        subject.bulkLoad(ITEMS, SNAPSHOT_ROWS);
        gate.closeAfter(SNAPSHOT_ROWS * 2 / 3, Gate.SNAPSHOT_ROW);
        restartAtTheGate(
                job -> {},
                Gate.SNAPSHOT_ROW,
                // Some of these rows are in a checkpoint, some only in the map, and some unread.
                () -> subject.sql().execute("DELETE FROM items WHERE id % 50 = 0"));
    }

    /** Records may repeat under a weaker guarantee, but the map must still end up right. */
    void restartInsideSnapshotAndLog(ProcessingGuarantee guarantee) {
        subject.bulkLoad(ITEMS, 3_000);
        gate.closeAfter(2_000, Gate.SNAPSHOT_ROW);
        try (Caches caches = new Caches(cluster, List.of(ITEMS), records);
                TestJob job = new TestJob(cluster, pipeline, guarantee)) {
            job.await(
                    "rows in the map",
                    () -> gate.isClosed() && !caches.map(ITEMS).isEmpty());
            for (int round = 1; round <= 2; round++) {
                subject.sql().execute("DELETE FROM items WHERE id % 10 = " + round);
                int executions = gate.executions();
                job.restart(false);
                job.await("the restart", () -> gate.executions() > executions);
                gate.open();
                Map<Long, Row> truth = subject.read(ITEMS);
                job.await("streaming", gate::isStreaming);
                job.awaitNone(() -> caches.differences(ITEMS, truth));
                gate.closeAfter(100, Gate.LOGGED_CHANGE);
            }
        }
    }

    void restartInsideBulkLoad() {
        gate.closeAfter(LOADED_ROWS / 2, Gate.LOGGED_CHANGE);
        restartAtTheGate(
                job -> {
                    job.await("streaming", gate::isStreaming);
                    subject.bulkLoad(ITEMS, LOADED_ROWS);
                },
                Gate.LOGGED_CHANGE,
                () -> {});
    }

    /** The map gets a row that the table's second reading, after the restart, no longer finds. */
    void restartAfterATableWasAdded() {
        subject.create(UNCAPTURED);
        subject.commit(Write.insert(UNCAPTURED, Row.of(1, 1)));
        try (Caches caches = new Caches(cluster, List.of(OTHERS), records);
                TestJob job = new TestJob(cluster, pipeline)) {
            job.await("streaming", gate::isStreaming);
            checkpoints.awaitNext(job);
            checkpoints.hold();
            subject.sql().execute("ALTER TABLE uncaptured RENAME TO others");
            job.await("the added table", () -> caches.map(OTHERS).containsKey(1L));
            subject.commit(Write.insert(OTHERS, Row.of(2, 1)));
            job.await("its first change", () -> caches.map(OTHERS).containsKey(2L));
            gate.closeAfter(0, Gate.LOGGED_CHANGE);
            subject.commit(Write.delete(OTHERS, 2));
            job.await("the gate", gate::isClosed);

            job.restart(false);
            job.await("the restart", () -> gate.executions() > 1);
            checkpoints.release();
            gate.open();
            subject.commit(Write.insert(OTHERS, Row.of(3, 1)));

            Map<Long, Row> truth = subject.read(OTHERS);
            job.awaitNone(() -> caches.differences(OTHERS, truth));
        }
    }

    /**
     * The sink takes a millisecond a record, so the records that it gets meanwhile measure the restart. They must be
     * those in Jet's queues, and none of the source's own backlog.
     */
    void restartUnderBackpressure(boolean graceful) {
        AtomicLong written = new AtomicLong();
        AtomicLong writtenAfter = new AtomicLong();
        Handle<Supplier<AtomicLong>> counter = Handle.to(() -> gate.executions() > 1 ? writtenAfter : written);
        records.filterUsingService(
                        ServiceFactories.sharedService(context -> counter.get()).toNonCooperative(),
                        (count, record) -> {
                            Thread.sleep(1);
                            return count.get().incrementAndGet() < 0;
                        })
                .setLocalParallelism(1)
                .writeTo(Sinks.noop());
        try (TestJob job = new TestJob(cluster, pipeline)) {
            job.await("streaming", gate::isStreaming);
            subject.bulkLoad(ITEMS, 100_000);
            job.await("a backlog", () -> written.get() > 500);
            long before = written.get();
            job.restart(graceful);
            job.await("records after the restart", () -> writtenAfter.get() > 0);

            assertThat(written.get() - before)
                    .isLessThan(graceful ? MOST_IN_A_GRACEFUL_RESTART : MOST_IN_A_FORCED_RESTART);
        }
    }

    private void restartAtTheGate(Consumer<TestJob> start, Predicate<ChangeRecord> kind, Runnable meanwhile) {
        try (Checker checker = new Checker();
                Caches caches = new Caches(cluster, List.of(ITEMS), records)) {
            checker.attachTo(records);
            try (TestJob job = new TestJob(cluster, pipeline)) {
                start.accept(job);
                job.await("the gate", gate::isClosed);
                checkpoints.awaitNext(job);
                checkpoints.hold();
                gate.closeAfter(3_000, kind);
                job.await("records after the checkpoint", gate::isClosed);
                meanwhile.run();
                job.restart(false);
                job.await("the restart", () -> gate.executions() > 1);
                checkpoints.release();
                gate.open();

                Map<Long, Row> truth = subject.read(ITEMS);
                job.await("every row", () -> gate.isStreaming() && checker.records() >= truth.size());
                job.awaitNone(() -> checker.differences(ITEMS, truth));
                job.awaitNone(() -> caches.differences(ITEMS, truth));
                assertThat(checker.counts()).as("%s", checker.examples()).isEqualTo(Counts.NONE);
                assertThat(checker.ledger(ITEMS.name()).truncates()).isZero();
            }
        }
    }
}
