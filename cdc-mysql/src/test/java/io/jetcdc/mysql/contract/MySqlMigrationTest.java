package io.jetcdc.mysql.contract;

import static org.assertj.core.api.Assertions.assertThat;

import io.jetcdc.testkit.contract.SqlSubject;
import io.jetcdc.testkit.contract.migration.CopyJob;
import io.jetcdc.testkit.contract.migration.MigrationSuite;
import io.jetcdc.testkit.server.MySqlServer;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class MySqlMigrationTest extends MigrationSuite {
    private static final String[] FAMILY = {"top", "middle", "leaf", "tree", "named", "tagged"};

    @Override
    protected SqlSubject open() {
        return Sources.withoutTls(MySqlServer.builder().shared());
    }

    @Override
    protected List<String> migrations() {
        return List.of(
                "ALTER TABLE t MODIFY {int} BIGINT",
                "ALTER TABLE t MODIFY {int} VARCHAR(40) FIRST",
                "SET sql_mode = ''; ALTER TABLE t MODIFY {text} VARCHAR(2) NOT NULL DEFAULT ''; SET sql_mode = DEFAULT",
                "SET sql_mode = ''; ALTER TABLE t CHANGE {int} {new} INT NOT NULL DEFAULT 1 AFTER id; SET sql_mode = DEFAULT",
                "ALTER TABLE t ADD {new} INT NOT NULL; ALTER TABLE t ALTER {new} SET DEFAULT 0",
                "ALTER TABLE t ADD {new} INT AS (id + 1) VIRTUAL; WRITE; ALTER TABLE t MODIFY {new} INT AS (id + {n}) VIRTUAL",
                "ALTER TABLE t ADD {new} ENUM('a', 'b') DEFAULT 'b'; WRITE; ALTER TABLE t MODIFY {new} ENUM('z', 'b', 'a')",
                "ALTER TABLE t CONVERT TO CHARACTER SET latin1",
                "ALTER TABLE t ENGINE = MyISAM; WRITE; ALTER TABLE t ENGINE = InnoDB",
                "ALTER TABLE t DROP PRIMARY KEY, ADD PRIMARY KEY (part, id); WRITE",
                "ALTER TABLE t PARTITION BY RANGE (id) (PARTITION low VALUES LESS THAN (9), PARTITION high VALUES LESS THAN MAXVALUE);"
                        + " WRITE; ALTER TABLE t TRUNCATE PARTITION low; ALTER TABLE t REMOVE PARTITIONING",
                "CREATE TABLE {new} LIKE t; INSERT INTO {new} (id) SELECT id + 1 FROM t; RENAME TABLE t TO {other}, {new} TO t",
                "OPTIMIZE TABLE t");
    }

    @Override
    protected List<String> harmless() {
        return List.of(
                "ALTER TABLE t ADD INDEX (n), COMMENT 'x', ALTER n SET DEFAULT 5",
                "ALTER TABLE t MODIFY s VARCHAR(80), ADD UNIQUE (part, id)",
                "ALTER TABLE t ADD a INT, MODIFY n BIGINT",
                "ANALYZE TABLE t",
                "TRUNCATE t");
    }

    @Override
    protected String dropKey() {
        return "ALTER TABLE t DROP PRIMARY KEY";
    }

    /** Chains, a diamond, a cycle, a key of text that the server compares without case, and a parent that is not captured. */
    @Test
    void cascadesOfRandomWritesArriveAsRowsAndAfterARestartByARefresh() throws SQLException {
        Random random = new Random(Long.getLong("jetcdc.seed", 1));
        try (SqlSubject subject = open();
                Connection connection = subject.sql().connect();
                Statement statement = connection.createStatement()) {
            subject.sql()
                    .execute(
                            "CREATE TABLE hidden (id INT PRIMARY KEY, ref INT)",
                            "CREATE TABLE top (id INT PRIMARY KEY, ref INT, FOREIGN KEY (ref) REFERENCES hidden (id) ON DELETE CASCADE ON UPDATE SET NULL)",
                            "CREATE TABLE middle (id INT PRIMARY KEY, ref INT, FOREIGN KEY (ref) REFERENCES top (id) ON DELETE CASCADE ON UPDATE CASCADE)",
                            "CREATE TABLE leaf (id INT, ref INT, other INT, PRIMARY KEY (ref, id), FOREIGN KEY (ref) REFERENCES middle (id) ON DELETE CASCADE"
                                    + " ON UPDATE CASCADE, FOREIGN KEY (other) REFERENCES top (id) ON DELETE SET NULL ON UPDATE CASCADE)",
                            "CREATE TABLE tree (id INT PRIMARY KEY, ref INT, FOREIGN KEY (ref) REFERENCES tree (id) ON DELETE CASCADE)",
                            "CREATE TABLE named (id VARCHAR(9) PRIMARY KEY, ref VARCHAR(9))",
                            "CREATE TABLE tagged (id VARCHAR(9) PRIMARY KEY, ref VARCHAR(9), FOREIGN KEY (ref) REFERENCES named (id) ON DELETE CASCADE ON UPDATE CASCADE)");
            write(statement, random, 300);
            try (CopyJob job = new CopyJob(subject, subject.source().setTableExcludeList(".*\\.hidden"))) {
                for (int round = 0; round < 8; round++) {
                    job.assertEqual(FAMILY);
                    write(statement, random, 250);
                }
                job.assertEqual(FAMILY);
                assertThat(job.refreshed()).isEmpty();

                job.whileSuspended(() -> write(statement, random, 250));
                job.assertEqual(FAMILY);
                assertThat(job.refreshed()).isNotEmpty().doesNotHaveDuplicates();
            }
        }
    }

    /** With a query for each parent, such a statement would outlast the read in which its children are found. */
    @Test
    void cascadesOfManyParentsArriveAsRowsAndTakeFewQueries() {
        try (SqlSubject subject = open()) {
            subject.sql()
                    .execute(
                            "CREATE TABLE top (id INT PRIMARY KEY, ref INT)",
                            "CREATE TABLE named (id VARCHAR(9) PRIMARY KEY, ref INT, FOREIGN KEY (ref) REFERENCES top (id) ON DELETE CASCADE)",
                            "CREATE TABLE tagged (id INT PRIMARY KEY, ref VARCHAR(9), FOREIGN KEY (ref) REFERENCES named (id) ON DELETE SET NULL"
                                    + " ON UPDATE CASCADE)",
                            "INSERT INTO top SELECT n, 0 FROM " + subject.series(3_000),
                            "INSERT INTO named SELECT CONCAT('k', n), IF(n > 1000, 1, n) FROM " + subject.series(2_000),
                            "INSERT INTO tagged SELECT n, CONCAT('K', 1 + n % 1500) FROM " + subject.series(3_000));
            try (CopyJob job = new CopyJob(subject, subject.source())) {
                job.assertEqual("top", "named", "tagged");
                long before = preparedQueries(subject);

                subject.sql()
                        .execute(
                                "UPDATE named SET id = CONCAT(id, 'x') WHERE ref % 2 = 0",
                                "DELETE FROM top WHERE id % 7 > 0");

                job.assertEqual("top", "named", "tagged");
                assertThat(job.refreshed()).isEmpty();
                assertThat(preparedQueries(subject) - before).isBetween(1L, 100L);
            }
        }
    }

    private static long preparedQueries(SqlSubject subject) {
        return Long.parseLong(subject.sql()
                .query("SHOW GLOBAL STATUS LIKE 'Com_stmt_execute'")
                .get(0)
                .get(1));
    }

    private static void write(Statement statement, Random random, int statements) {
        for (int i = 0; i < statements; i++) {
            String table = random.nextInt(7) == 0 ? "hidden" : FAMILY[random.nextInt(FAMILY.length)];
            Supplier<String> key = () -> table.endsWith("ed")
                    ? "'" + (random.nextBoolean() ? "k" : "K") + random.nextInt(8) + "'"
                    : Integer.toString(random.nextInt(8));
            try {
                statement.execute(
                        switch (random.nextInt(20)) {
                            case 0 -> "DELETE FROM " + table + " WHERE id IN (" + key.get() + ", " + key.get() + ")";
                            case 1 ->
                                "REPLACE INTO " + table + " (id, ref) VALUES (" + key.get() + ", " + key.get() + ")";
                            case 2, 3 -> "UPDATE " + table + " SET id = " + key.get() + " WHERE id = " + key.get();
                            case 4, 5 -> "UPDATE " + table + " SET ref = " + key.get() + " WHERE id = " + key.get();
                            case 6 ->
                                "UPDATE leaf SET other = " + random.nextInt(8) + " WHERE id = " + random.nextInt(8);
                            default ->
                                "INSERT INTO " + table + " (id, ref) VALUES (" + key.get() + ", " + key.get() + ")";
                        });
            } catch (SQLException refused) {
                // A key is taken, or a parent is missing.
            }
        }
    }
}
