package io.jetcdc.kafka.internal.source;

import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.kafka.common.TopicPartition;

/**
 * Finds the time before which no more records will come. Records are written in the order of their times, so a partition
 * is as far as its last record. A quiet one is as far as any record that had been read before its end was looked up.
 */
final class Watermarks {
    private record End(long offset, long time) {}

    private final Map<TopicPartition, Long> times = new HashMap<>();
    private final Map<TopicPartition, End> ends = new HashMap<>();
    private long newest = Long.MIN_VALUE;
    private long current = Long.MIN_VALUE;

    /** Notes a record, and returns its event time, which is never late. */
    long read(TopicPartition partition, long time) {
        times.merge(partition, time, Math::max);
        newest = Math.max(newest, time);
        return Math.max(time, current);
    }

    /** Tells whether looking up the ends could move the watermark. */
    boolean isBehind() {
        return current < newest;
    }

    /** Takes the present ends of all partitions that exist. */
    void endAt(Map<TopicPartition, Long> offsets) {
        times.keySet().retainAll(offsets.keySet());
        ends.keySet().retainAll(offsets.keySet());
        // An end that is not reached yet stays, or a busy partition would never reach one.
        offsets.forEach((partition, offset) -> ends.putIfAbsent(partition, new End(offset, newest)));
    }

    /** Returns the watermark. {@code reached} tells whether a partition was delivered up to an offset. */
    long advance(Collection<TopicPartition> partitions, Predicate<Map.Entry<TopicPartition, Long>> reached) {
        long slowest = newest;
        for (TopicPartition partition : partitions) {
            End end = ends.get(partition);
            if (end != null && reached.test(Map.entry(partition, end.offset))) {
                times.merge(partition, end.time, Math::max);
                ends.remove(partition);
            }
            slowest = Math.min(slowest, times.getOrDefault(partition, Long.MIN_VALUE));
        }
        current = Math.max(current, slowest);
        return current;
    }
}
