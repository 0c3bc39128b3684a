package io.jetcdc.kafka;

import static io.jetcdc.kafka.Fixtures.pipeline;
import static io.jetcdc.testkit.contract.Wait.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.jet.Job;
import com.hazelcast.jet.aggregate.AggregateOperations;
import com.hazelcast.jet.config.JobConfig;
import com.hazelcast.jet.config.ProcessingGuarantee;
import com.hazelcast.jet.core.JobStatus;
import com.hazelcast.jet.pipeline.Pipeline;
import com.hazelcast.jet.pipeline.Sink;
import com.hazelcast.jet.pipeline.Sinks;
import com.hazelcast.jet.pipeline.StreamSource;
import com.hazelcast.jet.pipeline.WindowDefinition;
import io.jetcdc.CdcControl;
import io.jetcdc.CdcSinks;
import io.jetcdc.ChangeRecord;
import io.jetcdc.testkit.contract.Topic;
import io.jetcdc.testkit.contract.Wait;
import io.jetcdc.testkit.server.KafkaBroker;
import io.jetcdc.testkit.server.PostgresServer;
import io.jetcdc.testkit.server.TestDatabase;
import io.jetcdc.testkit.server.TlsMaterial;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The sink and the source in a user's own pipelines. */
class SinkAndSourceTest {
    private final HazelcastInstance member = Fixtures.cluster().member();
    private final KafkaBroker broker = KafkaBroker.shared();
    private final TestDatabase db = PostgresServer.shared().createDatabase();
    private final String name = Topic.unique("sink");
    private final KafkaCdcSinks.Builder sink = KafkaCdcSinks.kafka(name, broker.address());
    private final List<Job> jobs = new ArrayList<>();

    @BeforeEach
    void createTables() {
        db.execute("CREATE TABLE a (id int PRIMARY KEY, n int)", "CREATE TABLE b (id int PRIMARY KEY, n int)");
    }

    @AfterEach
    void endJobs() {
        for (Job job : jobs) {
            if (!job.getFuture().isDone()) {
                job.cancel();
            }
            Wait.until("the job to end", () -> job.getFuture().isDone());
        }
        db.close();
    }

    @Test
    void oneTopicOfOnePartitionIsInCommitOrderWithTombstonesAndKeysThatNameTheirTable() throws Exception {
        Job job = submit(database(), sink.setTopic(name).setPartitions(1).build());
        catchUp(job);
        db.execute(
                "INSERT INTO b VALUES (1, 0)",
                "INSERT INTO a VALUES (1, 0)",
                "UPDATE b SET id = 2",
                "UPDATE a SET n = 1");

        assertThat(new Topic(broker, name).await(6))
                .extracting(message -> Topic.text(message.key()) + (message.value() == null ? " tombstone" : ""))
                .containsExactly(
                        key("b", 1), key("a", 1), key("b", 1), key("b", 1) + " tombstone", key("b", 2), key("a", 1));
    }

    @ParameterizedTest
    @EnumSource(names = {"JSON", "MAXWELL", "AVRO", "DEBEZIUM_SCHEMALESS"})
    void aMapFedThroughKafkaEqualsTheTableThroughATruncateAndARestart(MessageFormat format) throws Exception {
        db.execute("INSERT INTO a SELECT n, 0 FROM generate_series(1, 300) n");
        Job writer =
                submit(database(), Fixtures.sink(name, format).setPartitions(3).build());
        catchUp(writer);
        Job reader = submit(
                Fixtures.topics(name + "\\..*", format).build(),
                CdcSinks.map(
                        name,
                        record -> "" + record.key().toMap().get("id"),
                        record -> "" + record.value().toMap().get("n")));
        awaitMapEqualsTable();

        db.execute("TRUNCATE a", "INSERT INTO a SELECT n, 1 FROM generate_series(200, 400) n");
        Wait.until("the reader to run", () -> reader.getStatus() == JobStatus.RUNNING);
        reader.restart();
        db.execute("UPDATE a SET n = id WHERE id % 2 = 0", "DELETE FROM a WHERE id % 3 = 0");
        awaitMapEqualsTable();

        Map<Integer, Long> sizes = new Topic(broker, name + ".public.a")
                .messages().stream().collect(Collectors.groupingBy(ConsumerRecord::partition, Collectors.counting()));
        assertThat(sizes.values()).hasSize(3).allMatch(size -> size > 150);
    }

    @Test
    void windowsHoldTheRecordsOfTheirTimeHoweverPartitionsInterleaveOrStayEmpty() throws Exception {
        Job writer = submit(database(), sink.setPartitions(3).build());
        catchUp(writer);
        db.execute("INSERT INTO b VALUES (1, 0)");
        for (int id = 0; id < 200; id++) {
            db.execute("INSERT INTO a VALUES (%d, 0)".formatted(id));
        }
        catchUp(writer);
        Map<Long, Long> expected = Stream.of("a", "b")
                .flatMap(table -> new Topic(broker, name + ".public." + table).records().stream())
                .collect(Collectors.groupingBy(ChangeRecord::timestamp, Collectors.counting()));

        Pipeline pipeline = Pipeline.create();
        pipeline.readFrom(KafkaCdcSources.kafka(broker.address(), name + "\\..*")
                        .setProperty("max.poll.records", "7")
                        .build())
                .withNativeTimestamps(0)
                .window(WindowDefinition.tumbling(1))
                .aggregate(AggregateOperations.counting())
                .map(window -> Map.entry(window.start(), window.result()))
                .writeTo(Sinks.map(name));
        jobs.add(member.getJet().newJob(pipeline));
        Wait.until("the first window", () -> !member.getMap(name).isEmpty());
        db.execute("UPDATE b SET n = 1");

        Wait.untilAsserted(
                "the windows",
                () -> assertThat(new HashMap<>(member.getMap(name))).isEqualTo(expected));
    }

    @Test
    void aJobWithoutAGuaranteeWritesToo() {
        db.execute("INSERT INTO a VALUES (1, 0)");
        jobs.add(member.getJet().newJob(pipeline(database(), sink.build())));

        assertThat(new Topic(broker, name + ".public.a").await(1))
                .extracting(message -> Topic.text(message.key()))
                .containsExactly("{\"id\":1}");
    }

    @Test
    void aRowThatTheTopicRefusesStopsTheJobWithTheRemedy() {
        db.execute(
                "ALTER TABLE a ADD COLUMN big text",
                "INSERT INTO a SELECT 1, 0, string_agg(md5(n::text), '') FROM generate_series(1, 1000) n");
        Job job = submit(
                database(), sink.setTopicConfig("max.message.bytes", "5000").build());

        assertThatThrownBy(job::join).hasMessageContaining("raise the topic's max.message.bytes");
    }

    @Test
    void tlsAndSaslPropertiesPassThrough() {
        db.execute("INSERT INTO a VALUES (1, 0)");
        TlsMaterial tls = TlsMaterial.create();
        try (KafkaBroker secured = KafkaBroker.createSecured(tls)) {
            KafkaCdcSinks.Builder secure = KafkaCdcSinks.kafka(name, secured.secureAddress())
                    .setProperty("security.protocol", "SASL_SSL")
                    .setProperty("sasl.mechanism", "PLAIN")
                    .setProperty("ssl.truststore.type", "PEM")
                    .setProperty("ssl.truststore.location", tls.caCertificate().toString());

            Job refused = submit(
                    database(),
                    secure.setProperty("sasl.jaas.config", login("wr0ng")).build());
            assertThatThrownBy(refused::join)
                    .hasMessageContaining("check the properties security.protocol")
                    .hasMessageNotContaining("wr0ng");

            Job job = submit(
                    database(),
                    secure.setProperty("sasl.jaas.config", login(KafkaBroker.PASSWORD))
                            .build());
            assertThat(new Topic(secured, name + ".public.a").await(1)).hasSize(1);
            job.cancel();
            Wait.until("the job to end", () -> job.getFuture().isDone());
        }
    }

    @Test
    void settingsThatWouldBreakTheGuaranteeAreRefused() {
        assertThatThrownBy(() -> sink.setProperty("acks", "1")).hasMessageContaining("cannot be changed");
        assertThatThrownBy(() -> sink.setTopic("{tabel}")).hasMessageContaining("{table}");
        assertThatThrownBy(() -> sink.setFormat(MessageFormat.AVRO).build()).hasMessageContaining("schema registry");
        assertThatThrownBy(() ->
                        KafkaCdcSources.kafka(broker.address(), "t").setProperty("isolation.level", "read_uncommitted"))
                .hasMessageContaining("cannot be set");
    }

    private static String login(String password) {
        return "org.apache.kafka.common.security.plain.PlainLoginModule required username=\"%s\" password=\"%s\";"
                .formatted(KafkaBroker.USER, password);
    }

    private static String key(String table, int id) {
        return "{\"id\":%d,\"__schema\":\"public\",\"__table\":\"%s\"}".formatted(id, table);
    }

    private void awaitMapEqualsTable() {
        Map<Object, Object> table = new HashMap<>();
        db.query("SELECT id, n FROM a").forEach(row -> table.put(row.get(0), row.get(1)));
        Wait.untilAsserted("the map", () -> {
            jobs.forEach(job -> job.getFuture().getNow(null));
            assertThat(new HashMap<>(member.getMap(name))).isEqualTo(table);
        });
    }

    private StreamSource<ChangeRecord> database() {
        return Fixtures.source(Topic.unique("source"), db).build();
    }

    private void catchUp(Job job) throws Exception {
        CdcControl.of(member, job).awaitCaughtUp(PATIENCE);
    }

    private Job submit(StreamSource<ChangeRecord> from, Sink<ChangeRecord> to) {
        JobConfig config = new JobConfig()
                .setProcessingGuarantee(ProcessingGuarantee.EXACTLY_ONCE)
                .setSnapshotIntervalMillis(100);
        Job job = member.getJet().newJob(pipeline(from, to), config);
        jobs.add(job);
        return job;
    }
}
