package io.jetcdc.kafka.internal.client;

import com.hazelcast.logging.Logger;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeSet;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.InvalidConfigurationException;
import org.apache.kafka.common.errors.InvalidRequestException;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.jspecify.annotations.Nullable;

/** Creates, describes and deletes topics. */
public final class Topics {
    public static final String POLICY = "cleanup.policy";
    public static final String TOMBSTONE_RETENTION = "delete.retention.ms";

    private static final int ATTEMPTS = 100;
    private static final Duration PAUSE = Duration.ofMillis(50);

    private Topics() {}

    /** Returns null if there is no such topic. */
    public static @Nullable TopicDescription find(Admin admin, String topic) {
        try {
            return describe(admin, topic);
        } catch (UnknownTopicOrPartitionException missing) {
            return null;
        }
    }

    /**
     * It looks first, so that a topic which exists needs no right to create. Managed brokers refuse many settings, so
     * the {@code wishes} are dropped where they are not granted.
     */
    public static TopicDescription createIfMissing(Admin admin, NewTopic topic, Map<String, String> wishes) {
        TopicDescription found = find(admin, topic.name());
        if (found != null) {
            return found;
        }
        Map<String, String> needed = topic.configs();
        Map<String, String> all = new HashMap<>(wishes);
        all.putAll(needed);
        try {
            create(admin, topic.configs(all));
        } catch (PolicyViolationException | InvalidConfigurationException | InvalidRequestException refused) {
            create(admin, topic.configs(needed));
            Logger.getLogger(Topics.class)
                    .warning("The topic " + topic.name() + " was created without " + new TreeSet<>(wishes.keySet())
                            + ": " + refused.getMessage());
        }
        return onceKnown(() -> describe(admin, topic.name()));
    }

    public static String setting(Admin admin, String topic, String key) {
        ConfigResource resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);
        Config config = onceKnown(() -> Objects.requireNonNull(
                Clients.await(admin.describeConfigs(List.of(resource)).all()).get(resource)));
        return config.get(key) == null ? "" : config.get(key).value();
    }

    /** Returns once the brokers, too, have forgotten the topic. */
    public static void deleteIfPresent(Admin admin, String topic) {
        if (find(admin, topic) != null) {
            Clients.await(admin.deleteTopics(List.of(topic)).all());
        }
        for (int attempt = 1; attempt < ATTEMPTS && find(admin, topic) != null; attempt++) {
            LockSupport.parkNanos(PAUSE.toNanos());
        }
    }

    public static List<TopicPartition> partitions(String topic, int count) {
        return IntStream.range(0, count)
                .mapToObj(partition -> new TopicPartition(topic, partition))
                .toList();
    }

    /** Unlike a consumer's own ends, these do not stop at a transaction that is open or whose commit is still being written. */
    public static Map<TopicPartition, Long> ends(Admin admin, Collection<TopicPartition> partitions) {
        return offsets(admin, partitions, OffsetSpec.latest());
    }

    public static Map<TopicPartition, Long> starts(Admin admin, Collection<TopicPartition> partitions) {
        return offsets(admin, partitions, OffsetSpec.earliest());
    }

    private static Map<TopicPartition, Long> offsets(
            Admin admin, Collection<TopicPartition> partitions, OffsetSpec spec) {
        Map<TopicPartition, Long> offsets = new HashMap<>();
        onceKnown(() -> Clients.await(admin.listOffsets(partitions.stream()
                                .collect(Collectors.toMap(partition -> partition, partition -> spec)))
                        .all()))
                .forEach((partition, found) -> offsets.put(partition, found.offset()));
        return offsets;
    }

    private static void create(Admin admin, NewTopic topic) {
        try {
            Clients.await(admin.createTopics(List.of(topic)).all());
        } catch (TopicExistsException expected) {
            // Someone else was quicker.
        }
    }

    /** Repeats a question about a new topic, of which brokers learn a little later than the controller. */
    private static <T> T onceKnown(Supplier<T> question) {
        for (int attempt = 1; ; attempt++) {
            try {
                return question.get();
            } catch (UnknownTopicOrPartitionException e) {
                if (attempt == ATTEMPTS) {
                    throw e;
                }
                LockSupport.parkNanos(PAUSE.toNanos());
            }
        }
    }

    private static TopicDescription describe(Admin admin, String topic) {
        return Objects.requireNonNull(
                Clients.await(admin.describeTopics(List.of(topic)).allTopicNames())
                        .get(topic));
    }
}
