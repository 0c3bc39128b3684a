package io.jetcdc.kafka.internal.sink;

import com.hazelcast.logging.Logger;
import io.jetcdc.kafka.internal.client.Clients;
import io.jetcdc.kafka.internal.client.Topics;
import io.jetcdc.kafka.internal.message.MessageDecoder;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.AuthorizationException;
import org.jspecify.annotations.Nullable;

/** The topics of a sink's tables. Each is created or inspected when it is first needed. */
final class DataTopics implements AutoCloseable {
    private static final String WEEK_MILLIS = Long.toString(Duration.ofDays(7).toMillis());
    /** Every change stays for a week, and a tombstone for a week after that. */
    private static final Map<String, String> HISTORY =
            Map.of("min.compaction.lag.ms", WEEK_MILLIS, Topics.TOMBSTONE_RETENTION, WEEK_MILLIS);

    private final SinkSettings settings;
    private final Admin admin;
    private final Inventory inventory;
    private final MessageDecoder decoder;
    private final Map<String, KeyPlacement> placements = new HashMap<>();
    private final Map<String, Integer> sizes = new HashMap<>();
    private final Map<String, Boolean> compacted = new HashMap<>();
    private final Set<String> blank = new HashSet<>();
    private @Nullable Consumer<byte[], byte[]> consumer;
    private @Nullable TopicTail tail;

    DataTopics(SinkSettings settings, Admin admin, Inventory inventory, MessageDecoder decoder) {
        this.settings = settings;
        this.admin = admin;
        this.inventory = inventory;
        this.decoder = decoder;
    }

    /** Tells whether any topic that a sink can write has messages. */
    static boolean holdAnything(SinkSettings settings, Admin admin) {
        List<String> names = Clients.await(admin.listTopics().names()).stream()
                .filter(settings.topic()::matches)
                .filter(name -> !name.equals(settings.positionTopic()))
                .toList();
        List<TopicPartition> partitions = Clients.await(
                        admin.describeTopics(names).allTopicNames())
                .values()
                .stream()
                .flatMap(topic ->
                        Topics.partitions(topic.name(), topic.partitions().size()).stream())
                .toList();
        return !Topics.ends(admin, partitions).equals(Topics.starts(admin, partitions));
    }

    /** Takes the topics that have been deleted out of the inventory, with their tables, and tells whether there were any. */
    boolean forgetLost() {
        boolean any = false;
        for (var answer : admin.describeTopics(List.copyOf(inventory.topics.keySet()))
                .topicNameValues()
                .entrySet()) {
            String topic = answer.getKey();
            String known = Objects.requireNonNull(inventory.topics.get(topic)).id();
            // A broker that has just started may not know of a topic yet, so a missing one is asked for again.
            TopicDescription found = answer.getValue()
                    .toCompletionStage()
                    .toCompletableFuture()
                    .exceptionally(failure -> null)
                    .join();
            found = found != null ? found : Topics.find(admin, topic);
            if (found == null
                    || !(known.isEmpty() || known.equals(found.topicId().toString()))) {
                inventory.topics.remove(topic);
                inventory.tables.values().removeIf(table -> table.topic.equals(topic));
                any |= settings.topic().matches(topic);
            }
        }
        return any;
    }

    boolean exists(String topic) {
        return placements.containsKey(topic) || Topics.find(admin, topic) != null;
    }

    /** Creates the topic if need be: compacted, if it is for a table with a key. */
    KeyPlacement placement(String topic, boolean keyed) {
        KeyPlacement placement = placements.get(topic);
        if (placement == null) {
            TopicDescription found = Topics.find(admin, topic);
            if (found == null) {
                blank.add(topic);
                found = create(topic, keyed);
            }
            int actual = found.partitions().size();
            sizes.put(topic, actual);
            // Waits for the leaders: one that refuses a producer's first batch and takes its second will never take
            // the first (KAFKA-15591).
            Topics.ends(admin, Topics.partitions(topic, actual));
            Inventory.KnownTopic known = inventory.topics.get(topic);
            placement = known != null
                    ? known.placement()
                    : blank.contains(topic)
                            ? new KeyPlacement(actual, true)
                            : tail(topic).placement(actual, decoder, settings.format());
            placement = new KeyPlacement(Math.min(actual, placement.partitions()), placement.murmur());
            if (placement.partitions() < actual) {
                Logger.getLogger(getClass())
                        .warning("The topic " + topic + " has grown to " + actual + " partitions. Only the first "
                                + placement.partitions()
                                + " are written, because a key that moved would lose its order");
            }
            placements.put(topic, placement);
            inventory.topics.put(topic, new Inventory.KnownTopic(found.topicId().toString(), placement));
        }
        return placement;
    }

    /** Tells whether a topic was found missing or empty. */
    boolean wasBlank(String topic) {
        return blank.contains(topic);
    }

    TopicTail tail(String topic) {
        if (blank.contains(topic)) {
            return new TopicTail(topic, List.of());
        }
        if (tail == null || !tail.topic().equals(topic)) {
            consumer = consumer == null ? settings.clients().consumer() : consumer;
            int size = sizes.getOrDefault(topic, 1);
            List<TopicPartition> partitions = Topics.partitions(topic, size);
            if (Topics.ends(admin, partitions).equals(Topics.starts(admin, partitions))) {
                blank.add(topic);
            }
            tail = TopicTail.read(settings.clients(), consumer, topic, size);
        }
        return tail;
    }

    boolean isCompacted(String topic) {
        return compacted.computeIfAbsent(topic, first -> {
            try {
                return Topics.setting(admin, topic, Topics.POLICY).contains("compact");
            } catch (AuthorizationException unknown) {
                // A key does no harm where none is needed.
                return true;
            }
        });
    }

    @Override
    public void close() {
        if (consumer != null) {
            consumer.close();
        }
    }

    private TopicDescription create(String topic, boolean keyed) {
        Map<String, String> config = new HashMap<>(settings.topicConfig());
        if (keyed && settings.sweeps()) {
            config.putIfAbsent(Topics.POLICY, "compact");
        }
        NewTopic wanted = new NewTopic(
                topic, Optional.ofNullable(settings.partitions()), Optional.ofNullable(settings.replicationFactor()));
        return Topics.createIfMissing(
                admin,
                wanted.configs(config),
                config.getOrDefault(Topics.POLICY, "").contains("compact") ? HISTORY : Map.of());
    }
}
