package io.jetcdc.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import io.jetcdc.ChangeRecord;
import io.jetcdc.Operation;
import io.jetcdc.RecordPart;
import io.jetcdc.internal.model.json.JsonDocuments;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.TimeZone;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Random values of every type agree between snapshot, log and {@code SELECT}, whatever the settings on either side. */
class ValuesTest extends PostgresTest {
    private static final int ROWS = Integer.getInteger("jetcdc.rows", 100);

    private final Literals literals = new Literals();
    private final List<String> types = literals.types.keySet().stream()
            .flatMap(type -> Stream.of(type, type + "[]"))
            .toList();

    @Test
    void snapshotLogAndSelectAgree() throws SQLException {
        createTableOfAllTypes();
        db.execute(IntStream.rangeClosed(1, ROWS)
                .mapToObj(id -> types.stream()
                        .map(literals::sqlOrNull)
                        .collect(Collectors.joining(",", "INSERT INTO t VALUES (" + id + ",", ")")))
                .toArray(String[]::new));
        List<Map<String, Object>> expected = Selected.rows(db, "SELECT * FROM t ORDER BY id");
        assertThat(expected).hasSize(ROWS);
        Stream.of(
                        "TimeZone = 'Pacific/Chatham'",
                        "DateStyle = 'German'",
                        "IntervalStyle = sql_standard",
                        "bytea_output = escape",
                        "extra_float_digits = -5")
                .forEach(setting -> db.execute("ALTER DATABASE " + db.name() + " SET " + setting));

        TimeZone usual = TimeZone.getDefault();
        TimeZone.setDefault(TimeZone.getTimeZone("Europe/Berlin"));
        try (Pipe pipe = Pipe.streaming(source())) {
            db.execute("WITH gone AS (DELETE FROM t RETURNING *) INSERT INTO t SELECT * FROM gone ORDER BY id");
            pipe.until("all rows", () -> pipe.records.size() == 3 * ROWS);
            for (Operation operation : List.of(Operation.SYNC, Operation.DELETE, Operation.INSERT)) {
                assertThat(pipe.of(operation)).hasSize(ROWS);
                for (ChangeRecord record : pipe.of(operation)) {
                    assertSame(
                            operation,
                            record.value(),
                            expected.get((Integer) record.key().toMap().get("id") - 1));
                    assertThat(JsonDocuments.isValid(record.toJson())).isTrue();
                }
            }
        } finally {
            TimeZone.setDefault(usual);
        }
    }

    @Test
    void noTypeThatUsersStoreIsLeftUntried() {
        createTableOfAllTypes();
        assertThat(column("""
                        SELECT typname FROM pg_type
                        WHERE typnamespace = 'pg_catalog'::regnamespace AND typtype IN ('b', 'r', 'm') AND typarray <> 0
                          AND oid NOT IN (SELECT atttypid FROM pg_attribute WHERE attrelid = 't'::regclass)
                          AND typname !~ '^reg'"""))
                .containsExactlyInAnyOrder("aclitem", "gtsvector", "int2vector", "oidvector", "refcursor");
    }

    private void createTableOfAllTypes() {
        db.execute(
                Literals.OWN_TYPES,
                types.stream()
                        .map(type -> server.quote(type) + " " + type)
                        .collect(Collectors.joining(",", "CREATE TABLE t (id int PRIMARY KEY,", ")")),
                "ALTER TABLE t REPLICA IDENTITY FULL");
    }

    private static void assertSame(Operation operation, RecordPart actual, Map<String, Object> expected) {
        Map<String, Object> row = actual.toMap();
        assertThat(row.keySet()).isEqualTo(expected.keySet());
        expected.forEach((column, value) -> assertThat(Selected.comparable(row.get(column)))
                .as("%s of row %s by %s, seed %s", column, row.get("id"), operation, Literals.SEED)
                .isEqualTo(Selected.comparable(value)));
    }
}
