package io.jetcdc.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import io.jetcdc.ChangeRecord;
import io.jetcdc.testkit.contract.Tap;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** The forms that transactions take in the binlog. */
class BinlogTest {
    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "MARIADB"})
    void rowsThatTheLogTakesBackAfterASavepointNeverArrive(Flavor flavor) {
        try (Bench bench = new Bench(flavor).withTable()) {
            bench.db.execute("CREATE TABLE plain (id INT) ENGINE = MyISAM");
            Tap tap = bench.stream(bench.source().setTableExcludeList(".*plain"));

            // A write without transactions makes the server log the rollback, in place of dropping the rows.
            assertThat(bench.changes(
                            tap,
                            "BEGIN",
                            "INSERT INTO t VALUES (2, 'kept')",
                            "SAVEPOINT `a b`",
                            "INSERT INTO t VALUES (3, 'undone')",
                            "INSERT INTO plain VALUES (1)",
                            "ROLLBACK TO `A B`",
                            "INSERT INTO t VALUES (4, 'kept')",
                            "COMMIT"))
                    .containsExactly("INSERT t {id=2, v=kept}", "INSERT t {id=4, v=kept}");
        }
    }

    @ParameterizedTest
    @EnumSource
    void largeXaTransactionArrivesAtItsCommitAfterARestartAndARotation(Flavor flavor) throws SQLException {
        try (Bench bench = new Bench(flavor).withTable()) {
            bench.db.execute("CREATE TABLE big (id INT PRIMARY KEY, v LONGTEXT)");
            Tap tap = bench.stream(bench.source());
            try (Connection connection = bench.db.connect();
                    Statement statement = connection.createStatement()) {
                statement.execute("XA START 'x', 'y', 7; INSERT INTO big VALUES (1, REPEAT('x', 300000)), (2, 'y');"
                        + " XA END 'x', 'y', 7; XA PREPARE 'x', 'y', 7");
                assertThat(bench.changes(tap, "FLUSH BINARY LOGS", "DELETE FROM t"))
                        .hasSize(1);
                tap.restart();
                statement.execute("XA COMMIT 'x', 'y', 7");
            }

            assertThat(bench.catchUp(tap))
                    .extracting(record -> record.value().toMap().get("v"))
                    .containsExactly("x".repeat(300_000), "y");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "MYSQL, binlog_row_image = MINIMAL, binlog_row_image=FULL",
        "MARIADB, binlog_row_image = MINIMAL, binlog_row_image=FULL",
        "MYSQL, binlog_format = STATEMENT, binlog_format=ROW",
        "MARIADB, binlog_format = MIXED, binlog_format=ROW"
    })
    void sessionThatLogsTooLittleStopsTheSourceOrLeadsToARefresh(Flavor flavor, String setting, String remedy) {
        try (Bench bench = new Bench(flavor)) {
            bench.db.execute("CREATE TABLE t (id INT PRIMARY KEY, a INT, b INT)", "INSERT INTO t VALUES (1, 1, 1)");
            Tap stops = bench.stream(bench.source());
            Tap refreshes = bench.stream(bench.source().setRefreshOnLostPosition(true));
            bench.db.execute("SET " + setting, "UPDATE t SET a = 2");

            assertThat(Bench.failure(stops)).contains(bench.db.name() + ".t", remedy);
            refreshes.readUntil(
                    "the row", () -> Bench.rows(refreshes.all()).containsValue("{\"id\":1,\"a\":2,\"b\":1}"));
        }
    }

    @ParameterizedTest
    @CsvSource({
        "MYSQL, binlog_checksum = NONE",
        "MYSQL, binlog_row_metadata = FULL",
        "MYSQL_GTID, binlog_transaction_compression = ON",
        "MARIADB, binlog_checksum = NONE",
        "MARIADB, binlog_row_metadata = FULL",
        "MARIADB, log_bin_compress = ON"
    })
    void settingsThatChangeWhileStreaming(Flavor flavor, String setting) {
        try (Bench bench = new Bench(flavor).withTable()) {
            Tap tap = bench.stream(bench.source());
            String text = "x".repeat(500);
            bench.db.execute("SET GLOBAL " + setting);
            try {
                assertThat(bench.changes(
                                tap,
                                "ALTER TABLE t ADD e ENUM('é'), ADD w TEXT COMMENT '" + text + "'",
                                "UPDATE t SET e = 1, w = '" + text + "'"))
                        .containsExactly("UPDATE t {id=1, v=a, e=é, w=" + text + "}");
                tap.restart();
                assertThat(bench.changes(tap, "DELETE FROM t"))
                        .containsExactly("DELETE t {id=1, v=a, e=é, w=" + text + "}");
            } finally {
                bench.db.execute("SET GLOBAL " + setting.replaceFirst("\\w+$", "DEFAULT"));
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"OFF, 16777160", "OFF, 17000000", "ON, 17000000"})
    void valueThatSpansPackets(String compression, int length) {
        try (Bench bench = new Bench(Flavor.MYSQL).withoutTls()) {
            bench.db.execute("CREATE TABLE t (id INT PRIMARY KEY, v LONGBLOB)");
            Tap tap = bench.stream(bench.source());
            // Encrypted text cannot be compressed into one packet.
            bench.db.execute(
                    "SET binlog_transaction_compression = " + compression + ", block_encryption_mode = 'aes-128-ofb'",
                    "INSERT INTO t VALUES (1, AES_ENCRYPT(REPEAT('x', " + length + "), 'key', REPEAT('v', 16)))");
            byte[] logged = (byte[]) bench.catchUp(tap).get(0).value().toMap().get("v");

            assertThat(logged.length).isEqualTo(length);
            assertThat(Arrays.mismatch(logged, (byte[])
                            bench.snapshot().get(1).value().toMap().get("v")))
                    .isEqualTo(-1);
        }
    }

    @Test
    void taggedGtidsAreFollowedAndResumedFrom() {
        try (var server = Flavor.MYSQL_GTID.builder().version("8.4").start();
                Bench bench = new Bench(server).withTable()) {
            Tap tap = bench.stream(bench.source());
            bench.db.execute("SET gtid_next = 'AUTOMATIC:nightly'", "UPDATE t SET v = 'b'");

            assertThat(bench.catchUp(tap).get(0).transactionId())
                    .isEqualTo(server.queryValue("SELECT @@server_uuid") + ":nightly:1");
            tap.restart();
            assertThat(bench.changes(tap, "FLUSH BINARY LOGS", "UPDATE t SET v = 'c'"))
                    .containsExactly("UPDATE t {id=1, v=c}");
            String position = tap.all().get(tap.all().size() - 2).position();
            assertThat(bench.open(bench.source().setStartPosition(position))
                            .take(1)
                            .get(0)
                            .value()
                            .toMap())
                    .containsEntry("v", "c");
        }
    }

    @ParameterizedTest
    @CsvSource({"MYSQL, binlog_rows_query_log_events", "MARIADB, binlog_annotate_row_events"})
    void statementsComeOnRequest(Flavor flavor, String setting) {
        try (Bench bench = new Bench(flavor).withTable()) {
            bench.db.execute("SET GLOBAL " + setting + " = OFF");
            try {
                assertThat(Bench.findings(bench.source().setIncludeStatements(true)))
                        .singleElement()
                        .asString()
                        .contains(setting + " = ON");
                bench.db.execute("SET GLOBAL " + setting + " = ON");
                Tap tap = bench.stream(bench.source().setIncludeStatements(true));
                String insert = "INSERT INTO t VALUES (2, 'é') /* " + "long ".repeat(80) + "*/";
                bench.db.execute("BEGIN", insert, "DELETE FROM t", "COMMIT");

                assertThat(bench.catchUp(tap))
                        .extracting(ChangeRecord::statement)
                        .containsExactly(insert, "DELETE FROM t", "DELETE FROM t");
            } finally {
                bench.db.execute("SET GLOBAL " + setting + " = DEFAULT");
            }
        }
    }

    @Test
    void recordsNameTheThreadThatWroteThem() {
        try (Bench bench = new Bench(Flavor.MYSQL).withTable()) {
            Tap tap = bench.stream(bench.source());
            bench.db.execute("UPDATE t SET v = CONNECTION_ID()");
            List<ChangeRecord> records = bench.catchUp(tap);

            assertThat(records.get(0).threadId())
                    .hasToString((String) records.get(0).value().toMap().get("v"));
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "MARIADB"})
    void twoReadersWithOneServerIdDoNotThrowEachOtherOffForEver(Flavor flavor) {
        try (Bench bench = new Bench(flavor).withTable()) {
            Tap first = bench.stream(bench.source().setDatabaseClientId(5401));
            bench.catchUp(first);
            Tap second = bench.stream(bench.source().setDatabaseClientId(5401));

            assertThat(bench.changes(second, "DELETE FROM t")).hasSize(1);
            if (flavor == Flavor.MARIADB) {
                assertThat(Bench.failure(first)).contains("server id 5401", "setDatabaseClientId");
            } else {
                assertThat(bench.catchUp(first)).hasSize(1);
            }
        }
    }
}
