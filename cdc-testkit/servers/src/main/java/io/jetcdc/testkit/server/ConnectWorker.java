package io.jetcdc.testkit.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Collectors;

/**
 * A real standalone worker of Kafka Connect, in a JVM of its own. Like the {@link KafkaBroker} it runs from this JVM's class
 * path, so a module that uses it depends on {@code connect-runtime} and the connectors itself.
 */
public final class ConnectWorker implements AutoCloseable {
    private final LocalProcess process;
    private final Rest rest;

    private ConnectWorker(KafkaBroker broker, String heap, List<Path> plugins) throws IOException {
        int port = Ports.free();
        Path folder = Files.createTempDirectory("jet-cdc-connect");
        rest = new Rest("http://" + Ports.HOST + ":" + port);
        Properties config = new Properties();
        config.putAll(Map.of(
                "bootstrap.servers",
                broker.address(),
                "listeners",
                rest.url(),
                "key.converter",
                "org.apache.kafka.connect.json.JsonConverter",
                "value.converter",
                "org.apache.kafka.connect.json.JsonConverter",
                "offset.storage.file.filename",
                folder.resolve("offsets").toString(),
                "offset.flush.interval.ms",
                "1000",
                "consumer.isolation.level",
                "read_committed",
                "plugin.discovery",
                "service_load"));
        if (!plugins.isEmpty()) {
            config.put("plugin.path", plugins.stream().map(Path::toString).collect(Collectors.joining(",")));
        }
        Path file = folder.resolve("worker.properties");
        try (Writer out = Files.newBufferedWriter(file, UTF_8)) {
            config.store(out, null);
        }
        Path logging = Files.writeString(
                folder.resolve("logging.properties"), "handlers=java.util.logging.ConsoleHandler\n.level=WARNING\n");
        process = new LocalProcess(
                folder,
                port,
                Programs.java(
                        "-Xms" + heap,
                        "-Xmx" + heap,
                        "-Duser.timezone=UTC",
                        "-Djava.util.logging.config.file=" + logging,
                        "-cp",
                        Programs.classPath(),
                        "org.apache.kafka.connect.cli.ConnectStandalone",
                        file.toString()),
                "KILL");
        process.start();
        Programs.awaitReady("Kafka Connect", process, () -> rest.answers("/health"));
    }

    /** Starts a worker with a heap such as {@code 1g}, and with folders that each hold plug-ins. */
    public static ConnectWorker start(KafkaBroker broker, String heap, Path... plugins) {
        return Unchecked.get(() -> new ConnectWorker(broker, heap, List.of(plugins)));
    }

    /** Returns the settings of Debezium's connector for a database. It creates its topics, as our sink does. */
    public Map<String, String> debezium(String prefix, TestDatabase database) {
        Map<String, String> config = new HashMap<>(Map.of(
                "topic.prefix",
                prefix,
                "database.hostname",
                database.host(),
                "database.port",
                "" + database.port(),
                "database.user",
                database.user(),
                "database.password",
                database.password(),
                "topic.creation.default.partitions",
                "1",
                "topic.creation.default.replication.factor",
                "1"));
        config.putAll(
                database.server() instanceof PostgresServer
                        ? Map.of(
                                "connector.class",
                                "io.debezium.connector.postgresql.PostgresConnector",
                                "database.dbname",
                                database.name(),
                                "plugin.name",
                                "pgoutput",
                                "slot.name",
                                prefix,
                                "publication.name",
                                prefix,
                                "publication.autocreate.mode",
                                "filtered")
                        : Map.of(
                                "connector.class",
                                "io.debezium.connector.mysql.MySqlConnector",
                                "database.include.list",
                                database.name(),
                                "database.server.id",
                                "" + (1 + Math.abs(prefix.hashCode() % 1_000_000)),
                                "schema.history.internal",
                                "io.debezium.relational.history.MemorySchemaHistory",
                                "include.schema.changes",
                                "false"));
        return config;
    }

    public void add(String name, Map<String, String> config) {
        rest.call("POST", "/connectors", Map.of("name", name, "config", config));
    }

    public void remove(String name) {
        rest.call("DELETE", "/connectors/" + name, null);
    }

    /** Throws if a connector or one of its tasks has failed. */
    public void checkAlive(String name) {
        String status = Unchecked.get(
                () -> rest.send("GET", "/connectors/" + name + "/status", "").body());
        if (status.contains("\"FAILED\"")) {
            throw new IllegalStateException(status);
        }
    }

    /** Returns the CPU time that the worker has used. */
    public Duration cpu() {
        return process.cpu();
    }

    @Override
    public void close() {
        process.destroy();
    }
}
