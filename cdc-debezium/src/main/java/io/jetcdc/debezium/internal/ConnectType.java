package io.jetcdc.debezium.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.jetcdc.internal.model.json.JsonValues;
import io.jetcdc.internal.model.row.Column;
import io.jetcdc.internal.model.row.ValueType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/** A column, and the way from Debezium's form of its values to the Java type that the direct engine gives. */
record ConnectType(Column column, UnaryOperator<Object> convert) {
    private static final String SOURCE = "__debezium.source.column.";
    /** Built-in types that Debezium does not know, and hands on as the bytes of the server's text. */
    private static final Pattern POSTGRES_TEXT = Pattern.compile(
            "box|circle|line|lseg|path|polygon|tsquery|tsvector|jsonpath|pg_\\w+|txid_snapshot|\\w+multirange|reg\\w+"
                    + "|tid|xid8?|cid");

    static ConnectType of(String name, Schema schema, OffsetDialect dialect) {
        String sqlType =
                parameter(schema, SOURCE + "type", schema.type().getName()).toLowerCase(Locale.ROOT);
        boolean array = schema.type() == Schema.Type.ARRAY;
        Schema element = schema;
        while (element.type() == Schema.Type.ARRAY) {
            element = element.valueSchema();
        }
        Form form = form(element, array ? sqlType.replaceFirst("^_", "") : sqlType, dialect);
        int precision = Integer.parseInt(parameter(element, "connect.decimal.precision", "-1"));
        int scale = form.type == ValueType.DECIMAL ? Integer.parseInt(parameter(element, "scale", "-1")) : form.digits;
        return new ConnectType(
                new Column(name, form.type, array, sqlType, form.type == ValueType.DECIMAL ? precision : -1, scale),
                array ? value -> elements(value, form.convert) : form.convert);
    }

    /** A type's share of a column; {@code digits} are those of a time's fraction, or -1. */
    record Form(ValueType type, int digits, UnaryOperator<Object> convert) {
        Form(ValueType type, UnaryOperator<Object> convert) {
            this(type, -1, convert);
        }
    }

    private static Form form(Schema schema, String sqlType, OffsetDialect dialect) {
        String logical = Objects.requireNonNullElse(schema.name(), "");
        Form time = ConnectTimes.form(logical, dialect);
        if (time != null) {
            return time;
        }
        return switch (logical) {
            case "org.apache.kafka.connect.data.Decimal" ->
                dialect == OffsetDialect.BINLOG && (sqlType.startsWith("bigint") || sqlType.equals("serial"))
                        ? new Form(ValueType.BIG_INTEGER, value -> ((BigDecimal) value).toBigIntegerExact())
                        : new Form(ValueType.DECIMAL, value -> value);
            case "io.debezium.data.VariableScaleDecimal" ->
                new Form(
                        ValueType.DECIMAL,
                        value -> new BigDecimal(
                                new BigInteger(((Struct) value).getBytes("value")),
                                ((Struct) value).getInt32("scale")));
            case "io.debezium.data.Json" -> new Form(ValueType.JSON, value -> value);
            case "io.debezium.data.Uuid" -> new Form(ValueType.UUID, ConnectType::uuid);
            case "io.debezium.data.Bits" -> bits(Integer.parseInt(parameter(schema, "length", "0")), sqlType, dialect);
            case "io.debezium.data.geometry.Geometry", "io.debezium.data.geometry.Point" ->
                dialect == OffsetDialect.BINLOG
                        ? new Form(ValueType.BYTES, ConnectType::mySqlGeometry)
                        : plain(schema, sqlType, dialect);
            default -> plain(schema, sqlType, dialect);
        };
    }

    private static Form plain(Schema schema, String sqlType, OffsetDialect dialect) {
        return switch (schema.type()) {
            case INT8, INT16, INT32 -> new Form(ValueType.INT, value -> ((Number) value).intValue());
            case INT64 -> new Form(ValueType.LONG, value -> value);
            case FLOAT32 -> new Form(ValueType.FLOAT, value -> value);
            case FLOAT64 -> new Form(ValueType.DOUBLE, value -> value);
            case BOOLEAN -> bool(sqlType, dialect);
            case STRING -> new Form(ValueType.STRING, JsonValues::toText);
            case BYTES ->
                dialect == OffsetDialect.POSTGRES
                                && POSTGRES_TEXT.matcher(sqlType).matches()
                        ? new Form(ValueType.STRING, value -> new String(bytes(value), UTF_8))
                        : new Form(ValueType.BYTES, ConnectType::bytes);
            default -> new Form(ValueType.JSON, value -> JsonValues.toJson(tree(value)));
        };
    }

    private static Form bool(String sqlType, OffsetDialect dialect) {
        if (dialect == OffsetDialect.BINLOG && sqlType.startsWith("bool")) {
            // Debezium calls MySQL's BOOLEAN a number in a snapshot, and a boolean once it has seen the DDL.
            return new Form(ValueType.INT, value -> (Boolean) value ? 1 : 0);
        }
        return dialect == OffsetDialect.POSTGRES && sqlType.endsWith("bit")
                ? new Form(ValueType.STRING, value -> (Boolean) value ? "1" : "0")
                : new Form(ValueType.BOOLEAN, value -> value);
    }

    /** Debezium gives the bits as bytes, the lowest first. */
    private static Form bits(int length, String sqlType, OffsetDialect dialect) {
        if (dialect != OffsetDialect.BINLOG) {
            int width = sqlType.equals("bit") ? length : 0;
            return new Form(ValueType.STRING, value -> {
                String digits = littleEndian(value).toString(2);
                return "0".repeat(Math.max(0, width - digits.length())) + digits;
            });
        }
        return length < Long.SIZE
                ? new Form(ValueType.LONG, value -> littleEndian(value).longValue())
                : new Form(ValueType.BIG_INTEGER, ConnectType::littleEndian);
    }

    private static BigInteger littleEndian(Object value) {
        byte[] bytes = bytes(value);
        byte[] reversed = new byte[bytes.length];
        for (int i = 0; i < bytes.length; i++) {
            reversed[i] = bytes[bytes.length - 1 - i];
        }
        return new BigInteger(1, reversed);
    }

    private static Object mySqlGeometry(Object value) {
        byte[] wkb = ((Struct) value).getBytes("wkb");
        return ByteBuffer.allocate(Integer.BYTES + wkb.length)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt(Objects.requireNonNullElse(((Struct) value).getInt32("srid"), 0))
                .put(wkb)
                .array();
    }

    private static Object uuid(Object value) {
        try {
            return UUID.fromString((String) value);
        } catch (IllegalArgumentException e) {
            return value;
        }
    }

    private static byte[] bytes(Object value) {
        if (value instanceof ByteBuffer buffer) {
            byte[] bytes = new byte[buffer.remaining()];
            buffer.duplicate().get(bytes);
            return bytes;
        }
        return (byte[]) value;
    }

    private static Object elements(Object value, UnaryOperator<Object> convert) {
        if (!(value instanceof List<?> list)) {
            return convert.apply(value);
        }
        List<@Nullable Object> converted = new ArrayList<>(list.size());
        list.forEach(element -> converted.add(element == null ? null : elements(element, convert)));
        return Collections.unmodifiableList(converted);
    }

    private static @Nullable Object tree(@Nullable Object value) {
        Map<Object, @Nullable Object> members = new LinkedHashMap<>();
        if (value instanceof Struct struct) {
            struct.schema()
                    .fields()
                    .forEach(field -> members.put(field.name(), tree(ConnectorMessage.field(struct, field.name()))));
            return members;
        }
        if (value instanceof Map<?, ?> map) {
            map.forEach((key, member) -> members.put(key, tree(member)));
            return members;
        }
        if (value instanceof List<?> list) {
            return list.stream().map(ConnectType::tree).toList();
        }
        if (value instanceof Byte || value instanceof Short) {
            return ((Number) value).intValue();
        }
        return value instanceof ByteBuffer ? bytes(value) : value;
    }

    private static String parameter(Schema schema, String name, String otherwise) {
        return schema.parameters() == null ? otherwise : schema.parameters().getOrDefault(name, otherwise);
    }
}
