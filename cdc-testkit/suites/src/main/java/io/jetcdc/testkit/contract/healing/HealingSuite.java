package io.jetcdc.testkit.contract.healing;

import static com.hazelcast.jet.config.ProcessingGuarantee.EXACTLY_ONCE;
import static com.hazelcast.jet.config.ProcessingGuarantee.NONE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.hazelcast.jet.core.JobStatus;
import com.hazelcast.jet.pipeline.Pipeline;
import com.hazelcast.jet.pipeline.ServiceFactories;
import com.hazelcast.jet.pipeline.Sinks;
import io.jetcdc.CdcControl;
import io.jetcdc.CdcStatus;
import io.jetcdc.CdcStatus.Phase;
import io.jetcdc.ChangeRecord;
import io.jetcdc.SqlSourceBuilder;
import io.jetcdc.StartMode;
import io.jetcdc.testkit.contract.Contract;
import io.jetcdc.testkit.contract.Gate;
import io.jetcdc.testkit.contract.Handle;
import io.jetcdc.testkit.contract.Row;
import io.jetcdc.testkit.contract.SqlSubject;
import io.jetcdc.testkit.contract.Table;
import io.jetcdc.testkit.contract.TestJob;
import io.jetcdc.testkit.contract.Wait;
import io.jetcdc.testkit.contract.Write;
import io.jetcdc.testkit.server.TestCluster;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Deployments, restarts, shards and the status. A database inherits it by opening a {@link SqlSubject}. */
public abstract class HealingSuite implements Contract {
    private final TestCluster cluster = TestCluster.shared();
    private @Nullable SqlSubject subject;

    protected abstract SqlSubject open();

    @Override
    public SqlSubject subject() {
        if (subject == null) {
            subject = open();
        }
        return subject;
    }

    @AfterEach
    final void dropDatabase() {
        if (subject != null) {
            subject.close();
        }
    }

    @Test
    void newJobRemovesWhatWasDeletedMeanwhileAndNothingElse() throws Exception {
        load(ITEMS, 599);
        load(OTHERS, 3);
        SqlSourceBuilder<?> source = subject().source();
        try (MapJob map = new MapJob(cluster).start(source)) {
            map.assertEquals(truth(ITEMS, OTHERS));
            map.cancel();
            Set<String> removed = map.watchRemovals();
            subject().sql().execute("DELETE FROM items WHERE id <= 100", "DROP TABLE others");

            map.start(source).assertEquals(truth(ITEMS));

            map.job().await("the removals", () -> removed.size() >= 103);
            assertThat(removed).hasSize(103);
            String job = map.job().job().getIdString();
            map.cancel();
            Wait.untilAsserted(
                    "the job's notes to go",
                    () -> assertThat(cluster.member()
                                    .<String, Object>getMap("__jet.cdc.notes")
                                    .keySet())
                            .noneMatch(key -> key.startsWith(job)));
        }
    }

    @Test
    void restartWithoutCheckpointsFollowsNewAndDroppedTablesAndKeepsTheRest() {
        load(ITEMS, 300);
        try (MapJob map = new MapJob(cluster)
                .start(NONE, MapJob::byId, List.of(subject().source().build()))) {
            map.job().awaitNone(() -> map.differences(truth(ITEMS)));
            load(OTHERS, 2);
            map.job().awaitNone(() -> map.differences(truth(ITEMS, OTHERS)));
            Set<String> removed = map.watchRemovals();
            map.job().job().suspend();
            map.job().awaitStatus(JobStatus.SUSPENDED);
            Table later = new Table("later", Table.Key.TEXT);
            load(later, 5);
            subject().sql().execute("DROP TABLE others", "DELETE FROM items WHERE id = 7");

            map.job().job().resume();

            map.job().awaitNone(() -> map.differences(truth(ITEMS, later)));
            map.job().await("the removals", () -> removed.size() >= 3);
            assertThat(removed).containsOnly("others 1", "others 2", "items 7");
        }
    }

    @Test
    void mapByAUniqueColumnFollowsValuesThatMoveBetweenRows() throws Exception {
        subject().create(ITEMS);
        subject()
                .sql()
                .execute("INSERT INTO items SELECT n, n, 'n' FROM " + subject().series(4_000));
        Gate gate = new Gate(16);
        gate.closeAfter(1_500, Gate.SNAPSHOT_ROW);
        try (MapJob map = new MapJob(cluster)
                .start(
                        EXACTLY_ONCE,
                        record -> "v" + record.value().toMap().get("version"),
                        List.of(gate.guard(
                                subject().source().setSnapshotChunkSize(100).build())))) {
            map.job().await("the gate", gate::isClosed);
            // Each value goes to a row of another range, which a later view reads.
            subject()
                    .sql()
                    .execute(
                            "DELETE FROM items WHERE id % 10 = 0",
                            "INSERT INTO items SELECT 4010 - 10 * n, 10 * n, 'moved' FROM "
                                    + subject().series(400));
            map.job().restart(false);
            map.job().await("the restart", () -> gate.executions() > 1);
            gate.open();
            map.control().awaitSnapshot(Wait.PATIENCE);
            subject()
                    .sql()
                    .execute(
                            "UPDATE items SET version = -version WHERE id % 7 = 0",
                            "DELETE FROM items WHERE id % 9 = 0");

            map.assertEquals(subject().read(ITEMS).values().stream()
                    .collect(Collectors.toMap(row -> "v" + row.version(), Row::toString)));
        }
    }

    @Test
    void shardsWithOneTableNameLeaveEachOthersEntriesAlone() throws Exception {
        load(ITEMS, 50);
        try (SqlSubject other = open()) {
            other.create(ITEMS);
            other.commit(Write.insertRange(ITEMS, 101, 150));
            Supplier<Map<String, String>> both = () -> {
                Map<String, String> all = truth(ITEMS);
                all.putAll(MapJob.byId(other, ITEMS));
                return all;
            };
            try (MapJob map = new MapJob(cluster)
                    .start(
                            EXACTLY_ONCE,
                            MapJob::byId,
                            List.of(subject().source().build(), other.source().build()))) {
                map.assertEquals(both.get());
                map.control().refresh(".*", Wait.PATIENCE);
                map.assertEquals(both.get());
                other.truncate(ITEMS);
                map.assertEquals(both.get());
                assertThat(map.control().statuses()).hasSize(2);
            }
        }
    }

    @Test
    void newJobGoesOnFromThePositionAndReadsOnlyNewTables() throws Exception {
        load(ITEMS, 100);
        load(OTHERS, 2);
        SqlSourceBuilder<?> source = subject().source().setTableIncludeList(".*\\.items");
        try (TestJob early = collect(source.setStartMode(StartMode.RESUME), new ArrayList<>())) {
            assertThat(Contract.messages(early.awaitFailure())).contains("no position", "RESUME_OR_SNAPSHOT");
        }
        try (MapJob map = new MapJob(cluster).start(source.setStartMode(StartMode.RESUME_OR_SNAPSHOT))) {
            map.assertEquals(truth(ITEMS));
            try (TestJob second = collect(source, new ArrayList<>())) {
                assertThat(Contract.messages(second.awaitFailure()))
                        .contains(map.job().job().getIdString(), "cancel that job");
            }
            assertThatThrownBy(() -> CdcControl.forgetPosition(
                            cluster.member(), source.build().name()))
                    .hasMessageContaining("cancel it");
            map.cancel();
            subject().commit(Write.delete(ITEMS, 1));

            Gate gate = new Gate(256);
            map.start(
                            EXACTLY_ONCE,
                            MapJob::byId,
                            List.of(gate.guard(source.setStartMode(StartMode.RESUME)
                                    .setTableIncludeList(".*")
                                    .build())))
                    .assertEquals(truth(ITEMS, OTHERS));
            assertThat(gate.snapshotRows("items")).isEmpty();
        }
        subject().commit(Write.insert(ITEMS, Row.of(500, 1)));
        subject().commit(Write.delete(ITEMS, 500));
        List<List<ChangeRecord>> records = new ArrayList<>();
        try (TestJob outbox = collect(source, records)) {
            CdcControl.of(cluster.member(), outbox.job()).awaitCaughtUp(Wait.PATIENCE);
            assertThat(Contract.events(records.get(0)))
                    .containsExactlyInAnyOrder("INSERT items 500", "DELETE items 500");
        }
        assertThat(CdcControl.forgetPosition(cluster.member(), source.build().name()))
                .isTrue();
    }

    @Test
    void statusShowsEachPhaseAndALagWhileTheServerIsSilent() throws Exception {
        load(ITEMS, 2_000);
        Gate gate = new Gate(16);
        gate.closeAfter(500, Gate.SNAPSHOT_ROW);
        try (MapJob map = new MapJob(cluster)
                .start(
                        EXACTLY_ONCE,
                        MapJob::byId,
                        List.of(gate.guard(subject().source().build())))) {
            CdcControl control = map.control();
            String items = subject().schema() + ".items";
            awaitStatus(
                    map,
                    status -> status.phase() == Phase.SNAPSHOT
                            && status.tables().get(items) == CdcStatus.TableState.SNAPSHOT);
            gate.open();
            awaitStatus(
                    map,
                    status -> status.phase() == Phase.STREAMING
                            && status.lag().isZero()
                            && status.committedPosition() != null);
            assertThat(control.status().tables()).containsExactly(Map.entry(items, CdcStatus.TableState.STREAMING));

            subject().stall();
            subject().commit(Write.delete(ITEMS, 1));
            awaitStatus(
                    map,
                    status ->
                            status.sinceHeard().toSeconds() >= 2 && status.lag().toSeconds() >= 2);
            subject().proxy().cut();
            awaitStatus(
                    map,
                    status -> status.phase() == Phase.RECONNECTING
                            && !status.lag().isZero());
            map.job().await("the metric", () -> map.job().metric("cdc.lagMillis") >= 2_000);
            subject().restoreNetwork();
            map.assertEquals(truth(ITEMS));
            awaitStatus(
                    map,
                    status -> status.phase() == Phase.STREAMING && status.lag().isZero());
        }
    }

    @Test
    void statusShowsAPipelineThatTakesNothing() {
        subject().create(ITEMS);
        subject().bulkLoad(ITEMS, 30_000);
        Semaphore passes = new Semaphore(0);
        Handle<Semaphore> handle = Handle.to(passes);
        Pipeline pipeline = Pipeline.create();
        pipeline.readFrom(subject().source().build())
                .withoutTimestamps()
                .filterUsingService(
                        ServiceFactories.sharedService(context -> handle.get()).toNonCooperative(),
                        (gate, record) -> gate.tryAcquire(1, TimeUnit.MINUTES))
                .writeTo(Sinks.noop());
        try (TestJob job = new TestJob(cluster, pipeline)) {
            CdcControl control = CdcControl.of(cluster.member(), job.job());
            job.await("blocked", () -> control.status().phase() == Phase.BLOCKED);
            passes.release(30_000);
            job.await("streaming", () -> control.status().phase() == Phase.STREAMING);
        }
    }

    /** Strikes {@code -Djetcdc.faults} faults, up to four at once. */
    @Test
    @Tag("soak")
    void soak() throws Exception {
        new HealingSoak(subject(), Long.getLong("jetcdc.seed", 1)).run(Integer.getInteger("jetcdc.faults", 100));
    }

    private static void awaitStatus(MapJob map, Predicate<CdcStatus> wanted) {
        Wait.untilAsserted(
                "the status", () -> assertThat(map.control().status()).matches(wanted));
    }

    private TestJob collect(SqlSourceBuilder<?> source, List<List<ChangeRecord>> into) {
        Pipeline pipeline = Pipeline.create();
        into.add(TestJob.collect(pipeline.readFrom(source.build()).withoutTimestamps()));
        return new TestJob(cluster, pipeline);
    }

    private Map<String, String> truth(Table... tables) {
        return MapJob.byId(subject(), tables);
    }
}
