package io.jetcdc.testkit.contract;

import static org.assertj.core.api.Assertions.assertThat;

import com.hazelcast.jet.aggregate.AggregateOperations;
import com.hazelcast.jet.config.ProcessingGuarantee;
import com.hazelcast.jet.datamodel.WindowResult;
import com.hazelcast.jet.pipeline.Pipeline;
import com.hazelcast.jet.pipeline.StreamSource;
import com.hazelcast.jet.pipeline.StreamStage;
import com.hazelcast.jet.pipeline.WindowDefinition;
import io.jetcdc.ChangeRecord;
import io.jetcdc.StartMode;
import io.jetcdc.internal.spi.Metric;
import io.jetcdc.testkit.server.TestCluster;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** How a source behaves in a job on two members. */
public interface JobContract extends Contract {

    @ParameterizedTest
    @EnumSource(ProcessingGuarantee.class)
    default void eachKeyGetsOneSyncAndThenItsChangesInOrder(ProcessingGuarantee guarantee) {
        Gate gate = new Gate(32);
        gate.closeAfter(600, Gate.SNAPSHOT_ROW);
        try (Writers writers = new Writers(subject(), Writers.tablesFor(subject()), 300, guarantee.ordinal());
                Checker checker = new Checker()) {
            Pipeline pipeline = Pipeline.create().setPreserveOrder(true);
            StreamSource<ChangeRecord> source =
                    subject().source(50, Duration.ofSeconds(30)).build();
            StreamStage<ChangeRecord> records = pipeline.readFrom(gate.guard(source))
                    .withNativeTimestamps(0)
                    .map(record -> record);
            checker.attachTo(records);
            writers.resume();
            try (Caches caches = new Caches(TestCluster.shared(), writers.tables(), records);
                    TestJob job = new TestJob(TestCluster.shared(), pipeline, guarantee)) {
                job.await("the middle of the snapshot", gate::isClosed);
                writers.awaitCommits(30);
                gate.open();
                job.await("streaming", gate::isStreaming);
                writers.awaitCommits(10);
                writers.pause();
                writers.touchAll();

                for (Table table : writers.tables()) {
                    Map<Long, Row> truth = subject().read(table);
                    job.awaitNone(() -> checker.differences(table, truth));
                    job.awaitNone(() -> caches.differences(table, truth));
                }
                assertThat(checker.counts()).as("%s", checker.examples()).isEqualTo(Counts.NONE);
            }
        }
    }

    @Test
    default void mapIsRightAfterTruncate() {
        require(Subject.Feature.TRUNCATE);
        load(ITEMS, 200);
        Pipeline pipeline = Pipeline.create();
        StreamStage<ChangeRecord> records =
                pipeline.readFrom(subject().source().build()).withoutTimestamps();
        try (Caches caches = new Caches(
                        TestCluster.shared(),
                        List.of(ITEMS),
                        records.rebalance().map(r -> r));
                TestJob job = new TestJob(TestCluster.shared(), pipeline)) {
            job.await("the snapshot", () -> caches.map(ITEMS).size() == 200);
            subject().commit(Write.insertRange(ITEMS, 201, 400));
            subject().truncate(ITEMS);
            subject().commit(Write.insertRange(ITEMS, 390, 410));
            subject().commit(Write.changeKey(ITEMS, 390, Row.of(1, 2)), Write.delete(ITEMS, 391));

            Map<Long, Row> truth = subject().read(ITEMS);
            job.awaitNone(() -> caches.differences(ITEMS, truth));
        }
    }

    @Test
    default void windowsCloseOnAnIdleDatabaseAndNoRecordIsLate() {
        load(ITEMS, 100);
        Pipeline pipeline = Pipeline.create();
        List<Long> counts = TestJob.collect(
                pipeline.readFrom(subject().source(10, Duration.ofSeconds(30)).build())
                        .withNativeTimestamps(0)
                        .window(WindowDefinition.tumbling(100))
                        .aggregate(AggregateOperations.counting())
                        .map(WindowResult::result));
        try (TestJob job = new TestJob(TestCluster.shared(), pipeline)) {
            job.await(
                    "the snapshot's window",
                    () -> counts.stream().mapToLong(n -> n).sum() >= 100);
            subject().commit(Write.delete(ITEMS, 1));
            job.await(
                    "the change's window",
                    () -> counts.stream().mapToLong(n -> n).sum() >= 101);

            assertThat(counts.stream().mapToLong(n -> n).sum()).isEqualTo(101);
        }
    }

    @Test
    default void snapshotOnlyJobCompletes() {
        load(ITEMS, 500);
        Pipeline pipeline = Pipeline.create();
        List<Row> rows = TestJob.collect(pipeline.readFrom(subject()
                        .source(50, Duration.ofSeconds(30))
                        .setStartMode(StartMode.SNAPSHOT_ONLY)
                        .build())
                .withoutTimestamps()
                .map(record -> Row.of(record)));
        try (TestJob job = new TestJob(TestCluster.shared(), pipeline)) {
            job.await("completion", () -> job.job().getFuture().isDone());
            job.job().join();

            assertThat(rows)
                    .containsExactlyInAnyOrderElementsOf(subject().read(ITEMS).values());
        }
    }

    @Test
    default void metricsReachJet() {
        load(ITEMS, 20);
        Pipeline pipeline = Pipeline.create();
        Gate gate = new Gate(32);
        List<ChangeRecord> records = TestJob.collect(
                pipeline.readFrom(gate.guard(subject().source().build())).withoutTimestamps());
        try (TestJob job = new TestJob(TestCluster.shared(), pipeline)) {
            job.await("streaming", () -> gate.isStreaming() && records.size() == 20);
            subject().commit(Write.insertRange(ITEMS, 21, 23));
            job.await("the inserts", () -> records.size() == 23);
            subject().disconnect();
            subject().commit(Write.update(ITEMS, Row.of(1, 2)), Write.update(ITEMS, Row.of(2, 2)));
            subject().commit(Write.delete(ITEMS, 3));
            job.await("the changes", () -> records.size() == 26);

            Wait.untilAsserted("the metrics", () -> {
                assertThat(job.metric("cdc.records.sync")).isEqualTo(20);
                assertThat(job.metric("cdc.records.insert")).isEqualTo(3);
                assertThat(job.metric("cdc.records.update")).isEqualTo(2);
                assertThat(job.metric("cdc.records.delete")).isEqualTo(1);
                assertThat(job.metric(Metric.SNAPSHOT_ROWS_READ.metricName())).isEqualTo(20);
                assertThat(job.metric(Metric.SNAPSHOT_RANGES_LEFT.metricName())).isZero();
                assertThat(job.metric(Metric.STREAMING.metricName())).isPositive();
                assertThat(job.metric(Metric.RECONNECTS.metricName())).isPositive();
                assertThat(job.metric(Metric.LAG_MILLIS.metricName())).isZero();
                assertThat(job.metric(Metric.LAG_BYTES.metricName())).isNotNegative();
            });
        }
    }
}
