package io.jetcdc.postgres.contract;

import static io.jetcdc.testkit.contract.Contract.ITEMS;
import static io.jetcdc.testkit.contract.Contract.OTHERS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jetcdc.internal.CdcSources;
import io.jetcdc.testkit.contract.Gate;
import io.jetcdc.testkit.contract.HotTable;
import io.jetcdc.testkit.contract.Row;
import io.jetcdc.testkit.contract.SqlSubject;
import io.jetcdc.testkit.contract.Tap;
import io.jetcdc.testkit.contract.Wait;
import io.jetcdc.testkit.contract.Write;
import io.jetcdc.testkit.contract.migration.CopyJob;
import io.jetcdc.testkit.server.PostgresServer;
import io.jetcdc.testkit.server.TcpProxy;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;

/** Commits that are visible but not durable, or logged but not visible; and standbys. */
class CommitTimingTest {
    @Test
    void asynchronousCommitThatASnapshotDeliversSurvivesACrash() {
        try (PostgresServer server = PostgresServer.builder()
                        .option("wal_writer_delay", "10000")
                        .start();
                SqlSubject subject = Sources.on(server)) {
            Gate gate = holdBeforeOthers(subject);
            try (Tap tap = new Tap(
                    gate.guard(subject.source().setSnapshotConnections(1).build()))) {
                tap.readUntil("the gate", gate::isClosed);
                subject.sql().execute("SET synchronous_commit = off", "INSERT INTO others VALUES (2, 1, 'n')");
                gate.closeAtStreaming();
                tap.takeBefore(record -> record.table().equals(OTHERS.name()));

                subject.crash();

                assertThat(subject.read(OTHERS)).containsOnlyKeys(2L);
            }
        }
    }

    @Test
    void promotionOfAStandbyThatLacksRowsOfTheSnapshotStopsTheSource() {
        try (PostgresServer server = PostgresServer.builder().start();
                PostgresServer standby = server.startStandby()) {
            SqlSubject subject = Sources.on(server);
            Gate gate = holdBeforeOthers(subject);
            standby.awaitCaughtUpWith(server);
            nudging(
                    server,
                    () -> standby.database(subject.database())
                            .execute("SELECT pg_create_logical_replication_slot('s', 'pgoutput')"));
            var source = subject.source()
                    .setSnapshotConnections(1)
                    .setCustomProperty("slot.name", "s")
                    .setCustomProperty("slot.failover", "false");
            try (TcpProxy proxy = subject.proxy();
                    Tap tap = new Tap(gate.guard(source.build()))) {
                tap.readUntil("the gate", gate::isClosed);
                standby.awaitCaughtUpWith(server);
                standby.stop();
                subject.commit(Write.insert(OTHERS, Row.of(2, 1)));
                gate.open();
                tap.takeBefore(record -> record.table().equals(OTHERS.name()));

                tap.close();
                server.kill();
                standby.start();
                standby.promote();
                proxy.pointTo(standby.port());
                tap.restart();

                assertThatThrownBy(tap::catchUp).hasMessageContaining("promoted while it lagged");
            }
        }
    }

    @Test
    void standbyIsASource() {
        try (PostgresServer server = PostgresServer.builder().start();
                PostgresServer standby = server.startStandby();
                SqlSubject subject = Sources.on(server);
                HotTable table = new HotTable(subject, 3, Duration.ofMillis(3))) {
            subject.proxy().pointTo(standby.port());
            standby.awaitCaughtUpWith(server);
            assertThat(CdcSources.captureOf(subject.source().build()).check())
                    .singleElement()
                    .asString()
                    .contains("on the primary, run CREATE PUBLICATION");
            subject.sql().execute("CREATE PUBLICATION p FOR TABLE items");
            standby.awaitCaughtUpWith(server);

            for (int round = 0; round < Integer.getInteger("jetcdc.rounds", 8); round++) {
                nudging(
                        server,
                        () -> table.assertHandedOverExactly(
                                subject.source().setCustomProperty("publication.name", "p")));
            }
            table.close();
            standby.awaitCaughtUpWith(server);
            nudging(server, () -> {
                try (CopyJob job = new CopyJob(subject, subject.source().setCustomProperty("publication.name", "p"))) {
                    job.catchUp();
                    subject.sql().execute("ALTER TABLE items ADD price int DEFAULT 7");
                    standby.awaitCaughtUpWith(server);
                    job.assertEqual(ITEMS.name());
                }
            });
        }
    }

    @Test
    void sourceIsNeverTheSynchronousStandbyAndItsSlotStillAdvances() {
        try (PostgresServer server = PostgresServer.builder().start()) {
            SqlSubject subject = Sources.on(server);
            subject.sql()
                    .execute(
                            "CREATE TABLE t (id int PRIMARY KEY, n int, big text)",
                            "ALTER TABLE t ALTER big SET STORAGE EXTERNAL",
                            "INSERT INTO t VALUES (1, 0, repeat('x', 9000))");
            try (TcpProxy proxy = subject.proxy();
                    CopyJob job = new CopyJob(subject, subject.source())) {
                job.catchUp();
                try (PostgresServer standby = server.startStandby()) {
                    server.execute("ALTER SYSTEM SET synchronous_standby_names = '*'", "SELECT pg_reload_conf()");
                    Wait.until(
                            "the real standby to be the synchronous one",
                            () -> server.query(
                                            "SELECT application_name LIKE 'jet-cdc%' FROM pg_stat_replication WHERE sync_state = 'sync'")
                                    .equals(List.of(List.of("f"))));

                    subject.sql().execute("UPDATE t SET n = 1");

                    job.assertEqual("t");
                    String end = server.queryValue("SELECT pg_current_wal_flush_lsn()");
                    Wait.until(
                            "the slot to advance",
                            () -> server.queryValue("SELECT confirmed_flush_lsn >= '" + end
                                            + "' FROM pg_replication_slots WHERE slot_type = 'logical'")
                                    .equals("t"));
                }
            }
        }
    }

    @Test
    void refreshAfterAReconnectWaitsForACommitThatWasDeliveredButIsNotVisible() {
        try (PostgresServer server = PostgresServer.builder().start();
                SqlSubject subject = Sources.on(server)) {
            subject.create(ITEMS);
            try (CopyJob job = new CopyJob(subject, subject.source())) {
                job.catchUp();
                server.execute("ALTER SYSTEM SET synchronous_standby_names = 'absent'", "SELECT pg_reload_conf()");
                Wait.until(
                        "the setting",
                        () -> server.queryValue("SHOW synchronous_standby_names")
                                .equals("absent"));
                CompletableFuture<Void> commit =
                        CompletableFuture.runAsync(() -> subject.commit(Write.insert(ITEMS, Row.of(1, 1))));
                job.job().await("the row", () -> job.holds("items {\"id\":1}"));

                subject.disconnect();

                assertThatThrownBy(() -> job.control().refresh(".*", Duration.ofSeconds(2)))
                        .isInstanceOf(TimeoutException.class);
                server.execute("ALTER SYSTEM RESET synchronous_standby_names", "SELECT pg_reload_conf()");
                commit.join();
                job.job().await("the refresh", () -> !job.refreshed().isEmpty());
                job.assertEqual(ITEMS.name());
            }
        }
    }

    /** Makes two tables, of which one reader takes {@code others} last, and a gate that holds it in the first. */
    private static Gate holdBeforeOthers(SqlSubject subject) {
        subject.create(ITEMS);
        subject.create(OTHERS);
        subject.bulkLoad(ITEMS, 10);
        subject.analyze(ITEMS);
        Gate gate = new Gate(1);
        gate.closeAfter(1, Gate.SNAPSHOT_ROW);
        return gate;
    }

    /** A standby makes a slot when the primary logs its open transactions, which by itself it does every 15 s. */
    private static void nudging(PostgresServer primary, Runnable work) {
        CompletableFuture<Void> done = CompletableFuture.runAsync(work, task -> new Thread(task).start());
        Wait.untilAsserted("the work on the standby", () -> {
            primary.execute("SELECT pg_log_standby_snapshot()");
            assertThat(done).isDone();
        });
        done.join();
    }
}
