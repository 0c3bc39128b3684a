package io.jetcdc.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import io.jetcdc.internal.capture.KeySplitter;
import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.internal.spi.TableView;
import io.jetcdc.testkit.contract.PostgresSubject;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;

/** Keys cut a table into even ranges that meet exactly, and compare as the server orders them. */
class KeyRangesTest extends PostgresTest {
    private static final int ROWS = 8_000;

    @BeforeEach
    void standInForLanguagesWithoutIcu() {
        if (!PostgresSubject.hasIcu(server)) {
            db.execute("CREATE COLLATION \"en-x-icu\" FROM \"C\"", "CREATE COLLATION \"sv-x-icu\" FROM \"C\"");
        }
    }

    @ParallelTest
    void rangesAreBalancedWhateverTheKey() {
        Map<String, String> keys = Map.of(
                "skewed", "CASE WHEN n < 7990 THEN n ELSE n * 1000000000000000 END a, 0 b",
                "composite", "CASE WHEN n < 10 THEN -n ELSE 7 END a, n b",
                "words", "(CASE WHEN n % 2 = 0 THEN 'é' ELSE 'E' END || md5(n::text)) COLLATE \"en-x-icu\" a, 0 b",
                "uuids", "md5(n::text)::uuid a, 0 b");
        keys.forEach((name, key) -> db.execute(
                "CREATE TABLE " + name + " AS SELECT " + key + " FROM generate_series(1, " + ROWS + ") n",
                "ALTER TABLE " + name + " ADD PRIMARY KEY (" + (name.equals("composite") ? "a, b" : "a") + ")"));
        try (Probe probe = new Probe(source())) {
            for (TableId table : probe.database.tables()) {
                try (TableView<Object> view = probe.database.openView(table, null)) {
                    List<Object[]> bounds =
                            new ArrayList<>(KeySplitter.split(view, 4, 100, probe.database.estimateRows(table))
                                    .bounds());
                    bounds.add(0, null);
                    bounds.add(null);
                    List<Integer> sizes = new ArrayList<>();
                    for (int i = 1; i < bounds.size(); i++) {
                        sizes.add(read(view, bounds.get(i - 1), bounds.get(i), ROWS)
                                .size());
                    }
                    assertThat(sizes)
                            .as("%s", table)
                            .hasSize(4)
                            .allMatch(size -> Math.abs(size - ROWS / 4) <= ROWS / 40);
                    assertThat(sizes.stream().mapToInt(size -> size).sum()).isEqualTo(ROWS);
                }
            }
        }
    }

    @ParallelTest
    void keysOfEveryTypeBoundAQueryExactlyAndCompareAsOnTheServer() {
        Literals literals = new Literals();
        List<String> types = List.of(
                "bool",
                "int2",
                "int4",
                "int8",
                "oid",
                "numeric",
                "price",
                "money",
                "float4",
                "float8",
                "text",
                "text COLLATE \"en-x-icu\"",
                "varchar(40) COLLATE \"sv-x-icu\"",
                "char(40)",
                "name",
                "bytea",
                "uuid",
                "date",
                "time",
                "timetz",
                "timestamp",
                "timestamptz",
                "interval",
                "inet",
                "cidr",
                "macaddr",
                "macaddr8",
                "pg_lsn",
                "mood");
        db.execute(Literals.OWN_TYPES);
        db.execute(types.stream()
                .map(type ->
                        "CREATE TABLE %1$s (k %2$s PRIMARY KEY); INSERT INTO %1$s VALUES (%3$s) ON CONFLICT DO NOTHING"
                                .formatted(
                                        server.quote("of " + type),
                                        type,
                                        Stream.generate(() -> literals.sql(type.split(" ")[0]))
                                                .limit(40)
                                                .collect(Collectors.joining("),("))))
                .toArray(String[]::new));
        try (Probe probe = new Probe(source())) {
            assertThat(probe.database.tables()).hasSameSizeAs(types);
            for (TableId table : probe.database.tables()) {
                try (TableView<Object> view = probe.database.openView(table, null)) {
                    assertThat(view.keyOrder()).as("%s", table).isNotNull();
                    List<Object[]> keys = read(view, null, null, ROWS);
                    for (int i = 1; i < keys.size(); i++) {
                        Object[] previous = keys.get(i - 1);
                        Object[] key = keys.get(i);
                        assertThat(read(view, previous, key, ROWS))
                                .as("%s", table)
                                .containsExactly(key);
                        assertThat(probe.database.compareKeys(view.keyOrder(), previous, key))
                                .as("%s", table)
                                .isNegative();
                        assertThat(probe.database.compareKeys(view.keyOrder(), key, previous))
                                .as("%s", table)
                                .isPositive();
                    }
                }
            }
        }
    }

    @ParallelTest
    void aKeyThatCannotBoundAQueryIsReadInOnePiece() {
        db.execute("CREATE TABLE t (k int[] PRIMARY KEY)", "INSERT INTO t VALUES ('{1}'), ('{1,2}'), ('{}')");
        assertThat(Replica.of(Pipe.snapshot(source().setSnapshotChunkSize(1)).records))
                .isEqualTo(Selected.tables(db));
    }

    private static List<Object[]> read(TableView<Object> view, Object[] after, Object[] upTo, int limit) {
        List<Object[]> rows = new ArrayList<>();
        view.read(after, upTo, limit, rows::add);
        return rows;
    }
}
