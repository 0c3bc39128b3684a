package io.jetcdc.kafka.internal.sink;

import static org.assertj.core.api.Assertions.assertThat;

import io.jetcdc.kafka.internal.client.Topics;
import io.jetcdc.kafka.internal.message.MessageDecoder;
import io.jetcdc.testkit.contract.Topic;
import io.jetcdc.testkit.server.KafkaBroker;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;

class DataTopicsTest {
    private static final int PARTITIONS = 100;

    /** A broker describes a topic before it has made its logs, and with many partitions long before. */
    @Test
    void aNewTopicTakesTheFirstMessageOfEachPartitionWithoutARetry() throws Exception {
        String name = Topic.unique("new");
        String broker = KafkaBroker.shared().address();
        SinkOptions options = new SinkOptions();
        options.property("bootstrap.servers", broker);
        options.partitions(PARTITIONS);
        SinkSettings settings = options.settings(name);
        Map<String, Object> once = Map.of("bootstrap.servers", broker, "enable.idempotence", false, "retries", 0);
        try (Admin admin = settings.clients().admin();
                DataTopics topics = new DataTopics(settings, admin, new Inventory(), new MessageDecoder(null));
                Producer<String, String> producer =
                        new KafkaProducer<>(once, new StringSerializer(), new StringSerializer())) {
            topics.placement(name, true);

            List<Future<RecordMetadata>> sent = new ArrayList<>();
            for (int partition = 0; partition < PARTITIONS; partition++) {
                sent.add(producer.send(new ProducerRecord<>(name, partition, "key", "value")));
            }
            for (Future<RecordMetadata> message : sent) {
                assertThat(message.get().offset()).isZero();
            }
            Topics.deleteIfPresent(admin, name);
        }
    }
}
