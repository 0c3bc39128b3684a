package io.jetcdc.testkit.contract.cache;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.hazelcast.client.config.ClientConfig;
import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.function.FunctionEx;
import com.hazelcast.jet.Job;
import com.hazelcast.jet.config.ProcessingGuarantee;
import com.hazelcast.jet.pipeline.Pipeline;
import com.hazelcast.map.IMap;
import io.jetcdc.CdcControl;
import io.jetcdc.CdcException;
import io.jetcdc.CdcSinks;
import io.jetcdc.CdcVerifier;
import io.jetcdc.ChangeRecord;
import io.jetcdc.Verification;
import io.jetcdc.testkit.contract.Contract;
import io.jetcdc.testkit.contract.Gate;
import io.jetcdc.testkit.contract.Row;
import io.jetcdc.testkit.contract.Table;
import io.jetcdc.testkit.contract.TestJob;
import io.jetcdc.testkit.contract.Wait;
import io.jetcdc.testkit.contract.Write;
import io.jetcdc.testkit.server.TestCluster;
import java.io.Serializable;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The parts of waiting, refreshing and verifying that no database has a say in, so that one of them is enough. */
public interface ControlContract extends RefreshContract {

    /** A map key that Hazelcast has no serializer of its own for. */
    record Id(long value) implements Serializable {}

    @Test
    default void waitTimesOutOutlastsARestartAndEndsWithTheJob() throws Exception {
        load(ITEMS, 1);
        try (Cache cache = new Cache(subject(), subject().source())) {
            cache.control().awaitSnapshot(ChronoUnit.FOREVER.getDuration());
            cache.gate.closeAfter(0, Gate.LOGGED_CHANGE);
            subject().commit(Write.update(ITEMS, Row.of(1, 2)));
            Future<List<String>> waiting = Cache.inBackground(() -> {
                cache.catchUp();
                return cache.differences(ITEMS);
            });

            assertThatThrownBy(() -> cache.control().awaitCaughtUp(Duration.ofMillis(300)))
                    .isInstanceOf(TimeoutException.class);
            cache.crash();
            assertThat(waiting).isNotDone();
            cache.gate.open();
            assertThat(waiting.get()).isEmpty();

            assertThatThrownBy(() -> cache.control().refresh("items", Wait.PATIENCE))
                    .isInstanceOf(IllegalArgumentException.class)
                    .hasMessageContaining("schema.table");
            assertThatThrownBy(() -> cache.verify(cache.verifier().setTables("items")))
                    .hasMessageContaining("setTables");
            assertThatThrownBy(() -> cache.verify(
                            CdcVerifier.of(subject().source().build(), "another map", Cache::key, Cache::value)))
                    .hasMessageContaining("no CdcSinks sink to the map 'another map'");

            cache.job.close();
            assertThatThrownBy(cache::catchUp).isInstanceOf(CdcException.class).hasMessageContaining("has ended");
        }
    }

    @Test
    default void withoutAGuaranteeRefreshWorksAndTheWaitsAreRefused() throws Exception {
        load(ITEMS, 100);
        try (Cache cache = new Cache(subject(), subject().source(), ProcessingGuarantee.NONE)) {
            assertThatThrownBy(cache::catchUp).hasMessageContaining("setProcessingGuarantee");
            assertThatThrownBy(() -> cache.verify(cache.verifier())).hasMessageContaining("setProcessingGuarantee");
            cache.job.awaitNone(() -> cache.differences(ITEMS));
            cache.map.set("items 0", "extra");
            cache.map.delete("items 1");

            cache.startRefresh(".*").get();

            cache.job.awaitNone(() -> cache.differences(ITEMS));
        }
    }

    @Test
    default void refreshSurvivesARestartAtLeastOnce() throws Exception {
        refreshAcrossARestart(ProcessingGuarantee.AT_LEAST_ONCE);
    }

    @Test
    default void tableWithoutAKeyIsRefreshedByTakingItBack() throws Exception {
        load(new Table("keyless", Table.Key.NONE), 1);
        Pipeline pipeline = Pipeline.create();
        List<ChangeRecord> delivered =
                TestJob.collect(pipeline.readFrom(subject().source().build()).withoutTimestamps());
        try (TestJob job = new TestJob(TestCluster.shared(), pipeline)) {
            CdcControl.of(TestCluster.shared().member(), job.job()).refresh(".*", Wait.PATIENCE);

            assertThat(Contract.events(delivered.stream()
                            .sorted(Comparator.comparingLong(ChangeRecord::sequenceValue))
                            .toList()))
                    .containsExactly(
                            "SYNC keyless 1",
                            "SYNC_BEGIN keyless",
                            "TRUNCATE keyless",
                            "SYNC keyless 1",
                            "SYNC_END keyless");
        }
    }

    @Test
    default void truncateDuringAVerificationHidesNoFaultAndRaisesNoAlarm() throws Exception {
        load(ITEMS, 20);
        load(OTHERS, 20);
        try (Cache cache = new Cache(subject(), subject().source())) {
            cache.awaitSnapshot();
            cache.map.delete("items 5");

            Verification found =
                    VerifyContract.verifyHoldingBack(cache, () -> subject().truncate(OTHERS));

            assertThat(found).isEqualTo(new Verification(List.of("items 5"), List.of(), List.of(), true));
        }
    }

    @Test
    default void verifyReportsAtMostItsLimit() throws Exception {
        load(ITEMS, 1);
        try (Cache cache = new Cache(subject(), subject().source())) {
            cache.awaitSnapshot();
            cache.map.setAll(IntStream.rangeClosed(0, Verification.MAX_KEYS)
                    .boxed()
                    .collect(Collectors.toMap(id -> "extra " + id, id -> "")));

            Verification found = cache.verify(cache.verifier());

            assertThat(found.extra().size()).isEqualTo(Verification.MAX_KEYS);
            assertThat(found.complete()).isFalse();
        }
    }

    @Test
    default void clientVerifiesAndRepairsARemoteMapOfObjects() throws Exception {
        load(ITEMS, 200);
        TestCluster cluster = TestCluster.shared();
        FunctionEx<ChangeRecord, Id> keyFn =
                record -> new Id(Table.idOf(record.key().toMap()));
        FunctionEx<ChangeRecord, Map<String, Row>> valueFn = record -> Map.of("row", Row.of(record));
        try (TestCluster remote = TestCluster.start(1)) {
            ClientConfig toRemote = remote.clientConfig();
            IMap<Id, Map<String, Row>> map = remote.member().getMap("items");
            Pipeline pipeline = Pipeline.create();
            pipeline.readFrom(subject().source().build())
                    .withoutTimestamps()
                    .writeTo(CdcSinks.remoteMap("items", toRemote, keyFn, valueFn));
            HazelcastInstance client = cluster.client();
            try (TestJob running = new TestJob(cluster, pipeline)) {
                Job job = Objects.requireNonNull(
                        client.getJet().getJob(running.job().getId()));
                CdcControl.of(client, job).awaitSnapshot(Wait.PATIENCE);
                map.delete(new Id(1));
                map.set(new Id(2), Map.of());
                map.set(new Id(0), Map.of());
                // Equal to what the value function gives, but serialized otherwise.
                map.set(new Id(3), new TreeMap<>(Map.of("row", Row.of(3, 1))));
                CdcVerifier verifier = CdcVerifier.of(subject().source().build(), "items", keyFn, valueFn)
                        .setRemoteCluster(toRemote);

                assertThat(verifier.verify(client, job, Wait.PATIENCE))
                        .isEqualTo(new Verification(List.of(new Id(1)), List.of(new Id(2)), List.of(new Id(0)), true));
                assertThat(verifier.repair(client, job, Wait.PATIENCE)).matches(Verification::isEqual);
                assertThat(map.size()).isEqualTo(200);
            } finally {
                client.shutdown();
            }
        }
    }
}
