package io.jetcdc.mysql.contract;

import static io.jetcdc.testkit.contract.Contract.ITEMS;
import static org.assertj.core.api.Assertions.assertThat;

import io.jetcdc.ChangeRecord;
import io.jetcdc.internal.spi.Metric;
import io.jetcdc.mysql.Flavor;
import io.jetcdc.testkit.contract.Contract;
import io.jetcdc.testkit.contract.Handle;
import io.jetcdc.testkit.contract.HotTable;
import io.jetcdc.testkit.contract.Row;
import io.jetcdc.testkit.contract.SqlSubject;
import io.jetcdc.testkit.contract.Tap;
import io.jetcdc.testkit.contract.Wait;
import io.jetcdc.testkit.contract.Write;
import io.jetcdc.testkit.server.MySqlServer;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Commits that are logged but not yet visible, and logs whose positions change their kind. */
class CommitTimingTest {
    @ParameterizedTest
    @EnumSource
    void snapshotOfAHotTableIsExactWithNoRightToLock(Flavor flavor) {
        try (SqlSubject subject = Sources.withoutTls(flavor.builder().shared());
                HotTable table = new HotTable(subject, 6, Duration.ZERO)) {
            String user = "reader_" + subject.database();
            subject.sql()
                    .execute(
                            "CREATE USER " + user + " IDENTIFIED BY 'secret'",
                            "GRANT SELECT ON " + subject.database() + ".* TO " + user,
                            "GRANT REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO " + user);
            for (int round = 0; round < Integer.getInteger("jetcdc.rounds", 15); round++) {
                table.assertHandedOverExactly(
                        subject.source().setDatabaseUser(user).setDatabasePassword("secret"));
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void commitThatWaitsForAReplicaAtTheStartArrivesOnce(Flavor flavor) {
        boolean mariaDb = flavor == Flavor.MARIADB;
        try (MySqlServer server = flavor.builder().start();
                SqlSubject subject = Sources.withoutTls(server)) {
            subject.create(ITEMS);
            if (!mariaDb) {
                server.execute("INSTALL PLUGIN rpl_semi_sync_source SONAME 'semisync_source.so'");
            }
            String setting = "SET GLOBAL rpl_semi_sync_" + (mariaDb ? "master" : "source");
            server.execute(
                    setting + "_wait_point = AFTER_SYNC", setting + "_timeout = 1500", setting + "_enabled = ON");
            Object before = subject.writeMark();
            CompletableFuture<Void> commit =
                    CompletableFuture.runAsync(() -> subject.commit(Write.insert(ITEMS, Row.of(1, 1))));
            Wait.until("the commit to be logged", () -> !subject.writeMark().equals(before));

            try (Tap tap = new Tap(subject.source())) {
                commit.join();
                assertThat(tap.catchUp()).extracting(Row::of).containsExactly(Row.of(1, 1));
            }
        }
    }

    @Test
    void jobAdoptsGtidsAndReadsAgainWhenSomeAreAddedWithoutTheirRows() {
        try (MySqlServer server = MySqlServer.builder().start();
                SqlSubject subject = Sources.withoutTls(server)) {
            subject.create(ITEMS);
            try (Tap tap = new Tap(subject.source())) {
                tap.catchUp();
                server.execute(
                        "SET GLOBAL enforce_gtid_consistency = ON",
                        "SET GLOBAL gtid_mode = OFF_PERMISSIVE",
                        "SET GLOBAL gtid_mode = ON_PERMISSIVE",
                        "SET GLOBAL gtid_mode = ON");
                subject.commit(Write.insert(ITEMS, Row.of(1, 1)));
                assertThat(tap.catchUp())
                        .singleElement()
                        .extracting(ChangeRecord::position)
                        .asString()
                        .startsWith("gtid:");

                subject.sql()
                        .execute(
                                "SET sql_log_bin = 0",
                                "INSERT INTO items VALUES (2, 1, 'restored')",
                                "SET GLOBAL gtid_purged = '+3e11fa47-71ca-11e1-9e33-c80aa9429562:1-9'");

                assertThat(Contract.events(tap.catchUp())).contains("SYNC items 2");
                tap.restart();
                subject.commit(Write.delete(ITEMS, 1));
                assertThat(Contract.events(tap.catchUp())).containsExactly("DELETE items 1");
            }
        }
    }

    @Test
    void passwordIsAskedForEachConnectionAndAFullQuotaIsWaitedOut() throws SQLException {
        try (SqlSubject subject = Sources.withoutTls(MySqlServer.shared())) {
            subject.create(ITEMS);
            String user = "rotating_" + subject.database();
            subject.sql()
                    .execute(
                            "CREATE USER " + user + " IDENTIFIED BY 'first'",
                            "GRANT SELECT, REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO " + user);
            Handle<AtomicReference<String>> vault = Handle.to(new AtomicReference<>("first"));
            try (Tap tap = new Tap(subject.source()
                    .setDatabaseUser(user)
                    .setDatabasePassword(() -> vault.get().get()))) {
                tap.catchUp();
                subject.proxy().cut();
                subject.sql().execute("ALTER USER " + user + " IDENTIFIED BY 'second' WITH MAX_USER_CONNECTIONS 1");
                vault.get().set("second");
                long attempts = tap.metric(Metric.RECONNECTS);
                subject.restoreNetwork();
                tap.readUntil("attempts that the quota refuses", () -> tap.metric(Metric.RECONNECTS) > attempts + 2);

                subject.sql().execute("ALTER USER " + user + " WITH MAX_USER_CONNECTIONS 0");
                subject.commit(Write.insert(ITEMS, Row.of(1, 1)));

                assertThat(tap.catchUp()).hasSize(1);
            }
        }
    }

    /** The commits that queue behind a transaction of 4 GB share its file, at offsets that a request cannot name. */
    @Test
    @Tag("soak")
    void commitsBeyondFourGigabytesOfOneFileAreNotSkippedOnResuming() {
        try (MySqlServer server = MySqlServer.builder().start();
                SqlSubject subject = Sources.withoutTls(server)) {
            // The file is rotated after the sync, whose delay lets the queued commits in first.
            subject.sql().execute("SET GLOBAL sync_binlog = 1, binlog_group_commit_sync_delay = 100000");
            subject.sql().execute("CREATE TABLE void (data LONGBLOB) ENGINE = BLACKHOLE");
            try (HotTable table = new HotTable(subject, 6, Duration.ofMillis(200));
                    Tap tap = new Tap(subject.source()
                            .setTableIncludeList(".*\\.items")
                            // Decrypting that much would take most of the test's time.
                            .setCustomProperty("database.ssl.mode", "disabled")
                            .setCustomProperty("database.allowPublicKeyRetrieval", "true")
                            .setConnectionTimeout(Duration.ofMinutes(2)))) {
                tap.catchUp();
                subject.sql().execute("INSERT INTO void SELECT REPEAT('x', 1 << 20) FROM " + subject.series(4_200));
                tap.takeBefore(record -> Long.parseLong(record.position().replaceAll(".*:", "")) > 1L << 32);
                tap.restart();
                tap.catchUp();

                Map<Long, Long> versions = new HashMap<>();
                tap.all().stream()
                        .map(Row::of)
                        .forEach(row -> assertThat(versions.put(row.id(), row.version()))
                                .isIn(null, row.version() - 1));
            }
        }
    }
}
