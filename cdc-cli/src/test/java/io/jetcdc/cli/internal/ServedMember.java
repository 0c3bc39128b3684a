package io.jetcdc.cli.internal;

import com.hazelcast.core.HazelcastInstance;
import io.jetcdc.internal.model.json.JsonDocuments;
import io.jetcdc.testkit.contract.Wait;
import io.jetcdc.testkit.server.Ports;
import io.jetcdc.testkit.server.PostgresServer;
import io.jetcdc.testkit.server.TestCluster;
import io.jetcdc.testkit.server.TestDatabase;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** A member that serves HTTP, a database for it, and a client of its API. */
final class ServedMember implements AutoCloseable {
    final TestDatabase db = PostgresServer.shared().createDatabase();
    final String token;
    private final TestCluster cluster = TestCluster.start(1);
    private final MemberService service;
    private final HttpClient http = HttpClient.newHttpClient();

    record Answer(int status, String body) {
        @SuppressWarnings("unchecked")
        Map<String, Object> json() {
            return (Map<String, Object>) JsonDocuments.parse(body);
        }
    }

    ServedMember(Path state) throws IOException, InterruptedException {
        service = new MemberService(state, state.resolve("keys"), Integer.toString(Ports.free()), null);
        service.start(cluster.member());
        token = Files.readString(state.resolve("token")).strip();
    }

    HazelcastInstance member() {
        return cluster.member();
    }

    URI uri() {
        return service.uri();
    }

    String url(int port) {
        return "postgres://%s@%s:%d/%s".formatted(db.user(), db.host(), port, db.name());
    }

    /** Returns a change log to the map of its own name, as JSON that is indented with tabs. */
    String definition(String name, int port, String tables) {
        return """
                {
                \t"name": "%s", "checkpoint-interval-ms": 100, "map": {"name": "%s"},
                \t"source": {"url": "%s", "password": "%s", "tables": ["%s"]}
                }""".formatted(name, name, url(port), db.password(), tables);
    }

    Answer call(String method, String path, String body) throws IOException, InterruptedException {
        return send(HttpRequest.newBuilder(uri().resolve(path))
                .header("Authorization", "Bearer " + token)
                .method(method, BodyPublishers.ofString(body)));
    }

    Answer getWithoutToken(String path) throws IOException, InterruptedException {
        return send(HttpRequest.newBuilder(uri().resolve(path)));
    }

    Answer send(HttpRequest.Builder request) throws IOException, InterruptedException {
        HttpResponse<String> response = http.send(request.build(), HttpResponse.BodyHandlers.ofString());
        return new Answer(response.statusCode(), response.body());
    }

    /** Makes a paused change log fail when it is resumed. */
    void dropSlot(String name) {
        String slot = " FROM pg_replication_slots WHERE slot_name = 'jet_cdc_changelog_" + name + "_" + db.name() + "'";
        Wait.until(
                "the slot to be free",
                () -> !db.query("SELECT 1" + slot + " AND NOT active").isEmpty());
        db.execute("SELECT pg_drop_replication_slot(slot_name)" + slot);
    }

    @Override
    public void close() {
        service.close();
        cluster.close();
        db.close();
    }
}
