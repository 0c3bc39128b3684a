package io.jetcdc.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import io.jetcdc.kafka.internal.client.Topics;
import io.jetcdc.testkit.contract.TestJob;
import io.jetcdc.testkit.contract.Topic;
import io.jetcdc.testkit.contract.Wait;
import io.jetcdc.testkit.server.KafkaBroker;
import io.jetcdc.testkit.server.PostgresServer;
import io.jetcdc.testkit.server.TestDatabase;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.server.policy.CreateTopicPolicy;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.kstream.Materialized;
import org.apache.kafka.streams.state.Stores;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Our topics with Kafka Streams, and on a broker that is as strict as a managed one. */
@Tag("tools")
class KafkaToolsTest {
    private final TestDatabase db = PostgresServer.shared().createDatabase();
    private final String name = Topic.unique("tools");

    @AfterEach
    void dropDatabase() {
        db.close();
    }

    @Test
    void aStreamsJoinByForeignKeyFindsEveryMatch(@TempDir Path state) throws Exception {
        db.execute(
                "CREATE TABLE customers (id int PRIMARY KEY)",
                "CREATE TABLE orders (id int PRIMARY KEY, customer int)",
                "INSERT INTO customers SELECT generate_series(0, 99)",
                "INSERT INTO orders SELECT n, n % 100 FROM generate_series(1, 2000) n");
        Fixtures.write(
                        Fixtures.source(name, db),
                        Fixtures.sink(name, MessageFormat.JSON).setPartitions(6))
                .close();
        StreamsBuilder builder = new StreamsBuilder();
        Set<String> joined = ConcurrentHashMap.newKeySet();
        builder.<String, String>table(name + ".public.orders", Materialized.as(Stores.inMemoryKeyValueStore("orders")))
                .join(
                        builder.<String, String>table(
                                name + ".public.customers", Materialized.as(Stores.inMemoryKeyValueStore("customers"))),
                        order -> order.replaceFirst(".*\"customer\":(\\d+).*", "{\"id\":$1}"),
                        (order, customer) -> customer)
                .toStream()
                .foreach((order, customer) -> joined.add(order));
        Properties config = new Properties();
        config.putAll(Map.of(
                "application.id",
                name,
                "bootstrap.servers",
                KafkaBroker.shared().address(),
                "state.dir",
                state.toString(),
                "isolation.level",
                "read_committed",
                "commit.interval.ms",
                "100",
                "default.key.serde",
                Serdes.StringSerde.class,
                "default.value.serde",
                Serdes.StringSerde.class,
                "default.dsl.store",
                "in_memory",
                "dsl.store.suppliers.class",
                "org.apache.kafka.streams.state.BuiltInDslStoreSuppliers$InMemoryDslStoreSuppliers"));
        try (KafkaStreams streams = new KafkaStreams(builder.build(config), config)) {
            streams.start();
            Wait.until("every order's customer", () -> joined.size() == 2_000);
        }
    }

    @Test
    void aBrokerThatRefusesMostSettingsOfTopicsIsWrittenTo() throws Exception {
        db.execute("CREATE TABLE a (id int PRIMARY KEY)", "INSERT INTO a VALUES (1)");
        try (KafkaBroker broker =
                        KafkaBroker.create(Map.of("create.topic.policy.class.name", FewSettings.class.getName()));
                Admin admin = Fixtures.admin(broker);
                TestJob job = Fixtures.write(Fixtures.source(name, db), KafkaCdcSinks.kafka(name, broker.address()))) {
            assertThat(new Topic(broker, name + ".public.a").await(1)).hasSize(1);
            assertThat(List.of(name + ".public.a", "jet-cdc." + name + ".position"))
                    .allMatch(
                            topic -> Topics.setting(admin, topic, Topics.POLICY).equals("compact"));
        }
    }

    /** Refuses what MSK Serverless does not let its users set. */
    public static final class FewSettings implements CreateTopicPolicy {
        @Override
        public void validate(RequestMetadata request) {
            if (!request.topic().startsWith("__")
                    && !Set.of("cleanup.policy", "retention.ms")
                            .containsAll(request.configs().keySet())) {
                throw new PolicyViolationException(
                        "Not editable: " + request.configs().keySet());
            }
        }

        @Override
        public void configure(Map<String, ?> settings) {}

        @Override
        public void close() {}
    }
}
