package io.jetcdc.testkit.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/**
 * A real Kafka broker (KRaft, on loopback) in a JVM of its own. It runs from this JVM's class path, so a module that
 * uses it depends on {@code org.apache.kafka:kafka_2.13} itself and the others are spared that weight.
 */
public final class KafkaBroker implements AutoCloseable {

    /** The login of the listener that {@link #createSecured} adds. */
    public static final String USER = "cdc";

    public static final String PASSWORD = "kafka-Pa55word";

    private static final String CLUSTER_ID = "amV0LWNkYy10ZXN0a2l0IQ";
    private static final String STARTED = "Kafka Server started";
    private static @Nullable KafkaBroker shared;

    private final int port = Ports.free();
    private final int securePort = Ports.free();
    private final LocalProcess process;

    private KafkaBroker(List<String> features, @Nullable TlsMaterial tls, Map<String, String> settings)
            throws Exception {
        if (KafkaBroker.class.getResource("/kafka/Kafka.class") == null) {
            throw new IllegalStateException("Add org.apache.kafka:kafka_2.13 to this module's dependencies");
        }
        Path folder = Files.createTempDirectory("jet-cdc-kafka");
        Properties config = config(folder, tls);
        config.putAll(settings);
        Path file = folder.resolve("server.properties");
        try (Writer out = Files.newBufferedWriter(file, UTF_8)) {
            config.store(out, null);
        }
        Path logging = Files.writeString(folder.resolve("logging.properties"), """
                handlers=java.util.logging.ConsoleHandler
                .level=WARNING
                kafka.server.KafkaRaftServer.level=INFO
                """);
        List<String> format =
                java(logging, "kafka.tools.StorageTool", "format", "-t", CLUSTER_ID, "-c", file.toString());
        format.addAll(features);
        Commands.run(format);
        process = new LocalProcess(folder, port, java(logging, "kafka.Kafka", file.toString()), "KILL");
        start();
    }

    /** This JVM's one broker. Tests use topics of their own and leave it running. */
    public static synchronized KafkaBroker shared() {
        if (shared == null) {
            shared = create();
        }
        return shared;
    }

    /** Starts a private broker. */
    public static KafkaBroker create() {
        return create(Map.of());
    }

    /** Starts a private broker with further settings. */
    public static KafkaBroker create(Map<String, String> settings) {
        return Unchecked.get(() -> new KafkaBroker(List.of(), null, settings));
    }

    /** Starts a private broker that speaks the transaction protocol of Kafka 3. */
    public static KafkaBroker createWithOldTransactions() {
        return Unchecked.get(() -> new KafkaBroker(List.of("--feature", "transaction.version=0"), null, Map.of()));
    }

    /** Starts a private broker that also listens at {@link #secureAddress()}, for SASL/PLAIN over TLS. */
    public static KafkaBroker createSecured(TlsMaterial tls) {
        return Unchecked.get(() -> new KafkaBroker(List.of(), tls, Map.of()));
    }

    /** Returns {@code host:port} of the plain listener. */
    public String address() {
        return Ports.HOST + ":" + port;
    }

    public String secureAddress() {
        return Ports.HOST + ":" + securePort;
    }

    /** Starts a broker that was stopped or killed, with its ports and data, and waits until it serves. */
    public void start() {
        long before = starts();
        process.start();
        Programs.awaitReady("Kafka", process, () -> starts() > before);
    }

    /** Ends the broker in order. */
    public void stop() {
        process.stop("TERM");
    }

    /** Ends the broker without warning. */
    public void kill() {
        process.stop("KILL");
    }

    public String log() {
        return process.log();
    }

    /** Ends a private broker and deletes its data. The shared one stays until the JVM ends. */
    @Override
    public void close() {
        if (this != shared) {
            process.destroy();
        }
    }

    private static List<String> java(Path logging, String... mainAndArguments) {
        List<String> command = Programs.java(
                "-Xmx1g",
                "-XX:+UseSerialGC",
                "-Djava.util.logging.config.file=" + logging,
                "-cp",
                Programs.classPath());
        command.addAll(List.of(mainAndArguments));
        return command;
    }

    private long starts() {
        try {
            return log().lines().filter(line -> line.contains(STARTED)).count();
        } catch (IllegalStateException noLogYet) {
            return 0;
        }
    }

    private Properties config(Path folder, @Nullable TlsMaterial tls) {
        String controller = Ports.HOST + ":" + Ports.free();
        String listeners = "PLAINTEXT://" + address() + (tls == null ? "" : ",SASL_SSL://" + secureAddress());
        Properties config = new Properties();
        config.put("process.roles", "broker,controller");
        config.put("node.id", "1");
        config.put("log.dirs", folder.resolve("data").toString());
        config.put("listeners", listeners + ",CONTROLLER://" + controller);
        config.put("advertised.listeners", listeners);
        config.put("listener.security.protocol.map", "PLAINTEXT:PLAINTEXT,SASL_SSL:SASL_SSL,CONTROLLER:PLAINTEXT");
        config.put("controller.listener.names", "CONTROLLER");
        config.put("controller.quorum.voters", "1@" + controller);
        config.put("auto.create.topics.enable", "false");
        config.put("group.initial.rebalance.delay.ms", "0");
        config.put("log.cleaner.dedupe.buffer.size", "4194304");
        config.put("log.cleaner.backoff.ms", "200");
        config.put("transaction.abort.timed.out.transaction.cleanup.interval.ms", "1000");
        for (String one : List.of(
                "offsets.topic.replication.factor",
                "offsets.topic.num.partitions",
                "transaction.state.log.replication.factor",
                "transaction.state.log.min.isr",
                "transaction.state.log.num.partitions")) {
            config.put(one, "1");
        }
        if (tls != null) {
            config.put("sasl.enabled.mechanisms", "PLAIN");
            config.put(
                    "listener.name.sasl_ssl.plain.sasl.jaas.config",
                    "org.apache.kafka.common.security.plain.PlainLoginModule required user_" + USER + "=\"" + PASSWORD
                            + "\";");
            config.put("ssl.keystore.type", "PKCS12");
            config.put("ssl.keystore.location", tls.server().keyStore().toString());
            config.put("ssl.keystore.password", TlsMaterial.STORE_PASSWORD);
        }
        return config;
    }
}
