package io.jetcdc.cache.internal.sql;

import com.hazelcast.function.FunctionEx;
import io.jetcdc.RecordPart;
import io.jetcdc.cache.internal.spec.AggregateSpec;
import io.jetcdc.cache.internal.spec.CacheSpec;
import io.jetcdc.cache.internal.spec.DocumentSpec;
import io.jetcdc.cache.internal.spec.EntryKeys;
import io.jetcdc.cache.internal.spec.NodeSpec;
import io.jetcdc.cache.internal.spec.TableSpec;
import io.jetcdc.cache.internal.spec.ViewSpec;
import io.jetcdc.internal.model.row.Column;
import io.jetcdc.internal.model.row.TableSchema;
import io.jetcdc.internal.model.row.ValueType;
import java.io.Serializable;
import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The shapes of the maps of tables and views. */
public final class MapShapes {
    private static final Map<Class<?>, String> SQL_TYPES = Map.ofEntries(
            Map.entry(Boolean.class, "BOOLEAN"),
            Map.entry(Byte.class, "TINYINT"),
            Map.entry(Short.class, "SMALLINT"),
            Map.entry(Integer.class, "INTEGER"),
            Map.entry(Long.class, "BIGINT"),
            Map.entry(BigInteger.class, "DECIMAL"),
            Map.entry(BigDecimal.class, "DECIMAL"),
            Map.entry(Float.class, "REAL"),
            Map.entry(Double.class, "DOUBLE"),
            Map.entry(String.class, "VARCHAR"),
            Map.entry(UUID.class, "VARCHAR"),
            Map.entry(Duration.class, "VARCHAR"),
            Map.entry(OffsetTime.class, "VARCHAR"),
            Map.entry(LocalDate.class, "DATE"),
            Map.entry(LocalTime.class, "TIME"),
            Map.entry(LocalDateTime.class, "TIMESTAMP"),
            Map.entry(OffsetDateTime.class, "TIMESTAMP WITH TIME ZONE"),
            Map.entry(Instant.class, "TIMESTAMP WITH TIME ZONE"));

    private MapShapes() {}

    private record Shape(String map, FunctionEx<Map<String, TableSchema>, @Nullable String> statementFn)
            implements MapShape {
        @Override
        public @Nullable String statement(Map<String, TableSchema> tables) {
            return statementFn.apply(tables);
        }
    }

    public static List<MapShape> of(CacheSpec spec) {
        List<MapShape> shapes = new ArrayList<>();
        for (TableSpec table : spec.tables()) {
            shapes.add(new Shape(
                    table.map(),
                    tables -> tables.containsKey(table.table()) ? ofTable(table, tables.get(table.table())) : null));
        }
        for (ViewSpec view : spec.views()) {
            shapes.add(new Shape(
                    view.name(), tables -> tables.keySet().containsAll(view.tables()) ? ofView(view, tables) : null));
        }
        return shapes;
    }

    /** Returns the shape of a map that holds all captured tables as JSON. Several have no columns in common. */
    public static MapShape ofAllTables(String map, boolean oneTable) {
        return new Shape(
                map,
                tables -> oneTable
                        ? tables.values().stream()
                                .findFirst()
                                .map(schema -> statement(map, keyOf(schema), null, schema.columns()))
                                .orElse(null)
                        : statement(map, String.class, Map.of(), "'valueFormat'='json'"));
    }

    static String quote(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    /** What a mapping function returns is not known. */
    private static @Nullable String ofTable(TableSpec table, TableSchema schema) {
        Class<?> type = table.valueClass();
        return type == null
                ? null
                : statement(
                        table.map(),
                        Objects.requireNonNullElse(table.keyClass(), keyOf(schema)),
                        type == RecordPart.class ? null : type,
                        schema.columns());
    }

    private static String ofView(ViewSpec view, Map<String, TableSchema> tables) {
        List<Column> fields = new ArrayList<>();
        if (view instanceof DocumentSpec document) {
            NodeSpec root = document.root();
            TableSchema schema = Objects.requireNonNull(tables.get(root.table()));
            schema.columns().stream()
                    .filter(column -> !root.hasLink(column.name())
                            && (root.columns().isEmpty() || root.columns().contains(column.name())))
                    .forEach(fields::add);

            return statement(view.name(), keyOf(schema), view.valueClass(), fields);
        }
        AggregateSpec aggregate = (AggregateSpec) view;
        Map<String, ValueType> types = new HashMap<>();
        Objects.requireNonNull(tables.get(aggregate.table()))
                .columns()
                .forEach(column -> types.put(column.name(), column.type()));
        aggregate
                .groupBy()
                .forEach(column -> fields.add(Column.of(column, types.getOrDefault(column, ValueType.STRING), "")));
        // The group of NULL has a key of text, whatever the others have.
        Class<?> key = EntryKeys.classOf(fields) == String.class ? String.class : Object.class;
        for (AggregateSpec.Measure measure : aggregate.measures()) {
            ValueType measured = types.getOrDefault(measure.column(), ValueType.LONG);
            ValueType type = switch (measure.kind()) {
                case COUNT -> ValueType.LONG;
                case MIN, MAX -> measured;
                case SUM, AVERAGE ->
                    measured == ValueType.FLOAT || measured == ValueType.DOUBLE ? ValueType.DOUBLE : ValueType.DECIMAL;
            };
            fields.add(Column.of(measure.field(), type, ""));
        }
        return statement(view.name(), key, view.valueClass(), fields);
    }

    private static Class<?> keyOf(TableSchema schema) {
        return EntryKeys.classOf(IntStream.range(0, schema.keySize())
                .mapToObj(n -> schema.columns().get(schema.keyColumn(n)))
                .toList());
    }

    private static String statement(String map, Class<?> key, @Nullable Class<?> type, List<Column> columns) {
        Map<String, String> fields = new LinkedHashMap<>();
        if (type == null) {
            // SQL cannot return a nested value as a column, only from the whole entry.
            columns.stream()
                    .filter(column -> !column.array() && column.type() != ValueType.JSON)
                    .forEach(column -> fields.put(
                            column.name(), SQL_TYPES.getOrDefault(column.type().javaClass(), "VARCHAR")));
            return statement(map, key, fields, fields.isEmpty() ? "'valueFormat'='json'" : "'valueFormat'='json-flat'");
        }
        for (Field field : type.getDeclaredFields()) {
            String sqlType = field.getType().isEnum()
                    ? "VARCHAR"
                    : SQL_TYPES.get(
                            MethodType.methodType(field.getType()).wrap().returnType());
            if (sqlType != null
                    && !Modifier.isStatic(field.getModifiers())
                    && !Modifier.isTransient(field.getModifiers())) {
                fields.put(field.getName(), sqlType);
            }
        }
        return Serializable.class.isAssignableFrom(type)
                ? statement(map, key, fields, "'valueFormat'='java', 'valueJavaClass'='" + type.getName() + "'")
                : statement(
                        map, key, fields, "'valueFormat'='compact', 'valueCompactTypeName'='" + type.getName() + "'");
    }

    private static String statement(String map, Class<?> key, Map<String, String> fields, String valueOptions) {
        String columns = fields.entrySet().stream()
                // SQL has no way to reach a field with such a name.
                .filter(field -> !field.getKey().contains(".")
                        && !List.of("this", "__key").contains(field.getKey()))
                .map(field -> quote(field.getKey()) + " " + field.getValue())
                .collect(Collectors.joining(", "));
        String keyColumn = "__key " + (key == UUID.class ? "OBJECT" : SQL_TYPES.getOrDefault(key, "OBJECT"));
        return "CREATE OR REPLACE MAPPING " + quote(map)
                + (columns.isEmpty() ? "" : " (" + keyColumn + ", " + columns + ")")
                + " TYPE IMap OPTIONS ('keyFormat'='java', 'keyJavaClass'='" + key.getName() + "', " + valueOptions
                + ")";
    }
}
