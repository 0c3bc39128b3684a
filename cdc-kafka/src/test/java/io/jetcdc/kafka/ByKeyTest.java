package io.jetcdc.kafka;

import static io.jetcdc.kafka.Fixtures.catchUp;
import static io.jetcdc.kafka.Fixtures.pipeline;
import static io.jetcdc.kafka.Fixtures.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.hazelcast.jet.config.ProcessingGuarantee;
import com.hazelcast.jet.core.JobStatus;
import com.hazelcast.jet.pipeline.Pipeline;
import com.hazelcast.map.IMap;
import io.jetcdc.CdcSinks;
import io.jetcdc.Operation;
import io.jetcdc.SqlSourceBuilder;
import io.jetcdc.StartMode;
import io.jetcdc.internal.model.record.Provenance;
import io.jetcdc.internal.model.record.RowChange;
import io.jetcdc.internal.model.row.Column;
import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.internal.model.row.TableSchema;
import io.jetcdc.internal.model.row.ValueType;
import io.jetcdc.kafka.internal.avro.Registry;
import io.jetcdc.kafka.internal.client.Clients;
import io.jetcdc.kafka.internal.client.Topics;
import io.jetcdc.kafka.internal.format.JsonEncoder;
import io.jetcdc.kafka.internal.message.Formats;
import io.jetcdc.kafka.internal.message.MessageDecoder;
import io.jetcdc.testkit.contract.TestJob;
import io.jetcdc.testkit.contract.Topic;
import io.jetcdc.testkit.contract.Wait;
import io.jetcdc.testkit.server.KafkaBroker;
import io.jetcdc.testkit.server.PostgresServer;
import io.jetcdc.testkit.server.SchemaRegistry;
import io.jetcdc.testkit.server.TestDatabase;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.utils.Utils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A topic equals its table for a consumer that knows only keys, before and after compaction. */
class ByKeyTest {
    private final KafkaBroker broker = KafkaBroker.shared();
    private final TestDatabase db = PostgresServer.shared().createDatabase();
    private final String name = Topic.unique("keys");
    private final Topic topic = new Topic(broker, name + ".public.a");
    private final Admin admin = Fixtures.admin(broker);
    private final IMap<String, String> map = Fixtures.cluster().member().getMap(name);

    @BeforeEach
    void createTable() {
        db.execute(
                "CREATE TABLE a (id int PRIMARY KEY, n int)",
                "INSERT INTO a SELECT n, 0 FROM generate_series(1, 60) n");
    }

    @AfterEach
    void close() {
        admin.close();
        db.close();
    }

    @ParameterizedTest
    @EnumSource
    void throughTruncationARefreshAndANewJob(MessageFormat format) throws Exception {
        KafkaCdcSinks.Builder sink = Fixtures.sink(name, format).setPartitions(3);
        try (TestJob job = write(source(), sink)) {
            db.execute(
                    "TRUNCATE a",
                    "INSERT INTO a SELECT n, 1 FROM generate_series(40, 90) n",
                    "DELETE FROM a WHERE id % 7 = 0");
            catchUp(job);
            assertEqualByKey(format);
            // The log never shows these rows going.
            db.execute("ALTER TABLE a ALTER id TYPE int USING id + 20");
            catchUp(job);
            assertEqualByKey(format);
        }
        db.execute("DELETE FROM a WHERE id % 2 = 0");
        admin.deleteTopics(List.of("jet-cdc." + name + ".position")).all().get();
        try (TestJob job = write(source(), sink)) {
            assertEqualByKey(format);
        }
        assertThat(topic.messages())
                .filteredOn(message -> !Topic.text(message.key()).contains("__op") && format != MessageFormat.AVRO)
                .allMatch(message -> message.partition() == Utils.toPositive(Utils.murmur2(message.key())) % 3);
        assertThat(List.of(Topics.POLICY, "min.compaction.lag.ms"))
                .map(key -> Topics.setting(admin, topic.name(), key))
                .containsExactly("compact", "604800000");
    }

    @ParameterizedTest
    @EnumSource(names = {"JSON", "AVRO"})
    void whenTheKeyIsRenamedOrWidened(MessageFormat format) throws Exception {
        try (TestJob job = write(source(), Fixtures.sink(name, format).setPartitions(3));
                TestJob reader = read(format)) {
            for (String change : List.of("RENAME id TO number", "ALTER number TYPE bigint", "RENAME number TO id")) {
                db.execute(
                        "ALTER TABLE a " + change,
                        "DELETE FROM a WHERE ctid = (SELECT min(ctid) FROM a)",
                        "UPDATE a SET n = n + 1 WHERE ctid = (SELECT min(ctid) FROM a)");
                catchUp(job);
                assertEqualByKey(format);
            }
            awaitMap(reader);
        }
    }

    @Test
    void aNewFormOfKeyStopsAFormatWhoseConsumersWouldLoseRows() throws Exception {
        try (TestJob job = write(source(), Fixtures.sink(name, MessageFormat.DEBEZIUM))) {
            db.execute("ALTER TABLE a RENAME id TO number", "UPDATE a SET n = 1");
            assertThat(job.awaitFailure()).hasMessageContaining("no longer have the form");
        }
    }

    @Test
    void whileRowsAreWrittenAndTheJobRestartsDuringSweeps() throws Exception {
        Random random = new Random(1);
        try (TestJob job =
                write(source(), Fixtures.sink(name, MessageFormat.JSON).setPartitions(2))) {
            for (int round = 0; round < 40; round++) {
                int from = random.nextInt(500);
                db.execute(
                        round % 4 == 0 ? "TRUNCATE a" : "DELETE FROM a WHERE id % 9 = " + random.nextInt(9),
                        "INSERT INTO a SELECT n, %d FROM generate_series(%d, %d) n ON CONFLICT (id) DO UPDATE SET n = excluded.n"
                                .formatted(round, from, from + 200));
                if (round % 13 == 12) {
                    job.restart(false);
                } else if (round % 3 == 0) {
                    topic.await(topic.messages().size());
                }
            }
            catchUp(job);
            assertEqualByKey(MessageFormat.JSON);
        }
    }

    @Test
    void withoutAGuaranteeAndFromAJobThatEnds() {
        try (TestJob job = new TestJob(
                Fixtures.cluster(),
                pipeline(
                        source().build(),
                        Fixtures.sink(name, MessageFormat.JSON).build()),
                ProcessingGuarantee.NONE)) {
            topic.await(60);
            db.execute("TRUNCATE a", "INSERT INTO a VALUES (1, 1), (2, 2)");
            Wait.untilAsserted("the tombstones", () -> assertEqualByKey(MessageFormat.JSON));
        }
        db.execute("DELETE FROM a WHERE id = 1");
        try (TestJob job = new TestJob(
                Fixtures.cluster(),
                pipeline(
                        source().setStartMode(StartMode.SNAPSHOT_ONLY).build(),
                        Fixtures.sink(name, MessageFormat.JSON).build()))) {
            job.job().join();
            Wait.untilAsserted("the commit", () -> assertEqualByKey(MessageFormat.JSON));
        }
    }

    @Test
    void shardsAndTablesThatShareATopicKeepTheirRows() throws Exception {
        try (TestDatabase shard = PostgresServer.shared().createDatabase()) {
            shard.execute("CREATE TABLE a (id int PRIMARY KEY, n int)", "INSERT INTO a VALUES (100, 0)");
            db.execute(
                    "CREATE TABLE b (id int PRIMARY KEY)",
                    "CREATE TABLE keyless (n int)",
                    "ALTER TABLE keyless REPLICA IDENTITY FULL",
                    "INSERT INTO b VALUES (1)");
            try (TestJob job = write(
                            source(), Fixtures.sink(name, MessageFormat.JSON).setTopic(name));
                    TestJob other = write(
                            Fixtures.source(name + "b", shard),
                            Fixtures.sink(name + "b", MessageFormat.JSON).setTopic(name))) {
                db.execute("INSERT INTO keyless VALUES (5)", "TRUNCATE a");
                catchUp(job);
                assertThat(new Topic(broker, name).byKey().values())
                        .map(value -> decoder(MessageFormat.JSON).decode(null, value))
                        .map(change -> change.table() + change.value().toJson())
                        .containsExactlyInAnyOrder("a{\"id\":100,\"n\":0}", "b{\"id\":1}", "keyless{\"n\":5}");
            }
        }
    }

    @Test
    void aTopicOfTheReleaseKeepsItsPlacementAndLosesItsStaleRows() throws Exception {
        admin.createTopics(List.of(new NewTopic(topic.name(), 8, (short) 1)))
                .all()
                .get();
        List<Integer> places = List.of(3, 4, 6, 7, 0, 2, 3, 5, 6, 7, 6, 7);
        TableSchema table = new TableSchema(
                new TableId(db.name(), "public", "a"),
                List.of(Column.of("id", ValueType.INT, "integer"), Column.of("n", ValueType.INT, "integer")),
                0);
        JsonEncoder encoder = new JsonEncoder(table, false);
        try (KafkaProducer<byte[], byte[]> producer =
                new Clients(Map.of(Clients.SERVERS, broker.address())).producer(null)) {
            for (int id = 0; id < places.size(); id++) {
                Object[] row = {id, -1};
                producer.send(new ProducerRecord<>(
                        topic.name(),
                        places.get(id),
                        encoder.key(row),
                        encoder.value(RowChange.of(Operation.SYNC, table, null, row, 0, 0, Provenance.of("", 1)))));
            }
            producer.send(new ProducerRecord<>(
                    topic.name(),
                    1,
                    encoder.markerKey(Operation.TRUNCATE),
                    encoder.value(RowChange.of(Operation.TRUNCATE, table, null, null, 0, 0, Provenance.of("", 1)))));
        }
        try (TestJob job = write(source(), Fixtures.sink(name, MessageFormat.JSON))) {
            assertEqualByKey(MessageFormat.JSON);
        }
        for (int id = 0; id < places.size(); id++) {
            String key = "{\"id\":" + id + "}";
            assertThat(topic.messages())
                    .filteredOn(message -> key.equals(Topic.text(message.key())))
                    .map(ConsumerRecord::partition)
                    .containsExactly(places.get(id), places.get(id));
        }
        assertThatThrownBy(() -> write(source(), Fixtures.sink(name, MessageFormat.MAXWELL)))
                .hasMessageContaining("in another format than maxwell");
    }

    @ParameterizedTest
    @EnumSource(names = {"JSON", "AVRO", "DEBEZIUM"})
    void aReaderThatWasAwayDuringCompactionMissesNoDeletion(MessageFormat format) throws Exception {
        KafkaCdcSinks.Builder sink = Fixtures.sink(name, format)
                .setPartitions(1)
                .setTopicConfig("min.compaction.lag.ms", "0")
                .setTopicConfig("segment.ms", "100")
                .setTopicConfig("min.cleanable.dirty.ratio", "0");
        try (TestJob job = write(source(), sink);
                TestJob reader = read(format)) {
            awaitMap(reader);
            for (String[] changes : List.of(
                    new String[] {"DELETE FROM a WHERE id < 20"},
                    new String[] {"TRUNCATE a", "INSERT INTO a VALUES (30, 1), (70, 1)"})) {
                reader.awaitStatus(JobStatus.RUNNING);
                reader.job().suspend();
                reader.awaitStatus(JobStatus.SUSPENDED);
                db.execute(changes);
                Wait.until("compaction", () -> {
                    // Only a segment that a later message has closed is compacted.
                    db.execute("UPDATE a SET n = n + 1 WHERE id = 30");
                    catchUp(job);
                    return topic.messages().stream()
                            .map(message -> decoder(format).decode(message.key(), message.value()))
                            .noneMatch(change -> change != null && change.after() == null);
                });
                assertEqualByKey(format);
                reader.job().resume();
                awaitMap(reader);
            }
        }
    }

    @Test
    void aDeletionIsDeliveredOnceAndATrimmedTopicOnlyOnRequest() throws Exception {
        try (TestJob job = write(
                source(),
                Fixtures.sink(name, MessageFormat.JSON).setPartitions(1).setTopicConfig(Topics.POLICY, "delete"))) {
            db.execute("DELETE FROM a WHERE id = 60", "INSERT INTO a VALUES (61, 0)");
            catchUp(job);
        }
        admin.deleteRecords(Map.of(new TopicPartition(topic.name(), 0), RecordsToDelete.beforeOffset(59)))
                .all()
                .get();
        try (TestJob reader = read(MessageFormat.JSON)) {
            assertThat(reader.awaitFailure()).hasMessageContainingAll("first 59 offsets", "setAllowTrimmedTopics");
        }
        Pipeline pipeline = Pipeline.create();
        List<String> seen = TestJob.collect(pipeline.readFrom(Fixtures.topics(topic.name(), MessageFormat.JSON)
                        .setAllowTrimmedTopics(true)
                        .build())
                .withoutTimestamps()
                .setLocalParallelism(1)
                .map(change -> change.operation() + change.key().toJson()));
        try (TestJob reader = new TestJob(Fixtures.cluster(), pipeline.setPreserveOrder(true))) {
            reader.await("the last row", () -> seen.contains("INSERT{\"id\":61}"));
            assertThat(seen).containsExactly("SYNC{\"id\":60}", "DELETE{\"id\":60}", "INSERT{\"id\":61}");
        }
    }

    @Test
    void aJobThatGoesOnFromAnotherReadsAgainWhatItsTopicsLack() throws Exception {
        SqlSourceBuilder<?> source = source().setStartMode(StartMode.RESUME_OR_SNAPSHOT);
        write(source, Fixtures.sink(name, MessageFormat.JSON).setTopic(name + ".first"))
                .close();
        write(source, Fixtures.sink(name, MessageFormat.JSON)).close();
        assertEqualByKey(MessageFormat.JSON);
        Topics.deleteIfPresent(admin, topic.name());
        write(source, Fixtures.sink(name, MessageFormat.JSON)).close();
        assertEqualByKey(MessageFormat.JSON);
    }

    private SqlSourceBuilder<?> source() {
        return Fixtures.source(Topic.unique("source"), db);
    }

    private TestJob read(MessageFormat format) {
        return new TestJob(
                Fixtures.cluster(),
                pipeline(
                        Fixtures.topics(topic.name(), format).build(),
                        CdcSinks.map(
                                name,
                                change -> ""
                                        + change.key()
                                                .toMap()
                                                .values()
                                                .iterator()
                                                .next(),
                                change -> "" + change.value().toMap().get("n"))));
    }

    private void awaitMap(TestJob reader) {
        Wait.untilAsserted("the map", () -> {
            reader.checkAlive();
            assertThat(map.entrySet())
                    .map(entry -> List.of(entry.getKey(), entry.getValue()))
                    .containsExactlyInAnyOrderElementsOf(db.query("SELECT * FROM a"));
        });
    }

    private static MessageDecoder decoder(MessageFormat format) {
        return new MessageDecoder(
                Formats.isAvro(format)
                        ? new Registry(
                                Map.of(Registry.URL, SchemaRegistry.shared().url()))
                        : null);
    }

    private void assertEqualByKey(MessageFormat format) {
        MessageDecoder decoder = decoder(format);
        assertThat(topic.byKey().values())
                .map(value -> decoder.decode(null, value))
                // Maxwell has no tombstones, and its consumers know its deletions.
                .filteredOn(change -> format != MessageFormat.MAXWELL || change.operation() != Operation.DELETE)
                .map(change -> change.value().toMap().values().stream()
                        .map(String::valueOf)
                        .toList())
                .containsExactlyInAnyOrderElementsOf(db.query("SELECT * FROM a"));
    }
}
