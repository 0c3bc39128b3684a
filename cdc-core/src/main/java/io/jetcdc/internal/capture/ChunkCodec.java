package io.jetcdc.internal.capture;

import io.jetcdc.internal.model.codec.SchemaCodec;
import io.jetcdc.internal.model.codec.ValueCodec;
import io.jetcdc.internal.model.codec.Wire;
import io.jetcdc.internal.model.row.TableSchema;
import io.jetcdc.internal.spi.Dialect;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The bytes in which chunks and their requests pass between members. They never outlive an execution of the job. */
final class ChunkCodec {
    private ChunkCodec() {}

    static <P> byte[] write(Dialect<P> dialect, ChunkRequest<P> request) {
        return Wire.toBytes(out -> {
            SchemaCodec.write(out, new TableSchema(request.table(), List.of()));
            Wire.writeBytes(out, dialect.encode(request.known()));
            Wire.writeLong(out, request.window());
            writeValues(out, request.after());
            writeValues(out, request.upTo());
            Wire.writeNullableString(out, request.keyOrder());
            Wire.writeCount(out, request.rows());
            Wire.writeCount(out, request.bounds());
        });
    }

    static <P> ChunkRequest<P> readRequest(Dialect<P> dialect, byte[] bytes) {
        DataInput in = Wire.input(bytes);
        try {
            return new ChunkRequest<>(
                    SchemaCodec.read(in).id(),
                    dialect.decode(Wire.readBytes(in)),
                    Wire.readLong(in),
                    readValues(in),
                    readValues(in),
                    Wire.readNullableString(in),
                    Wire.readCount(in),
                    Wire.readCount(in));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static byte[] write(Chunk chunk) {
        return Wire.toBytes(out -> {
            TableSchema schema = chunk.schema();
            out.writeBoolean(schema != null);
            if (schema != null) {
                SchemaCodec.write(out, schema);
            }
            Wire.writeNullableString(out, chunk.keyOrder());
            Wire.writeString(out, chunk.point());
            Wire.writeCount(out, chunk.rows().size());
            for (@Nullable Object[] row : chunk.rows()) {
                writeValues(out, row);
            }
            Wire.writeLong(out, chunk.heapBytes());
            out.writeBoolean(chunk.more());
        });
    }

    static Chunk readChunk(byte[] bytes) {
        DataInput in = Wire.input(bytes);
        try {
            TableSchema schema = in.readBoolean() ? SchemaCodec.read(in) : null;
            String keyOrder = Wire.readNullableString(in);
            String point = Wire.readString(in);
            List<@Nullable Object[]> rows = new ArrayList<>();
            for (int left = Wire.readCount(in); left > 0; left--) {
                rows.add(Objects.requireNonNull(readValues(in)));
            }
            return new Chunk(schema, keyOrder, point, rows, Wire.readLong(in), in.readBoolean());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void writeValues(DataOutput out, @Nullable Object @Nullable [] values) throws IOException {
        Wire.writeCount(out, values == null ? 0 : values.length + 1);
        for (int i = 0; values != null && i < values.length; i++) {
            ValueCodec.write(out, values[i]);
        }
    }

    private static @Nullable Object @Nullable [] readValues(DataInput in) throws IOException {
        int count = Wire.readCount(in);
        @Nullable Object[] values = count == 0 ? null : new Object[count - 1];
        for (int i = 0; values != null && i < values.length; i++) {
            values[i] = ValueCodec.read(in);
        }
        return values;
    }
}
