package io.jetcdc.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import io.jetcdc.ChangeRecord;
import io.jetcdc.testkit.contract.Tap;
import io.jetcdc.testkit.contract.Wait;
import io.jetcdc.testkit.contract.cases.Outcome;
import io.jetcdc.testkit.server.MySqlServer;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Starting in the past. */
class StartPointTest {
    @ParameterizedTest
    @EnumSource
    void fromAFileAndOffsetAcrossFilesAndNewTables(Flavor flavor) {
        try (Bench bench = new Bench(flavor).withTable()) {
            String start = end(bench);
            bench.db.execute(
                    "UPDATE t SET v = 'b'",
                    "FLUSH BINARY LOGS",
                    "CREATE TABLE u (id INT PRIMARY KEY, a CHAR(1))",
                    "INSERT INTO u VALUES (1, 'a')",
                    "ALTER TABLE u DROP a, ADD b INT FIRST",
                    "UPDATE u SET b = 2");
            Tap tap = bench.open(bench.source().setStartPosition(start));

            assertThat(Outcome.describe(bench.catchUp(tap)))
                    .containsExactly("UPDATE t {id=1, v=b}", "INSERT u {id=1, a=a}", "UPDATE u {b=2, id=1}");
        }
    }

    @ParameterizedTest
    @EnumSource
    void fromATime(Flavor flavor) {
        try (Bench bench = new Bench(flavor).withTable()) {
            Instant start = Instant.ofEpochSecond(Instant.now().getEpochSecond() + 1);
            Wait.until("the next second", () -> Instant.now().isAfter(start));
            bench.db.execute("UPDATE t SET v = 'b'", "FLUSH BINARY LOGS", "UPDATE t SET v = 'c'");
            Tap tap = bench.open(bench.source().setStartTime(start));

            assertThat(Outcome.describe(bench.catchUp(tap)))
                    .containsExactly("UPDATE t {id=1, v=b}", "UPDATE t {id=1, v=c}");
        }
    }

    @Test
    void rowsFromBeforeAnAlterationNeedFullMetadata() {
        try (Bench bench = new Bench(Flavor.MYSQL).withTable()) {
            String minimal = end(bench);
            bench.db.execute("UPDATE t SET v = 'b'");
            String full = end(bench);
            bench.db.execute(
                    "SET GLOBAL binlog_row_metadata = FULL",
                    "UPDATE t SET v = 'c'",
                    "SET GLOBAL binlog_row_metadata = DEFAULT");
            bench.db.execute("ALTER TABLE t CHANGE v w VARCHAR(20)", "UPDATE t SET w = 'd'");

            assertThat(Bench.failure(bench.open(bench.source().setStartPosition(minimal))))
                    .contains("altered later", "binlog_row_metadata=FULL");
            assertThat(Outcome.describe(bench.catchUp(bench.open(bench.source().setStartPosition(full)))))
                    .containsExactly("UPDATE t {id=1, v=c}", "UPDATE t {id=1, w=d}");
        }
    }

    @ParameterizedTest
    @EnumSource
    void startThatTheLogDoesNotHaveIsRefused(Flavor flavor) {
        try (Bench bench = new Bench(flavor).withTable()) {
            String[] end = end(bench).split(":");
            String inside = end[0] + ":" + (Long.parseLong(end[1]) - 1);
            String gtid = flavor == Flavor.MARIADB ? "0-1-999999999" : "3e11fa47-71ca-11e1-9e33-c80aa9429562:1-23";

            assertThat(Bench.failure(bench.open(bench.source().setStartPosition(inside))))
                    .contains("does not lie between two transactions", end[0] + ":" + end[1]);
            for (String position : List.of("binlog.999999:4", end[0] + ":4000000000", gtid)) {
                assertThat(Bench.failure(bench.open(bench.source().setStartPosition(position))))
                        .contains(position, "Remedy");
            }
            assertThat(Bench.failure(
                            bench.open(bench.source().setStartTime(Instant.now().plusSeconds(3600)))))
                    .contains("ahead of the server's clock");
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL_GTID", "MARIADB"})
    void fromAGtidOfTheLargestSize(Flavor flavor) {
        boolean mariaDb = flavor == Flavor.MARIADB;
        try (MySqlServer server = flavor.builder().start();
                Bench bench = new Bench(server).withTable()) {
            String gtid = mariaDb
                    ? "0-" + server.queryValue("SELECT @@server_id") + "-18446744073709551000"
                    : "3e11fa47-71ca-11e1-9e33-c80aa9429562:9223372036854775000";
            Tap tap = bench.stream(bench.source());
            bench.db.execute(
                    mariaDb ? "SET gtid_seq_no = 18446744073709551000" : "SET gtid_next = '" + gtid + "'",
                    "UPDATE t SET v = 'b'",
                    mariaDb ? "DO 0" : "SET gtid_next = AUTOMATIC");
            assertThat(bench.catchUp(tap).get(0).transactionId()).isEqualTo(gtid);

            tap.restart();
            bench.db.execute("UPDATE t SET v = 'c'");
            List<ChangeRecord> after = bench.catchUp(tap);
            assertThat(Outcome.describe(after)).containsExactly("UPDATE t {id=1, v=c}");
            Tap again = bench.open(bench.source().setStartPosition(after.get(0).position()));
            assertThat(Outcome.describe(again.take(1))).containsExactly("UPDATE t {id=1, v=c}");
        }
    }

    private static String end(Bench bench) {
        List<List<String>> files = bench.db.query("SHOW BINARY LOGS");
        return String.join(":", files.get(files.size() - 1).subList(0, 2));
    }
}
