package io.jetcdc.kafka;

import static io.jetcdc.kafka.Fixtures.describe;
import static org.assertj.core.api.Assertions.assertThat;

import com.hazelcast.core.HazelcastInstance;
import io.jetcdc.testkit.contract.Topic;
import io.jetcdc.testkit.contract.Wait;
import io.jetcdc.testkit.server.KafkaBroker;
import io.jetcdc.testkit.yugabyte.Attribute;
import io.jetcdc.testkit.yugabyte.Simulator;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Change logs from the simulator of YugabyteDB, whose source has several processors and a stream with no name. */
class YugabyteChangeLogTest {
    private final Simulator simulator = new Simulator();
    private final HazelcastInstance member = Fixtures.cluster().member();
    private final ChangeLogs logs = ChangeLogs.of(member);
    private final String name = Topic.unique("yugabyte");
    private final ChangeLog orders = ChangeLog.of(
                    name, "yugabyte://" + simulator.masterAddresses() + "/" + Simulator.DATABASE, "orders")
            .with("checkpoint-interval-ms", "100");

    @BeforeEach
    void createTable() {
        simulator.createTable(
                "orders",
                2,
                Attribute.key("id", Attribute.BIGINT),
                Attribute.value("status", Attribute.TEXT),
                Attribute.value("card", Attribute.TEXT));
        simulator
                .begin()
                .insert("orders", Map.of("id", 1L, "status", "new", "card", "4111"))
                .commit();
    }

    @AfterEach
    void endSimulator() {
        simulator.close();
    }

    @Test
    void oneToKafkaGoesOnFromItsPositionWithTheChosenColumnsAndDropsItsStream() throws Exception {
        Topic topic = new Topic(KafkaBroker.shared(), name + ".public.orders");
        ChangeLog changeLog =
                orders.withColumns("status").toKafka(topic.broker().address(), MessageFormat.JSON);
        logs.add(changeLog);
        topic.await(1);
        logs.detach(name);
        simulator.begin().update("orders", Map.of("id", 1L, "card", "5500")).commit();
        simulator.split("orders");
        simulator.begin().update("orders", Map.of("id", 1L, "status", "paid")).commit();
        logs.add(changeLog);
        topic.await(2);

        assertThat(simulator.streams()).hasSize(1);
        assertThat(logs.remove(name)).isEmpty();
        assertThat(simulator.streams()).isEmpty();
        assertThat(describe(topic.records()))
                .containsExactly("SYNC {\"id\":1,\"status\":\"new\"}", "UPDATE {\"id\":1,\"status\":\"paid\"}");
    }

    @Test
    void oneToAMapDropsItsStream() throws Exception {
        logs.add(orders.toMap(name));
        Wait.until("the row", () -> member.getMap(name).containsKey(1L));

        assertThat(simulator.streams()).hasSize(1);
        assertThat(logs.remove(name)).isEmpty();
        assertThat(simulator.streams()).isEmpty();
    }
}
