package io.jetcdc.internal.model.codec;

import io.jetcdc.internal.model.row.Column;
import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.internal.model.row.TableSchema;
import io.jetcdc.internal.model.row.ValueType;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * Writes and reads table schemas. Every record carries its schema, so that it can be read anywhere and at any time;
 * each schema is therefore encoded once and decoded once, and equal bytes give the same instance.
 */
public final class SchemaCodec {
    private static final long MAX_CACHED_BYTES = 2 << 20;
    private static final int TYPE_MASK = 0x3F;
    private static final int ARRAY = 0x40;
    private static final int SIZED = 0x80;
    private static final ValueType[] TYPES = ValueType.values();

    private static final Map<Encoded, TableSchema> DECODED = new ConcurrentHashMap<>();
    private static final AtomicLong CACHED_BYTES = new AtomicLong();

    private SchemaCodec() {}

    public static void write(DataOutput out, TableSchema schema) throws IOException {
        Wire.writeBytes(out, schema.derived(SchemaCodec.class, (table, name) -> Wire.toBytes(to -> encode(to, table))));
    }

    public static TableSchema read(DataInput in) throws IOException {
        Encoded encoded = new Encoded(Wire.readBytes(in));
        TableSchema schema = DECODED.get(encoded);
        if (schema == null) {
            schema = decode(Wire.input(encoded.bytes));
            if (CACHED_BYTES.addAndGet(encoded.bytes.length) > MAX_CACHED_BYTES) {
                DECODED.clear();
                CACHED_BYTES.set(encoded.bytes.length);
            }
            DECODED.put(encoded, schema);
        }
        return schema;
    }

    private static void encode(DataOutput out, TableSchema schema) throws IOException {
        TableId id = schema.id();
        Wire.writeString(out, id.database());
        Wire.writeNullableString(out, id.schema().equals(id.database()) ? null : id.schema());
        Wire.writeString(out, id.table());
        Wire.writeCount(out, schema.columns().size());
        for (Column column : schema.columns()) {
            boolean sized = column.precision() != -1 || column.scale() != -1;
            Wire.writeString(out, column.name());
            out.writeByte(column.type().ordinal() | (column.array() ? ARRAY : 0) | (sized ? SIZED : 0));
            Wire.writeString(out, column.sqlType());
            if (sized) {
                Wire.writeLong(out, column.precision());
                Wire.writeLong(out, column.scale());
            }
        }
        Wire.writeCount(out, schema.keySize());
        for (int n = 0; n < schema.keySize(); n++) {
            Wire.writeCount(out, schema.keyColumn(n));
        }
    }

    private static TableSchema decode(DataInput in) throws IOException {
        String database = Wire.readString(in);
        String schema = Wire.readNullableString(in);
        TableId id = new TableId(database, schema == null ? database : schema, Wire.readString(in));
        List<Column> columns = new ArrayList<>();
        for (int left = Wire.readCount(in); left > 0; left--) {
            columns.add(decodeColumn(in));
        }
        int[] key = new int[below(columns.size() + 1, Wire.readCount(in), "the size of a key")];
        for (int n = 0; n < key.length; n++) {
            key[n] = below(columns.size(), Wire.readCount(in), "a column of the key");
        }
        return new TableSchema(id, columns, key);
    }

    private static Column decodeColumn(DataInput in) throws IOException {
        String name = Wire.readString(in);
        int bits = in.readByte();
        ValueType type = TYPES[below(TYPES.length, bits & TYPE_MASK, "the type of a column")];
        String sqlType = Wire.readString(in);
        boolean sized = (bits & SIZED) != 0;
        return new Column(
                name, type, (bits & ARRAY) != 0, sqlType, sized ? Wire.readInt(in) : -1, sized ? Wire.readInt(in) : -1);
    }

    private static int below(int limit, int value, String what) throws IOException {
        if (value >= limit) {
            throw Wire.damaged(value + " cannot be " + what);
        }
        return value;
    }

    @SuppressWarnings("ArrayRecordComponent") // Never changed.
    private record Encoded(byte[] bytes) {
        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Encoded that && Arrays.equals(bytes, that.bytes);
        }

        /** The processor computes this checksum many times faster than {@code Arrays.hashCode}. */
        @Override
        public int hashCode() {
            CRC32C checksum = new CRC32C();
            checksum.update(bytes);
            return (int) checksum.getValue();
        }
    }
}
