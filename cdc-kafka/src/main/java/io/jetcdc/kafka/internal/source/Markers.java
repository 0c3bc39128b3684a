package io.jetcdc.kafka.internal.source;

import io.jetcdc.Operation;
import io.jetcdc.internal.model.record.RowChange;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Makes one record of the copies of a marker (such as a TRUNCATE) in the partitions of a topic, after every row that
 * came before it and ahead of every row that came after. A partition waits at its copy until each of the others waits
 * too, or has been read to where it ended when the marker appeared: retention or compaction may have removed its copy.
 */
final class Markers {

    private static final String READING = " reading ";

    /** A partition's copy, and where the topic's partitions ended once it had been seen. */
    record Waiting(TopicPartition partition, long offset, RowChange marker, Map<TopicPartition, Long> ends) {}

    private final Map<TopicPartition, Waiting> waiting = new HashMap<>();
    private final Map<String, String> emitted;

    Markers(Map<String, String> emitted) {
        this.emitted = new HashMap<>(emitted);
    }

    /** Tells whether another copy of this marker was emitted. */
    boolean wasEmitted(String topic, RowChange marker) {
        String last = emitted.getOrDefault(subject(topic, marker), "");
        String reading = marker.sequenceSource() + READING;
        return isNumbered(marker) && last.startsWith(reading)
                ? Long.parseLong(last.substring(reading.length()))
                        >= marker.provenance().refresh()
                : identity(marker).equals(last);
    }

    /**
     * Returns the SYNC_BEGIN that a record's reading lacks, or null. Version 1 wrote none, and compaction may have removed
     * it, but every record of a reading has its number.
     */
    @Nullable
    RowChange missingBeginning(String topic, RowChange record) {
        if (record.provenance().refresh() == 0 || record.operation() == Operation.SYNC_BEGIN) {
            return null;
        }
        RowChange beginning = RowChange.of(
                Operation.SYNC_BEGIN,
                record.tableSchema(),
                null,
                null,
                record.timestamp(),
                record.sequenceValue() - 1,
                record.provenance());
        return wasEmitted(topic, beginning) ? null : beginning;
    }

    void await(Waiting copy) {
        waiting.put(copy.partition, copy);
    }

    boolean isWaiting(TopicPartition partition) {
        return waiting.containsKey(partition);
    }

    /** Returns a marker whose turn has come, or null. {@code reached} tells whether a partition was read up to an end. */
    @Nullable
    Waiting due(Predicate<Map.Entry<TopicPartition, Long>> reached) {
        return waiting.values().stream()
                .filter(copy -> waiting.values().stream().noneMatch(other -> isEarlier(other, copy)))
                .filter(copy -> copy.ends.entrySet().stream()
                        .allMatch(end -> waiting.containsKey(end.getKey()) || reached.test(end)))
                .findFirst()
                .orElse(null);
    }

    /** Notes that a marker was emitted, and returns its copies, whose partitions go on. */
    List<Waiting> release(Waiting due) {
        String topic = due.partition.topic();
        emitted.put(subject(topic, due.marker), identity(due.marker));
        List<Waiting> copies = waiting.values().stream()
                .filter(copy -> copy.partition.topic().equals(topic) && wasEmitted(topic, copy.marker))
                .toList();
        copies.forEach(copy -> waiting.remove(copy.partition));
        return copies;
    }

    Map<String, String> emitted() {
        return Map.copyOf(emitted);
    }

    private static boolean isEarlier(Waiting one, Waiting other) {
        Comparator<RowChange> order = one.marker.sequenceSource() == other.marker.sequenceSource()
                ? Comparator.comparingLong(RowChange::sequenceValue)
                : Comparator.comparingLong(RowChange::timestamp);
        return one.partition.topic().equals(other.partition.topic()) && order.compare(one.marker, other.marker) < 0;
    }

    private static String subject(String topic, RowChange marker) {
        return topic + " " + marker.operation().code() + " "
                + marker.tableSchema().id();
    }

    private static String identity(RowChange marker) {
        return marker.sequenceSource()
                + (isNumbered(marker) ? READING + marker.provenance().refresh() : ":" + marker.sequenceValue());
    }

    private static boolean isNumbered(RowChange marker) {
        return marker.operation() == Operation.SYNC_BEGIN && marker.provenance().refresh() != 0;
    }
}
