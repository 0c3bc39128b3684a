package io.jetcdc.internal.model.codec;

import io.jetcdc.internal.model.row.Absent;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.EOFException;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Writes and reads any value that a row can hold, as a tag and a compact body. Stored data uses the tags. */
public final class ValueCodec {
    /** The deepest nesting of lists. */
    public static final int MAX_DEPTH = 32;

    private static final int NULL = 0;
    private static final int ABSENT = 1;
    private static final int FALSE = 2;
    private static final int TRUE = 3;
    private static final int INT = 4;
    private static final int LONG = 5;
    private static final int BIG_INTEGER = 6;
    private static final int SMALL_DECIMAL = 7;
    private static final int DECIMAL = 8;
    private static final int FLOAT = 9;
    private static final int DOUBLE = 10;
    private static final int STRING = 11;
    private static final int BYTES = 12;
    private static final int UUID_BITS = 13;
    private static final int DATE = 14;
    private static final int TIME = 15;
    private static final int OFFSET_TIME = 16;
    private static final int DURATION = 17;
    private static final int DATE_TIME = 18;
    private static final int INSTANT = 19;
    private static final int LIST = 20;

    private ValueCodec() {}

    /** Writes a value of any {@code ValueType}, a list of such, null or {@link Absent#VALUE}. */
    public static void write(DataOutput out, @Nullable Object value) throws IOException {
        write(out, value, 0);
    }

    /**
     * Reads a value; lists come back unmodifiable.
     *
     * @throws IOException if the input is damaged or cut short
     */
    public static @Nullable Object read(DataInput in) throws IOException {
        try {
            return read(in, 0);
        } catch (EOFException e) {
            throw Wire.damaged("it ends inside a value");
        } catch (DateTimeException | ArithmeticException | NumberFormatException e) {
            throw Wire.damaged(String.valueOf(e.getMessage()));
        }
    }

    private static void write(DataOutput out, @Nullable Object value, int depth) throws IOException {
        if (value == null) {
            out.writeByte(NULL);
        } else if (value instanceof String text) {
            out.writeByte(STRING);
            Wire.writeString(out, text);
        } else if (value instanceof Integer number) {
            tagged(out, INT, number);
        } else if (value instanceof Long number) {
            tagged(out, LONG, number);
        } else if (value instanceof BigDecimal decimal) {
            writeDecimal(out, decimal);
        } else if (value instanceof Boolean flag) {
            out.writeByte(flag ? TRUE : FALSE);
        } else if (value instanceof Instant instant) {
            tagged(out, INSTANT, instant.getEpochSecond());
            Wire.writeLong(out, instant.getNano());
        } else if (value instanceof LocalDateTime dateTime) {
            tagged(out, DATE_TIME, dateTime.toEpochSecond(ZoneOffset.UTC));
            Wire.writeLong(out, dateTime.getNano());
        } else if (value instanceof LocalDate date) {
            tagged(out, DATE, date.toEpochDay());
        } else if (value instanceof Double number) {
            out.writeByte(DOUBLE);
            Wire.writeFixed(out, Double.doubleToLongBits(number), Double.BYTES);
        } else if (value instanceof byte[] bytes) {
            out.writeByte(BYTES);
            Wire.writeBytes(out, bytes);
        } else {
            writeRare(out, value, depth);
        }
    }

    private static void writeRare(DataOutput out, Object value, int depth) throws IOException {
        if (value == Absent.VALUE) {
            out.writeByte(ABSENT);
        } else if (value instanceof Float number) {
            out.writeByte(FLOAT);
            Wire.writeFixed(out, Float.floatToIntBits(number), Float.BYTES);
        } else if (value instanceof BigInteger number) {
            out.writeByte(BIG_INTEGER);
            Wire.writeBytes(out, number.toByteArray());
        } else if (value instanceof UUID uuid) {
            out.writeByte(UUID_BITS);
            Wire.writeFixed(out, uuid.getMostSignificantBits(), Long.BYTES);
            Wire.writeFixed(out, uuid.getLeastSignificantBits(), Long.BYTES);
        } else if (value instanceof LocalTime time) {
            tagged(out, TIME, time.toNanoOfDay());
        } else if (value instanceof OffsetTime time) {
            tagged(out, OFFSET_TIME, time.toLocalTime().toNanoOfDay());
            Wire.writeLong(out, time.getOffset().getTotalSeconds());
        } else if (value instanceof Duration duration) {
            tagged(out, DURATION, duration.getSeconds());
            Wire.writeLong(out, duration.getNano());
        } else if (value instanceof List<?> list) {
            if (depth == MAX_DEPTH) {
                throw new IllegalArgumentException("Lists cannot nest more than " + MAX_DEPTH + " deep");
            }
            out.writeByte(LIST);
            Wire.writeCount(out, list.size());
            for (Object element : list) {
                write(out, element, depth + 1);
            }
        } else {
            throw new IllegalArgumentException(
                    "A row cannot hold a " + value.getClass().getName());
        }
    }

    private static void writeDecimal(DataOutput out, BigDecimal decimal) throws IOException {
        BigInteger unscaled = decimal.unscaledValue();
        if (unscaled.bitLength() < Long.SIZE) {
            tagged(out, SMALL_DECIMAL, unscaled.longValue());
        } else {
            out.writeByte(DECIMAL);
            Wire.writeBytes(out, unscaled.toByteArray());
        }
        Wire.writeLong(out, decimal.scale());
    }

    private static void tagged(DataOutput out, int tag, long number) throws IOException {
        out.writeByte(tag);
        Wire.writeLong(out, number);
    }

    private static @Nullable Object read(DataInput in, int depth) throws IOException {
        int tag = in.readByte();
        return switch (tag) {
            case NULL -> null;
            case ABSENT -> Absent.VALUE;
            case FALSE -> Boolean.FALSE;
            case TRUE -> Boolean.TRUE;
            case INT -> Wire.readInt(in);
            case LONG -> Wire.readLong(in);
            case BIG_INTEGER -> new BigInteger(Wire.readBytes(in));
            case SMALL_DECIMAL -> BigDecimal.valueOf(Wire.readLong(in), Wire.readInt(in));
            case DECIMAL -> new BigDecimal(new BigInteger(Wire.readBytes(in)), Wire.readInt(in));
            case FLOAT -> Float.intBitsToFloat((int) Wire.readFixed(in, Float.BYTES));
            case DOUBLE -> Double.longBitsToDouble(Wire.readFixed(in, Double.BYTES));
            case STRING -> Wire.readString(in);
            case BYTES -> Wire.readBytes(in);
            case UUID_BITS -> new UUID(Wire.readFixed(in, Long.BYTES), Wire.readFixed(in, Long.BYTES));
            case DATE -> LocalDate.ofEpochDay(Wire.readLong(in));
            case TIME -> LocalTime.ofNanoOfDay(Wire.readLong(in));
            case OFFSET_TIME ->
                OffsetTime.of(LocalTime.ofNanoOfDay(Wire.readLong(in)), ZoneOffset.ofTotalSeconds(Wire.readInt(in)));
            case DURATION -> Duration.ofSeconds(Wire.readLong(in), Wire.readInt(in));
            case DATE_TIME -> LocalDateTime.ofEpochSecond(Wire.readLong(in), Wire.readInt(in), ZoneOffset.UTC);
            case INSTANT -> Instant.ofEpochSecond(Wire.readLong(in), Wire.readInt(in));
            case LIST -> readList(in, depth);
            default -> throw Wire.damaged(tag + " is not the tag of a value");
        };
    }

    private static List<@Nullable Object> readList(DataInput in, int depth) throws IOException {
        if (depth == MAX_DEPTH) {
            throw Wire.damaged("lists nest more than " + MAX_DEPTH + " deep");
        }
        int size = Wire.readCount(in);
        List<@Nullable Object> list = new ArrayList<>(Math.min(size, 256));
        for (int i = 0; i < size; i++) {
            list.add(read(in, depth + 1));
        }
        return Collections.unmodifiableList(list);
    }
}
