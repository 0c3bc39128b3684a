package io.jetcdc.kafka;

import static io.jetcdc.kafka.Fixtures.catchUp;
import static io.jetcdc.kafka.Fixtures.describe;
import static io.jetcdc.testkit.contract.Wait.PATIENCE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.core.HazelcastJsonValue;
import com.hazelcast.jet.pipeline.Pipeline;
import com.hazelcast.map.IMap;
import io.jetcdc.CdcException;
import io.jetcdc.CdcSinks;
import io.jetcdc.ChangeRecord;
import io.jetcdc.ColumnChange;
import io.jetcdc.Operation;
import io.jetcdc.Verification;
import io.jetcdc.kafka.ChangeLogInfo.Phase;
import io.jetcdc.kafka.ChangeLogInfo.State;
import io.jetcdc.kafka.internal.client.Clients;
import io.jetcdc.testkit.contract.TestJob;
import io.jetcdc.testkit.contract.Topic;
import io.jetcdc.testkit.contract.Wait;
import io.jetcdc.testkit.server.KafkaBroker;
import io.jetcdc.testkit.server.Ports;
import io.jetcdc.testkit.server.PostgresServer;
import io.jetcdc.testkit.server.RegistryGateway;
import io.jetcdc.testkit.server.SchemaRegistry;
import io.jetcdc.testkit.server.TcpProxy;
import io.jetcdc.testkit.server.TestCluster;
import io.jetcdc.testkit.server.TestDatabase;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Change logs from PostgreSQL, managed through a client. */
class ChangeLogTest {
    private static final HazelcastInstance CLIENT = Fixtures.cluster().client();

    private final KafkaBroker broker = KafkaBroker.shared();
    private final TestDatabase db = PostgresServer.shared().createDatabase();
    private final ChangeLogs logs = ChangeLogs.of(CLIENT);
    private final String name = Topic.unique("log");
    private final Topic topic = new Topic(broker, name + ".public.orders");
    private final Topic position = new Topic(broker, "jet-cdc." + name + ".position");
    private final ChangeLog orders = Fixtures.changeLog(name, db, "orders");
    private final ChangeLog toKafka = orders.toKafka(broker.address(), MessageFormat.JSON);

    @BeforeEach
    void createTable() {
        db.execute(
                "CREATE TABLE orders (id int PRIMARY KEY, status text, card text)",
                "ALTER TABLE orders REPLICA IDENTITY FULL",
                "INSERT INTO orders VALUES (1, 'new', '4111')");
    }

    @AfterEach
    void removeAll() throws Exception {
        for (ChangeLogInfo info : logs.list()) {
            logs.remove(info.name());
        }
        db.close();
    }

    @Test
    void pauseAndResumeLoseAndRepeatNothingAndRemoveLeavesOnlyTheData() throws Exception {
        assertThat(logs.add(toKafka)).isEmpty();
        catchUp(logs, name);
        Wait.untilAsserted(
                "the metrics",
                () -> assertThat(logs.info(name).progress())
                        .extracting(ChangeLogInfo.Progress::phase, ChangeLogInfo.Progress::records)
                        .containsExactly(Phase.STREAMING, 1L));
        assertThatThrownBy(() -> logs.add(toKafka.withColumns("status"))).hasMessageContaining("already");

        logs.pause(name);
        db.execute("UPDATE orders SET status = 'paid'");
        assertThat(logs.list()).extracting(ChangeLogInfo::state).containsExactly(State.PAUSED);
        assertThat(topic.records()).hasSize(1);
        assertThatThrownBy(() -> logs.control(name)).hasMessageContaining("is paused: resume it first");

        logs.resume(name);
        db.execute("DELETE FROM orders");
        catchUp(logs, name);
        assertThat(topic.records())
                .extracting(record -> record.operation().code())
                .containsExactly("r", "u", "d");
        assertThat(logs.info(name).toString()).doesNotContain(db.password());
        assertThat(position.messages())
                .isNotEmpty()
                .noneMatch(message -> Topic.text(message.value()).contains(db.password()));
        assertThat(serverObjects()).hasSize(2);

        logs.remove(name);
        assertThat(serverObjects()).isEmpty();
        assertThat(position.messages()).isEmpty();
        assertThat(topic.records()).hasSize(3);
        assertThatThrownBy(() -> logs.info(name)).hasMessageContaining("There is no change log '" + name + "'");
    }

    @Test
    void withoutASnapshotThePositionIsInKafkaOnceTheChangeLogIsAdded() throws Exception {
        ChangeLog changes = toKafka.with("source.snapshot", "false");
        assertThat(logs.add(changes.with("checkpoint-interval-ms", "3000"))).isEmpty();
        logs.detach(name);
        db.execute("UPDATE orders SET status = 'paid'");

        assertThat(logs.add(changes)).singleElement().asString().contains("goes on from there");
        catchUp(logs, name);
        assertThat(topic.records()).extracting(ChangeRecord::operation).containsExactly(Operation.UPDATE);
    }

    @Test
    void onlyTheKeyAndTheChosenColumnsLeaveTheSource() throws Exception {
        logs.add(toKafka.withColumns("status"));
        catchUp(logs, name);
        db.execute("UPDATE orders SET card = '5500'", "UPDATE orders SET status = 'paid'", "DELETE FROM orders");
        catchUp(logs, name);

        List<ChangeRecord> records = topic.records();
        assertThat(describe(records))
                .containsExactly(
                        "SYNC {\"id\":1,\"status\":\"new\"}",
                        "UPDATE {\"id\":1,\"status\":\"paid\"}",
                        "DELETE {\"id\":1,\"status\":\"paid\"}");
        assertThat(records.get(1).changedColumns()).containsExactly(new ColumnChange("status", "new", "paid", true));
        assertThat(topic.messages()).noneMatch(message -> ("" + Topic.text(message.value())).contains("card"));
    }

    @Test
    void aDetachedChangeLogGoesOnWithAnotherDefinitionAndRefreshesOnRequest() throws Exception {
        db.execute("CREATE TABLE items (id int PRIMARY KEY)", "INSERT INTO items VALUES (7)");
        logs.add(toKafka);
        catchUp(logs, name);
        logs.detach(name);
        db.execute("INSERT INTO orders VALUES (2, 'new', null)");

        assertThat(logs.add(toKafka.with("source.tables", "orders,items")))
                .singleElement()
                .asString()
                .contains("goes on from there");
        catchUp(logs, name);
        logs.control(name).refresh("public.items", PATIENCE);

        assertThat(topic.records())
                .extracting(record -> record.operation().code())
                .containsExactly("r", "c");
        assertThat(describe(new Topic(broker, name + ".public.items").records()))
                .containsExactly("SYNC {\"id\":7}", "SYNC_BEGIN {}", "SYNC {\"id\":7}", "SYNC_END {}");
    }

    @Test
    void anotherTopicOrOtherColumnsReachTheOldRowsAndSoDoesANewChangeLog() throws Exception {
        db.execute("INSERT INTO orders VALUES (2, 'new', '5500')");
        logs.add(toKafka.withColumns("status"));
        catchUp(logs, name);
        logs.detach(name);
        db.execute("INSERT INTO orders VALUES (3, 'new', null)");
        Topic other = new Topic(broker, name + "-other");
        ChangeLog moved = toKafka.with("kafka.topic", other.name());
        logs.add(moved.withColumns("status"));
        catchUp(logs, name);
        assertThat(rows(other))
                .containsExactlyInAnyOrder(
                        "{\"id\":1,\"status\":\"new\"}",
                        "{\"id\":2,\"status\":\"new\"}",
                        "{\"id\":3,\"status\":\"new\"}");

        logs.detach(name);
        logs.add(moved.withColumns("card"));
        catchUp(logs, name);
        assertThat(rows(other))
                .containsExactlyInAnyOrder(
                        "{\"id\":1,\"card\":\"4111\"}", "{\"id\":2,\"card\":\"5500\"}", "{\"id\":3,\"card\":null}");

        logs.remove(name);
        db.execute("DELETE FROM orders WHERE id > 1");
        logs.add(moved.withColumns("card"));
        catchUp(logs, name);
        assertThat(rows(other)).containsExactly("{\"id\":1,\"card\":\"4111\"}");
    }

    @ParameterizedTest
    @EnumSource(names = {"JSON", "MAXWELL", "DEBEZIUM"})
    void aTopicIsVerifiedWhileRowsChangeAndIsRepaired(MessageFormat format) throws Exception {
        db.execute("INSERT INTO orders SELECT n, 'new', null FROM generate_series(2, 50) n");
        logs.add(orders.toKafka(broker.address(), format).with("kafka.partitions", "2"));
        catchUp(logs, name);

        List<ConsumerRecord<byte[], byte[]>> messages = topic.messages();
        try (KafkaProducer<byte[], byte[]> producer =
                new Clients(Map.of(Clients.SERVERS, broker.address())).producer(null)) {
            for (ConsumerRecord<byte[], byte[]> message : messages) {
                String key = Topic.text(message.key());
                String value = Topic.text(message.value());
                if (key.contains("id\":1}")) {
                    producer.send(new ProducerRecord<>(topic.name(), message.partition(), message.key(), null));
                } else if (key.contains("id\":2}")) {
                    producer.send(new ProducerRecord<>(
                            topic.name(),
                            message.partition(),
                            message.key(),
                            value.replace("\"new\"", "\"old\"").getBytes(UTF_8)));
                    producer.send(new ProducerRecord<>(
                            topic.name(),
                            message.partition(),
                            key.replace("id\":2}", "id\":99}").getBytes(UTF_8),
                            value.replace("id\":2,", "id\":99,").getBytes(UTF_8)));
                }
            }
        }
        AtomicBoolean writing = new AtomicBoolean(true);
        CompletableFuture<Void> writer = CompletableFuture.runAsync(
                () -> {
                    for (int n = 0; writing.get(); n++) {
                        db.execute("UPDATE orders SET card = '" + n + "' WHERE id > 40");
                    }
                },
                task -> new Thread(task).start());
        try {
            assertThat(logs.verify(name, PATIENCE))
                    .isEqualTo(new Verification(
                            List.of("public.orders:{\"id\":1}"),
                            List.of("public.orders:{\"id\":2}"),
                            List.of("public.orders:{\"id\":99}"),
                            true));
            assertThat(logs.repair(name, PATIENCE).isEqual()).isTrue();
        } finally {
            writing.set(false);
            writer.join();
        }
    }

    @Test
    void verifyOfATopicGoesOnAfterALostConnection() throws Exception {
        db.execute("INSERT INTO orders SELECT n, 'new', repeat('x', 200) FROM generate_series(2, 5000) n");
        try (TcpProxy proxy = TcpProxy.to(db.port())) {
            logs.add(ChangeLog.of(
                            name,
                            "postgres://%s@%s:%d/%s".formatted(db.user(), proxy.host(), proxy.port(), db.name()),
                            "orders")
                    .withPassword(db.password())
                    .toKafka(broker.address(), MessageFormat.JSON));
            catchUp(logs, name);
            int connections = proxy.connectionAttempts();
            proxy.disconnectAfter(500_000);

            assertThat(logs.verify(name, PATIENCE).isEqual()).isTrue();
            assertThat(proxy.connectionAttempts()).isGreaterThan(connections + 2);
            logs.remove(name);
        }
    }

    @Test
    void aLostSlotStopsTheChangeLogUntilItMayRefresh() throws Exception {
        logs.add(toKafka);
        catchUp(logs, name);
        logs.pause(name);
        db.execute("DELETE FROM orders", "INSERT INTO orders VALUES (2, 'new', null)");
        String slots = " FROM pg_replication_slots WHERE database = current_database()";
        Wait.until(
                "the slot to be free",
                () -> db.query("SELECT 1" + slots + " AND active").isEmpty());
        db.execute("SELECT pg_drop_replication_slot(slot_name)" + slots);

        assertThatThrownBy(() -> {
                    logs.resume(name);
                    Wait.until("the failure", () -> logs.info(name).state() == State.FAILED);
                    throw new CdcException(logs.info(name).problem());
                })
                .hasMessageContaining("has lost its position");
        logs.detach(name);
        logs.add(toKafka.with("source.refresh-on-lost-position", "true"));
        catchUp(logs, name);

        assertThat(topic.records())
                .extracting(record -> record.operation() + " " + record.key())
                .containsExactly("SYNC {\"id\":1}", "SYNC_BEGIN {}", "SYNC {\"id\":2}", "SYNC_END {}");
    }

    @Test
    void aTableThatAppearsLaterGetsItsTopic() throws Exception {
        logs.add(toKafka.with("source.tables", "public.*"));
        db.execute(
                "UPDATE orders SET status = 'paid'",
                "CREATE TABLE items (id int PRIMARY KEY)",
                "INSERT INTO items VALUES (7)");
        Topic items = new Topic(broker, name + ".public.items");
        items.await(1);
        db.execute("INSERT INTO items VALUES (8)");
        catchUp(logs, name);

        assertThat(items.records())
                .filteredOn(record -> record.operation().isRowChange())
                .extracting(record -> record.key().toMap().get("id"))
                .containsExactly(7, 8);
    }

    @Test
    void aSchemaThatTheRegistryRejectsStopsTheChangeLogAndLosesNothing() throws Exception {
        try (RegistryGateway registry = SchemaRegistry.shared().gateway()) {
            String subject = topic.name() + "-value";
            logs.add(
                    orders.toKafka(broker.address(), MessageFormat.AVRO).with("kafka.schema-registry", registry.url()));
            catchUp(logs, name);
            registry.failNext(1);
            db.execute("ALTER TABLE orders ADD COLUMN total int", "UPDATE orders SET total = 5");
            catchUp(logs, name);
            assertThat(SchemaRegistry.shared().versions(subject)).hasSize(2);

            db.execute(
                    "UPDATE orders SET total = 6",
                    "ALTER TABLE orders ALTER COLUMN total TYPE text",
                    "UPDATE orders SET total = 'seven'");
            Wait.until("the failure", () -> logs.info(name).state() == State.FAILED);
            assertThat(logs.info(name).problem())
                    .startsWith("The schema registry rejects")
                    .contains("the column 'total' changed from int to string", subject)
                    .doesNotContain("\tat ");

            SchemaRegistry.shared().allowAnyChange(subject);
            logs.resume(name);
            catchUp(logs, name);
            List<ChangeRecord> records = topic.records(Map.of("schema.registry.url", registry.url()));
            assertThat(records)
                    .filteredOn(record -> record.operation() == Operation.UPDATE)
                    .extracting(record -> record.value().toMap().get("total"))
                    .containsExactly(5, 6, "seven");
            // Converting a column has the table read again, at no fixed place among the changes.
            assertThat(records)
                    .extracting(ChangeRecord::operation)
                    .filteredOn(operation -> operation != Operation.UPDATE)
                    .endsWith(Operation.SYNC, Operation.SYNC_END);
            assertThat(records)
                    .filteredOn(record -> record.operation() != Operation.SYNC_END)
                    .extracting(record -> record.value().toMap().get("total"))
                    .endsWith("seven");
        }
    }

    @Test
    void aBadSetUpIsRefusedAndLeavesNothingBehind() {
        assertRefused(toKafka.withPassword("wr0ng"), "password");
        assertRefused(toKafka.with("source.tables", "ordres"), "matches no table");
        assertRefused(toKafka.withColumns("status", "totl"), "totl' matches no column of a captured table");
        assertRefused(
                orders.toKafka(Ports.HOST + ":" + Ports.free(), MessageFormat.JSON)
                        .with("kafka.properties.default.api.timeout.ms", "300"),
                "check the address");
        try (RegistryGateway registry = SchemaRegistry.shared().gateway()) {
            registry.requireLogin("cdc:right");
            assertRefused(
                    orders.toKafka(broker.address(), MessageFormat.AVRO)
                            .with("kafka.schema-registry", registry.url())
                            .with("kafka.properties.basic.auth.user.info", "cdc:wr0ng"),
                    "does not accept the login");
        }
        assertThat(serverObjects()).isEmpty();
        assertThat(logs.list()).isEmpty();
    }

    @Test
    void aMapHoldsJsonByKeyAndIsVerifiedAndRepaired() throws Exception {
        db.execute("INSERT INTO orders VALUES (2, 'new', null)");
        logs.add(orders.toMap(name).withColumns("orders.status"));
        catchUp(logs, name);
        IMap<Object, HazelcastJsonValue> map = CLIENT.getMap(name);
        assertThat(map.get(1L).getValue()).isEqualTo("{\"id\":1,\"status\":\"new\"}");

        logs.pause(name);
        db.execute("UPDATE orders SET status = 'paid'");
        logs.resume(name);
        catchUp(logs, name);
        map.set(3L, map.remove(1L));
        map.set(2L, new HazelcastJsonValue("{}"));

        assertThat(logs.verify(name, PATIENCE))
                .isEqualTo(new Verification(List.of(1L), List.of(2L), List.of(3L), true));
        assertThat(logs.repair(name, PATIENCE).isEqual()).isTrue();
        assertThat(map.keySet()).containsExactlyInAnyOrder(1L, 2L);
        assertThat(map.get(2L).getValue()).isEqualTo("{\"id\":2,\"status\":\"paid\"}");
    }

    @Test
    void aRemoteMapOfSeveralTablesHasKeysThatNameTheirTable() throws Exception {
        db.execute(
                "CREATE TABLE items (id int, kind text, PRIMARY KEY (id, kind))", "INSERT INTO items VALUES (1, 'a')");
        try (TestCluster remote = TestCluster.start(1)) {
            IMap<Object, Object> map = remote.member().getMap("shop");
            map.set("left over", new HazelcastJsonValue("{}"));
            List<String> warnings = logs.add(Fixtures.changeLog(name, db, "orders", "items")
                    .toMap("shop")
                    .with(
                            "map.cluster",
                            remote.name() + "@" + remote.addresses().get(0)));
            catchUp(logs, name);

            assertThat(warnings).isEmpty();
            assertThat(logs.verify(name, PATIENCE).isEqual()).isTrue();
            assertThat(map.keySet()).containsExactlyInAnyOrder("public.orders:[1]", "public.items:[1,\"a\"]");
            logs.remove(name);
        }
    }

    @Test
    void shardsThatReachOneMapThroughKafkaLeaveEachOthersEntriesAlone() throws Exception {
        String second = name + "b";
        try (TestDatabase other = PostgresServer.shared().createDatabase()) {
            other.execute("CREATE TABLE orders (id int PRIMARY KEY)", "INSERT INTO orders VALUES (11), (12)");
            logs.add(toKafka);
            logs.add(Fixtures.changeLog(second, other, "orders").toKafka(broker.address(), MessageFormat.JSON));
            catchUp(logs, name);
            catchUp(logs, second);
            Pipeline pipeline = Pipeline.create();
            pipeline.readFrom(KafkaCdcSources.kafka(broker.address(), name + "b?\\.public\\.orders")
                            .build())
                    .withoutTimestamps()
                    .writeTo(CdcSinks.map(name, record -> record.key().toMap().get("id"), ChangeRecord::table));
            try (TestJob job = new TestJob(Fixtures.cluster(), pipeline)) {
                job.await("both shards", () -> CLIENT.getMap(name).size() == 3);

                // Each is its change log's first refresh, and removes rows that the log never showed going.
                db.execute("ALTER TABLE orders ALTER id TYPE int USING id + 1");
                other.execute("ALTER TABLE orders ALTER id TYPE int USING id + 10");

                job.await("both refreshes", () -> CLIENT.getMap(name).keySet().equals(Set.of(2, 21, 22)));
            }
            logs.remove(second);
        }
    }

    @Test
    void twoTablesOfOneNameCannotOverwriteEachOtherInAMap() {
        db.execute(
                "CREATE SCHEMA old",
                "CREATE TABLE old.orders (id int PRIMARY KEY)",
                "INSERT INTO old.orders VALUES (1)");

        assertThatThrownBy(() -> {
                    logs.add(orders.toMap(name));
                    Wait.until("the failure", () -> logs.info(name).state() == State.FAILED);
                    logs.resume(name);
                })
                .hasMessageContaining("whose keys would clash");
    }

    private static List<String> rows(Topic topic) {
        return topic.byKey().values().stream()
                .map(value -> new ChangeRecordDeserializer()
                        .deserialize(topic.name(), value)
                        .value()
                        .toJson())
                .toList();
    }

    private void assertRefused(ChangeLog changeLog, String reason) {
        assertThatThrownBy(() -> logs.add(changeLog))
                .isInstanceOf(CdcException.class)
                .hasMessageContaining(reason)
                .hasMessageNotContaining("wr0ng");
    }

    private List<List<String>> serverObjects() {
        return db.query("SELECT slot_name FROM pg_replication_slots WHERE database = current_database()"
                + " UNION ALL SELECT pubname FROM pg_publication");
    }
}
