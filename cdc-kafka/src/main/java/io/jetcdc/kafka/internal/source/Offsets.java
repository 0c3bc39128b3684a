package io.jetcdc.kafka.internal.source;

import io.jetcdc.internal.model.codec.StoredFormat;
import io.jetcdc.internal.spi.SavedState;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.kafka.common.TopicPartition;

/**
 * The saved state of the Kafka source.
 *
 * @param next the offset to read next in each partition
 * @param sequence the number of records emitted
 * @param markers the last marker that was emitted for each table and operation
 */
record Offsets(Map<TopicPartition, Long> next, long sequence, Map<String, String> markers) implements SavedState {
    private static final StoredFormat FORMAT = new StoredFormat("The Kafka source's saved state", 1);

    /** Returns the furthest of the states. */
    static Offsets restore(List<byte[]> states) {
        return states.stream()
                .filter(state -> state.length > 0)
                .map(Offsets::decode)
                .reduce((one, other) -> one.sequence >= other.sequence ? one : other)
                .orElse(new Offsets(Map.of(), 0, Map.of()));
    }

    @Override
    public byte[] encode() {
        return FORMAT.write(out -> {
            out.writeLong(sequence);
            out.writeInt(next.size());
            for (Map.Entry<TopicPartition, Long> offset : next.entrySet()) {
                out.writeUTF(offset.getKey().topic());
                out.writeInt(offset.getKey().partition());
                out.writeLong(offset.getValue());
            }
            out.writeInt(markers.size());
            for (Map.Entry<String, String> marker : new TreeMap<>(markers).entrySet()) {
                out.writeUTF(marker.getKey());
                out.writeUTF(marker.getValue());
            }
        });
    }

    private static Offsets decode(byte[] bytes) {
        return FORMAT.read(bytes, (in, version) -> {
            long sequence = in.readLong();
            Map<TopicPartition, Long> next = new HashMap<>();
            for (int left = in.readInt(); left > 0; left--) {
                next.put(new TopicPartition(in.readUTF(), in.readInt()), in.readLong());
            }
            Map<String, String> markers = new HashMap<>();
            for (int left = in.readInt(); left > 0; left--) {
                markers.put(in.readUTF(), in.readUTF());
            }
            return new Offsets(next, sequence, markers);
        });
    }
}
