package io.jetcdc.kafka.internal.source;

import io.jetcdc.CdcException;
import io.jetcdc.kafka.internal.client.Topics;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.AuthorizationException;

/** Stops the source where Kafka may have deleted what it has yet to read. */
final class Retention {
    /** A source that is less far behind does not ask, and so needs no right to. */
    private static final long SAFE_MILLIS = Duration.ofMinutes(1).toMillis();

    private final boolean allowTrimmed;
    private final Map<String, Long> tombstoneMillis = new HashMap<>();
    private long currentAt;
    private long lookedAt;
    private Map<TopicPartition, Long> ends = Map.of();

    Retention(boolean allowTrimmed, long currentAt) {
        this.allowTrimmed = allowTrimmed;
        this.currentAt = currentAt == 0 ? System.currentTimeMillis() : currentAt;
    }

    long currentAt() {
        return currentAt;
    }

    void checkStart(TopicPartition partition, long offset) {
        if (offset > 0 && !allowTrimmed) {
            throw new CdcException(
                    CdcException.Kind.POSITION,
                    "Kafka has deleted the first " + offset + " offsets of " + partition + ", so rows are missing.",
                    "call setAllowTrimmedTopics(true) to begin there; a refresh of the table then brings the rest.");
        }
    }

    /** Compaction drops a tombstone after a while without a trace, so the source must not stay behind for that long. */
    void check(Admin admin, List<TopicPartition> partitions, Predicate<Map.Entry<TopicPartition, Long>> reached) {
        long now = System.currentTimeMillis();
        if (ends.entrySet().stream().allMatch(end -> !partitions.contains(end.getKey()) || reached.test(end))) {
            currentAt = Math.max(currentAt, lookedAt);
            lookedAt = now;
            ends = Topics.ends(admin, partitions);
            currentAt = ends.entrySet().stream().allMatch(reached) ? now : currentAt;
        }
        for (Map.Entry<TopicPartition, Long> end : ends.entrySet()) {
            String topic = end.getKey().topic();
            if (now - currentAt > SAFE_MILLIS
                    && partitions.contains(end.getKey())
                    && !reached.test(end)
                    && now - currentAt > tombstoneMillis.computeIfAbsent(topic, first -> lookUp(admin, topic))) {
                throw new CdcException(
                        CdcException.Kind.POSITION,
                        "The source has been behind the topic " + topic + " for longer than its "
                                + Topics.TOMBSTONE_RETENTION + ", so deletions may be missing.",
                        "empty what the job has written, and start it anew.");
            }
        }
    }

    private static long lookUp(Admin admin, String topic) {
        try {
            String millis = Topics.setting(admin, topic, Topics.POLICY).contains("compact")
                    ? Topics.setting(admin, topic, Topics.TOMBSTONE_RETENTION)
                    : "";
            return millis.isEmpty() ? Long.MAX_VALUE : Long.parseLong(millis);
        } catch (AuthorizationException unknown) {
            // Kafka's default.
            return Duration.ofDays(1).toMillis();
        }
    }
}
