package io.jetcdc.yugabyte.internal.state;

import com.google.protobuf.ByteString;
import io.jetcdc.CdcException;
import io.jetcdc.Tablet;
import io.jetcdc.internal.model.codec.Wire;
import io.jetcdc.internal.model.row.TableId;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The bytes of a {@link SourceState}. */
final class StateFormat {
    private static final int VERSION = 1;
    private static final String KIND = "yugabyte";

    private StateFormat() {}

    static byte[] encode(SourceState state) {
        return Wire.toBytes(out -> {
            out.writeByte(VERSION);
            Wire.writeString(out, KIND);
            Wire.writeLong(out, state.generation());
            Wire.writeString(out, state.streamId());
            Wire.writeString(out, state.recordType());
            writeAll(out, state.withoutSnapshot(), Wire::writeString);
            writeAll(out, state.tablets(), StateFormat::writeTablet);
        });
    }

    static SourceState decode(byte[] bytes) {
        try {
            DataInput in = Wire.input(bytes);
            Wire.readVersion(in, VERSION, "The saved state of a YugabyteDB source");
            if (!KIND.equals(Wire.readString(in))) {
                throw Wire.damaged("it is not that of a YugabyteDB source");
            }
            return new SourceState(
                    Wire.readLong(in),
                    Wire.readString(in),
                    Wire.readString(in),
                    readAll(in, Wire::readString),
                    readAll(in, StateFormat::readTablet));
        } catch (IOException e) {
            throw new CdcException("The source's saved state cannot be read: " + e, e);
        }
    }

    private static void writeTablet(DataOutput out, TabletState state) throws IOException {
        Wire.writeString(out, state.streamId());
        Wire.writeString(out, state.id());
        Wire.writeString(out, state.tablet().keyRangeStart());
        Wire.writeString(out, state.tablet().keyRangeEnd());
        writeAll(out, state.ancestors(), Wire::writeString);
        writeAll(out, state.tables(), StateFormat::writeTable);
        TabletPosition position = state.position();
        out.writeBoolean(position != null);
        if (position != null) {
            writePosition(out, position);
        }
        Wire.writeLong(out, state.sequence());
        writeAll(out, state.held(), (to, held) -> {
            Wire.writeString(to, held.transactionId());
            writeAll(to, held.records(), (same, record) -> Wire.writeBytes(same, record.toByteArray()));
        });
    }

    private static TabletState readTablet(DataInput in) throws IOException {
        return new TabletState(
                Wire.readString(in),
                new Tablet(Wire.readString(in), Wire.readString(in), Wire.readString(in)),
                readAll(in, Wire::readString),
                readAll(in, StateFormat::readTable),
                in.readBoolean() ? readPosition(in) : null,
                Wire.readLong(in),
                readAll(
                        in,
                        from -> new TabletState.Held(Wire.readString(from), readAll(from, StateFormat::readBytes))));
    }

    private static void writeTable(DataOutput out, TableState table) throws IOException {
        TableColumns definition = table.definition();
        Wire.writeString(out, definition.id());
        Wire.writeString(out, definition.name().database());
        Wire.writeString(out, definition.name().schema());
        Wire.writeString(out, definition.name().table());
        Wire.writeLong(out, definition.version());
        writeAll(out, definition.columns(), (to, column) -> {
            Wire.writeString(to, column.name());
            Wire.writeLong(to, column.oid());
            to.writeBoolean(column.key());
        });
        Wire.writeCount(out, table.phase().ordinal());
        writePosition(out, table.snapshot());
        Wire.writeBytes(out, table.nextKey().toByteArray());
    }

    private static TableState readTable(DataInput in) throws IOException {
        TableColumns definition = new TableColumns(
                Wire.readString(in),
                new TableId(Wire.readString(in), Wire.readString(in), Wire.readString(in)),
                Wire.readInt(in),
                readAll(
                        in,
                        from -> new TableColumns.Attribute(
                                Wire.readString(from), Wire.readInt(from), from.readBoolean())));
        int phase = Wire.readCount(in);
        if (phase >= TableState.Phase.values().length) {
            throw Wire.damaged("there is no phase " + phase);
        }
        return new TableState(definition, TableState.Phase.values()[phase], readPosition(in), readBytes(in));
    }

    private static void writePosition(DataOutput out, TabletPosition position) throws IOException {
        Wire.writeLong(out, position.term());
        Wire.writeLong(out, position.index());
        Wire.writeLong(out, position.time());
        writeAll(out, new TreeMap<>(position.delivered()).entrySet(), (to, entry) -> {
            Wire.writeString(to, entry.getKey());
            Wire.writeLong(to, entry.getValue());
        });
    }

    private static TabletPosition readPosition(DataInput in) throws IOException {
        long term = Wire.readLong(in);
        long index = Wire.readLong(in);
        long time = Wire.readLong(in);
        Map<String, Integer> delivered = new HashMap<>();
        for (int left = Wire.readCount(in); left > 0; left--) {
            delivered.put(Wire.readString(in), Wire.readInt(in));
        }
        return new TabletPosition(term, index, time, delivered);
    }

    private static ByteString readBytes(DataInput in) throws IOException {
        return ByteString.copyFrom(Wire.readBytes(in));
    }

    private static <T> void writeAll(DataOutput out, Collection<T> items, ItemWriter<T> writer) throws IOException {
        Wire.writeCount(out, items.size());
        for (T item : items) {
            writer.write(out, item);
        }
    }

    private static <T> List<T> readAll(DataInput in, ItemReader<T> reader) throws IOException {
        List<T> items = new ArrayList<>();
        for (int left = Wire.readCount(in); left > 0; left--) {
            items.add(reader.read(in));
        }
        return List.copyOf(items);
    }

    private interface ItemWriter<T> {
        void write(DataOutput out, T item) throws IOException;
    }

    private interface ItemReader<T> {
        T read(DataInput in) throws IOException;
    }
}
