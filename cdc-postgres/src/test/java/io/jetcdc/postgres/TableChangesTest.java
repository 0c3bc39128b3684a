package io.jetcdc.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import io.jetcdc.Operation;
import io.jetcdc.internal.spi.Metric;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;

/** DDL of which the log says nothing. Each change is made under a running source and under a stopped one. */
class TableChangesTest extends PostgresTest {

    @ParallelTest
    void newTable() {
        createTable();
        staysEqual(
                "CREATE TABLE u (id int PRIMARY KEY)", "INSERT INTO u VALUES (1), (2)", "DELETE FROM u WHERE id = 1");
    }

    @ParallelTest
    void newTableThatGetsItsKeyLater() {
        createTable();
        staysEqual("CREATE TABLE u AS TABLE t", "UPDATE u SET v = 'b'", "ALTER TABLE u ADD PRIMARY KEY (id)");
    }

    @ParallelTest
    void droppedTable() {
        createTable();
        staysEqual("UPDATE t SET v = 'b'", "DROP TABLE t");
    }

    @ParallelTest
    void droppedTableWithoutAKey() {
        db.execute("CREATE TABLE t AS SELECT 1 n", "ALTER TABLE t REPLICA IDENTITY FULL");
        staysEqual("DROP TABLE t");
    }

    @ParallelTest
    void tableMadeAnew() {
        createTable();
        staysEqual("DROP TABLE t", "CREATE TABLE t (k text PRIMARY KEY)", "INSERT INTO t VALUES ('k')");
    }

    @ParallelTest
    void renamedTable() {
        createTable();
        staysEqual("ALTER TABLE t RENAME TO u", "INSERT INTO u VALUES (2, 'b')");
    }

    @ParallelTest
    void renamedThereAndBack() {
        createTable();
        staysEqual("ALTER TABLE t RENAME TO u; INSERT INTO u VALUES (2, 'b'); ALTER TABLE u RENAME TO t");
    }

    @ParallelTest
    void swappedTables() {
        createTable();
        db.execute("CREATE TABLE u (LIKE t INCLUDING ALL)", "INSERT INTO u VALUES (2, 'b')");
        staysEqual(
                "ALTER TABLE t RENAME TO x; ALTER TABLE u RENAME TO t; ALTER TABLE x RENAME TO u",
                "INSERT INTO t VALUES (3, 'c')");
    }

    @ParallelTest
    void newPrimaryKey() {
        createTable();
        staysEqual(
                "ALTER TABLE t DROP CONSTRAINT t_pkey, ADD PRIMARY KEY (v)",
                "INSERT INTO t VALUES (1, 'b')",
                "UPDATE t SET v = 'c' WHERE v = 'a'");
    }

    @ParallelTest
    void keyGivenUpForAFullIdentity() {
        createTable();
        staysEqual(
                "ALTER TABLE t REPLICA IDENTITY FULL, DROP CONSTRAINT t_pkey",
                "INSERT INTO t VALUES (1, 'a'), (1, 'b')");
    }

    @ParallelTest
    void widerKey() {
        createTable();
        staysEqual("ALTER TABLE t ALTER id TYPE bigint", "UPDATE t SET v = 'b'");
    }

    @ParallelTest
    void renamedKeyColumn() {
        createTable();
        staysEqual("ALTER TABLE t RENAME id TO k", "UPDATE t SET v = 'b'");
    }

    @ParallelTest
    void convertedColumn() {
        createTable();
        staysEqual("ALTER TABLE t ALTER v TYPE int USING length(v)");
    }

    @ParallelTest
    void columnRewrittenAsTheSameType() {
        createTable();
        staysEqual("ALTER TABLE t ALTER v TYPE text USING upper(v)", "ALTER TABLE t SET (fillfactor = 90)");
    }

    @ParallelTest
    void columnThatReadsDifferentlyWithNoRewrite() {
        db.execute("CREATE TABLE t (id int PRIMARY KEY, at timestamp)", "INSERT INTO t VALUES (1, '2025-01-01')");
        staysEqual("SET TimeZone = 'UTC'", "ALTER TABLE t ALTER at TYPE timestamptz");
    }

    @ParallelTest
    void attachedPartition() {
        createPartitions();
        staysEqual(
                "CREATE TABLE p3 (v text, id int PRIMARY KEY); INSERT INTO p3 VALUES ('c', 3);"
                        + " ALTER TABLE p ATTACH PARTITION p3 FOR VALUES IN (3, 4)",
                "INSERT INTO p VALUES (4, 'd')");
    }

    @ParallelTest
    void detachedPartition() {
        createPartitions();
        staysEqual("ALTER TABLE p DETACH PARTITION p1 CONCURRENTLY", "UPDATE p1 SET v = 'c'");
    }

    @ParallelTest
    void droppedPartition() {
        createPartitions();
        staysEqual("DROP TABLE p1");
    }

    @ParallelTest
    void truncatedPartition() {
        createPartitions();
        staysEqual("TRUNCATE p1");
    }

    @ParallelTest
    void partitionThatCameAndWent() {
        createPartitions();
        staysEqual(
                "CREATE TABLE p3 PARTITION OF p FOR VALUES IN (3)", "INSERT INTO p VALUES (3, 'c')", "DROP TABLE p3");
    }

    @ParallelTest
    void partitionThatCameDuringALookAtTheCatalogAndWent() throws SQLException {
        createPartitions();
        try (Pipe pipe = Pipe.streaming(source());
                Connection connection = db.connect();
                Statement statement = connection.createStatement()) {
            pipe.awaitEqual(db);
            // A survey reads the publication's comment last.
            statement.execute("BEGIN; LOCK pg_description");
            db.execute("ALTER TABLE p1 SET (fillfactor = 90)");
            pipe.until(
                    "a survey",
                    () -> !db.query(
                                    "SELECT 1 FROM pg_locks WHERE NOT granted AND relation = 'pg_description'::regclass"
                                            + " AND database = (SELECT oid FROM pg_database WHERE datname = current_database())")
                            .isEmpty());
            statement.execute(
                    "CREATE TABLE p3 PARTITION OF p FOR VALUES IN (3); INSERT INTO p VALUES (3, 'c'); COMMIT");
            pipe.awaitEvent("INSERT p {id=3, v=c}");
            db.execute("DROP TABLE p3");
            pipe.awaitEqual(db);
        }
    }

    @ParallelTest
    void tableThatBecomesAPartition() {
        createPartitions();
        db.execute("CREATE TABLE p3 (LIKE p INCLUDING ALL)", "INSERT INTO p3 VALUES (3, 'c')");
        staysEqual("ALTER TABLE p ATTACH PARTITION p3 FOR VALUES IN (3, 4)", "INSERT INTO p VALUES (4, 'd')");
    }

    @ParallelTest
    void routineWorkReadsNothingAgain() {
        createTable();
        createPartitions();
        db.execute("CREATE TABLE u (id int PRIMARY KEY, n int, v varchar(5))", "CREATE TABLE w (LIKE u INCLUDING ALL)");
        try (Pipe pipe = Pipe.streaming(source())) {
            db.execute(
                    "ALTER TABLE w ALTER v TYPE text, ALTER n SET DEFAULT 1",
                    "VACUUM t",
                    "REINDEX TABLE t",
                    "CREATE INDEX ON p (v)",
                    "ANALYZE",
                    "TRUNCATE t",
                    "CREATE TABLE p3 PARTITION OF p FOR VALUES IN (3, 4) PARTITION BY LIST (id)",
                    "CREATE TABLE p31 PARTITION OF p3 DEFAULT",
                    "INSERT INTO p VALUES (3, 'c')");
            pipe.awaitEqual(db);
            assertThat(pipe.of(Operation.SYNC_END)).isEmpty();
            assertThat(pipe.events()).endsWith("TRUNCATE t", "INSERT p {id=3, v=c}");
        }
    }

    @ParallelTest
    void aTransactionThatIsOpenWhenItsTableIsPublishedIsNotMissed() throws SQLException {
        createTable();
        try (Pipe pipe = Pipe.streaming(source())) {
            pipe.stop();
            db.execute("CREATE TABLE u (id int PRIMARY KEY)");
            try (Connection open = begin("INSERT INTO u VALUES (1)")) {
                pipe.resume();
                db.execute("INSERT INTO t VALUES (2, 'not held up')");
                pipe.catchUp(db);
                assertThat(pipe.events()).contains("INSERT t {id=2, v=not held up}");
                run(open, "INSERT INTO u VALUES (2)");
                open.commit();
            }
            pipe.awaitEqual(db);
        }
    }

    @ParallelTest
    void aTableThatLosesItsKeyStaysWritableAndWaits() {
        createTable();
        try (Pipe pipe = Pipe.streaming(source())) {
            db.execute("ALTER TABLE t DROP CONSTRAINT t_pkey");
            pipe.until("the table to leave the publication", () -> published().isEmpty());
            db.execute("UPDATE t SET v = 'b'");
            pipe.until("the table to wait", () -> pipe.metric(Metric.TABLES_WAITING) == 1);

            pipe.stop();
            db.execute("ALTER TABLE t ADD PRIMARY KEY (id)");
            pipe.resume();
            pipe.awaitEqual(db);
        }
    }

    private void createPartitions() {
        db.execute(
                "CREATE TABLE p (id int PRIMARY KEY, v text) PARTITION BY LIST (id)",
                "CREATE TABLE p1 PARTITION OF p FOR VALUES IN (1)",
                "CREATE TABLE p2 PARTITION OF p FOR VALUES IN (2)",
                "INSERT INTO p VALUES (1, 'a'), (2, 'b')");
    }

    private void staysEqual(String... changes) {
        try (Pipe running = Pipe.streaming(source());
                Pipe stopped = Pipe.streaming(
                        source().setReplicationSlotName("stopped_" + db.name()).setPublicationName("stopped"))) {
            stopped.stop();
            db.execute(changes);
            stopped.resume();
            running.awaitEqual(db);
            stopped.awaitEqual(db);
        }
    }
}
