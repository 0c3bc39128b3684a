package io.jetcdc.kafka.internal.sink;

import io.jetcdc.kafka.MessageFormat;
import io.jetcdc.kafka.internal.client.Clients;
import java.io.Serializable;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a sink was built with.
 *
 * @param partitions of a new topic; null for the broker's default, as is {@code replicationFactor}
 * @param markCommits whether a record of COMMIT follows each transaction, so that its last row can say so
 */
public record SinkSettings(
        String name,
        Clients clients,
        MessageFormat format,
        TopicPattern topic,
        @Nullable Integer partitions,
        @Nullable Short replicationFactor,
        Map<String, String> topicConfig,
        boolean tombstones,
        boolean markCommits)
        implements Serializable {

    private static final String PREFIX = "jet-cdc.";

    public String transactionalId() {
        return clients.properties().getOrDefault("transactional.id", PREFIX + name);
    }

    public String positionTopic() {
        return PREFIX + name + ".position";
    }
}
