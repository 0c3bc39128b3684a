package io.jetcdc.kafka.internal.debezium;

import io.jetcdc.internal.model.json.JsonValues;
import io.jetcdc.internal.model.row.Column;
import io.jetcdc.internal.model.row.ValueType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The types that only Debezium's connector for PostgreSQL has. Here they are the server's text. */
final class PostgresFields {
    private static final Pattern INTERVAL_PART = Pattern.compile("(-?[\\d.]+)([YMDHS])");
    private static final Pattern HSTORE_PAIR =
            Pattern.compile("\"((?:[^\"\\\\]|\\\\.)*+)\"=>(?:NULL|\"((?:[^\"\\\\]|\\\\.)*+)\")", Pattern.DOTALL);
    private static final long DAY_SECONDS = 86_400;
    /** A twelfth of 365.25 days. */
    private static final long MONTH_SECONDS = 2_629_800;

    private static final int POINT_BYTES = 21;

    private PostgresFields() {}

    /** Returns null for a type that is written as on any database. */
    static @Nullable FieldType of(Column column, String base) {
        if (column.type() != ValueType.STRING) {
            return null;
        }
        return switch (base) {
            case "bit", "bit varying" -> bits(FieldType.size(column, base.equals("bit") ? 1 : Integer.MAX_VALUE));
            case "interval" ->
                new FieldType(
                        FieldType.logical("int64", "io.debezium.time.MicroDuration"), value -> micros((String) value));
            case "xml" -> text("Xml");
            case "ltree" -> text("Ltree");
            case "tsvector" -> text("Tsvector");
            case "hstore" -> new FieldType(text("Json").schema(), value -> pairs((String) value));
            case "point" -> point();
            default -> null;
        };
    }

    private static FieldType text(String name) {
        return new FieldType(FieldType.logical("string", FieldType.DATA + name), String.class::cast);
    }

    private static FieldType bits(int length) {
        return length == 1
                ? new FieldType(ConnectSchema.of("boolean"), "1"::equals)
                : FieldType.bits(
                        length,
                        value -> new BigInteger("0" + value, 2),
                        value -> new BigInteger("0" + value, 2).bitLength());
    }

    private static long micros(String interval) {
        if (interval.endsWith("infinity")) {
            return interval.startsWith("-") ? Long.MIN_VALUE : Long.MAX_VALUE;
        }
        int time = interval.indexOf('T');
        return INTERVAL_PART
                .matcher(interval)
                .results()
                .map(part -> new BigDecimal(part.group(1))
                        .multiply(BigDecimal.valueOf(
                                switch (part.group(2)) {
                                    case "Y" -> 12 * MONTH_SECONDS;
                                    case "M" -> time >= 0 && part.start() > time ? 60 : MONTH_SECONDS;
                                    case "D" -> DAY_SECONDS;
                                    case "H" -> 3600;
                                    default -> 1;
                                })))
                .reduce(BigDecimal.ZERO, BigDecimal::add)
                .movePointRight(6)
                .longValueExact();
    }

    private static String pairs(String hstore) {
        Map<String, @Nullable String> pairs = new LinkedHashMap<>();
        HSTORE_PAIR
                .matcher(hstore)
                .results()
                .forEach(pair ->
                        pairs.put(unescaped(pair.group(1)), pair.group(2) == null ? null : unescaped(pair.group(2))));
        return JsonValues.toJson(pairs);
    }

    private static String unescaped(String text) {
        return text.replaceAll("(?s)\\\\(.)", "$1");
    }

    private static FieldType point() {
        ConnectSchema number = ConnectSchema.of("double").required();
        return new FieldType(
                ConnectSchema.struct(List.of(
                                number.as("x"),
                                number.as("y"),
                                ConnectSchema.of("bytes").as("wkb"),
                                ConnectSchema.of("int32").as("srid")))
                        .named(FieldType.DATA + "geometry.Point", 1),
                value -> {
                    String[] parts = ((String) value).split("[(,)]", -1);
                    double x = Double.parseDouble(parts[1]);
                    double y = Double.parseDouble(parts[2]);
                    byte[] wkb = ByteBuffer.allocate(POINT_BYTES)
                            .order(ByteOrder.LITTLE_ENDIAN)
                            .put((byte) 1)
                            .putInt(1)
                            .putDouble(x)
                            .putDouble(y)
                            .array();
                    return new @Nullable Object[] {x, y, wkb, null};
                });
    }
}
