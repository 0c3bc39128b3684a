package io.jetcdc.testkit.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.Schema;
import org.apache.avro.SchemaCompatibility;
import org.jspecify.annotations.Nullable;

/**
 * Stands in for a schema registry: the part of its REST API that Jet CDC calls, with the default compatibility, BACKWARD,
 * as Avro's own library judges it. A module that uses it depends on Avro itself.
 */
public final class RegistryStandIn implements AutoCloseable {
    private static final ObjectMapper JSON = new ObjectMapper();

    private record Answer(int status, Object body) {
        static Answer error(int status, int code, String message) {
            return new Answer(status, Map.of("error_code", code, "message", message));
        }
    }

    private final HttpServer server;
    private final List<String> schemas = new ArrayList<>();
    private final Map<String, List<Schema>> subjects = new HashMap<>();
    private final Set<String> unchecked = new HashSet<>();
    private @Nullable String authorization;
    private int failures;

    private RegistryStandIn() throws IOException {
        server = HttpServer.create(new InetSocketAddress(Ports.HOST, 0), 0);
        server.createContext("/", this::handle);
        server.start();
    }

    public static RegistryStandIn start() {
        return Unchecked.get(RegistryStandIn::new);
    }

    public String url() {
        return "http://" + Ports.HOST + ":" + server.getAddress().getPort();
    }

    /** Returns the schema with the id that a message bears. */
    public synchronized Schema schema(int id) {
        return new Schema.Parser().parse(schemas.get(id - 1));
    }

    public synchronized List<Schema> versions(String subject) {
        return List.copyOf(subjects.getOrDefault(subject, List.of()));
    }

    /** Sets a subject's compatibility to NONE. */
    public synchronized void allowAnyChange(String subject) {
        unchecked.add(subject);
    }

    /** Takes {@code user:password}. */
    public synchronized void requireLogin(String userInfo) {
        authorization = "Basic " + Base64.getEncoder().encodeToString(userInfo.getBytes(UTF_8));
    }

    /** Answers so many requests with HTTP 500. */
    public synchronized void failNext(int requests) {
        failures = requests;
    }

    @Override
    public void close() {
        server.stop(0);
    }

    private void handle(HttpExchange exchange) throws IOException {
        try (exchange) {
            Answer answer =
                    answer(exchange, new String(exchange.getRequestBody().readAllBytes(), UTF_8));
            byte[] body = JSON.writeValueAsBytes(answer.body);
            exchange.getResponseHeaders().set("Content-Type", "application/vnd.schemaregistry.v1+json");
            exchange.sendResponseHeaders(answer.status, body.length);
            exchange.getResponseBody().write(body);
        }
    }

    private synchronized Answer answer(HttpExchange exchange, String body) throws IOException {
        String request =
                exchange.getRequestMethod() + " " + exchange.getRequestURI().getPath();
        String[] parts = request.split("/", -1);
        if (authorization != null
                && !authorization.equals(exchange.getRequestHeaders().getFirst("Authorization"))) {
            return Answer.error(401, 401, "Unauthorized");
        } else if (failures > 0) {
            failures--;
            return Answer.error(500, 50001, "Error in the backend data store");
        } else if (request.equals("GET /schemas/types")) {
            return new Answer(200, List.of("AVRO"));
        } else if (request.matches("GET /schemas/ids/\\d{1,9}")) {
            int id = Integer.parseInt(parts[3]);
            return id < 1 || id > schemas.size()
                    ? Answer.error(404, 40403, "Schema not found")
                    : new Answer(200, Map.of("schema", schemas.get(id - 1)));
        } else if (request.matches("POST /subjects/[^/]+/versions")) {
            return register(parts[2], JSON.readTree(body).path("schema").asText());
        } else if (request.matches("GET /subjects/[^/]+/versions/latest")) {
            return latest(parts[2]);
        }
        return Answer.error(404, 404, "HTTP 404 Not Found");
    }

    private Answer register(String subject, String text) {
        Schema schema;
        try {
            schema = new Schema.Parser().parse(text);
        } catch (AvroRuntimeException e) {
            return Answer.error(422, 42201, "Invalid schema");
        }
        List<Schema> versions = subjects.computeIfAbsent(subject, first -> new ArrayList<>());
        if (!versions.contains(schema)) {
            if (!versions.isEmpty()
                    && !unchecked.contains(subject)
                    && !canRead(schema, versions.get(versions.size() - 1))) {
                return Answer.error(409, 409, "Schema being registered is incompatible with an earlier schema");
            }
            versions.add(schema);
        }
        return new Answer(200, Map.of("id", idOf(schema)));
    }

    private Answer latest(String subject) {
        List<Schema> versions = versions(subject);
        if (versions.isEmpty()) {
            return Answer.error(404, 40401, "Subject not found");
        }
        Schema last = versions.get(versions.size() - 1);
        return new Answer(
                200,
                Map.of("subject", subject, "version", versions.size(), "id", idOf(last), "schema", last.toString()));
    }

    private int idOf(Schema schema) {
        if (!schemas.contains(schema.toString())) {
            schemas.add(schema.toString());
        }
        return schemas.indexOf(schema.toString()) + 1;
    }

    private static boolean canRead(Schema reader, Schema writer) {
        return SchemaCompatibility.checkReaderWriterCompatibility(reader, writer)
                        .getType()
                == SchemaCompatibility.SchemaCompatibilityType.COMPATIBLE;
    }
}
