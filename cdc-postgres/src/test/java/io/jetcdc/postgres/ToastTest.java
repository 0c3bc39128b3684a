package io.jetcdc.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import io.jetcdc.Operation;
import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.internal.spi.TableView;
import io.jetcdc.testkit.contract.Wait;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;

/** Large values that an update leaves alone, and that the log therefore lacks. */
class ToastTest extends PostgresTest {
    private static final String LARGE = "x".repeat(9_000);

    @BeforeEach
    void createLargeRow() {
        db.execute(
                "CREATE TABLE t (id int PRIMARY KEY, n int, body text)",
                "ALTER TABLE t ALTER body SET STORAGE EXTERNAL",
                "INSERT INTO t VALUES (1, 0, '" + LARGE + "')");
    }

    @ParallelTest
    void areWholeUnderANewKey() {
        try (Pipe pipe = Pipe.streaming(source())) {
            db.execute("UPDATE t SET id = 2");
            pipe.awaitEvent("INSERT t {id=2, n=0, body=" + LARGE + "}");
        }
    }

    @ParallelTest
    void areWholeInTheKeyItselfAndUnderKeysOfAnyType() {
        db.execute(
                "CREATE TYPE mood AS ENUM ('ok'); CREATE DOMAIN label AS mood; CREATE DOMAIN word AS varchar(9)",
                "CREATE TABLE k (a text, b label, c bytea, d timestamptz, e int[], f word, g numeric, n int, body text,"
                        + " PRIMARY KEY (a, b, c, d, e, f, g))",
                "ALTER TABLE k ALTER a SET STORAGE EXTERNAL, ALTER body SET STORAGE EXTERNAL",
                "INSERT INTO k SELECT repeat('k', 2300), 'ok', '\\x00', '0044-03-15 BC', '{1,NULL}', '''', 'NaN', 0, body FROM t");
        try (Pipe pipe = Pipe.streaming(source())) {
            db.execute("UPDATE k SET n = 1");
            pipe.awaitEqual(db);
            assertThat(pipe.records).hasSize(3);
        }
    }

    @ParallelTest
    void areNamedAsMissingIfTheRowIsGone() {
        try (Pipe pipe = Pipe.streaming(source())) {
            db.execute("UPDATE t SET n = 1; DELETE FROM t");
            pipe.awaitEvent("DELETE t {id=1}");
            assertThat(pipe.of(Operation.UPDATE).get(0).value().missingColumns())
                    .containsExactly("body");
        }
    }

    @ParallelTest
    void comeByARefreshIfTheirColumnWasRenamed() {
        try (Pipe pipe = Pipe.streaming(source())) {
            db.execute("UPDATE t SET n = 1; ALTER TABLE t RENAME body TO content");
            pipe.awaitEqual(db);
        }
    }

    @ParallelTest
    void areNotWaitedForBehindDdlThatWaitsForOurOwnView() {
        try (Probe probe = new Probe(source())) {
            probe.beginLog();
            db.execute("UPDATE t SET n = 1");
            CompletableFuture<Void> ddl;
            try (TableView<Object> view = probe.database.openView(new TableId(db.name(), "public", "t"), null)) {
                ddl = CompletableFuture.runAsync(
                        () -> db.execute("ALTER TABLE t ADD extra int"), task -> new Thread(task).start());
                Wait.until(
                        "the DDL to wait",
                        () -> !column("SELECT 1 FROM pg_locks WHERE relation = 't'::regclass AND NOT granted")
                                .isEmpty());
                var events = probe.readUntil("commit", 1);
                assertThat(events).contains("update");
                if (!events.contains("needsRefresh")) {
                    // The values could be fetched only because the view gave way to the DDL.
                    Wait.until("the DDL to end beside the open view", ddl::isDone);
                    assertThat(probe.updatedRows).containsExactly(new Object[] {1, 1, LARGE});
                }
                assertThat(view.point().saw(probe.transactions.get(0))).isTrue();
            }
            ddl.join();
        }
    }
}
