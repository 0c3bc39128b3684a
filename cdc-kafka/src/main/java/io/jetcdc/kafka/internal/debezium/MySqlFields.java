package io.jetcdc.kafka.internal.debezium;

import io.jetcdc.internal.model.row.Column;
import io.jetcdc.internal.model.row.ValueType;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The types that only Debezium's connector for MySQL has. */
final class MySqlFields {
    private static final Pattern LABEL = Pattern.compile("'((?:[^']|'')*+)'");

    private static final int UNSIGNED_DIGITS = 20;

    private MySqlFields() {}

    /** Returns null for a type that is written as on any database. */
    static @Nullable FieldType of(Column column, String base, DebeziumModes modes) {
        if (TimeFields.isTime(column)) {
            return TimeFields.of(column, true);
        }
        return switch (base) {
            case "tinyint" -> new FieldType(ConnectSchema.of("int8"), value -> value);
            case "year" -> new FieldType(FieldType.logical("int32", "io.debezium.time.Year"), value -> value);
            case "enum" -> labels(column, "Enum");
            case "set" -> labels(column, "EnumSet");
            case "bit" -> column.type() == ValueType.BOOLEAN ? null : bits(FieldType.size(column, Long.SIZE));
            case "bigint unsigned" ->
                modes.preciseUnsigned()
                        ? FieldType.decimal(UNSIGNED_DIGITS, 0)
                        : new FieldType(ConnectSchema.of("int64"), value -> ((BigInteger) value).longValueExact());
            case "geometry" -> geometry();
            case "vector" ->
                new FieldType(
                        ConnectSchema.array(ConnectSchema.of("float").required())
                                .named(FieldType.DATA + "FloatVector", 1),
                        MySqlFields::floats);
            default -> null;
        };
    }

    private static FieldType labels(Column column, String name) {
        String allowed = LABEL.matcher(column.sqlType())
                .results()
                .map(label -> label.group(1).replace("''", "'").replace(",", "\\,"))
                .collect(Collectors.joining(","));
        return new FieldType(
                FieldType.logical("string", FieldType.DATA + name).with("allowed", allowed), value -> value);
    }

    private static FieldType bits(int length) {
        return FieldType.bits(length, value -> new BigInteger(value.toString()), value -> length);
    }

    private static FieldType geometry() {
        return new FieldType(
                ConnectSchema.struct(List.of(
                                ConnectSchema.of("bytes").required().as("wkb"),
                                ConnectSchema.of("int32").as("srid")))
                        .named(FieldType.DATA + "geometry.Geometry", 1),
                value -> {
                    byte[] bytes = (byte[]) value;
                    if (bytes.length <= Integer.BYTES) {
                        return null;
                    }
                    int srid = ByteBuffer.wrap(bytes)
                            .order(ByteOrder.LITTLE_ENDIAN)
                            .getInt();
                    return new @Nullable Object[] {
                        Arrays.copyOfRange(bytes, Integer.BYTES, bytes.length), srid == 0 ? null : srid
                    };
                });
    }

    private static List<Float> floats(Object value) {
        FloatBuffer floats =
                ByteBuffer.wrap((byte[]) value).order(ByteOrder.LITTLE_ENDIAN).asFloatBuffer();
        return IntStream.range(0, floats.limit()).mapToObj(floats::get).toList();
    }
}
