package io.jetcdc.testkit.contract.migration;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jetcdc.internal.spi.Metric;
import io.jetcdc.testkit.contract.Contract;
import io.jetcdc.testkit.contract.SqlSubject;
import io.jetcdc.testkit.contract.Tap;
import io.jetcdc.testkit.contract.cases.Copy;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What migrations do to a running job. {@code -Djetcdc.seed} and {@code -Djetcdc.migrations} vary the random ones. */
public abstract class MigrationSuite {
    private static final long SEED = Long.getLong("jetcdc.seed", 1);
    private static final String TABLE =
            "CREATE TABLE t (id INT NOT NULL, part INT NOT NULL DEFAULT 0, n INT, s VARCHAR(40), PRIMARY KEY (id))";

    /** In the notation of {@link Migrator}. */
    private static final List<String> COMMON = List.of(
            "ALTER TABLE t ADD COLUMN {new} INT",
            "ALTER TABLE t ADD COLUMN {new} INT DEFAULT {n}",
            "ALTER TABLE t ADD COLUMN {new} VARCHAR(40) NOT NULL DEFAULT 'D{n}'",
            "ALTER TABLE t ADD COLUMN {new} VARCHAR(40); WRITE; ALTER TABLE t ALTER COLUMN {new} SET DEFAULT 'later'",
            "ALTER TABLE t ADD COLUMN {new} INT; UPDATE t SET {new} = id; ALTER TABLE t DROP COLUMN {new}",
            "ALTER TABLE t ADD COLUMN {new} INT; UPDATE t SET {new} = id; ALTER TABLE t DROP COLUMN {new}; ALTER TABLE t ADD COLUMN {new} INT",
            "ALTER TABLE t ADD COLUMN {new} BIGINT GENERATED ALWAYS AS (id * {n}) STORED",
            "ALTER TABLE t DROP COLUMN {int}",
            "ALTER TABLE t DROP COLUMN {text}; ALTER TABLE t ADD COLUMN {text} VARCHAR(40)",
            "ALTER TABLE t RENAME COLUMN {int} TO {new}",
            "ALTER TABLE t RENAME COLUMN {text} TO {new}; WRITE; ALTER TABLE t RENAME COLUMN {new} TO {text}",
            "CREATE INDEX {new} ON t ({int})",
            "TRUNCATE TABLE t; WRITE",
            "ALTER TABLE t RENAME TO away; DELETE FROM away WHERE id % 3 = 0; ALTER TABLE away RENAME TO t",
            "CREATE TABLE {new} AS SELECT * FROM t WHERE id % {n} > 0; DROP TABLE t; ALTER TABLE {new} RENAME TO t; WRITE;"
                    + " DELETE FROM t WHERE id IN (SELECT id FROM (SELECT id FROM t GROUP BY id HAVING count(*) > 1) twice);"
                    + " ALTER TABLE t ADD PRIMARY KEY (id); ALTER TABLE t ALTER COLUMN part SET DEFAULT 0");

    protected abstract SqlSubject open();

    /** Returns the database's own migrations, in the notation of {@link Migrator}. */
    protected abstract List<String> migrations();

    /** Returns statements on {@code t (id, part, n, s)} that change no row's values. */
    protected abstract List<String> harmless();

    /** Returns the statement that takes the primary key from {@code t}. */
    protected abstract String dropKey();

    @Test
    void mapEqualsSelectAfterEachOfSomeRandomMigrations() throws SQLException {
        Random random = new Random(SEED);
        List<String> all = Stream.concat(COMMON.stream(), migrations().stream()).toList();
        List<String> left = new ArrayList<>();
        try (SqlSubject subject = withTable();
                Migrator migrator = new Migrator(subject.sql().connect(), random);
                CopyJob job = new CopyJob(
                        subject, subject.source().setTableIncludeList(".*\\.t").setSnapshotChunkSize(7))) {
            job.assertEqual("t");
            int accepted = 0;
            int count = Integer.getInteger("jetcdc.migrations", all.size());
            for (int round = 0; round < count; round++) {
                if (left.isEmpty()) {
                    left.addAll(all);
                }
                String migration = left.remove(random.nextInt(left.size()));
                migrator.history.clear();
                migrator.write();
                boolean[] whole = {false};
                Runnable work = () -> {
                    migrator.write();
                    whole[0] = migrator.migrate(migration);
                    migrator.write();
                };
                if (random.nextInt(4) == 0) {
                    job.whileSuspended(work);
                } else {
                    work.run();
                }
                accepted += whole[0] ? 1 : 0;
                try {
                    job.assertEqual("t");
                } catch (AssertionError | RuntimeException e) {
                    throw new AssertionError(
                            "Seed " + SEED + ", round " + round + ": " + migrator.history + "\n" + e.getMessage(), e);
                }
            }
            assertThat(accepted).as("migrations that the server accepted").isGreaterThan(count / 2);
        }
    }

    @Test
    void harmlessMigrationsCostNoRefreshAndARunOfOthersOne() {
        try (SqlSubject subject = withTable();
                CopyJob job = new CopyJob(subject, subject.source())) {
            job.assertEqual("t");
            for (String statement : harmless()) {
                subject.sql().execute(statement, "UPDATE t SET n = n + 1 WHERE id = 1");
                job.assertEqual("t");
                assertThat(job.refreshed()).as(statement).isEmpty();
            }
            for (int i = 0; i < 8; i++) {
                subject.sql()
                        .execute(
                                "ALTER TABLE t ADD COLUMN d" + i + " INT DEFAULT " + i,
                                "UPDATE t SET n = n + 1 WHERE id = 1");
            }
            job.assertEqual("t");
            assertThat(job.refreshed()).containsExactly("t");
        }
    }

    @Test
    void refreshesCanBeTurnedOff() {
        try (SqlSubject subject = withTable();
                Tap tap = new Tap(subject.source().setRefreshOnSchemaChange(false))) {
            tap.catchUp();
            subject.sql()
                    .execute(
                            "ALTER TABLE t ADD COLUMN d INT DEFAULT 5",
                            "ALTER TABLE t DROP COLUMN s",
                            "DELETE FROM t WHERE id = 1");
            assertThat(Contract.events(tap.catchUp())).containsExactly("DELETE t 1");
        }
    }

    @Test
    void everyReadingButTheFirstIsBracketedAndThatOnRequest() {
        try (SqlSubject subject = withTable();
                Tap plain = new Tap(subject.source());
                Tap asking = new Tap(subject.source().setIncludeSyncMarkers(true))) {
            List<String> rows = List.of("SYNC t 1", "SYNC t 2", "SYNC t 3");
            List<String> bracketed = List.of("SYNC_BEGIN t", "SYNC t 1", "SYNC t 2", "SYNC t 3", "SYNC_END t");
            assertThat(Contract.events(plain.catchUp())).isEqualTo(rows);
            assertThat(Contract.events(asking.catchUp())).isEqualTo(bracketed);
            subject.sql().execute("ALTER TABLE t DROP COLUMN s");
            assertThat(Contract.events(plain.catchUp())).isEqualTo(bracketed);
            assertThat(Contract.events(asking.catchUp())).isEqualTo(bracketed);
        }
    }

    @Test
    void tableWithoutItsKeyWaitsWhileTheOthersGoOn() {
        try (SqlSubject subject = withTable()) {
            subject.sql().execute("CREATE TABLE u (id INT PRIMARY KEY)");
            try (CopyJob job = new CopyJob(subject, subject.source())) {
                job.assertEqual("t", "u");
                subject.sql().execute(dropKey(), "INSERT INTO t (id) VALUES (4)");
                job.job().await("the metric", () -> job.job().metric("cdc.waiting." + subject.schema() + ".t") > 0);
                subject.sql().execute("INSERT INTO u VALUES (1)", "UPDATE t SET n = 0");
                job.job().await("the other table's row", () -> job.holds("u {\"id\":1}"));
                assertThatThrownBy(() -> job.control().awaitCaughtUp(Duration.ofMillis(1500)))
                        .isInstanceOf(TimeoutException.class)
                        .hasMessageContaining(subject.schema() + ".t");

                subject.sql().execute("ALTER TABLE t ADD PRIMARY KEY (id)");
                job.assertEqual("t", "u");
                job.job().await("the metric", () -> job.job().metric(Metric.TABLES_WAITING.metricName()) == 0);
            }
        }
    }

    @Test
    void keylessTableIsRefusedAtTheStartUnlessSuchTablesAreSkipped() {
        try (SqlSubject subject = withTable()) {
            subject.sql().execute("CREATE TABLE copy AS SELECT * FROM t");
            try (CopyJob job = new CopyJob(subject, subject.source())) {
                assertThat(Contract.messages(job.job().awaitFailure()))
                        .contains(
                                "setTableExcludeList(\"" + subject.schema() + "\\\\.copy\")",
                                "setSkipUnreadyTables(true)");
            }
            try (CopyJob job = new CopyJob(subject, subject.source().setSkipUnreadyTables(true))) {
                job.assertEqual("t");
                subject.sql().execute("ALTER TABLE copy ADD PRIMARY KEY (id)");
                job.assertEqual("t", "copy");
            }
        }
    }

    @Test
    void uniqueKeyStandsInForThePrimaryOne() {
        try (SqlSubject subject = open()) {
            subject.sql()
                    .execute("CREATE TABLE t (code INT NOT NULL UNIQUE, n INT)", "INSERT INTO t VALUES (1, 1), (2, 2)");
            try (CopyJob job = new CopyJob(subject, subject.source())) {
                job.assertEqual("t");
                subject.sql()
                        .execute(
                                "UPDATE t SET code = 3 WHERE code = 1",
                                "CREATE TABLE later (code INT NOT NULL UNIQUE)",
                                "INSERT INTO later VALUES (1), (2)");
                job.assertEqual("t", "later");
                subject.sql().execute("DELETE FROM later WHERE code = 1");
                job.assertEqual("t", "later");
                assertThat(job.holds("later {\"code\":2}")).isTrue();
            }
        }
    }

    @Test
    void columnPatternThatMatchesNothingIsRefused() {
        try (SqlSubject subject = withTable();
                Tap tap = new Tap(subject.source().setColumnExcludeList("t.s"))) {
            assertThatThrownBy(tap::takeSnapshot)
                    .hasMessageContainingAll("'t.s' matches no column", "schema.table.column");
            assertThat(tap.all()).isEmpty();
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void excludedColumnStaysExcludedUnderOtherNames(boolean stopped) {
        try (SqlSubject subject = withTable();
                Tap tap = new Tap(subject.source().setColumnExcludeList(".*\\.t\\.s"))) {
            tap.catchUp();
            if (stopped) {
                tap.close();
            }
            subject.sql()
                    .execute(
                            "ALTER TABLE t RENAME COLUMN s TO passing",
                            "UPDATE t SET n = 7 WHERE id = 1",
                            "ALTER TABLE t RENAME COLUMN n TO m",
                            "ALTER TABLE t RENAME COLUMN passing TO n",
                            "UPDATE t SET m = 8 WHERE id = 2");
            tap.restart();
            tap.catchUp();
            tap.restart();
            subject.sql().execute("ALTER TABLE t ADD COLUMN d INT DEFAULT 5");
            tap.catchUp();

            assertThat(tap.all()).noneMatch(record -> record.toJson().contains("secret"));
            assertThat(new Copy(tap.all()).rows("t").stream().map(Object::toString))
                    .containsExactlyInAnyOrder(
                            "{id=1, part=0, m=7, d=5}", "{id=2, part=0, m=8, d=5}", "{id=3, part=0, m=3, d=5}");
        }
    }

    @Test
    void swappedInTableThatMayHoldAnExcludedColumnStopsTheJob() {
        try (SqlSubject subject = withTable();
                Tap tap = new Tap(subject.source().setTableIncludeList(".*\\.t").setColumnExcludeList(".*\\.t\\.s"))) {
            tap.catchUp();
            subject.sql()
                    .execute(
                            "CREATE TABLE next (id INT PRIMARY KEY, code VARCHAR(40))",
                            "INSERT INTO next SELECT id, s FROM t",
                            "DROP TABLE t",
                            "ALTER TABLE next RENAME TO t",
                            "UPDATE t SET id = id + 10");
            assertThatThrownBy(tap::catchUp).hasMessageContainingAll("excluded columns [s]", "[code]", "Remedy");
            assertThat(tap.all()).noneMatch(record -> record.toJson().contains("secret"));
        }
    }

    /** Opens a database with three rows in {@code t (id, part, n, s)}. */
    protected final SqlSubject withTable() {
        SqlSubject subject = open();
        subject.sql()
                .execute(TABLE, "INSERT INTO t (id, n, s) VALUES (1, 1, 'secret'), (2, 2, 'secret'), (3, 3, NULL)");
        return subject;
    }
}
