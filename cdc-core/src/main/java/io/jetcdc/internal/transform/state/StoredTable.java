package io.jetcdc.internal.transform.state;

import io.jetcdc.internal.model.codec.ValueCodec;
import io.jetcdc.internal.model.codec.Wire;
import io.jetcdc.internal.model.row.SourceTable;
import io.jetcdc.internal.model.row.TableSchema;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The rows of one table in one {@link RowShard}. */
public final class StoredTable {
    /** A row's values follow the numbers of its schema and of its reading. */
    private static final int VALUES = 2 * Integer.BYTES;

    final SourceTable table;
    private final PackedMap rows = new PackedMap();
    private final List<TableSchema> schemas = new ArrayList<>(1);
    private int reading;
    boolean inReading;
    boolean whole;

    StoredTable(SourceTable table) {
        this.table = table;
    }

    public SourceTable table() {
        return table;
    }

    /** Returns the rows with their {@link ValueKeys}. The row that the stream has reached may be removed. */
    public Stream<Map.Entry<Object, StoredRow>> rows() {
        return rows.slots()
                .mapToObj(slot -> Map.entry(
                        Wire.fromBytes(rows.key(slot), in -> Objects.requireNonNull(ValueCodec.read(in))),
                        rowAt(slot)));
    }

    /** Tells whether a reading has begun and not ended. */
    public boolean isInReading() {
        return inReading;
    }

    /** Tells whether a reading has been seen from its beginning to its end, and every change since. */
    public boolean isWhole() {
        return whole;
    }

    int size() {
        return rows.size();
    }

    @Nullable
    StoredRow get(Object key) {
        int slot = rows.find(ValueKeys.bytes(key));
        return slot == PackedMap.NONE ? null : rowAt(slot);
    }

    /** Stores a row as seen in the current reading, and returns the one that it replaces. */
    @Nullable
    StoredRow put(Object key, StoredRow row) {
        int schema = schemas.lastIndexOf(row.schema);
        if (schema < 0) {
            schema = schemas.size();
            schemas.add(row.schema);
        }
        byte[] value = ByteBuffer.allocate(VALUES + row.bytes.length)
                .putInt(schema)
                .putInt(reading)
                .put(row.bytes)
                .array();
        byte[] bytes = ValueKeys.bytes(key);
        int slot = rows.find(bytes);
        if (slot == PackedMap.NONE) {
            rows.add(bytes, value);
            return null;
        }
        StoredRow before = rowAt(slot);
        rows.setValue(slot, value);
        return before;
    }

    @Nullable
    StoredRow remove(Object key) {
        int slot = rows.find(ValueKeys.bytes(key));
        if (slot == PackedMap.NONE) {
            return null;
        }
        StoredRow before = rowAt(slot);
        rows.remove(slot);
        return before;
    }

    void begin() {
        reading++;
        inReading = true;
    }

    boolean isUnseen(StoredRow row) {
        return inReading && row.reading != reading;
    }

    private StoredRow rowAt(int slot) {
        ByteBuffer value = ByteBuffer.wrap(rows.value(slot));
        StoredRow row =
                new StoredRow(schemas.get(value.getInt()), Arrays.copyOfRange(value.array(), VALUES, value.capacity()));
        row.reading = value.getInt();
        return row;
    }
}
