package io.jetcdc.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jetcdc.testkit.contract.TestJob;
import io.jetcdc.testkit.contract.Topic;
import io.jetcdc.testkit.contract.Wait;
import io.jetcdc.testkit.contract.cases.Case;
import io.jetcdc.testkit.server.ConnectWorker;
import io.jetcdc.testkit.server.DatabaseServer;
import io.jetcdc.testkit.server.KafkaBroker;
import io.jetcdc.testkit.server.MySqlServer;
import io.jetcdc.testkit.server.PostgresServer;
import io.jetcdc.testkit.server.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The format debezium beside the real connector in a real worker, on the edge cases of values and keys. */
@Tag("tools")
class DebeziumComparisonTest {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final Pattern TABLE = Pattern.compile("CREATE TABLE (\\w+) ");
    private static final String MYSQL_TABLES =
            "zero_dates|time_zones|decimals|charsets|enum_set|json_values|bits_bytes|null_default|no_key|string_key|skewed_key|more";
    private static final String POSTGRES_TABLES =
            "toast_full|far_dates|time_zones|arrays|user_types|json_bytes|rare_types|null_default|key_parent|no_key|string_key|skewed_key|more";
    private static ConnectWorker worker;

    private final KafkaBroker broker = KafkaBroker.shared();
    private final String ours = Topic.unique("ours");
    private final String real = Topic.unique("real");

    @BeforeAll
    static void startWorker() {
        worker = ConnectWorker.start(KafkaBroker.shared(), "1g");
    }

    @AfterAll
    static void stopWorker() {
        worker.close();
    }

    @Test
    void mySql() throws Exception {
        assertThat(
                        differences(
                                MySqlServer.shared(),
                                MYSQL_TABLES,
                                Map.of(),
                                "CREATE TABLE more (id BIGINT UNSIGNED PRIMARY KEY, t TINYINT, s SMALLINT, su SMALLINT UNSIGNED, m MEDIUMINT, d DATETIME, ts TIMESTAMP(3), p POINT, g GEOMETRY)",
                                "INSERT INTO more VALUES (%d, -1, 2, 65535, 4, '2024-02-29 01:02:03', '2024-02-29 01:02:03.5', POINT(1, 2), ST_GeomFromText('LINESTRING(1 2, 3 4)', 4326))"))
                .containsExactlyInAnyOrderElementsOf(known("mysql"));
    }

    @Test
    void mySqlWithPreciseUnsignedIntegers() throws Exception {
        assertThat(differences(
                        MySqlServer.shared(),
                        "unsigned_ints|more",
                        Map.of("bigint.unsigned.handling.mode", "precise", "decimal.handling.mode", "double"),
                        "CREATE TABLE more (id DECIMAL(5,2) PRIMARY KEY)",
                        "INSERT INTO more VALUES (%d.25)"))
                .containsExactlyInAnyOrderElementsOf(known("mysql-modes"));
    }

    @Test
    void postgres() throws Exception {
        assertThat(
                        differences(
                                PostgresServer.shared(),
                                POSTGRES_TABLES,
                                Map.of(),
                                "CREATE EXTENSION hstore; CREATE EXTENSION ltree; CREATE TABLE more (id smallint PRIMARY KEY, free numeric, fixed numeric(10,2), m money, t time(3), ts timestamp(3), tz timestamptz(3), b bit, x xml, h hstore, l ltree, o oid, r real)",
                                "INSERT INTO more VALUES (%d, 1.500, -0.05, 12.34, '01:02:03.5', '1969-02-03 01:02:03.5', '2024-02-29 01:02:03.5+01', '1', '<a/>', 'a=>NULL', 'a.b', 7, 0.1)"))
                .containsExactlyInAnyOrderElementsOf(known("postgres"));
    }

    @Test
    void postgresWithDecimalsAsText() throws Exception {
        assertThat(differences(
                        PostgresServer.shared(),
                        "numbers|more",
                        Map.of("decimal.handling.mode", "string"),
                        "CREATE TABLE more (id numeric PRIMARY KEY)",
                        "INSERT INTO more VALUES (%d.50)"))
                .containsExactlyInAnyOrderElementsOf(known("postgres-modes"));
    }

    @Test
    void debeziumsTopicsAreTakenOverWithTheirKeys() throws Exception {
        try (TestDatabase db = PostgresServer.shared().createDatabase()) {
            // The key's schema has a default here, which a row does not show.
            db.execute(
                    "CREATE TABLE a (id serial PRIMARY KEY, n int)",
                    "INSERT INTO a (n) SELECT 0 FROM generate_series(1, 50)");
            Topic topic = new Topic(broker, real + ".public.a");
            Map<String, String> config = worker.debezium(real, db);
            config.put("topic.creation.default.partitions", "4");
            worker.add(real, config);
            topic.await(50);
            worker.remove(real);
            db.execute("DELETE FROM a WHERE id > 30", "UPDATE a SET n = 1");
            try (TestJob job = Fixtures.write(Fixtures.source(ours, db), Fixtures.sink(real, MessageFormat.DEBEZIUM))) {
                assertThat(topic.byKey().values())
                        .map(value ->
                                JSON.readTree(value).at("/payload/after/n").asInt())
                        .hasSize(30)
                        .containsOnly(1);
                assertThat(topic.messages())
                        .map(message -> Topic.text(message.key()) + message.partition())
                        .hasSize(50 + 30 + 2 * 20)
                        .map(String::hashCode)
                        .satisfies(keys -> assertThat(Set.copyOf(keys)).hasSize(50));
            }
        }
    }

    /** Returns the differences that the manual lists, as {@code table.column}. */
    private static List<String> known(String run) throws IOException {
        return Files.readAllLines(Path.of("src/test/resources/debezium-differences.txt")).stream()
                .filter(line -> line.startsWith(run + " "))
                .map(line -> line.split(" +")[1])
                .toList();
    }

    private Set<String> differences(
            DatabaseServer server, String tables, Map<String, String> modes, String create, String insert)
            throws Exception {
        boolean postgres = server instanceof PostgresServer;
        String product = postgres ? "postgres" : "mysql";
        List<Case> cases = Case.parseAll(Files.readString(
                        Path.of("../cdc-%1$s/src/test/resources/cases/%1$s-edge.sql".formatted(product))))
                .stream()
                .filter(one -> tablesOf(one).anyMatch(table -> table.matches(tables)))
                .toList();
        List<String> names = Stream.concat(cases.stream().flatMap(DebeziumComparisonTest::tablesOf), Stream.of("more"))
                .filter(table -> !table.endsWith("bystander"))
                .toList();
        try (TestDatabase db = server.createDatabase()) {
            String schema = postgres ? "public" : db.name();
            String pattern = schema + "\\.(" + String.join("|", names) + ")";
            cases.forEach(one -> db.execute(one.setup().toArray(String[]::new)));
            db.execute(create, insert.formatted(1));
            Map<String, String> config = worker.debezium(real, db);
            config.putAll(modes);
            config.putAll(Map.of(
                    "table.include.list",
                    pattern,
                    "column.exclude.list",
                    ".*\\.grid",
                    "value.converter",
                    "org.apache.kafka.connect.json.JsonConverter",
                    "value.converter.replace.null.with.default",
                    "false"));
            worker.add(real, config);
            KafkaCdcSinks.Builder sink = Fixtures.sink(ours, MessageFormat.DEBEZIUM);
            modes.forEach(sink::setProperty);
            Topic last = new Topic(broker, real + "." + schema + ".more");
            try (TestJob job = Fixtures.write(
                    Fixtures.source(ours, db)
                            .setTableIncludeList(pattern)
                            .setColumnExcludeList(names.contains("arrays") ? new String[] {".*\\.grid"} : new String[0])
                            .setRefreshOnSchemaChange(false),
                    sink)) {
                await(last, 1);
                cases.forEach(one -> db.execute(one.changes().toArray(String[]::new)));
                db.execute(insert.formatted(2));
                await(last, 2);
                Fixtures.catchUp(job);
            } finally {
                worker.remove(real);
            }
            Map<String, String> found = new TreeMap<>();
            for (String table : names) {
                compare(table, read(ours, schema + "." + table), read(real, schema + "." + table), found);
            }
            found.forEach((what, example) -> System.out.println(what + ": " + example));
            return found.keySet();
        }
    }

    private void await(Topic topic, int messages) {
        Wait.until("Debezium", () -> {
            worker.checkAlive(real);
            return topic.messages().size() >= messages;
        });
    }

    private static Stream<String> tablesOf(Case one) {
        return TABLE.matcher(String.join("\n", one.setup())).results().map(table -> table.group(1));
    }

    /** Returns each key's messages in order, as what two writers must agree in. */
    private Map<String, List<Map<String, String>>> read(String prefix, String table) throws IOException {
        Map<String, List<Map<String, String>>> byKey = new TreeMap<>();
        for (var message : new Topic(broker, prefix + "." + table).messages()) {
            Map<String, String> facts = new TreeMap<>();
            if (message.value() != null) {
                JsonNode value = JSON.readTree(Topic.text(message.value()).replace(prefix, "NAME"));
                JsonNode payload = value.get("payload");
                facts.put("op", payload.get("op").asText());
                Stream.of("connector", "name", "db", "schema", "table", "txId", "gtid")
                        .filter(field -> !payload.get("op").asText().equals("r") || !field.matches("txId|gtid"))
                        .forEach(field -> facts.put(
                                "source." + field,
                                payload.get("source").path(field).toString()));
                facts.put("envelope", withoutRows(value.get("schema")).toString());
                for (JsonNode field : value.at("/schema/fields/1/fields")) {
                    String column = field.get("field").asText();
                    facts.put(
                            column,
                            payload.path("before").path(column) + " > "
                                    + payload.path("after").path(column));
                    facts.put(column + "#schema", loosened(field).toString());
                }
            }
            byKey.computeIfAbsent(
                            String.valueOf(Topic.text(message.key())).replace(prefix, "NAME"), key -> new ArrayList<>())
                    .add(facts);
        }
        return byKey;
    }

    private static JsonNode withoutRows(JsonNode envelope) {
        JsonNode copy = envelope.deepCopy();
        Stream.of("/fields/0", "/fields/1").forEach(row -> ((ObjectNode) copy.at(row)).remove("fields"));
        return copy;
    }

    /** Ours are all optional, and have neither defaults nor descriptions. */
    private static JsonNode loosened(JsonNode field) {
        ObjectNode copy = field.deepCopy();
        copy.remove(List.of("optional", "default", "doc"));
        return copy;
    }

    private static void compare(
            String table,
            Map<String, List<Map<String, String>>> ours,
            Map<String, List<Map<String, String>>> real,
            Map<String, String> found) {
        assertThat(real).as(table).isNotEmpty();
        if (!ours.keySet().equals(real.keySet())) {
            found.put(table + "#keys", ours.keySet() + " but " + real.keySet());
        }
        real.forEach((key, expected) -> {
            List<Map<String, String>> actual = ours.getOrDefault(key, expected);
            if (actual.size() != expected.size()) {
                found.put(table + "#count", key + ": " + actual.size() + " but " + expected.size());
                return;
            }
            for (int i = 0; i < expected.size(); i++) {
                Set<String> facts = new TreeSet<>(expected.get(i).keySet());
                facts.addAll(actual.get(i).keySet());
                for (String fact : facts) {
                    if (!Objects.equals(actual.get(i).get(fact), expected.get(i).get(fact))) {
                        found.merge(
                                table + "." + fact,
                                actual.get(i).get(fact) + " but "
                                        + expected.get(i).get(fact),
                                (a, b) -> a.contains(b) ? a : a + "; " + b);
                    }
                }
            }
        });
    }
}
