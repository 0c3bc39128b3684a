package io.jetcdc.mysql.internal.value;

import io.jetcdc.CdcException;
import io.jetcdc.internal.model.row.ValueType;
import io.jetcdc.mysql.internal.schema.ColumnDef;
import io.jetcdc.mysql.internal.schema.Kind;
import io.jetcdc.mysql.internal.wire.Bytes;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;

/** Readers for values in row events, where they stand much as the storage engine keeps them. */
public final class LogValues {
    private static final int[] MICROS_PER_UNIT = {0, 10_000, 100, 1};

    private LogValues() {}

    /** Returns a reader for a column that {@linkplain WireType#fits fits} its type. */
    public static ValueReader reader(ColumnDef column, WireType type, Charsets charsets) {
        boolean unsigned = column.unsigned();
        int size = type.size();
        return switch (column.kind()) {
            case TINYINT, SMALLINT, INT, BIGINT, FLOAT, DOUBLE -> QueryValues.reader(column);
            case MEDIUMINT -> unsigned ? in -> (int) in.unsigned(3) : in -> (int) in.unsigned(3) << 8 >> 8;
            case DECIMAL -> Numbers.decimal(size, type.scale());
            case BIT -> in -> Numbers.bits(in.bigEndian((size + 7) / 8), size);
            case YEAR ->
                in -> {
                    int year = in.u8();
                    return year == 0 ? 0 : 1900 + year;
                };
            case DATE ->
                in -> {
                    int packed = (int) in.unsigned(3);
                    return Times.date(packed >> 9, packed >> 5 & 15, packed & 31);
                };
            case TIME, DATETIME, TIMESTAMP -> time(type);
            case ENUM, SET -> labelled(column, size);
            default -> sized(column, type, charsets);
        };
    }

    /** Returns a reader that moves past a column which is not captured. */
    public static ValueReader skipper(ColumnDef column, WireType type, Charsets charsets) {
        int prefix = type.lengthBytes();
        if (prefix > 0) {
            return in -> in.skip(in.bounded(in.unsigned(prefix)));
        }
        if (column.kind() == Kind.HIDDEN) {
            return skipper(
                    new ColumnDef("", type.kind(), false, type.size(), type.scale(), "", List.of()), type, charsets);
        }
        return column.kind().hasCharset() ? in -> in.skip(type.size()) : reader(column, type, charsets);
    }

    private static ValueReader labelled(ColumnDef column, int size) {
        boolean doubt = column.labels().stream().anyMatch(column::isInDoubt);
        return in -> {
            long number = in.unsigned(size);
            String text = column.kind() == Kind.ENUM ? label(column, number) : labels(column, number);
            return doubt && column.isInDoubt(text) ? new DoubtfulLabel(column, number, text) : text;
        };
    }

    private static ValueReader sized(ColumnDef column, WireType type, Charsets charsets) {
        int prefix = type.lengthBytes();
        boolean compressed = type.code() == WireType.COMPRESSED_BLOB || type.code() == WireType.COMPRESSED_VARCHAR;
        if (!compressed && column.kind().isString() && column.charset().startsWith("utf8")) {
            return in -> in.utf8(in.bounded(in.unsigned(prefix)));
        }
        ValueReader content = content(column, type, charsets);
        return in -> {
            Bytes value = in.slice(in.bounded(in.unsigned(prefix)));
            return content.read(compressed && value.remaining() > 0 ? Zlib.inflate(value) : value);
        };
    }

    private static ValueReader content(ColumnDef column, WireType type, Charsets charsets) {
        // The log leaves out the zero bytes that pad a value of fixed size.
        Function<Bytes, byte[]> padded = in -> Arrays.copyOf(in.bytes(in.remaining()), type.size());
        return switch (column.kind()) {
            case JSON -> in -> new JsonDocument(in).text();
            case UUID ->
                in -> {
                    Bytes bytes = new Bytes(padded.apply(in));
                    return new UUID(bytes.bigEndian(8), bytes.bigEndian(8));
                };
            case INET4, INET6 -> in -> Addresses.text(padded.apply(in));
            default -> {
                if (column.valueType() == ValueType.BYTES) {
                    yield column.kind() == Kind.CHAR ? padded::apply : in -> in.bytes(in.remaining());
                }
                TextDecoder decoder = charsets.decoder(column.charset());
                yield in -> decoder.read(in, in.remaining());
            }
        };
    }

    private static ValueReader time(WireType type) {
        int digits = type.scale();
        int fraction = (digits + 1) / 2;
        int unit = MICROS_PER_UNIT[fraction];
        return switch (type.code()) {
            case WireType.TIMESTAMP ->
                in -> Times.timestamp(in.bigEndian(4), (int) in.bigEndian(fraction) * unit, digits);
            case WireType.DATETIME ->
                in -> Times.packedDateTime(in.bigEndian(5), (int) in.bigEndian(fraction) * unit, digits);
            case WireType.TIME ->
                in -> {
                    // The whole field is one number with an offset, so a negative time borrows from its seconds.
                    int bits = 8 * fraction;
                    long signed = in.bigEndian(3 + fraction) - (0x800000L << bits);
                    long magnitude = Math.abs(signed);
                    return Times.time(
                            signed < 0,
                            Times.packedSeconds(magnitude >> bits),
                            (magnitude & ((1L << bits) - 1)) * unit);
                };
            case WireType.OLD_TIMESTAMP -> in -> Times.timestamp(in.u32(), 0, 0);
            case WireType.OLD_TIME ->
                in -> {
                    int clock = (int) in.unsigned(3) << 8 >> 8;
                    return Times.time(clock < 0, decimalSeconds(Math.abs(clock)), 0);
                };
            default ->
                in -> {
                    long value = in.i64();
                    int date = (int) (value / 1_000_000 % 100_000_000);
                    return Times.dateTime(
                            date / 10_000,
                            date / 100 % 100,
                            date % 100,
                            decimalSeconds((int) (value % 1_000_000)),
                            0,
                            0);
                };
        };
    }

    private static int decimalSeconds(int clock) {
        return clock / 10_000 * 3600 + clock / 100 % 100 * 60 + clock % 100;
    }

    private static String label(ColumnDef column, long number) {
        if (number < 0 || number > column.labels().size()) {
            throw new CdcException(
                    CdcException.Kind.DATA,
                    "The binlog holds member " + number + " of the column " + column.name() + " " + column.sqlType()
                            + ", so it was altered with sql_log_bin=0.",
                    "start the job without its" + " saved state.");
        }
        return number == 0 ? "" : column.labels().get((int) number - 1);
    }

    private static String labels(ColumnDef column, long bits) {
        StringBuilder text = new StringBuilder();
        for (long rest = bits; rest != 0; rest &= rest - 1) {
            text.append(text.length() == 0 ? "" : ",").append(label(column, Long.numberOfTrailingZeros(rest) + 1));
        }
        return text.toString();
    }
}
