package io.jetcdc.kafka.internal.source;

import io.jetcdc.internal.model.codec.SchemaCodec;
import io.jetcdc.internal.model.codec.StoredFormat;
import io.jetcdc.internal.model.row.TableSchema;
import io.jetcdc.internal.spi.SavedState;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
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
 * @param deleted in each partition, a hash of the key whose tombstone is to follow
 * @param schemas by topic, the last one of each table
 * @param currentAt when the source last had read all there was, or began; 0 if that is not known
 */
record Offsets(
        Map<TopicPartition, Long> next,
        long sequence,
        Map<String, String> markers,
        Map<TopicPartition, Long> deleted,
        Map<String, List<TableSchema>> schemas,
        long currentAt)
        implements SavedState {
    private static final StoredFormat FORMAT = new StoredFormat("The Kafka source's saved state", 2);

    /** Returns the furthest of the states. */
    static Offsets restore(List<byte[]> states) {
        return states.stream()
                .filter(state -> state.length > 0)
                .map(Offsets::decode)
                .reduce((one, other) -> one.sequence >= other.sequence ? one : other)
                .orElse(new Offsets(Map.of(), 0, Map.of(), Map.of(), Map.of(), 0));
    }

    @Override
    public byte[] encode() {
        return FORMAT.write(out -> {
            out.writeLong(sequence);
            write(out, next);
            out.writeInt(markers.size());
            for (Map.Entry<String, String> marker : new TreeMap<>(markers).entrySet()) {
                out.writeUTF(marker.getKey());
                out.writeUTF(marker.getValue());
            }
            write(out, deleted);
            out.writeInt(schemas.size());
            for (Map.Entry<String, List<TableSchema>> topic : new TreeMap<>(schemas).entrySet()) {
                out.writeUTF(topic.getKey());
                out.writeInt(topic.getValue().size());
                for (TableSchema schema : topic.getValue()) {
                    SchemaCodec.write(out, schema);
                }
            }
            out.writeLong(currentAt);
        });
    }

    private static Offsets decode(byte[] bytes) {
        return FORMAT.read(bytes, (in, version) -> {
            long sequence = in.readLong();
            Map<TopicPartition, Long> next = read(in);
            Map<String, String> markers = new HashMap<>();
            for (int left = in.readInt(); left > 0; left--) {
                markers.put(in.readUTF(), in.readUTF());
            }
            return version == 1
                    ? new Offsets(next, sequence, markers, Map.of(), Map.of(), 0)
                    : new Offsets(next, sequence, markers, read(in), readSchemas(in), in.readLong());
        });
    }

    private static void write(DataOutput out, Map<TopicPartition, Long> numbers) throws IOException {
        out.writeInt(numbers.size());
        for (Map.Entry<TopicPartition, Long> number : numbers.entrySet()) {
            out.writeUTF(number.getKey().topic());
            out.writeInt(number.getKey().partition());
            out.writeLong(number.getValue());
        }
    }

    private static Map<TopicPartition, Long> read(DataInput in) throws IOException {
        Map<TopicPartition, Long> numbers = new HashMap<>();
        for (int left = in.readInt(); left > 0; left--) {
            numbers.put(new TopicPartition(in.readUTF(), in.readInt()), in.readLong());
        }
        return numbers;
    }

    private static Map<String, List<TableSchema>> readSchemas(DataInput in) throws IOException {
        Map<String, List<TableSchema>> schemas = new HashMap<>();
        for (int topics = in.readInt(); topics > 0; topics--) {
            List<TableSchema> tables = new ArrayList<>();
            schemas.put(in.readUTF(), tables);
            for (int left = in.readInt(); left > 0; left--) {
                tables.add(SchemaCodec.read(in));
            }
        }
        return schemas;
    }
}
