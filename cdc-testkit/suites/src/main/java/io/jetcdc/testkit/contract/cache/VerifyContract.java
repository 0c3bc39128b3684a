package io.jetcdc.testkit.contract.cache;

import static org.assertj.core.api.Assertions.assertThat;

import com.hazelcast.jet.Job;
import com.hazelcast.jet.config.JobConfig;
import io.jetcdc.CdcVerifier;
import io.jetcdc.Verification;
import io.jetcdc.internal.spi.Metric;
import io.jetcdc.testkit.contract.Contract;
import io.jetcdc.testkit.contract.Row;
import io.jetcdc.testkit.contract.SqlSubject;
import io.jetcdc.testkit.contract.Wait;
import io.jetcdc.testkit.contract.Write;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Comparing a map with the database while both change. */
public interface VerifyContract extends Contract {

    @Override
    SqlSubject subject();

    @Test
    default void verifyFindsExactlyThePlantedFaultsAndRepairLeavesNone() throws Exception {
        findAndRepair(5_000, 1_000, 3);
    }

    @Test
    @Tag("soak")
    @Timeout(value = 40, unit = TimeUnit.MINUTES)
    default void verifyFindsExactlyThePlantedFaultsInAMillionRows() throws Exception {
        findAndRepair(1_000_000, 100_000, 20);
    }

    @Test
    default void changesOnTheirWayAreNoDifference() throws Exception {
        load(ITEMS, 100);
        try (Cache cache = new Cache(subject(), subject().source())) {
            cache.awaitSnapshot();
            cache.map.set("items 50", "stale");

            Verification found = verifyHoldingBack(
                    cache,
                    () -> subject()
                            .commit(
                                    Write.update(ITEMS, Row.of(1, 2)),
                                    Write.delete(ITEMS, 2),
                                    Write.insert(ITEMS, Row.of(101, 1))));

            assertThat(found).isEqualTo(new Verification(List.of(), List.of("items 50"), List.of(), true));
        }
    }

    @Test
    default void verifyGoesOnAfterALostConnection() throws Exception {
        subject().create(ITEMS);
        subject().bulkLoad(ITEMS, 20_000);
        try (Cache cache = new Cache(subject(), subject().source())) {
            cache.catchUp();
            cache.map.set("items 19999", "stale");
            subject().proxy().disconnectAfter(300_000);

            assertThat(cache.verify(cache.verifier()))
                    .isEqualTo(new Verification(List.of(), List.of("items 19999"), List.of(), true));
            cache.job.await("the job to lose its own", () -> cache.job.metric(Metric.RECONNECTS.metricName()) > 0);
        }
    }

    /** Verifies with changes that are in the database throughout the first pass, and reach the map only after it. */
    static Verification verifyHoldingBack(Cache cache, Runnable changes) throws Exception {
        AtomicBoolean first = new AtomicBoolean(true);
        String name = UUID.randomUUID().toString();
        CdcVerifier verifier = cache.verifier().setJobConfig(() -> {
            if (!first.getAndSet(false)) {
                return new JobConfig();
            }
            cache.gate.closeAfter(0, record -> true);
            changes.run();
            return new JobConfig().setName(name);
        });
        var verification = Cache.inBackground(() -> cache.verify(verifier));
        cache.job.await("the first pass", () -> {
            Job pass = cache.cluster.jet().getJob(name);
            return verification.isDone() || (pass != null && pass.getStatus().isTerminal());
        });
        cache.gate.open();
        return verification.get();
    }

    private void findAndRepair(int rows, int chunkRows, int cleanRuns) throws Exception {
        subject().create(ITEMS);
        subject().bulkLoad(ITEMS, rows);
        try (Cache cache = new Cache(subject(), subject().source().setSnapshotChunkSize(chunkRows))) {
            try (Churn ignored = new Churn(subject(), ITEMS, rows)) {
                cache.awaitSnapshot();
                for (int run = 1; run <= cleanRuns; run++) {
                    assertThat(cache.verify(cache.verifier())).as("run %d", run).matches(Verification::isEqual);
                }

                Verification planted = plantFaults(cache, rows);
                Verification found = cache.verify(cache.verifier());
                assertThat(found.missing()).containsExactlyInAnyOrderElementsOf(planted.missing());
                assertThat(found.stale()).containsExactlyInAnyOrderElementsOf(planted.stale());
                assertThat(found.extra()).containsExactlyInAnyOrderElementsOf(planted.extra());
                assertThat(found.complete()).isTrue();

                assertThat(cache.verifier().repair(cache.cluster.member(), cache.job.job(), Wait.PATIENCE))
                        .matches(Verification::isEqual);
            }
            cache.catchUp();
            cache.assertEquals(ITEMS);
        }
    }

    /** Plants 100 faults of the three kinds on odd ids. */
    private static Verification plantFaults(Cache cache, int rows) {
        Verification faults = new Verification(new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), true);
        int[] picks = new Random(9).ints(0, rows / 2).distinct().limit(100).toArray();
        for (int i = 0; i < picks.length; i++) {
            String key = Cache.key(ITEMS, 2L * picks[i] + 1 + (i % 3 == 2 ? rows : 0));
            if (i % 3 == 0) {
                cache.map.delete(key);
                faults.missing().add(key);
            } else {
                cache.map.set(key, "planted");
                (i % 3 == 1 ? faults.stale() : faults.extra()).add(key);
            }
        }
        return faults;
    }
}
