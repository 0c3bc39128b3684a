package io.jetcdc.cli.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.jetcdc.cli.internal.ServedMember.Answer;
import io.jetcdc.testkit.contract.Wait;
import io.jetcdc.testkit.server.TcpProxy;
import java.io.ByteArrayInputStream;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;

class HttpApiTest {
    private static final String ALL = "/api/changelogs";
    private static ServedMember served;

    @BeforeAll
    static void start(@TempDir Path state) throws Exception {
        served = new ServedMember(state);
        served.db.execute(
                "CREATE TABLE orders (id int PRIMARY KEY)",
                "CREATE TABLE \"a\"\"b\\\" (id int PRIMARY KEY)",
                "INSERT INTO orders VALUES (1), (2)");
    }

    @AfterAll
    static void stop() {
        served.close();
    }

    @Test
    void aChangeLogIsManagedAndItsFailureShowsInHealthAndMetrics() throws Exception {
        String shop = ALL + "/shop";
        String definition = served.definition("shop", served.db.port(), "orders");
        assertThat(call(200, "POST", "/api/checks", definition.replace("orders", "ordres"))
                        .body())
                .contains("\"ready\":false", "'ordres' matches no table");
        assertThat(call(409, "POST", ALL, definition.replace(served.db.password(), "wr0ng"))
                        .body())
                .contains("password")
                .doesNotContain("wr0ng");
        assertThat(call(201, "POST", ALL, definition).json()).containsEntry("tables", List.of("public.orders"));
        assertThat(call(200, "POST", ALL, definition).json()).containsEntry("changed", false);
        Map<String, Object> status = call(200, "GET", shop, "").json();
        assertThat(status).containsEntry("state", "running").containsEntry("healthy", true);
        assertThat(status.keySet())
                .isEqualTo(at(openApi(), "components", "schemas", "Status", "properties")
                        .keySet());

        served.member().getMap("shop").delete(1L);
        assertThat(call(200, "POST", shop + "/verify", "").json())
                .containsEntry("equal", false)
                .containsEntry("missing", Map.of("count", 1, "keys", List.of("1")));
        call(200, "POST", shop + "/refresh?table=orders", "");
        assertThat(served.member().getMap("shop").keySet()).containsExactlyInAnyOrder(1L, 2L);
        assertThat(call(200, "GET", shop + "/definition", "").body())
                .contains("${sealed:")
                .doesNotContain(served.db.password());
        awaitMetric("jet_cdc_records_total{changelog=\"shop\",table=\"public.orders\"} 4.0");
        assertThat(served.getWithoutToken("/health").status()).isEqualTo(200);
        assertThat(call(200, "GET", shop + "/history", "").body()).contains("lagMillis");

        assertThat(call(200, "POST", shop + "/pause", "").json()).containsEntry("state", "paused");
        served.dropSlot("shop");
        assertThat(call(409, "POST", shop + "/resume", "").json().get("remedy"))
                .asString()
                .contains("source.refresh-on-lost-position");
        assertThat(awaitMetric("jet_cdc_state{changelog=\"shop\",state=\"failed\"} 1.0"))
                .contains("jet_cdc_lag_seconds{changelog=\"shop\"}", "jet_cdc_records_total{changelog=\"shop\"");
        assertThat(served.getWithoutToken("/health"))
                .isEqualTo(new Answer(503, "{\"status\":\"down\",\"changelogs\":{\"shop\":\"failed\"}}\n"));
        assertThat(served.getWithoutToken("/health/live").status()).isEqualTo(200);

        call(200, "PATCH", shop, "source: {refresh-on-lost-position: true}");
        call(400, "DELETE", shop + "?detatch=true", "");
        call(200, "DELETE", shop + "?detach=true", "");
        call(404, "GET", shop, "");
        call(200, "POST", shop + "/remove-forgotten", definition);
        assertThat(served.db.query("SELECT 1 FROM pg_replication_slots WHERE database = current_database()"))
                .isEmpty();
    }

    @Test
    void everyDescribedOperationExistsAndNoneOfTheApiAnswersWithoutTheToken() throws Exception {
        Map<String, Object> paths = at(openApi(), "paths");
        List<String> tried = new ArrayList<>();
        for (String template : paths.keySet()) {
            for (String key : at(paths, template).keySet()) {
                if (key.equals("parameters") || !template.startsWith("/api/")) {
                    continue;
                }
                String method = key.toUpperCase(Locale.ROOT);
                String path = template.replace("{name}", "absent");
                for (String authorization : List.of("", "Bearer ", "Bearer " + served.token + "0", served.token)) {
                    HttpRequest.Builder request = HttpRequest.newBuilder(
                                    served.uri().resolve(path))
                            .header("Authorization", authorization)
                            .method(method, BodyPublishers.noBody());
                    assertThat(served.send(request).status()).as(path).isEqualTo(401);
                }
                Answer answer = served.call(method, path, "");
                assertThat(answer.status()).as(path).isIn(200, 400, 404);
                assertThat(answer.body()).doesNotContain("no such path");
                tried.add(path);
            }
        }
        assertThat(tried).hasSize(14);
        assertThat(served.getWithoutToken(ALL).status()).isEqualTo(401);
        assertThat(served.uri().getHost()).isEqualTo("127.0.0.1");
    }

    @Test
    void badRequestsAreRefusedWithTheReason() throws Exception {
        assertThat(call(400, "POST", ALL, "{\"nmae\": \"a\"}").body()).contains("The nearest valid one is 'name'");
        assertThat(call(400, "POST", ALL, "name: ${PATH}").body()).doesNotContain(System.getenv("PATH"));
        assertThat(call(
                                400,
                                "POST",
                                ALL,
                                served.definition("a", 1, "t").replace("\", \"password", "?bad=1\", \"password"))
                        .body())
                .contains("[bad]")
                .doesNotContain("setEngine");
        call(400, "POST", ALL + "/a/verify?timeout=0", "");
        call(405, "PUT", ALL, "");
        call(404, "GET", "/RequestRouter.class", "");
        byte[] large = new byte[(1 << 20) + 1];
        assertThat(served.send(HttpRequest.newBuilder(served.uri().resolve(ALL))
                        .header("Authorization", "Bearer " + served.token)
                        .POST(BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(large)))))
                .satisfies(answer -> assertThat(answer.status()).isEqualTo(413))
                .satisfies(answer -> assertThat(answer.body()).contains("1 MiB"));
    }

    @Test
    @Tag("soak")
    void healthFailsWhileTheDatabaseIsSilent() throws Exception {
        try (TcpProxy proxy = TcpProxy.to(served.db.port())) {
            call(201, "POST", ALL, served.definition("far", proxy.port(), "orders"));
            proxy.stall();
            Wait.until(
                    "the alarm", () -> served.getWithoutToken("/health").body().contains("\"far\":\"silent\""));
            assertThat(served.getWithoutToken("/health").status()).isEqualTo(503);
            assertThat((Integer) call(200, "GET", ALL + "/far", "").json().get("sinceHeardMillis"))
                    .isGreaterThan(15_000);
            proxy.restore();
            Wait.until("health", () -> served.getWithoutToken("/health").status() == 200);
            call(200, "DELETE", ALL + "/far", "");
        }
    }

    @Test
    @Tag("tools")
    void promtoolAcceptsTheMetricsAndTheRulesFire(@TempDir Path folder) throws Exception {
        Path promtool = Tools.find("promtool");
        call(201, "POST", ALL, served.definition("all", served.db.port(), "public.*"));
        String metrics = awaitMetric("jet_cdc_table_waiting{changelog=\"all\",table=\"public.a\\\"b\\\\\"} 0.0");
        call(200, "DELETE", ALL + "/all", "");
        Path rules = Path.of("../distribution/src/main/deploy/alerts.yaml");
        Path scraped = Files.writeString(folder.resolve("metrics"), metrics);

        assertThat(Files.readString(rules).split("\\W+"))
                .filteredOn(word -> word.startsWith("jet_cdc_"))
                .isNotEmpty()
                .allMatch(name -> metrics.contains("# TYPE " + name + " "));
        for (List<String> arguments : List.of(
                List.of("check", "metrics"),
                List.of("check", "rules", rules.toString()),
                List.of("test", "rules", "src/test/resources/alerts-test.yaml"))) {
            ProcessBuilder command = new ProcessBuilder(promtool.toString()).redirectInput(scraped.toFile());
            command.command().addAll(arguments);
            Process process = command.redirectErrorStream(true).start();
            String said = new String(process.getInputStream().readAllBytes(), UTF_8);
            assertThat(process.waitFor()).as(said).isZero();
        }
    }

    private static Answer call(int status, String method, String path, String body) throws Exception {
        Answer answer = served.call(method, path, body);
        assertThat(answer.status()).as(answer.body()).isEqualTo(status);
        return answer;
    }

    private static String awaitMetric(String line) throws Exception {
        Wait.untilAsserted(
                line,
                () -> assertThat(served.getWithoutToken("/metrics").body()).contains(line));
        return served.getWithoutToken("/metrics").body();
    }

    private static Object openApi() throws Exception {
        return new Load(LoadSettings.builder().build())
                .loadFromString(served.getWithoutToken("/openapi.yaml").body());
    }

    @SuppressWarnings("unchecked")
    private static Map<String, Object> at(Object tree, String... keys) {
        Map<String, Object> node = (Map<String, Object>) tree;
        for (String key : keys) {
            node = (Map<String, Object>) node.get(key);
        }
        return node;
    }
}
