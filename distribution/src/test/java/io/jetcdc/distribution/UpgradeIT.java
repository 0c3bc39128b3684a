package io.jetcdc.distribution;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.hazelcast.map.IMap;
import io.jetcdc.ChangeRecord;
import io.jetcdc.Operation;
import io.jetcdc.testkit.contract.Topic;
import io.jetcdc.testkit.contract.Wait;
import io.jetcdc.testkit.server.KafkaBroker;
import io.jetcdc.testkit.server.Ports;
import io.jetcdc.testkit.server.SchemaRegistry;
import io.jetcdc.testkit.server.TestCluster;
import io.jetcdc.testkit.server.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the last release wrote goes on under this one. {@code -Djetcdc.release} names the folder with that release's archive. */
@Tag("matrix")
class UpgradeIT {
    private static final int LARGE = 400_000;
    private static final List<String> FORMATS = List.of("json", "maxwell", "avro");

    @TempDir
    Path folder;

    private final KafkaBroker broker = KafkaBroker.shared();
    private final Map<String, String> registry =
            Map.of("schema.registry.url", SchemaRegistry.shared().url());
    private final List<Path> files = new ArrayList<>();

    @ParameterizedTest
    @CsvSource({"mysql, json", "mariadb, maxwell", "postgres, avro"})
    void changeLogsGoOnFromTheirTopicsMapsAndFiles(String kind, String largeFormat) throws Exception {
        String release = System.getProperty("jetcdc.release", "");
        assumeTrue(!release.isEmpty(), "Set -Djetcdc.release");
        try (TestDatabase db = Servers.of(kind).createDatabase();
                TestCluster remote = TestCluster.start(1)) {
            String schema = kind.equals("postgres") ? "public" : db.name();
            db.execute(
                    "CREATE TABLE small (id INT PRIMARY KEY, version INT)",
                    "CREATE TABLE large (id INT PRIMARY KEY, version INT)",
                    IntStream.range(0, 1_000)
                            .mapToObj(id -> "(" + id + ", 1)")
                            .collect(Collectors.joining(",", "INSERT INTO small VALUES ", "")),
                    "INSERT INTO large SELECT a.id * 1000 + b.id, 1 FROM small a, small b WHERE a.id < "
                            + LARGE / 1_000);
            for (String format : FORMATS) {
                define(kind + format, db, kind, "small", kafka(format));
            }
            define(
                    kind + "map",
                    db,
                    kind,
                    "small",
                    "map:\n  name: small\n  cluster: " + remote.name() + "@"
                            + remote.addresses().get(0));
            define(kind + "large", db, kind, "large", kafka(largeFormat));
            List<Topic> topics = FORMATS.stream()
                    .map(format -> new Topic(broker, kind + format + "." + schema + ".small"))
                    .toList();
            Topic large = new Topic(broker, kind + "large." + schema + ".large");
            IMap<Object, Object> map = remote.member().getMap("small");

            try (Installation old = Installation.ofArchiveIn(folder, Path.of(release))) {
                String cluster = startMember(old);
                for (Path file : files.subList(0, files.size() - 1)) {
                    add(old, cluster, file, db).exitsWith(0);
                }
                db.execute("UPDATE small SET version = 2", "DELETE FROM small WHERE id >= 900");
                topics.forEach(topic -> topic.await(2_100));
                Wait.until("the map", () -> map.size() == 900);
                add(old, cluster, files.get(files.size() - 1), db);
                Wait.until(
                        "a part of the snapshot",
                        () -> !new Topic(broker, "jet-cdc." + kind + "large.position")
                                        .messages()
                                        .isEmpty()
                                && large.size() > 20_000);
            }
            assertThat(large.messages().size()).isLessThan(LARGE);
            db.execute(
                    "UPDATE small SET version = 3",
                    "DELETE FROM small WHERE id >= 800",
                    "UPDATE large SET version = 2 WHERE id % 1000 = 0");

            try (Installation current = Installation.ofJetCdc(folder)) {
                String cluster = startMember(current);
                for (Path file : files) {
                    add(current, cluster, file, db).exitsWith(0);
                }
                for (String name : Stream.concat(FORMATS.stream(), Stream.of("map", "large"))
                        .toList()) {
                    current.start("", "verify", kind + name, "--cluster", cluster)
                            .exitsWith(0);
                }
                assertThat(map.size()).isEqualTo(800);
                assertEachVersionOnce(large, LARGE);
                for (Topic topic : topics) {
                    assertThat(topic.records(registry)).hasSize(1_000 + 1_100 + 1_000);
                    assertEachVersionOnce(topic, 1_000);
                }
                db.execute("TRUNCATE small");
                for (String format : FORMATS) {
                    current.start("", "verify", kind + format, "--cluster", cluster)
                            .exitsWith(0);
                }
            }
        }
    }

    private void assertEachVersionOnce(Topic topic, int keys) {
        Map<Object, Integer> versions = new HashMap<>();
        for (ChangeRecord record : topic.records(registry)) {
            Map<String, Object> row = record.value().toMap();
            if (record.operation() != Operation.DELETE) {
                int version = ((Number) row.get("version")).intValue();
                assertThat(versions.put(row.get("id"), version))
                        .isEqualTo(record.operation() == Operation.SYNC ? null : version - 1);
            }
        }
        assertThat(versions).hasSize(keys);
        assertThat(topic.messages().stream()
                        .map(message -> HexFormat.of().formatHex(message.key()) + " " + message.partition())
                        .distinct()
                        .count())
                .as("keys in their partitions")
                .isEqualTo(keys);
    }

    private String kafka(String format) {
        return "kafka:\n  servers: %s\n  partitions: 3\n  format: %s\n".formatted(broker.address(), format)
                + (format.equals("avro")
                        ? "  schema-registry: " + SchemaRegistry.shared().url()
                        : "");
    }

    private void define(String name, TestDatabase db, String kind, String table, String destination)
            throws IOException {
        files.add(Files.writeString(
                folder.resolve(name + ".yaml"),
                "name: %s\ncheckpoint-interval-ms: 200\nsource:\n  url: %s\n  tables: [%s]\n%s\n"
                        .formatted(name, Servers.url(kind, db), table, destination)));
    }

    private static String startMember(Installation installation) throws Exception {
        String port = Integer.toString(Ports.free());
        installation.start("", "member", "--port", port).prints("is STARTED");
        return Ports.HOST + ":" + port;
    }

    private static Installation.Run add(Installation installation, String cluster, Path file, TestDatabase db)
            throws IOException {
        return installation.start(db.password(), "changelog", "add", "--file", file.toString(), "--cluster", cluster);
    }
}
