package io.jetcdc.kafka.internal.avro;

import io.jetcdc.internal.model.json.JsonValues;
import io.jetcdc.internal.model.row.Column;
import io.jetcdc.internal.model.row.ValueType;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.apache.avro.LogicalType;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.io.Decoder;
import org.apache.avro.io.Encoder;
import org.jspecify.annotations.Nullable;

/**
 * How a column's values are written in Avro: a union of null and its type, or of null and an array of such unions.
 *
 * @param precision of a number that is written as Avro's decimal, or 0 for a decimal without fixed scale, which is text
 */
record AvroType(ValueType type, boolean array, int precision, int scale) {
    private static final int UNSIGNED_LONG_DIGITS = 20;
    private static final long MICROS = 1_000_000;
    private static final long MAX_SECONDS = Long.MAX_VALUE / MICROS - 1;

    static AvroType of(Column column) {
        if (column.type() == ValueType.BIG_INTEGER) {
            return new AvroType(column.type(), column.array(), Math.max(UNSIGNED_LONG_DIGITS, column.precision()), 0);
        }
        boolean fixed = column.type() == ValueType.DECIMAL
                && column.precision() > 0
                && column.scale() >= 0
                && column.scale() <= column.precision();
        return new AvroType(column.type(), column.array(), fixed ? column.precision() : 0, fixed ? column.scale() : 0);
    }

    /** Returns the type of a column that was written with the given {@link #schema()}. */
    static AvroType of(Column column, Schema written) {
        Schema value = written.getTypes().get(1);
        Schema element = column.array() ? value.getElementType().getTypes().get(1) : value;
        return element.getLogicalType() instanceof LogicalTypes.Decimal decimal
                ? new AvroType(column.type(), column.array(), decimal.getPrecision(), decimal.getScale())
                : new AvroType(column.type(), column.array(), 0, 0);
    }

    static Schema nullable(Schema schema) {
        return Schema.createUnion(Schema.create(Schema.Type.NULL), schema);
    }

    static Schema logical(LogicalType logical, Schema.Type base) {
        return logical.addToSchema(Schema.create(base));
    }

    Schema schema() {
        Schema element = switch (type) {
            case BOOLEAN -> Schema.create(Schema.Type.BOOLEAN);
            case INT -> Schema.create(Schema.Type.INT);
            case LONG, DURATION -> Schema.create(Schema.Type.LONG);
            case FLOAT -> Schema.create(Schema.Type.FLOAT);
            case DOUBLE -> Schema.create(Schema.Type.DOUBLE);
            case BYTES -> Schema.create(Schema.Type.BYTES);
            case STRING, JSON, OFFSET_TIME -> Schema.create(Schema.Type.STRING);
            case BIG_INTEGER, DECIMAL ->
                precision == 0
                        ? Schema.create(Schema.Type.STRING)
                        : logical(LogicalTypes.decimal(precision, scale), Schema.Type.BYTES);
            case UUID -> logical(LogicalTypes.uuid(), Schema.Type.STRING);
            case DATE -> logical(LogicalTypes.date(), Schema.Type.INT);
            case TIME -> logical(LogicalTypes.timeMicros(), Schema.Type.LONG);
            case DATE_TIME -> logical(LogicalTypes.localTimestampMicros(), Schema.Type.LONG);
            case INSTANT -> logical(LogicalTypes.timestampMicros(), Schema.Type.LONG);
        };
        return nullable(array ? Schema.createArray(nullable(element)) : element);
    }

    /** Tells whether the value can be written without any change. */
    boolean fits(@Nullable Object value) {
        if (value == null || !array) {
            return value == null || fitsElement(value);
        }
        return value instanceof List<?> list && list.stream().allMatch(one -> one == null || fitsElement(one));
    }

    /** Writes a value that {@link #fits}. */
    void write(Encoder out, @Nullable Object value) throws IOException {
        if (!array || value == null) {
            writeElement(out, value);
            return;
        }
        List<?> list = (List<?>) value;
        out.writeIndex(1);
        out.writeArrayStart();
        out.setItemCount(list.size());
        for (Object element : list) {
            out.startItem();
            writeElement(out, element);
        }
        out.writeArrayEnd();
    }

    @Nullable
    Object read(Decoder in) throws IOException {
        if (!array) {
            return readElement(in);
        }
        if (in.readIndex() == 0) {
            return null;
        }
        List<@Nullable Object> list = new ArrayList<>();
        for (long block = in.readArrayStart(); block > 0; block = in.arrayNext()) {
            for (long i = 0; i < block; i++) {
                list.add(readElement(in));
            }
        }
        return list;
    }

    private boolean fitsElement(Object value) {
        return switch (type) {
            case BOOLEAN -> value instanceof Boolean;
            case INT -> value instanceof Integer;
            case LONG -> value instanceof Long;
            case FLOAT -> value instanceof Float;
            case DOUBLE -> value instanceof Double;
            case BYTES -> value instanceof byte[];
            case STRING, JSON -> value instanceof String;
            case UUID -> value instanceof UUID;
            case OFFSET_TIME -> value instanceof OffsetTime;
            case BIG_INTEGER -> value instanceof BigInteger number && new BigDecimal(number).precision() <= precision;
            case DECIMAL ->
                value instanceof BigDecimal number
                        && (precision == 0
                                || (number.scale() <= scale
                                        && number.setScale(scale).precision() <= precision));
            case DATE -> value instanceof LocalDate date && Math.abs(date.toEpochDay()) <= Integer.MAX_VALUE;
            case TIME -> value instanceof LocalTime time && fitsMicros(0, time.getNano());
            case DURATION -> value instanceof Duration time && fitsMicros(time.getSeconds(), time.getNano());
            case DATE_TIME ->
                value instanceof LocalDateTime time && fitsMicros(time.toEpochSecond(ZoneOffset.UTC), time.getNano());
            case INSTANT -> value instanceof Instant time && fitsMicros(time.getEpochSecond(), time.getNano());
        };
    }

    private void writeElement(Encoder out, @Nullable Object value) throws IOException {
        out.writeIndex(value == null ? 0 : 1);
        if (value == null) {
            return;
        }
        switch (type) {
            case BOOLEAN -> out.writeBoolean((Boolean) value);
            case INT -> out.writeInt((Integer) value);
            case LONG -> out.writeLong((Long) value);
            case FLOAT -> out.writeFloat((Float) value);
            case DOUBLE -> out.writeDouble((Double) value);
            case BYTES -> out.writeBytes((byte[]) value);
            case STRING, JSON, UUID, OFFSET_TIME -> out.writeString(JsonValues.toText(value));
            case BIG_INTEGER -> out.writeBytes(((BigInteger) value).toByteArray());
            case DECIMAL -> {
                if (precision == 0) {
                    out.writeString(JsonValues.toText(value));
                } else {
                    out.writeBytes(
                            ((BigDecimal) value).setScale(scale).unscaledValue().toByteArray());
                }
            }
            case DATE -> out.writeInt((int) ((LocalDate) value).toEpochDay());
            case TIME -> out.writeLong(((LocalTime) value).toNanoOfDay() / 1000);
            case DURATION -> out.writeLong(micros(((Duration) value).getSeconds(), ((Duration) value).getNano()));
            case DATE_TIME -> {
                LocalDateTime time = (LocalDateTime) value;
                out.writeLong(micros(time.toEpochSecond(ZoneOffset.UTC), time.getNano()));
            }
            case INSTANT -> out.writeLong(micros(((Instant) value).getEpochSecond(), ((Instant) value).getNano()));
        }
    }

    private @Nullable Object readElement(Decoder in) throws IOException {
        if (in.readIndex() == 0) {
            return null;
        }
        return switch (type) {
            case BOOLEAN -> in.readBoolean();
            case INT -> in.readInt();
            case LONG -> in.readLong();
            case FLOAT -> in.readFloat();
            case DOUBLE -> in.readDouble();
            case BYTES -> bytes(in);
            case STRING, JSON -> in.readString();
            case UUID -> UUID.fromString(in.readString());
            case OFFSET_TIME -> OffsetTime.parse(in.readString());
            case BIG_INTEGER -> new BigInteger(bytes(in));
            case DECIMAL ->
                precision == 0 ? new BigDecimal(in.readString()) : new BigDecimal(new BigInteger(bytes(in)), scale);
            case DATE -> LocalDate.ofEpochDay(in.readInt());
            case TIME -> LocalTime.ofNanoOfDay(in.readLong() * 1000);
            case DURATION -> Duration.of(in.readLong(), ChronoUnit.MICROS);
            case DATE_TIME -> LocalDateTime.ofInstant(instant(in.readLong()), ZoneOffset.UTC);
            case INSTANT -> instant(in.readLong());
        };
    }

    private static byte[] bytes(Decoder in) throws IOException {
        ByteBuffer buffer = in.readBytes(null);
        byte[] bytes = new byte[buffer.remaining()];
        buffer.get(bytes);
        return bytes;
    }

    private static boolean fitsMicros(long seconds, int nanos) {
        return nanos % 1000 == 0 && seconds >= -MAX_SECONDS && seconds <= MAX_SECONDS;
    }

    private static long micros(long seconds, int nanos) {
        return seconds * MICROS + nanos / 1000;
    }

    private static Instant instant(long micros) {
        return Instant.ofEpochSecond(Math.floorDiv(micros, MICROS), Math.floorMod(micros, MICROS) * 1000);
    }
}
