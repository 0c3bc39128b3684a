package io.jetcdc.testkit.contract.healing;

import static io.jetcdc.testkit.contract.Contract.ITEMS;
import static org.assertj.core.api.Assertions.assertThat;

import com.hazelcast.config.MapConfig;
import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.jet.config.ProcessingGuarantee;
import io.jetcdc.CdcControl;
import io.jetcdc.testkit.contract.Gate;
import io.jetcdc.testkit.contract.SqlSubject;
import io.jetcdc.testkit.contract.Wait;
import io.jetcdc.testkit.contract.Write;
import io.jetcdc.testkit.server.MemberProcess;
import io.jetcdc.testkit.server.TestCluster;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Members that die, freeze and come back, each test in a cluster of its own. */
public abstract class MemberLossSuite {
    @SuppressWarnings("NullAway.Init")
    private SqlSubject subject;

    protected abstract SqlSubject open();

    @BeforeEach
    final void createDatabase() {
        subject = open();
        subject.create(ITEMS);
        subject.commit(Write.insertRange(ITEMS, 1, 599));
    }

    @AfterEach
    final void dropDatabase() {
        subject.close();
    }

    @Test
    void twoOfFourMembersAreKilledTogether() throws Exception {
        // The map has one backup and loses entries. Jet's records have two, or the job itself would survive only by
        // luck.
        try (TestCluster cluster = TestCluster.start(2, config -> {
            MemberProcess.impatient(config);
            config.getJetConfig().setBackupCount(2);
        })) {
            List<MemberProcess> victims = List.of(cluster.addProcess(), cluster.addProcess());
            try (MapJob map = new MapJob(cluster).start(subject.source())) {
                map.assertEquals(truth());

                victims.forEach(MemberProcess::freeze);
                victims.forEach(MemberProcess::kill);
                cluster.awaitSafe();

                map.assertEquals(truth());
            }
        }
    }

    @Test
    void memberOfAMapWithoutBackupsIsKilled() throws Exception {
        try (TestCluster cluster = TestCluster.start(
                        2, config -> config.addMapConfig(new MapConfig("fragile*").setBackupCount(0)));
                MapJob map = new MapJob(cluster, cluster, "fragile").start(subject.source())) {
            map.assertEquals(truth());

            cluster.kill(cluster.members().get(1));

            map.assertEquals(truth());
        }
    }

    @Test
    void frozenMemberMergesRowsThatWereDeletedMeanwhile() throws Exception {
        try (TestCluster cluster = TestCluster.start(2, MemberProcess::impatient)) {
            MemberProcess sleeper = cluster.addProcess();
            try (MapJob map = new MapJob(cluster).start(subject.source())) {
                map.assertEquals(truth());
                sleeper.freeze();
                cluster.awaitSafe();
                subject.sql().execute("DELETE FROM items WHERE id % 2 = 0");
                map.assertEquals(truth());
                Set<String> removed = map.watchRemovals();

                sleeper.thaw();
                cluster.awaitSafe();

                map.job().await("the merged rows to go again", () -> !removed.isEmpty());
                map.assertEquals(truth());
                assertThat(removed).doesNotContainAnyElementsOf(truth().keySet());
            }
        }
    }

    @Test
    void clusterOfARemoteMapRestartsEmpty() throws Exception {
        try (TestCluster remote = TestCluster.start(1);
                MapJob map = new MapJob(TestCluster.shared(), remote, "remote").start(subject.source())) {
            map.assertEquals(truth());

            remote.restartEmpty();

            map.assertEquals(truth());
        }
    }

    @Test
    void callsOutlastTheLossOfTheMaster() throws Exception {
        try (TestCluster cluster = TestCluster.start(2)) {
            Gate gate = new Gate(16);
            try (MapJob map = new MapJob(cluster)
                    .start(
                            ProcessingGuarantee.EXACTLY_ONCE,
                            MapJob::byId,
                            List.of(gate.guard(subject.source().build())))) {
                map.assertEquals(truth());
                HazelcastInstance other = cluster.members().get(1);
                CdcControl control = CdcControl.of(
                        other,
                        Objects.requireNonNull(
                                other.getJet().getJob(map.job().job().getId())));
                gate.closeAfter(100, Gate.SNAPSHOT_ROW);
                FutureTask<Boolean> refresh = new FutureTask<>(() -> {
                    control.refresh(".*", Wait.PATIENCE);
                    return true;
                });
                new Thread(refresh).start();
                map.job().await("the refresh", gate::isClosed);

                cluster.kill(cluster.member());
                gate.open();
                map.job().reattach();

                assertThat(refresh.get()).isTrue();
                map.assertEquals(truth());
            }
        }
    }

    private Map<String, String> truth() {
        return MapJob.byId(subject, ITEMS);
    }
}
