package io.jetcdc.cache;

import static io.jetcdc.cache.Shop.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.jet.Job;
import com.hazelcast.jet.aggregate.AggregateOperations;
import com.hazelcast.jet.config.JobConfig;
import com.hazelcast.jet.config.ProcessingGuarantee;
import com.hazelcast.jet.pipeline.Pipeline;
import com.hazelcast.jet.pipeline.Sinks;
import com.hazelcast.jet.pipeline.StreamSource;
import io.jetcdc.CdcControl;
import io.jetcdc.CdcTransforms;
import io.jetcdc.ChangeRecord;
import io.jetcdc.Engine;
import io.jetcdc.RecordPart;
import io.jetcdc.testkit.contract.Wait;
import io.jetcdc.testkit.server.TestCluster;
import io.jetcdc.testkit.yugabyte.Attribute;
import io.jetcdc.testkit.yugabyte.Simulator;
import io.jetcdc.yugabyte.YugabyteCdcSources;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The obvious aggregate, which adds each new row and subtracts each old one. */
class ExactChangesTest {
    private static final String SUM = "SELECT coalesce(sum(amount), 0) FROM payments";

    private final HazelcastInstance member = TestCluster.shared().member();
    private final String map = "sum-" + UUID.randomUUID();

    @ParameterizedTest
    @ValueSource(strings = {"postgres", "mysql"})
    void isRightThroughRefreshesDdlTruncationsAndRestarts(String product) throws Exception {
        try (Shop shop = Shop.on(product)) {
            shop.sql.execute(
                    "CREATE TABLE payments (id int PRIMARY KEY, amount decimal(8,2))",
                    IntStream.range(0, 12_000)
                            .mapToObj(id -> "(" + id + ", " + id + ".25)")
                            .collect(Collectors.joining(",", "INSERT INTO payments VALUES ", "")));
            Job job = sum(shop.builder().build(), ProcessingGuarantee.EXACTLY_ONCE);
            CdcControl control = CdcControl.of(member, job);
            control.refresh(".*", PATIENCE);
            for (String statement : List.of(
                    "UPDATE payments SET amount = amount + 1, id = id + 20000 * (id % 2) WHERE id < 2000",
                    "ALTER TABLE payments " + (shop.postgres ? "ALTER amount TYPE" : "MODIFY amount") + " decimal(8,0)",
                    "TRUNCATE TABLE payments")) {
                shop.sql.execute(statement, "DELETE FROM payments WHERE id % 7 = 0");
                job.restart();
                shop.sql.execute("INSERT INTO payments VALUES (-7, 4)");
                control.awaitCaughtUp(PATIENCE);
                assertThat(total()).isEqualByComparingTo(shop.sql.queryValue(SUM));
            }
            job.cancel();
            Wait.until(
                    "the saved rows to go",
                    () -> member.getDistributedObjects().stream()
                            .noneMatch(object -> object.getName().contains(job.getIdString())));
        }
    }

    @Test
    void isRightOnDebezium() {
        try (Shop shop = Shop.on("postgres")) {
            shop.sql.execute(
                    "CREATE TABLE payments (id int PRIMARY KEY, amount int)",
                    "INSERT INTO payments VALUES (1, 10), (2, 20), (3, 40)");
            Job job = sum(shop.builder().setEngine(Engine.DEBEZIUM).build(), ProcessingGuarantee.EXACTLY_ONCE);
            awaitTotal(job, 70);
            shop.sql.execute("UPDATE payments SET amount = 11 WHERE id = 1", "DELETE FROM payments WHERE id = 2");
            awaitTotal(job, 51);
            job.cancel();
            Wait.until("the end", () -> job.getStatus().isTerminal());
        }
    }

    @Test
    void isRightOnYugabyteThroughASplit() {
        try (Simulator database = new Simulator()) {
            database.createTable(
                    "payments",
                    2,
                    Attribute.key("id", Attribute.INTEGER),
                    Attribute.value("amount", Attribute.INTEGER),
                    Attribute.value("note", Attribute.TEXT));
            IntStream.range(0, 10)
                    .forEach(id -> database.begin()
                            .insert("payments", Map.of("id", id, "amount", 10, "note", ""))
                            .commit());
            Job job = sum(
                    YugabyteCdcSources.yugabyte(map)
                            .setMasterAddresses(database.masterAddresses())
                            .setDatabaseName(Simulator.DATABASE)
                            .build(),
                    ProcessingGuarantee.EXACTLY_ONCE);
            awaitTotal(job, 100);
            database.split("payments");
            IntStream.range(0, 10)
                    .forEach(id -> database.begin()
                            .update("payments", Map.of("id", id, "note", "paid"))
                            .update("payments", Map.of("id", id, "amount", id))
                            .commit());
            awaitTotal(job, 45);
            job.cancel();
            Wait.until("the end", () -> job.getStatus().isTerminal());
        }
    }

    @Test
    void refusesAJobThatCouldCountTwice() {
        try (Shop shop = Shop.on("mysql")) {
            shop.sql.execute("CREATE TABLE payments (id int PRIMARY KEY, amount int)");
            assertThatThrownBy(sum(shop.builder().build(), ProcessingGuarantee.AT_LEAST_ONCE)::join)
                    .hasMessageContaining("EXACTLY_ONCE");
        }
    }

    private void awaitTotal(Job job, int expected) {
        Wait.until("the total " + expected, () -> job.getStatus().isTerminal() || total().intValue() == expected);
        assertThat(job.getFuture()).isNotDone();
    }

    private BigDecimal total() {
        return member.<Integer, BigDecimal>getMap(map).getOrDefault(0, BigDecimal.ZERO);
    }

    private Job sum(StreamSource<ChangeRecord> source, ProcessingGuarantee guarantee) {
        Pipeline pipeline = Pipeline.create();
        pipeline.readFrom(source)
                .withNativeTimestamps(0)
                .apply(CdcTransforms.exactChanges())
                .groupingKey(change -> 0)
                .rollingAggregate(AggregateOperations.<ChangeRecord, BigDecimal>reducing(
                        BigDecimal.ZERO,
                        change -> amount(change.newValue()).subtract(amount(change.oldValue())),
                        BigDecimal::add,
                        null))
                .writeTo(Sinks.map(map));
        return member.getJet()
                .newJob(
                        pipeline,
                        new JobConfig().setProcessingGuarantee(guarantee).setSnapshotIntervalMillis(100));
    }

    private static BigDecimal amount(RecordPart row) {
        return row == null
                ? BigDecimal.ZERO
                : new BigDecimal(row.toMap().get("amount").toString());
    }
}
