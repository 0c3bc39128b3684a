package io.jetcdc.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import io.jetcdc.testkit.contract.TestJob;
import io.jetcdc.testkit.contract.Topic;
import io.jetcdc.testkit.contract.Wait;
import io.jetcdc.testkit.server.ConnectWorker;
import io.jetcdc.testkit.server.KafkaBroker;
import io.jetcdc.testkit.server.MySqlServer;
import io.jetcdc.testkit.server.PostgresServer;
import io.jetcdc.testkit.server.Programs;
import io.jetcdc.testkit.server.Sample;
import io.jetcdc.testkit.server.TestDatabase;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Debezium's JDBC sink, in a real worker, makes a second database equal to the first from our topics. */
@Tag("tools")
class ConnectSinkTest {
    private static ConnectWorker worker;

    private final String name = Topic.unique("copy");

    @BeforeAll
    static void startWorker() {
        worker = ConnectWorker.start(KafkaBroker.shared(), "1g", Programs.unpacked("debezium-connector-jdbc"));
    }

    @AfterAll
    static void stopWorker() {
        worker.close();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void sakila(boolean flattened) throws Exception {
        try (TestDatabase from = MySqlServer.shared().createDatabase();
                TestDatabase to = MySqlServer.shared().createDatabase()) {
            Sample.SAKILA.load(from);
            Sample.SAKILA.loadSchema(to);
            to.query("SELECT trigger_name FROM information_schema.triggers WHERE trigger_schema = database()")
                    .forEach(row -> to.execute("DROP TRIGGER " + row.get(0)));
            to.query(
                            "SELECT table_name, constraint_name FROM information_schema.referential_constraints WHERE constraint_schema = database()")
                    .forEach(row -> to.execute("ALTER TABLE " + row.get(0) + " DROP FOREIGN KEY " + row.get(1)));
            copy(
                    from,
                    to,
                    flattened,
                    "SELECT table_name FROM information_schema.tables WHERE table_schema = database() AND table_type = 'BASE TABLE'",
                    16);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void pagila(boolean flattened) throws Exception {
        try (TestDatabase from = PostgresServer.shared().createDatabase();
                TestDatabase to = PostgresServer.shared().createDatabase()) {
            Sample.PAGILA.load(from);
            Sample.PAGILA.loadSchema(to);
            to.execute("ALTER DATABASE " + to.name() + " SET session_replication_role = replica");
            copy(
                    from,
                    to,
                    flattened,
                    "SELECT relname FROM pg_class WHERE relnamespace = 'public'::regnamespace AND relkind IN ('r', 'p') AND NOT relispartition",
                    15);
        }
    }

    private void copy(TestDatabase from, TestDatabase to, boolean flattened, String listTables, int count)
            throws Exception {
        List<String> tables =
                from.query(listTables).stream().map(row -> row.get(0)).toList();
        assertThat(tables).hasSize(count);
        try (TestJob job = Fixtures.write(
                Fixtures.source(name, from),
                Fixtures.sink(name, MessageFormat.DEBEZIUM).setPartitions(2))) {
            from.execute(
                    "UPDATE film SET rental_rate = rental_rate + 1, description = NULL WHERE film_id % 7 = 0",
                    "DELETE FROM payment WHERE customer_id < 5",
                    "UPDATE film_actor SET actor_id = 200 WHERE actor_id = 1 AND film_id = 1",
                    "TRUNCATE film_category",
                    "INSERT INTO film_category (film_id, category_id) VALUES (1, 6), (2, 2)",
                    "INSERT INTO actor (first_name, last_name) VALUES ('Zoë', '''')");
            Fixtures.catchUp(job);
        }
        Map<String, String> config = new HashMap<>(Map.of(
                "connector.class",
                "io.debezium.connector.jdbc.JdbcSinkConnector",
                "topics.regex",
                name + "\\..*",
                "connection.url",
                to.jdbcUrl()
                        + (to.server() instanceof PostgresServer
                                ? (to.jdbcUrl().contains("?") ? "&" : "?") + "stringtype=unspecified"
                                : ""),
                "connection.username",
                to.user(),
                "connection.password",
                to.password(),
                "insert.mode",
                "upsert",
                "primary.key.mode",
                "record_key",
                "delete.enabled",
                "true"));
        config.putAll(Map.of(
                "transforms",
                flattened ? "table,flatten" : "table",
                "transforms.table.type",
                "org.apache.kafka.connect.transforms.RegexRouter",
                "transforms.table.regex",
                ".*\\.(.*)",
                "transforms.table.replacement",
                "$1"));
        if (flattened) {
            config.putAll(Map.of(
                    "transforms.flatten.type",
                    "io.debezium.transforms.ExtractNewRecordState",
                    "transforms.flatten.delete.tombstone.handling.mode",
                    "tombstone"));
        }
        worker.add(name, config);
        try {
            for (String table : tables) {
                Set<List<String>> expected = new HashSet<>(from.query("SELECT * FROM " + table));
                Wait.untilAsserted(table, () -> {
                    worker.checkAlive(name);
                    List<List<String>> copied = to.query("SELECT * FROM " + table);
                    assertThat(copied.size()).as(table).isEqualTo(expected.size());
                    assertThat(copied.stream()
                                    .filter(row -> !expected.contains(row))
                                    .limit(2))
                            .as("%s, such as %s", table, expected.iterator().next())
                            .isEmpty();
                });
            }
        } finally {
            worker.remove(name);
        }
    }
}
