package io.jetcdc.postgres.contract;

import static io.jetcdc.testkit.contract.Contract.ITEMS;
import static io.jetcdc.testkit.contract.Contract.OTHERS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jetcdc.ChangeRecord;
import io.jetcdc.Operation;
import io.jetcdc.internal.CdcSources;
import io.jetcdc.internal.runtime.source.StandaloneRun;
import io.jetcdc.internal.spi.Capture;
import io.jetcdc.internal.spi.Finding;
import io.jetcdc.internal.spi.Metric;
import io.jetcdc.postgres.PostgresCdcSources;
import io.jetcdc.testkit.contract.Gate;
import io.jetcdc.testkit.contract.Row;
import io.jetcdc.testkit.contract.SqlSubject;
import io.jetcdc.testkit.contract.Table;
import io.jetcdc.testkit.contract.Tap;
import io.jetcdc.testkit.contract.Wait;
import io.jetcdc.testkit.contract.Write;
import io.jetcdc.testkit.contract.migration.CopyJob;
import io.jetcdc.testkit.server.PostgresServer;
import io.jetcdc.testkit.server.TlsMaterial;
import java.io.IOException;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the source does to keep the application, the disk and the password safe. */
class CareTest {
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void tableThatLosesItsKeyLeavesThePublicationOfAStalledSource(boolean inSnapshot) {
        try (SqlSubject subject = Sources.on(PostgresServer.shared())) {
            subject.create(ITEMS);
            subject.create(OTHERS);
            subject.commit(Write.insertRange(ITEMS, 1, 3));
            Gate gate = new Gate(1);
            gate.closeAfter(0, inSnapshot ? Gate.SNAPSHOT_ROW : Gate.LOGGED_CHANGE);
            try (Tap tap = new Tap(gate.guard(subject.source().build()))) {
                tap.readUntil("the source", () -> gate.isClosed() || gate.isStreaming());
                subject.commit(Write.delete(ITEMS, 1));
                tap.readUntil("the gate", gate::isClosed);

                subject.sql().execute("ALTER TABLE others DROP CONSTRAINT others_pkey");

                Wait.until(
                        "the table to leave",
                        () -> subject.sql()
                                .query("SELECT 1 FROM pg_publication_tables WHERE tablename = 'others'")
                                .isEmpty());
                subject.sql()
                        .execute(
                                "INSERT INTO others VALUES (1, 1, 'n')",
                                "UPDATE others SET version = 2",
                                "ALTER TABLE others ADD PRIMARY KEY (id)");
                gate.open();
                assertThat(tap.catchUp())
                        .filteredOn(record -> record.table().equals("others")
                                && record.operation().isRowChange())
                        .last()
                        .extracting(Row::of)
                        .isEqualTo(new Row(1, 2, "n"));
            }
        }
    }

    @Test
    void temporarySlotEndsWithItsConnectionAndAnIdleOneIsListed() {
        try (SqlSubject subject = Sources.on(PostgresServer.shared())) {
            subject.create(ITEMS);
            String slots = "SELECT slot_name FROM pg_replication_slots WHERE database = current_database()";
            Capture<ChangeRecord> capture =
                    CdcSources.captureOf(subject.source().build());
            try (StandaloneRun<ChangeRecord> run = StandaloneRun.start(CdcSources.of("tail", capture.temporary()))) {
                Wait.until("streaming", () -> run.poll(Duration.ZERO).isEmpty() && run.metric(Metric.STREAMING) > 0);
                subject.commit(Write.insert(ITEMS, Row.of(1, 1)));
                Wait.until("the change", () -> !run.poll(Duration.ZERO).isEmpty());
            }
            Wait.until("the slot to go", () -> subject.sql().query(slots).isEmpty());

            try (Tap tap = new Tap(subject.source())) {
                tap.catchUp();
            }
            String slot = subject.sql().queryValue(slots);
            Wait.untilAsserted(
                    "the warning",
                    () -> assertThat(capture.leftovers())
                            .map(Finding::toString)
                            .anyMatch(text ->
                                    text.matches("Nobody reads the slot " + slot + " .* holds \\d+ \\w+ of log.*")));
        }
    }

    @Test
    void rootCertificateKeepsThePasswordFromAServerWithoutTls() {
        try (SqlSubject subject = Sources.on(PostgresServer.shared())) {
            var source = (PostgresCdcSources.Builder) subject.source();
            source.setSslRootCertificateFile(
                    TlsMaterial.create().caCertificate().toString());
            assertThat(CdcSources.captureOf(source.build()).check())
                    .singleElement()
                    .asString()
                    .contains("does not support SSL");
        }
    }

    @Test
    void vaultThatFailsIsTriedAgainAndItsSecretIsNotShown() {
        try (SqlSubject subject = Sources.on(PostgresServer.shared())) {
            subject.create(ITEMS);
            var broken = subject.source().setDatabasePassword(() -> {
                throw new IOException("https://vault/?Token=hunter2 is down");
            });
            assertThat(CdcSources.captureOf(broken.build()).check())
                    .singleElement()
                    .asString()
                    .contains("is down")
                    .doesNotContain("hunter2");

            String password = subject.sql().password();
            try (CopyJob job = new CopyJob(subject, subject.source().setDatabasePassword(() -> password))) {
                subject.commit(Write.insert(ITEMS, Row.of(1, 1)));
                job.assertEqual(ITEMS.name());
            }
        }
    }

    @Test
    void patternThatWouldHangIsRefused() {
        try (SqlSubject subject = Sources.on(PostgresServer.shared())) {
            subject.create(new Table("a".repeat(60), Table.Key.NUMBER));
            try (Tap tap = new Tap(subject.source().setTableIncludeList("(.*a){25}c"))) {
                assertThatThrownBy(tap::takeSnapshot).hasMessageContainingAll("(.*a){25}c", "Remedy");
            }
        }
    }

    @Test
    void largeValueOfAnotherRowWithTheSameKeyIsNeverDelivered() {
        try (SqlSubject subject = Sources.on(PostgresServer.shared())) {
            subject.sql()
                    .execute(
                            "CREATE TABLE t (id int PRIMARY KEY, n int, big text)",
                            "ALTER TABLE t ALTER big SET STORAGE EXTERNAL",
                            "INSERT INTO t SELECT n, 0, repeat('a', 9000) FROM " + subject.series(300));
            try (Tap tap = new Tap(subject.source())) {
                tap.catchUp();
                tap.close();
                subject.sql()
                        .execute(
                                "UPDATE t SET n = 1",
                                "DELETE FROM t WHERE id % 2 = 0",
                                "INSERT INTO t SELECT 2 * n, 2, repeat('b', 9000) FROM " + subject.series(150));
                tap.restart();

                assertThat(tap.catchUp())
                        .filteredOn(record -> record.operation() == Operation.UPDATE)
                        .hasSize(300)
                        .allSatisfy(update -> {
                            boolean replaced = (Integer) update.key().toMap().get("id") % 2 == 0;
                            assertThat(update.superseded()).isEqualTo(replaced);
                            assertThat(update.value().toMap().get("big")).isEqualTo(replaced ? null : "a".repeat(9000));
                        });
            }
        }
    }
}
