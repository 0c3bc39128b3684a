package io.jetcdc.debezium.internal;

import io.jetcdc.CdcException;
import io.jetcdc.internal.model.codec.ValueCodec;
import io.jetcdc.internal.model.codec.Wire;
import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.internal.spi.SavedState;
import io.jetcdc.internal.spi.connector.ConnectorGuard;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * What a Debezium source saves. It holds none of the connector's properties.
 *
 * @param serial counts flushes, so that the newest of several copies wins
 * @param sequence the last sequence value that was used
 * @param offsets where the connector resumes, by partition
 * @param history the connector's schema history, a JSON document each
 * @param tables those of which rows were delivered
 * @param definitions the columns of each table, kept only if schema changes are delivered
 * @param guard the state of the {@link ConnectorGuard}, which version 1 lacks
 */
record DebeziumState(
        long serial,
        long sequenceSource,
        long sequence,
        long timestamp,
        Map<Map<String, ?>, Map<String, ?>> offsets,
        Delivered delivered,
        List<String> history,
        Set<TableId> tables,
        Map<TableId, Map<String, String>> definitions,
        SavedState guard)
        implements SavedState {

    private static final int VERSION = 2;
    /** Keeps the state of another engine from being read as ours. */
    private static final String MARK = "debezium";

    /** How much of the latest transaction the pipeline has: the connector may send it again. */
    record Delivered(String transaction, long changes, boolean ended) {
        static final Delivered NOTHING = new Delivered("", 0, false);
    }

    /** A guard's state as it was read. */
    record Restored(ByteBuffer bytes) implements SavedState {

        @Override
        @SuppressWarnings("ByteBufferBackingArray") // It wraps a whole array, for the sake of equality.
        public byte[] encode() {
            return bytes.array();
        }
    }

    /** Returns the newest of the restored states, or that of a first start. */
    static DebeziumState restore(List<byte[]> restored) {
        return restored.stream()
                .map(DebeziumState::decode)
                .max(Comparator.comparingLong(DebeziumState::serial))
                .orElseGet(() -> new DebeziumState(
                        0,
                        ThreadLocalRandom.current().nextLong(),
                        0,
                        0,
                        Map.of(),
                        Delivered.NOTHING,
                        List.of(),
                        Set.of(),
                        Map.of(),
                        SavedState.NONE));
    }

    @Override
    public byte[] encode() {
        return Wire.toBytes(out -> {
            out.writeByte(VERSION);
            out.writeBytes(MARK);
            for (long number : new long[] {serial, sequenceSource, sequence, timestamp}) {
                Wire.writeLong(out, number);
            }
            Wire.writeCount(out, offsets.size());
            for (Map.Entry<Map<String, ?>, Map<String, ?>> offset : offsets.entrySet()) {
                writeValues(out, offset.getKey());
                writeValues(out, offset.getValue());
            }
            Wire.writeString(out, delivered.transaction);
            Wire.writeLong(out, delivered.changes);
            out.writeBoolean(delivered.ended);
            Wire.writeCount(out, history.size());
            for (String document : history) {
                Wire.writeString(out, document);
            }
            Wire.writeCount(out, tables.size());
            for (TableId table : tables) {
                writeTable(out, table);
            }
            Wire.writeCount(out, definitions.size());
            for (Map.Entry<TableId, Map<String, String>> definition : definitions.entrySet()) {
                writeTable(out, definition.getKey());
                Wire.writeStrings(out, definition.getValue());
            }
            Wire.writeBytes(out, guard.encode());
        });
    }

    /** Returns an offset or a partition as Kafka Connect's storage would give it back, with every integer a Long. */
    static Map<String, ?> stored(Map<String, ?> values) {
        Map<String, @Nullable Object> stored = new HashMap<>();
        values.forEach((key, value) -> stored.put(
                key,
                value instanceof Integer || value instanceof Short || value instanceof Byte
                        ? Long.valueOf(((Number) value).longValue())
                        : value));
        return stored;
    }

    private static DebeziumState decode(byte[] bytes) {
        DataInput in = Wire.input(bytes);
        try {
            int version = Wire.readVersion(in, VERSION, "It");
            for (char expected : MARK.toCharArray()) {
                if (in.readByte() != expected) {
                    throw new IOException("Another engine wrote it. Remedy: resume with that engine, or start the job"
                            + " without saved state.");
                }
            }
            return read(in, version);
        } catch (IOException e) {
            String why = e.getMessage() == null ? "It is cut short." : e.getMessage();
            throw new CdcException("The Debezium source cannot read its saved state. " + why, e);
        }
    }

    private static DebeziumState read(DataInput in, int version) throws IOException {
        long serial = Wire.readLong(in);
        long sequenceSource = Wire.readLong(in);
        long sequence = Wire.readLong(in);
        long timestamp = Wire.readLong(in);
        Map<Map<String, ?>, Map<String, ?>> offsets = new LinkedHashMap<>();
        for (int left = Wire.readCount(in); left > 0; left--) {
            offsets.put(readValues(in), readValues(in));
        }
        Delivered delivered = new Delivered(Wire.readString(in), Wire.readLong(in), in.readBoolean());
        List<String> history = new ArrayList<>();
        for (int left = Wire.readCount(in); left > 0; left--) {
            history.add(Wire.readString(in));
        }
        Set<TableId> tables = new LinkedHashSet<>();
        for (int left = Wire.readCount(in); left > 0; left--) {
            tables.add(readTable(in));
        }
        Map<TableId, Map<String, String>> definitions = new LinkedHashMap<>();
        for (int left = Wire.readCount(in); left > 0; left--) {
            definitions.put(readTable(in), Wire.readStrings(in));
        }
        byte[] guard = version == 1 ? new byte[0] : Wire.readBytes(in);
        return new DebeziumState(
                serial,
                sequenceSource,
                sequence,
                timestamp,
                offsets,
                delivered,
                history,
                tables,
                definitions,
                guard.length == 0 ? SavedState.NONE : new Restored(ByteBuffer.wrap(guard)));
    }

    private static void writeValues(DataOutput out, Map<String, ?> values) throws IOException {
        Wire.writeCount(out, values.size());
        for (Map.Entry<String, ?> value : new TreeMap<>(values).entrySet()) {
            Wire.writeString(out, value.getKey());
            ValueCodec.write(out, value.getValue());
        }
    }

    private static Map<String, ?> readValues(DataInput in) throws IOException {
        Map<String, @Nullable Object> values = new HashMap<>();
        for (int left = Wire.readCount(in); left > 0; left--) {
            values.put(Wire.readString(in), ValueCodec.read(in));
        }
        return values;
    }

    private static void writeTable(DataOutput out, TableId table) throws IOException {
        Wire.writeString(out, table.database());
        Wire.writeString(out, table.schema());
        Wire.writeString(out, table.table());
    }

    private static TableId readTable(DataInput in) throws IOException {
        return new TableId(Wire.readString(in), Wire.readString(in), Wire.readString(in));
    }
}
