package io.jetcdc.kafka.internal.debezium;

import io.jetcdc.internal.model.json.JsonValues;
import io.jetcdc.internal.model.row.Column;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How Debezium writes a column.
 *
 * @param convert turns a value that is not null into Connect's. It fails with a {@link ClassCastException} or an {@link
 *     ArithmeticException} for one that the schema cannot hold
 */
record FieldType(ConnectSchema schema, Function<Object, @Nullable Object> convert) {
    static final String DATA = "io.debezium.data.";

    /** The cast refuses what a column can hold besides, such as a nested array. */
    private static FieldType plain(String type, Column column) {
        return new FieldType(ConnectSchema.of(type), column.type().javaClass()::cast);
    }

    static ConnectSchema logical(String type, String name) {
        return ConnectSchema.of(type).named(name, 1);
    }

    static FieldType of(Column column, boolean mySql, DebeziumModes modes) {
        String sqlType = column.sqlType().replace("[]", "");
        String base =
                sqlType.replaceFirst("(?s)\\(.*", "").replaceFirst(".*\\.", "").toLowerCase(Locale.ROOT);
        FieldType own = mySql ? MySqlFields.of(column, base, modes) : PostgresFields.of(column, base);
        FieldType element = own != null ? own : common(column, base, modes);
        return !column.array()
                ? element
                : new FieldType(
                        ConnectSchema.array(element.schema),
                        value -> ((List<?>) value)
                                .stream()
                                        .map(one -> one == null ? null : element.convert.apply(one))
                                        .toList());
    }

    /** Returns the number in brackets of a type's name, or {@code otherwise}. */
    static int size(Column column, int otherwise) {
        Matcher size = Pattern.compile("\\((\\d+)\\)").matcher(column.sqlType());
        return size.find() ? Integer.parseInt(size.group(1)) : otherwise;
    }

    /** Debezium has bits as bytes, the lowest first. */
    static FieldType bits(int length, Function<Object, BigInteger> number, ToIntFunction<Object> used) {
        return new FieldType(logical("bytes", DATA + "Bits").with("length", length), value -> {
            BigInteger bits = number.apply(value);
            byte[] bytes = new byte[(used.applyAsInt(value) + 7) / 8];
            for (int i = 0; i < bytes.length; i++) {
                bytes[i] = bits.shiftRight(8 * i).byteValue();
            }
            return bytes;
        });
    }

    static FieldType decimal(int precision, int scale) {
        ConnectSchema schema = logical("bytes", ConnectSchema.DECIMAL).with("scale", scale);
        return new FieldType(
                precision < 0 ? schema : schema.with(ConnectSchema.PRECISION, precision),
                value -> (value instanceof BigInteger whole ? new BigDecimal(whole) : (BigDecimal) value)
                        .setScale(scale)
                        .unscaledValue()
                        .toByteArray());
    }

    private static FieldType common(Column column, String base, DebeziumModes modes) {
        return switch (column.type()) {
            case BOOLEAN -> plain("boolean", column);
            case INT -> plain(base.startsWith("tinyint") || base.equals("smallint") ? "int16" : "int32", column);
            case LONG -> plain("int64", column);
            case FLOAT -> plain("float", column);
            case DOUBLE -> plain("double", column);
            case STRING -> plain("string", column);
            case BYTES -> plain("bytes", column);
            case JSON -> new FieldType(logical("string", DATA + "Json"), String.class::cast);
            case UUID -> new FieldType(logical("string", DATA + "Uuid"), value -> ((UUID) value).toString());
            case BIG_INTEGER -> decimal(-1, 0);
            case DECIMAL -> decimal(column, base, modes);
            case DATE, TIME, OFFSET_TIME, DURATION, DATE_TIME, INSTANT -> TimeFields.of(column, false);
        };
    }

    private static FieldType decimal(Column column, String base, DebeziumModes modes) {
        if (modes.decimals().equals("double")) {
            return new FieldType(
                    ConnectSchema.of("double"),
                    value -> value instanceof String text
                            ? Double.parseDouble(text)
                            : ((BigDecimal) value).doubleValue());
        } else if (modes.decimals().equals("string")) {
            return new FieldType(
                    ConnectSchema.of("string"),
                    value -> value instanceof String text
                            ? switch (text) {
                                case "NaN" -> "NAN";
                                case "Infinity" -> "POSITIVE_INFINITY";
                                default -> "NEGATIVE_INFINITY";
                            }
                            : JsonValues.toText((BigDecimal) value));
        } else if (column.precision() > 0) {
            return decimal(base.equals("money") ? -1 : column.precision(), column.scale());
        }
        return new FieldType(
                ConnectSchema.struct(List.of(
                                ConnectSchema.of("int32").required().as("scale"),
                                ConnectSchema.of("bytes").required().as("value")))
                        .named(DATA + "VariableScaleDecimal", 1),
                value -> {
                    BigDecimal shortest = ((BigDecimal) value).stripTrailingZeros();
                    return new Object[] {
                        shortest.scale(), shortest.unscaledValue().toByteArray()
                    };
                });
    }
}
