package io.jetcdc.testkit.contract.cache;

import static org.assertj.core.api.Assertions.assertThat;

import com.hazelcast.jet.pipeline.Pipeline;
import com.hazelcast.map.IMap;
import io.jetcdc.CdcControl;
import io.jetcdc.CdcSinks;
import io.jetcdc.testkit.contract.Row;
import io.jetcdc.testkit.contract.SqlSubject;
import io.jetcdc.testkit.contract.TestJob;
import io.jetcdc.testkit.contract.Wait;
import io.jetcdc.testkit.contract.Write;
import io.jetcdc.testkit.contract.fault.Loss;
import io.jetcdc.testkit.server.TestCluster;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The waits, refresh, recovery and verification. A database inherits it by opening a {@link SqlSubject}. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
public abstract class CacheSuite implements RefreshContract, VerifyContract {
    private @Nullable SqlSubject subject;

    /** Makes an empty database, on a server whose log no other test is reading. */
    protected abstract SqlSubject open();

    /** Returns the ways in which a position can vanish. */
    protected abstract List<Loss> losses();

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
            subject = null;
        }
    }

    @Test
    void waitsReturnOnlyWhenTheMapHoldsEveryCommit() throws Exception {
        load(ITEMS, 2_000);
        try (Cache cache = new Cache(subject(), subject().source().setSnapshotChunkSize(300))) {
            CdcControl control = cache.control();
            control.awaitSnapshot(Wait.PATIENCE);
            cache.assertEquals(ITEMS);

            for (int id = 1; id <= 3; id++) {
                subject()
                        .commit(
                                Write.update(ITEMS, Row.of(id, 2)),
                                Write.changeKey(ITEMS, 100 + id, Row.of(5_000 + id, 1)));
                control.awaitCaughtUp(Wait.PATIENCE);
                cache.assertEquals(ITEMS);
            }
            subject().truncate(ITEMS);
            subject().commit(Write.insertRange(ITEMS, 1, 500));
            control.awaitCaughtUp(Wait.PATIENCE);
            cache.assertEquals(ITEMS);

            // The end of the log is now a transaction that never commits.
            subject().rollBack(Write.insertRange(ITEMS, 501, 510));
            control.awaitCaughtUp(Wait.PATIENCE);
            cache.assertEquals(ITEMS);
        }
    }

    @Test
    void neitherTheFirstChangeNorAWaitNeedsTheJobsInterval() throws Exception {
        load(ITEMS, 100);
        IMap<String, String> map =
                TestCluster.shared().member().getMap(UUID.randomUUID().toString());
        Pipeline pipeline = Pipeline.create();
        pipeline.readFrom(subject().source().build())
                .withoutTimestamps()
                .writeTo(CdcSinks.map(map, Cache::key, Cache::value));
        try (TestJob job = TestJob.beforeAnyCheckpoint(TestCluster.shared(), pipeline)) {
            job.await("the snapshot", () -> map.size() == 100);
            subject().commit(Write.delete(ITEMS, 1));
            job.await("the first change", () -> map.size() == 99);
            subject().truncate(ITEMS);
            subject().commit(Write.insertRange(ITEMS, 1, 5));
            CdcControl.of(TestCluster.shared().member(), job.job()).awaitCaughtUp(Wait.PATIENCE);
            assertThat(map.size()).isEqualTo(5);
        } finally {
            map.destroy();
        }
    }

    @Test
    void checkpointsOnDemandLeaveTheJobsIntervalAsItWas() throws Exception {
        load(ITEMS, 1);
        try (Cache cache = new Cache(subject(), subject().source())) {
            for (int i = 0; i < 20; i++) {
                cache.catchUp();
            }
            long start = System.nanoTime();
            long first = cache.job.checkpoints();
            cache.job.await("more checkpoints", () -> cache.job.checkpoints() >= first + 12);
            // A slow machine can only make this longer. One or two were under way at the start.
            assertThat(Duration.ofNanos(System.nanoTime() - start))
                    .isGreaterThan(Duration.ofMillis(10 * TestJob.CHECKPOINT_MILLIS));
        }
    }

    @ParameterizedTest
    @MethodSource("losses")
    void jobThatLostItsPositionWhileSuspendedComesBackEqual(Loss loss) throws Exception {
        load(ITEMS, 1_000);
        load(OTHERS, 2);
        try (Cache cache = new Cache(
                subject(), subject().source().setSnapshotChunkSize(400).setRefreshOnLostPosition(true))) {
            cache.awaitSnapshot();
            Set<String> removed = cache.watchRemovals();
            cache.suspend();
            subject()
                    .commit(
                            Write.delete(ITEMS, 1),
                            Write.delete(ITEMS, 1_000),
                            Write.update(ITEMS, Row.of(2, 2)),
                            Write.insert(ITEMS, Row.of(1_001, 1)));
            subject().sql().execute("DROP TABLE " + OTHERS.name());
            loss.action().accept(subject());

            cache.job.job().resume();
            cache.catchUp();

            cache.assertEquals(ITEMS);
            cache.job.await("the removals", () -> removed.size() >= 4);
            assertThat(removed).containsOnly("items 1", "items 1000", "others 1", "others 2");
            if (loss.name().equals(losses().get(0).name())) {
                // Jet takes seconds to collect metrics, so once is enough.
                cache.job.await("the metric", () -> cache.job.metric("cdc.historyLost") == 1);
            }

            cache.crash();
            subject().commit(Write.update(ITEMS, Row.of(3, 2)));
            cache.catchUp();
            cache.assertEquals(ITEMS);
            assertThat(cache.rowsRead(ITEMS)).as("rows read").isEqualTo(1_000 + 999);
        }
    }
}
