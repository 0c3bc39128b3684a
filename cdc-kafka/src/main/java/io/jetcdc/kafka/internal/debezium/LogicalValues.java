package io.jetcdc.kafka.internal.debezium;

import com.fasterxml.jackson.core.JsonToken;
import io.jetcdc.internal.model.json.JsonValues;
import io.jetcdc.internal.model.row.Absent;
import io.jetcdc.internal.model.row.Column;
import io.jetcdc.internal.model.row.ValueType;
import io.jetcdc.kafka.internal.format.Cell;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns the values of Debezium's logical types into Java's. Any other struct becomes JSON. */
final class LogicalValues {
    private LogicalValues() {}

    static Column column(String name, ConnectSchema schema) {
        boolean array = schema.type().equals(ConnectSchema.ARRAY);
        ConnectSchema element = array ? schema.element() : schema;
        ValueType type = switch (simpleName(element)) {
            case "Decimal", "VariableScaleDecimal" -> ValueType.DECIMAL;
            case "Json" -> ValueType.JSON;
            case "Uuid" -> ValueType.UUID;
            case "Date" -> ValueType.DATE;
            case "Time", "MicroTime", "MicroDuration" -> ValueType.DURATION;
            case "Timestamp", "MicroTimestamp" -> ValueType.DATE_TIME;
            case "ZonedTime" -> ValueType.OFFSET_TIME;
            case "ZonedTimestamp" -> ValueType.INSTANT;
            default ->
                switch (element.type()) {
                    case "int8", "int16", "int32" -> ValueType.INT;
                    case "int64" -> ValueType.LONG;
                    case "float" -> ValueType.FLOAT;
                    case "double" -> ValueType.DOUBLE;
                    case "boolean" -> ValueType.BOOLEAN;
                    case "bytes" -> ValueType.BYTES;
                    case "string" -> ValueType.STRING;
                    default -> ValueType.JSON;
                };
        };
        return new Column(name, type, array, element.name().isEmpty() ? element.type() : element.name(), -1, -1);
    }

    static @Nullable Object of(ConnectValue field) {
        Object value = field.value;
        if (value == null) {
            return null;
        }
        if (value.equals(DebeziumEncoder.UNAVAILABLE)) {
            return Absent.VALUE;
        }
        if (value instanceof List<?> list) {
            return list.stream()
                    .map(element -> of(new ConnectValue(field.schema.element(), element)))
                    .toList();
        }
        long number = field.number();
        return switch (simpleName(field.schema)) {
            case "Decimal" ->
                value instanceof byte[] bytes
                        ? new BigDecimal(
                                new BigInteger(bytes),
                                Integer.parseInt(field.schema.parameters().getOrDefault("scale", "0")))
                        : value;
            case "VariableScaleDecimal" ->
                new BigDecimal(
                        new BigInteger(field.get("value").value instanceof byte[] bytes ? bytes : new byte[0]),
                        (int) field.get("scale").number());
            case "Uuid", "ZonedTime", "ZonedTimestamp" ->
                new Cell(JsonToken.VALUE_STRING, value.toString()).as(column("", field.schema));
            case "Date" ->
                number == TimeFields.INFINITE_DAY
                        ? "infinity"
                        : number == TimeFields.MINUS_INFINITE_DAY ? "-infinity" : LocalDate.ofEpochDay(number);
            case "Time" -> Duration.ofMillis(number);
            case "MicroTime", "MicroDuration" -> Duration.of(number, ChronoUnit.MICROS);
            case "Timestamp" -> dateTime(number, ChronoUnit.MILLIS);
            case "MicroTimestamp" -> dateTime(number, ChronoUnit.MICROS);
            default ->
                value instanceof Object[]
                        ? JsonValues.toJson(tree(field))
                        : value instanceof Map ? JsonValues.toJson(value) : value;
        };
    }

    private static Object dateTime(long number, ChronoUnit unit) {
        return number == TimeFields.INFINITY
                ? "infinity"
                : number == TimeFields.MINUS_INFINITY
                        ? "-infinity"
                        : LocalDateTime.ofInstant(Instant.EPOCH.plus(number, unit), ZoneOffset.UTC);
    }

    private static @Nullable Object tree(ConnectValue field) {
        if (!(field.value instanceof Object[] values)) {
            return field.value;
        }
        Map<String, @Nullable Object> members = new LinkedHashMap<>();
        for (int i = 0; i < values.length; i++) {
            members.put(field.schema.fields().get(i).name(), tree(field.get(i)));
        }
        return members;
    }

    private static String simpleName(ConnectSchema schema) {
        return schema.name().substring(schema.name().lastIndexOf('.') + 1);
    }
}
