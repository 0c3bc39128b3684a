package io.jetcdc.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import io.jetcdc.ChangeRecord;
import io.jetcdc.mysql.RandomColumns.Column;
import io.jetcdc.testkit.contract.Tap;
import io.jetcdc.testkit.server.MySqlServer;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TimeZone;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Random values agree between log, snapshot and {@code SELECT}. {@code -Djetcdc.seed} gives other values. */
class RandomValuesTest {
    private static final int ROWS = Integer.getInteger("jetcdc.rows", 100);

    private final Random random = new Random(Long.getLong("jetcdc.seed", 1));
    private final RandomColumns columns = new RandomColumns(random);
    private final TimeZone usual = TimeZone.getDefault();

    @BeforeEach
    void moveTheJvm() {
        TimeZone.setDefault(TimeZone.getTimeZone("Pacific/Chatham"));
    }

    @AfterEach
    void moveTheJvmBack() {
        TimeZone.setDefault(usual);
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "MARIADB"})
    void everyTypeAndCharacterSet(Flavor flavor) throws SQLException {
        try (Bench bench = new Bench(flavor).withoutTls()) {
            bench.db.execute("SET GLOBAL time_zone = '-03:30'");
            try {
                List<String> charsets = bench.db.query("SHOW CHARACTER SET WHERE Charset <> 'binary'").stream()
                        .map(row -> row.get(0))
                        .toList();
                Tap tap = bench.stream(bench.source());
                fill(bench, "numbers", columns.numbers());
                fill(bench, "times", columns.times());
                fill(bench, "texts", columns.texts(charsets));
                fill(bench, "others", columns.others(bench.server.isMariaDb()));
                List<ChangeRecord> logged = bench.catchUp(tap);
                tap.close();
                List<ChangeRecord> read = bench.snapshot();

                for (String table : List.of("numbers", "times", "texts", "others")) {
                    assertSame(values(logged, table), values(read, table));
                    RoundTrip.assertEqualsTable(bench.db, table, logged);
                }
            } finally {
                bench.db.execute("SET GLOBAL time_zone = DEFAULT");
            }
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "MARIADB"})
    void jsonDocuments(Flavor flavor) {
        try (Bench bench = new Bench(flavor).withoutTls()) {
            Tap tap = bench.stream(bench.source());
            fill(bench, "docs", List.of(new Column("JSON", () -> "JSON_ARRAY(" + columns.json(4) + ")")));
            List<Map<String, Object>> logged = values(bench.catchUp(tap), "docs");

            assertSame(logged, values(bench.snapshot(), "docs"));
            assertThat(logged.stream().map(row -> row.get("c0")).toList()).isEqualTo(documents(bench));
        }
    }

    @Test
    void partialJsonUpdates() {
        try (Bench bench = new Bench(Flavor.MYSQL).withoutTls()) {
            String document = "JSON_OBJECT('a', JSON_ARRAY(%s, %s, 3), 'b \"é.', %s, 'pad', REPEAT('x', 500))";
            fill(
                    bench,
                    "docs",
                    List.of(new Column(
                            "JSON", () -> document.formatted(columns.json(2), columns.json(0), columns.json(2)))));
            Tap tap = bench.stream(bench.source());
            List<String> paths = List.of(
                    "'$.a[0]'", "'$.a[last]'", "'$.a[last-1]'", "'$.a[7]'", "'$.\"b \\\\\"é.\"'", "'$.new'", "'$.pad'");
            List<String> updates = new ArrayList<>(List.of("SET binlog_row_value_options = PARTIAL_JSON", "BEGIN"));
            for (int i = 0; i < 3 * ROWS; i++) {
                updates.add("UPDATE docs SET c0 = JSON_%s(JSON_SET(c0, %s, %s), %s%s) WHERE id = %d"
                        .formatted(
                                i % 2 == 0 ? "REMOVE" : "REPLACE",
                                paths.get(random.nextInt(paths.size())),
                                columns.json(0),
                                paths.get(random.nextInt(paths.size())),
                                i % 2 == 0 ? "" : ", 7",
                                i % ROWS));
            }
            updates.add("COMMIT");
            bench.db.execute(updates.toArray(String[]::new));
            bench.catchUp(tap);

            assertThat(Bench.rows(tap.all())).isEqualTo(Bench.rows(bench.snapshot()));
        }
    }

    @Test
    @Tag("matrix")
    void vectors() {
        try (Bench bench = new Bench(MySqlServer.builder().version("9.6").shared())) {
            Tap tap = bench.stream(bench.source());
            fill(
                    bench,
                    "t",
                    List.of(
                            new Column("VECTOR(3)", () -> "TO_VECTOR('[0, " + random.nextFloat() + ", 0]')"),
                            new Column("TEXT CHARSET latin1", () -> "'é'")));
            List<Map<String, Object>> logged = values(bench.catchUp(tap), "t");

            assertThat((byte[]) logged.get(0).get("c0")).hasSize(12);
            assertSame(logged, values(bench.snapshot(), "t"));
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "MARIADB"})
    void labelThatTheServerCannotShowArrivesAsItIs(Flavor flavor) {
        try (Bench bench = new Bench(flavor).withoutTls()) {
            bench.db.execute("CREATE TABLE t (id INT PRIMARY KEY, e ENUM('a📦', 'b')) CHARSET utf8mb4");

            Tap tap = bench.stream(bench.source());
            assertThat(bench.changes(tap, "INSERT INTO t VALUES (1, 1)")).contains("INSERT t {id=1, e=a📦}");
        }
    }

    private static List<String> documents(Bench bench) {
        return bench.db.query("SELECT c0 FROM docs ORDER BY id").stream()
                .map(row -> row.get(0))
                .toList();
    }

    private static void fill(Bench bench, String table, List<Column> columns) {
        String definitions = IntStream.range(0, columns.size())
                .mapToObj(i -> "c" + i + " " + columns.get(i).type())
                .collect(Collectors.joining(", "));
        String rows = IntStream.range(0, ROWS)
                .mapToObj(id -> columns.stream()
                        .map(column -> column.literal().get())
                        .collect(Collectors.joining(", ", "(" + id + ", ", ")")))
                .collect(Collectors.joining(", "));
        bench.db.execute(
                "SET sql_mode = 'ALLOW_INVALID_DATES', innodb_strict_mode = OFF",
                "CREATE TABLE " + table + " (id INT PRIMARY KEY, " + definitions + ")",
                "INSERT INTO " + table + " VALUES " + rows);
    }

    private static List<Map<String, Object>> values(List<ChangeRecord> records, String table) {
        return records.stream()
                .filter(record -> record.table().equals(table))
                .map(record -> record.value().toMap())
                .toList();
    }

    private static void assertSame(List<Map<String, Object>> logged, List<Map<String, Object>> read) {
        assertThat(List.of(logged.size(), read.size())).containsOnly(ROWS);
        for (int id = 0; id < ROWS; id++) {
            for (Map.Entry<String, Object> column : read.get(id).entrySet()) {
                assertThat(logged.get(id).get(column.getKey()))
                        .as("%s of row %d", column.getKey(), id)
                        .isEqualTo(column.getValue());
            }
        }
    }
}
