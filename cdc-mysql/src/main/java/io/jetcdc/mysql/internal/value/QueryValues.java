package io.jetcdc.mysql.internal.value;

import io.jetcdc.internal.model.row.ValueType;
import io.jetcdc.mysql.internal.schema.ColumnDef;
import io.jetcdc.mysql.internal.wire.Bytes;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Readers for rows of the binary query protocol, in a session that has utf8mb4 and UTC. */
public final class QueryValues {
    private QueryValues() {}

    /** Returns a function from a row's packet to its values. */
    public static Function<Bytes, @Nullable Object[]> rowReader(List<ColumnDef> columns) {
        ValueReader[] readers = columns.stream().map(QueryValues::reader).toArray(ValueReader[]::new);
        return in -> {
            // A header byte, then a bitmap of NULLs that starts at its third bit.
            int nulls = in.skip(1 + (readers.length + 9) / 8) + 1;
            byte[] bytes = in.array();
            @Nullable Object[] row = new Object[readers.length];
            for (int i = 0; i < row.length; i++) {
                if ((bytes[nulls + (i + 2 >> 3)] & 1 << (i + 2 & 7)) == 0) {
                    row[i] = readers[i].read(in);
                }
            }
            return row;
        };
    }

    static ValueReader reader(ColumnDef column) {
        boolean unsigned = column.unsigned();
        int digits = column.scale();
        return switch (column.kind()) {
            case TINYINT -> unsigned ? Bytes::u8 : in -> (int) (byte) in.u8();
            case SMALLINT -> unsigned ? Bytes::u16 : in -> (int) (short) in.u16();
            case YEAR -> Bytes::u16;
            case MEDIUMINT -> Bytes::i32;
            case INT -> unsigned ? Bytes::u32 : Bytes::i32;
            case BIGINT -> unsigned ? in -> Numbers.unsigned(in.i64()) : Bytes::i64;
            case FLOAT -> in -> Float.intBitsToFloat(in.i32());
            case DOUBLE -> in -> Double.longBitsToDouble(in.i64());
            case DECIMAL -> Numbers::decimalText;
            case BIT -> in -> Numbers.bits(in.bigEndian(in.length()), column.size());
            case DATE ->
                in -> {
                    Bytes date = in.slice(in.u8());
                    return date.remaining() == 0 ? Times.date(0, 0, 0) : Times.date(date.u16(), date.u8(), date.u8());
                };
            case DATETIME -> in -> dateTime(in, digits);
            case TIMESTAMP ->
                in -> {
                    Object value = dateTime(in, digits);
                    return value instanceof LocalDateTime time ? time.toInstant(ZoneOffset.UTC) : value;
                };
            case TIME -> QueryValues::time;
            case UUID -> in -> UUID.fromString(in.utf8(in.length()));
            default -> column.valueType() == ValueType.BYTES ? in -> in.bytes(in.length()) : in -> in.utf8(in.length());
        };
    }

    // Trailing fields that are zero are left out.
    private static Object dateTime(Bytes in, int digits) {
        int length = in.u8();
        if (length == 0) {
            return Times.dateTime(0, 0, 0, 0, 0, digits);
        }
        return Times.dateTime(
                in.u16(), in.u8(), in.u8(), length > 4 ? seconds(in) : 0, length > 7 ? in.i32() : 0, digits);
    }

    private static Duration time(Bytes in) {
        int length = in.u8();
        return length == 0
                ? Duration.ZERO
                : Times.time(in.u8() != 0, in.u32() * 86_400 + seconds(in), length > 8 ? in.u32() : 0);
    }

    private static int seconds(Bytes in) {
        return in.u8() * 3600 + in.u8() * 60 + in.u8();
    }
}
