package io.jetcdc.testkit.server;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A real schema registry, Apicurio's, in a JVM of its own. It serves Confluent's API, with that one's default compatibility. */
public final class SchemaRegistry {
    private static @Nullable SchemaRegistry shared;

    private final Rest rest;

    private SchemaRegistry() throws IOException {
        int port = Ports.free();
        Path jar = Programs.unpacked("apicurio-registry-app").resolve("apicurio-registry-app-2.3.1.Final-runner.jar");
        LocalProcess process = new LocalProcess(
                Files.createTempDirectory("jet-cdc-registry"),
                port,
                Programs.java(
                        "-Xmx512m",
                        "-XX:+UseSerialGC",
                        "-Dquarkus.http.host=" + Ports.HOST,
                        "-Dquarkus.http.port=" + port,
                        "-Dregistry.rules.global.compatibility=BACKWARD",
                        "-jar",
                        jar.toString()),
                "KILL");
        rest = new Rest("http://" + Ports.HOST + ":" + port + "/apis/ccompat/v6");
        process.start();
        Programs.awaitReady("The schema registry", process, () -> rest.answers("/subjects"));
    }

    /** This JVM's one registry. Tests use subjects of their own. */
    public static synchronized SchemaRegistry shared() {
        if (shared == null) {
            shared = Unchecked.get(SchemaRegistry::new);
        }
        return shared;
    }

    public String url() {
        return rest.url();
    }

    /** Returns the schema with the id that a message bears. */
    public String schema(int id) {
        return schemaAt("/schemas/ids/" + id);
    }

    public List<String> versions(String subject) {
        String path = "/subjects/" + subject + "/versions";
        return ((List<?>) rest.call("GET", path, null))
                .stream().map(version -> schemaAt(path + "/" + version)).toList();
    }

    /** Returns the id of a schema, which it registers. */
    public int register(String subject, String schema) {
        return (Integer) Objects.requireNonNull(
                ((Map<?, ?>) rest.call("POST", "/subjects/" + subject + "/versions", Map.of("schema", schema)))
                        .get("id"));
    }

    /** Sets a subject's compatibility to NONE. */
    public void allowAnyChange(String subject) {
        // Through Confluent's API this version only deletes the subject's rule, so that the global one holds.
        new Rest(rest.url().replace("/ccompat/v6", "/registry/v2"))
                .call(
                        "POST",
                        "/groups/default/artifacts/" + subject + "/rules",
                        Map.of("type", "COMPATIBILITY", "config", "NONE"));
    }

    /** Starts a proxy in front of it. */
    public RegistryGateway gateway() {
        return Unchecked.get(() -> new RegistryGateway(rest));
    }

    private String schemaAt(String path) {
        return String.valueOf(((Map<?, ?>) rest.call("GET", path, null)).get("schema"));
    }
}
