package io.jetcdc.kafka.internal.sink;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.hazelcast.jet.RestartableException;
import com.hazelcast.jet.core.metrics.Metrics;
import io.jetcdc.CdcException;
import io.jetcdc.internal.runtime.source.ExternalState;
import io.jetcdc.kafka.internal.client.KafkaFailures;
import io.jetcdc.kafka.internal.client.Topics;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;

/** The compacted topic that holds a sink's {@link CommitRecord}. */
public final class PositionTopic implements ExternalState {
    private static final long serialVersionUID = 1L;

    // Only closed segments are compacted, and every start reads the whole topic.
    private static final Map<String, String> SEGMENTS = Map.of("segment.bytes", "16777216", "segment.ms", "3600000");

    private final SinkSettings settings;
    private final String name;

    public PositionTopic(SinkSettings settings) {
        this.settings = settings;
        this.name = settings.positionTopic();
    }

    /** Returns the source's states of the last committed transaction; none if there was none. */
    List<byte[]> states() {
        return CommitRecord.decode(read()).states();
    }

    /** Ends the open transaction of an earlier job, and stops that job from writing, so that the position stands still. */
    public void settle() {
        Producer<byte[], byte[]> producer = settings.clients().producer(settings.transactionalId());
        try {
            producer.initTransactions();
        } finally {
            producer.close(Duration.ZERO);
        }
    }

    /** No job that has yet to take a checkpoint can have committed, so this is what {@link #settle} left. */
    @Override
    public List<byte[]> load() {
        // The job restarts before the sink could report a silent broker itself.
        Metrics.metric(SinkProcessor.WAITING).set(1);
        try {
            List<byte[]> states = states();
            Metrics.metric(SinkProcessor.WAITING).set(0);
            return states;
        } catch (KafkaException passing) {
            throw new RestartableException("Cannot read the topic " + name + " for now", passing);
        }
    }

    /** Returns the {@link #states}, or none if there is no such topic. */
    public List<byte[]> statesIfAny() {
        try (Admin admin = settings.clients().admin()) {
            return Topics.find(admin, name) != null ? states() : List.of();
        }
    }

    /** Ends the open transaction too, which would hold back the consumers of the other topics. */
    public void delete() {
        settle();
        try (Admin admin = settings.clients().admin()) {
            Topics.deleteIfPresent(admin, name);
        }
    }

    /** Creates the topic, or checks that the one which exists keeps a position for ever. */
    public void prepare(Admin admin) {
        NewTopic topic = new NewTopic(name, Optional.of(1), Optional.ofNullable(settings.replicationFactor()));
        Topics.createIfMissing(admin, topic.configs(Map.of(Topics.POLICY, "compact")), SEGMENTS);
        String policy = Topics.setting(admin, name, Topics.POLICY);
        if (!"compact".equals(policy)) {
            throw new CdcException("The topic " + name + " has " + Topics.POLICY + "=" + policy
                    + ", so Kafka would delete the position in it. Set " + Topics.POLICY + "=compact");
        }
    }

    /** Returns the encoded commit record of the last committed transaction; no bytes if there was none. */
    byte[] read() {
        Map<String, byte[]> latest = new HashMap<>();
        try (Consumer<byte[], byte[]> consumer = settings.clients().consumer()) {
            List<TopicPartition> partition = Topics.partitions(name, 1);
            consumer.assign(partition);
            consumer.seekToBeginning(partition);
            // A transaction that commits meanwhile lies beyond this end, so it is not seen in part.
            settings.clients()
                    .readUpTo(
                            consumer,
                            consumer.endOffsets(partition),
                            message -> latest.compute(
                                    message.key() == null ? "" : new String(message.key(), UTF_8),
                                    (same, old) -> message.value()));
        } catch (KafkaException e) {
            if (KafkaFailures.isPassing(e)) {
                throw e;
            }
            throw KafkaFailures.explain("read the topic " + name, settings.clients(), e);
        }
        return CommitRecordChunks.join(name, latest);
    }
}
