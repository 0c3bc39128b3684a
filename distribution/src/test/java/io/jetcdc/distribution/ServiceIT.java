package io.jetcdc.distribution;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.hazelcast.client.HazelcastClient;
import com.hazelcast.core.DistributedObject;
import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.map.IMap;
import com.hazelcast.spi.impl.SerializationServiceSupport;
import io.jetcdc.cli.internal.Main;
import io.jetcdc.distribution.Installation.Run;
import io.jetcdc.internal.runtime.cluster.ClusterAddress;
import io.jetcdc.testkit.contract.Topic;
import io.jetcdc.testkit.contract.Wait;
import io.jetcdc.testkit.server.KafkaBroker;
import io.jetcdc.testkit.server.Ports;
import io.jetcdc.testkit.server.RegistryGateway;
import io.jetcdc.testkit.server.SchemaRegistry;
import io.jetcdc.testkit.server.TcpProxy;
import io.jetcdc.testkit.server.TestCluster;
import io.jetcdc.testkit.server.TestDatabase;
import io.jetcdc.testkit.server.TlsMaterial;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Change logs on member processes that are killed. */
class ServiceIT {
    @TempDir
    Path folder;

    private final int port = Ports.free();
    private Installation installation;
    private TestDatabase db;

    @BeforeEach
    void install() throws Exception {
        installation = Installation.ofJetCdc(folder);
    }

    @AfterEach
    void uninstall() {
        installation.close();
        db.close();
    }

    @Test
    void theyComeBackAfterAKillAndNoPasswordIsReadable() throws Exception {
        db = Servers.customers(Servers.of("postgres"));
        String http = Integer.toString(Ports.free());
        Run member = member(port, "--http", http, "--secret-env", "JET_CDC_PASSWORD");
        add(port, "given", url(db.port()), db.password(), "map: {name: given}");
        add(port, "named", url(db.port()), "${secret:JET_CDC_PASSWORD}", "map: {name: named}");
        command(0, port, "changelog", "pause", "named");
        assertThat(allMaps(port))
                .hasEntrySatisfying("__jet.records", job -> assertThat(job).contains("${sealed:"))
                .allSatisfy((name, content) -> assertThat(content).as(name).doesNotContain(db.password()));

        kill(member);
        db.execute("DELETE FROM customers WHERE id = 1", "INSERT INTO customers VALUES (3, 'Chidi')");
        Run again = member(port, "--no-submit", "--http", http, "--secret-env", "JET_CDC_PASSWORD");

        assertThat(command(0, port, "changelog", "list")).containsPattern("given +(starting|running).*\nnamed +paused");
        awaitEqual(port, "given");
        command(0, port, "changelog", "resume", "named");
        awaitEqual(port, "named");
        Path state = folder.resolve("my jet cdc/state/dev-" + port);
        String token = Files.readString(state.resolve("token")).strip();
        HttpRequest request = HttpRequest.newBuilder(
                        URI.create("http://" + Ports.HOST + ":" + http + "/api/changelogs"))
                .header("Authorization", "Bearer " + token)
                .build();
        assertThat(HttpClient.newHttpClient()
                        .send(request, HttpResponse.BodyHandlers.ofString())
                        .body())
                .contains("\"name\":\"named\",\"state\":\"running\"");
        assertThat(allFiles(state)).contains("${sealed:").doesNotContain(db.password());
        assertThat(member.err() + again.err()).doesNotContain(db.password(), token);
    }

    @Test
    @Tag("soak")
    void oneToKafkaWithLoginsLosesAndRepeatsNothingAndTheLogIsQuiet() throws Exception {
        db = Servers.customers(Servers.of("postgres"));
        TlsMaterial tls = TlsMaterial.create();
        Path secrets = Files.createDirectory(folder.resolve("secrets"));
        Files.writeString(secrets.resolve("kafka"), KafkaBroker.PASSWORD + "\n");
        try (KafkaBroker broker = KafkaBroker.createSecured(tls);
                RegistryGateway registry = SchemaRegistry.shared().gateway()) {
            registry.requireLogin("cdc:registry-Pa55word");
            Run member = member(port, "--secrets", secrets.toString());
            add(port, "crm", url(db.port()), db.password(), """
                    kafka:
                      servers: %s
                      format: avro
                      schema-registry: %s
                      properties:
                        security.protocol: SASL_SSL
                        sasl.mechanism: PLAIN
                        ssl.truststore.type: PEM
                        ssl.truststore.location: %s
                        sasl.jaas.config: org.apache.kafka.common.security.plain.PlainLoginModule required username="cdc" password="${secret:kafka}";
                        basic.auth.user.info: cdc:registry-Pa55word
                    """.formatted(
                            broker.secureAddress(), registry.url(), tls.caCertificate()));
            Topic topic = new Topic(broker, "crm.public.customers");
            Map<String, String> login =
                    Map.of("schema.registry.url", registry.url(), "basic.auth.user.info", "cdc:registry-Pa55word");
            Wait.until("the rows", () -> topic.messages().size() >= 2);
            String kept = allMaps(port).toString();

            kill(member);
            db.execute("INSERT INTO customers VALUES (3, 'Chidi')");
            Run again = member(port, "--secrets", secrets.toString());
            Wait.until("the change", () -> topic.messages().size() >= 3);
            db.execute("CREATE TABLE more (id int PRIMARY KEY)", "INSERT INTO more VALUES (1)");
            assertThat(command(0, port, "changelog", "update", "crm", "--table", "customers,more"))
                    .contains("Tables: public.customers, public.more");
            Wait.until(
                    "the new table",
                    () -> !new Topic(broker, "crm.public.more").messages().isEmpty());

            assertThat(topic.records(Map.copyOf(login)))
                    .filteredOn(record -> record.operation().isRowChange())
                    .extracting(record ->
                            record.operation().code() + record.key().toMap().get("id"))
                    .containsExactlyInAnyOrder("r1", "r2", "c3");
            assertThat(kept + allFiles(folder.resolve("my jet cdc/state")) + member.err() + again.err())
                    .doesNotContain(db.password(), KafkaBroker.PASSWORD, "registry-Pa55word");
            assertThat(member.err()).doesNotContain("Config values");
            command(0, port, "changelog", "remove", "crm");
        }
    }

    @Test
    @Tag("soak")
    void aMemberThatJoinsGetsAllAndOneThatWasAwayBringsNothingBack() throws Exception {
        db = Servers.customers(Servers.of("postgres"));
        int second = Ports.free();
        Run one = member(port);
        add(port, "kept", url(db.port()), db.password(), "map: {name: kept}");
        add(port, "gone", url(db.port()), db.password(), "map: {name: gone}");
        Run two = member(second, "--join", Ports.HOST + ":" + port);
        Path secondFolder = folder.resolve("my jet cdc/state/dev-" + second);
        Wait.until("the copy", () -> Files.exists(secondFolder.resolve("changelogs/kept.yaml")));

        kill(one);
        db.execute("INSERT INTO customers VALUES (3, 'Chidi')");
        awaitEqual(second, "kept");
        command(0, second, "changelog", "remove", "gone");
        kill(two);

        // The member with the older folder starts first, and knows no better until the other joins.
        member(port);
        awaitEqual(port, "gone");
        member(second, "--join", Ports.HOST + ":" + port);
        Wait.until("its slot to go", () -> slots().size() == 1);
        db.execute("DELETE FROM customers WHERE id = 1");
        awaitEqual(port, "kept");
        assertThat(command(0, port, "changelog", "list")).contains("kept").doesNotContain("gone");
    }

    @Test
    @Tag("soak")
    void aDatabaseThatIsLateOrALostKeyShowsAsAFailureThatCanBeMended() throws Exception {
        db = Servers.customers(Servers.of("mysql"));
        try (TcpProxy proxy = TcpProxy.to(db.port());
                TestCluster remote = TestCluster.start(1)) {
            Path keys = folder.resolve("keys");
            Run member = member(port, "--keys", keys.toString());
            String url = "jdbc:mysql://%s:%d/%s?user=%s&serverTimezone=UTC"
                    .formatted(db.host(), proxy.port(), db.name(), db.user());
            Path file = add(
                    port,
                    "crm",
                    url,
                    db.password(),
                    "map: {name: crm, cluster: '%s@%s'}"
                            .formatted(remote.name(), remote.addresses().get(0)));
            Wait.until("the rows", () -> remote.member().getMap("crm").size() == 2);

            kill(member);
            db.execute("DELETE FROM customers WHERE id = 1");
            proxy.cut();
            member = member(port, "--keys", keys.toString());
            Wait.untilAsserted(
                    "the failure",
                    () -> assertThat(command(1, port, "changelog", "info", "crm"))
                            .contains("check the address"));
            proxy.restore();
            Wait.until("the deletion", () -> rows().equals(entries(remote.member(), "crm")));

            kill(member);
            db.execute("INSERT INTO customers VALUES (3, 'Chidi')");
            member(port);
            Wait.untilAsserted(
                    "the failure",
                    () -> assertThat(command(1, port, "changelog", "list")).contains("give the password again"));
            command(0, port, "changelog", "update", "--file", file.toString());
            Wait.until("the insertion", () -> rows().equals(entries(remote.member(), "crm")));
        }
    }

    private Run member(int at, String... options) throws Exception {
        List<String> arguments = new ArrayList<>(List.of("member", "--port", Integer.toString(at)));
        arguments.addAll(List.of(options));
        Run member = installation.start(db.password(), arguments.toArray(String[]::new));
        member.prints("Change logs are kept in");
        return member;
    }

    private static void kill(Run member) {
        member.process().destroyForcibly().onExit().join();
    }

    private String url(int at) {
        return "postgres://%s@%s:%d/%s".formatted(db.user(), db.host(), at, db.name());
    }

    private Path add(int at, String name, String url, String password, String destination) throws IOException {
        Path file = Files.writeString(folder.resolve(name + ".yaml"), """
                name: %s
                checkpoint-interval-ms: 100
                source: {url: '%s', password: '%s', tables: customers}
                %s
                """.formatted(name, url, password, destination));
        command(0, at, "changelog", "add", "--file", file.toString());
        return file;
    }

    private static String command(int status, int at, String... words) {
        StringWriter printed = new StringWriter();
        String[] arguments = Stream.concat(Stream.of(words), Stream.of("--cluster=" + Ports.HOST + ":" + at))
                .toArray(String[]::new);
        assertThat(Main.run(new PrintWriter(printed), new PrintWriter(printed), arguments))
                .as("%s", printed)
                .isEqualTo(status);
        return printed.toString();
    }

    private List<List<String>> slots() {
        return db.query("SELECT slot_name FROM pg_replication_slots WHERE database = current_database()");
    }

    private Map<String, String> rows() {
        Map<String, String> rows = new TreeMap<>();
        db.query("SELECT id, full_name FROM customers")
                .forEach(row ->
                        rows.put(row.get(0), "{\"id\":%s,\"full_name\":\"%s\"}".formatted(row.get(0), row.get(1))));
        return rows;
    }

    private static Map<String, String> entries(HazelcastInstance instance, String map) {
        Map<String, String> entries = new TreeMap<>();
        instance.getMap(map)
                .entrySet()
                .forEach(entry ->
                        entries.put(entry.getKey().toString(), entry.getValue().toString()));
        return entries;
    }

    private void awaitEqual(int at, String map) {
        asClient(at, client -> {
            Wait.untilAsserted(
                    "the map " + map, () -> assertThat(entries(client, map)).isEqualTo(rows()));
            return true;
        });
    }

    /** Returns the bytes of every map that a client can find, Jet's own among them. */
    private static Map<String, String> allMaps(int at) {
        return asClient(at, client -> {
            Map<String, String> contents = new TreeMap<>();
            for (DistributedObject object : client.getDistributedObjects()) {
                if (object instanceof IMap<?, ?> map) {
                    for (Object value : map.values()) {
                        byte[] bytes = ((SerializationServiceSupport) client)
                                .getSerializationService()
                                .toData(value)
                                .toByteArray();
                        contents.merge(map.getName(), new String(bytes, ISO_8859_1), String::concat);
                    }
                }
            }
            return contents;
        });
    }

    private static String allFiles(Path state) throws IOException {
        StringBuilder all = new StringBuilder();
        try (Stream<Path> files = Files.walk(state)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                all.append(Files.readString(file));
            }
        }
        return all.toString();
    }

    private static <T> T asClient(int at, Function<HazelcastInstance, T> work) {
        HazelcastInstance client =
                HazelcastClient.newHazelcastClient(ClusterAddress.clientConfig(Ports.HOST + ":" + at));
        try {
            return work.apply(client);
        } finally {
            client.shutdown();
        }
    }
}
