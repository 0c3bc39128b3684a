package io.jetcdc.kafka.internal.source;

import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jetcdc.testkit.contract.Wait;
import io.jetcdc.testkit.server.KafkaBroker;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

class RetentionTest {

    @Test
    void aSourceThatWasBehindForLongerThanTombstonesAreKeptStops() throws Exception {
        try (Admin admin =
                Admin.create(Map.of("bootstrap.servers", KafkaBroker.shared().address()))) {
            String name = "retention-" + UUID.randomUUID();
            admin.createTopics(List.of(new NewTopic(name, 1, (short) 1)
                            .configs(Map.of("cleanup.policy", "compact", "delete.retention.ms", "3600000"))))
                    .all()
                    .get();
            List<TopicPartition> partitions = List.of(new TopicPartition(name, 0));

            Wait.untilAsserted(
                    "the topic",
                    () -> assertThatNoException()
                            .isThrownBy(() -> behindFor(30).check(admin, partitions, end -> false)));
            assertThatNoException().isThrownBy(() -> behindFor(90).check(admin, partitions, end -> true));
            assertThatThrownBy(() -> behindFor(90).check(admin, partitions, end -> false))
                    .hasMessageContaining("deletions may be missing");
        }
    }

    private static Retention behindFor(int minutes) {
        return new Retention(
                false, System.currentTimeMillis() - Duration.ofMinutes(minutes).toMillis());
    }
}
