package io.jetcdc.distribution;

import static org.assertj.core.api.Assertions.assertThat;

import io.jetcdc.ChangeRecord;
import io.jetcdc.kafka.ChangeRecordDeserializer;
import io.jetcdc.testkit.contract.Wait;
import io.jetcdc.testkit.server.KafkaBroker;
import io.jetcdc.testkit.server.Ports;
import io.jetcdc.testkit.server.RegistryGateway;
import io.jetcdc.testkit.server.SchemaRegistry;
import io.jetcdc.testkit.server.TestDatabase;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Avro, YAML and compression as they are packed into the Kafka jar. */
class ChangeLogIT {
    @TempDir
    Path folder;

    @Test
    void aCommandMakesAMemberWriteATableToKafkaInAvro() throws Exception {
        try (TestDatabase database = Servers.customers(Servers.of("postgres"));
                RegistryGateway registry = SchemaRegistry.shared().gateway();
                Installation installation = Installation.ofJetCdc(folder)) {
            installation.keepOnly("core", "postgres", "kafka", "changelog");
            String port = Integer.toString(Ports.free());
            Installation.Run member = installation.start("", "member", "--port", port);
            try (KafkaBroker broker = KafkaBroker.create()) {
                member.prints("is STARTED");
                String add = "changelog add crm --source %s --table customers --kafka %s --format avro"
                        + " --schema-registry %s --cluster %s:%s";
                String[] arguments = add.formatted(
                                Servers.url("postgres", database), broker.address(), registry.url(), Ports.HOST, port)
                        .split(" ");

                assertThat(installation
                                .start(database.password(), arguments)
                                .exitsWith(0)
                                .out())
                        .startsWith("crm is running");
                assertThat(read(broker, registry, 2))
                        .containsExactlyInAnyOrder(
                                "{\"id\":1,\"full_name\":\"Ada\"}", "{\"id\":2,\"full_name\":\"Zoë\"}");
                assertThat(member.err()).doesNotContain(database.password());
            }
        }
    }

    @Test
    void oneToAMapNeedsNoKafkaJar() throws Exception {
        try (TestDatabase database = Servers.customers(Servers.of("postgres"));
                Installation installation = Installation.ofJetCdc(folder)) {
            installation.keepOnly("core", "postgres", "changelog");
            String port = Integer.toString(Ports.free());
            installation.start("", "member", "--port", port).prints("is STARTED");
            String cluster = " --cluster " + Ports.HOST + ":" + port;
            String add =
                    "changelog add crm --source " + Servers.url("postgres", database) + " --table customers --map crm";
            installation.start(database.password(), (add + cluster).split(" ")).exitsWith(0);
            assertThat(installation
                            .start("", ("verify crm" + cluster).split(" "))
                            .exitsWith(0)
                            .out())
                    .contains("equals the database");
        }
    }

    private static List<String> read(KafkaBroker broker, RegistryGateway registry, int count) {
        Map<String, Object> properties = Map.of(
                "bootstrap.servers",
                broker.address(),
                "schema.registry.url",
                registry.url(),
                "isolation.level",
                "read_committed",
                "auto.offset.reset",
                "earliest",
                "key.deserializer",
                ByteArrayDeserializer.class,
                "value.deserializer",
                ChangeRecordDeserializer.class);
        List<String> rows = new ArrayList<>();
        try (KafkaConsumer<byte[], ChangeRecord> consumer = new KafkaConsumer<>(properties)) {
            consumer.assign(List.of(new TopicPartition("crm.public.customers", 0)));
            Wait.until("the rows", () -> {
                consumer.poll(Duration.ofMillis(100))
                        .forEach(message -> rows.add(message.value().value().toJson()));
                return rows.size() >= count;
            });
        }
        return rows;
    }
}
