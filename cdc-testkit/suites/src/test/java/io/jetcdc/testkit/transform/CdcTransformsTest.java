package io.jetcdc.testkit.transform;

import static io.jetcdc.Operation.COMMIT;
import static io.jetcdc.Operation.INSERT;
import static io.jetcdc.Operation.SYNC;
import static io.jetcdc.testkit.transform.Feed.record;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.hazelcast.jet.aggregate.AggregateOperations;
import com.hazelcast.jet.core.JobStatus;
import com.hazelcast.jet.datamodel.Tuple2;
import com.hazelcast.jet.pipeline.Pipeline;
import com.hazelcast.jet.pipeline.StreamStage;
import com.hazelcast.jet.pipeline.WindowDefinition;
import com.hazelcast.map.IMap;
import io.jetcdc.CdcTransforms;
import io.jetcdc.ChangeRecord;
import io.jetcdc.internal.transform.DetailsSink;
import io.jetcdc.testkit.contract.Contract;
import io.jetcdc.testkit.contract.TestJob;
import io.jetcdc.testkit.server.TestCluster;
import java.io.Serializable;
import java.time.Duration;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs on two members. */
class CdcTransformsTest {
    private static final Duration LONG = Duration.ofMinutes(10);

    private final Feed<ChangeRecord> changes = new Feed<>();
    private final Feed<Request> requests = new Feed<>();
    private final Pipeline pipeline = Pipeline.create().setPreserveOrder(true);

    record Request(String id, String user) implements Serializable {}

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void transactionIsWholeAcrossARestart(boolean timestamps) {
        List<List<ChangeRecord>> groups = TestJob.collect(changes(timestamps).apply(CdcTransforms.transactions(3)));
        try (TestJob job = new TestJob(TestCluster.shared(), pipeline)) {
            changes.add(record(SYNC, 1, null, 0, null), record(INSERT, 2, "a", 0, null));
            changes.add(record(COMMIT, 3, "a", 1, null));
            changes.add(record(INSERT, 4, "b", 0, null), record(INSERT, 5, "b", 1, null));
            suspend(job);
            changes.add(record(INSERT, 6, "b", 2, null), record(COMMIT, 7, "b", 3, null));
            job.job().resume();
            job.await("three lists", () -> groups.size() >= 3);

            assertThat(groups.stream()
                            .map(group -> group.stream()
                                    .map(ChangeRecord::sequenceValue)
                                    .toList()))
                    .containsExactly(List.of(1L), List.of(2L), List.of(4L, 5L, 6L));
        }
    }

    @Test
    void transactionAboveTheLimitFailsTheJob() {
        changes.add(record(INSERT, 1, "a", 0, null), record(INSERT, 2, "a", 1, null), record(INSERT, 3, "a", 2, null));
        assertThat(groupingFailure()).contains("Transaction a has more than 2 records", "Remedy");
    }

    @Test
    void sourceWithoutTransactionEndsFailsTheJob() {
        changes.add(record(INSERT, 1, "a", 0, null), record(INSERT, 2, "b", 0, null));
        assertThat(groupingFailure()).contains("Transaction a has no end", "setIncludeTransactionEnds(true)");
    }

    @Test
    void recordThatWasFilteredOutFailsTheJob() {
        changes.add(record(INSERT, 1, "a", 0, null), record(COMMIT, 3, "a", 2, null));
        assertThat(groupingFailure()).contains("where record 1 was due", "before any filter");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void eitherSideMayComeFirstWithARestartBetween(boolean timestamps) {
        List<String> joined =
                describe(changes(timestamps).apply(CdcTransforms.joinRequests(details(), Request::id, LONG)));
        try (TestJob job = new TestJob(TestCluster.shared(), pipeline)) {
            requests.add(new Request("early", "ann"), new Request(null, "nobody"));
            changes.add(change(1, "late"), change(2, null), change(3, "early"));
            suspend(job);
            assertThat(joined).isEmpty();
            requests.add(new Request("late", "bob"));
            changes.add(change(4, "early"), change(5, "late"));
            job.job().resume();
            job.await("five changes", () -> joined.size() >= 5);

            assertThat(joined).containsExactly("1 bob", "2 none", "3 ann", "4 ann", "5 bob");
        }
    }

    @Test
    void changesWithoutDetailsAreDeliveredInOrderAndDetailsExpire() {
        List<String> joined = describe(
                changes(false).apply(CdcTransforms.joinRequests(details(), Request::id, Duration.ofSeconds(1))));
        IMap<String, Request> kept = TestCluster.shared().member().getMap(DetailsSink.MAP);
        kept.clear();
        changes.add(
                LongStream.range(0, 5_000).mapToObj(id -> change(id, "r" + id)).toArray(ChangeRecord[]::new));
        try (TestJob job = new TestJob(TestCluster.shared(), pipeline)) {
            requests.add(new Request("unused", "ann"));
            job.await("the details to be kept", () -> !kept.keySet().isEmpty());
            job.await("every change", () -> joined.size() >= 5_000);
            job.await("the details to expire", () -> kept.keySet().isEmpty());

            assertThat(joined)
                    .isEqualTo(LongStream.range(0, 5_000)
                            .mapToObj(id -> id + " none")
                            .toList());
        }
    }

    @Test
    void changeThatWaitedForAMapIsNotLateForItsWindow() {
        IMap<String, Request> map = TestCluster.shared().member().getMap("requests");
        List<String> windows = TestJob.collect(changes(true)
                .apply(CdcTransforms.joinRequests(map, LONG))
                .groupingKey(pair -> user(pair))
                .window(WindowDefinition.tumbling(10))
                .aggregate(AggregateOperations.counting())
                .map(window -> window.start() + " " + window.key() + " " + window.result()));
        try (TestJob job = new TestJob(TestCluster.shared(), pipeline)) {
            changes.add(change(1, "slow"), change(2, "slow"), change(15, null), change(1_000, null));
            job.await("a checkpoint after the changes", () -> changes.isRead() && job.savedBytes() > 0);
            map.set("slow", new Request("slow", "ann"));
            job.await("two windows", () -> windows.size() >= 2);

            assertThat(windows).containsExactlyInAnyOrder("0 ann 2", "10 none 1");
        } finally {
            map.destroy();
        }
    }

    @Test
    void badArgumentsAreRefused() {
        StreamStage<Request> foreign =
                Pipeline.create().readFrom(requests.source()).withoutTimestamps();
        assertThatThrownBy(() -> CdcTransforms.transactions(0)).hasMessageContaining("from 1");
        assertThatThrownBy(() -> CdcTransforms.joinRequests(foreign, Request::id, Duration.ZERO))
                .hasMessageContaining("time limit");
        assertThatThrownBy(() -> changes(false).apply(CdcTransforms.joinRequests(foreign, Request::id, LONG)))
                .hasMessageContaining("one pipeline");
    }

    private StreamStage<ChangeRecord> changes(boolean timestamps) {
        var stage = pipeline.readFrom(changes.source());
        return timestamps ? stage.withNativeTimestamps(0) : stage.withoutTimestamps();
    }

    private StreamStage<Request> details() {
        return pipeline.readFrom(requests.source()).withoutTimestamps();
    }

    private String groupingFailure() {
        TestJob.collect(changes(false).apply(CdcTransforms.transactions(2)));
        try (TestJob job = new TestJob(TestCluster.shared(), pipeline)) {
            return Contract.messages(job.awaitFailure());
        }
    }

    private void suspend(TestJob job) {
        job.await("the feeds to be read", () -> changes.isRead() && requests.isRead());
        job.job().suspend();
        job.awaitStatus(JobStatus.SUSPENDED);
    }

    private static ChangeRecord change(long id, String request) {
        return record(INSERT, id, "t" + id, 0, request);
    }

    private static List<String> describe(StreamStage<Tuple2<ChangeRecord, Request>> pairs) {
        return TestJob.collect(pairs.map(pair -> pair.f0().sequenceValue() + " " + user(pair)));
    }

    private static String user(Tuple2<ChangeRecord, Request> pair) {
        return pair.f1() == null ? "none" : pair.f1().user();
    }
}
