package io.jetcdc.kafka.internal.debezium;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A schema of Kafka Connect. Its values are booleans, numbers, strings, {@code byte[]} and lists; a struct is an
 * {@code Object[]} in the order of its fields.
 *
 * @param type as Connect's JSON names it
 * @param name the logical type, or empty
 * @param version of the logical type, or 0
 */
record ConnectSchema(
        String type,
        boolean optional,
        String name,
        int version,
        Map<String, String> parameters,
        @Nullable ConnectSchema items,
        List<Member> fields,
        @Nullable String defaultText) {
    static final String STRUCT = "struct";
    static final String ARRAY = "array";
    static final String DECIMAL = "org.apache.kafka.connect.data.Decimal";
    static final String PRECISION = "connect.decimal.precision";

    record Member(String name, ConnectSchema schema) {}

    /** Returns the schema of an optional value. */
    static ConnectSchema of(String type) {
        return new ConnectSchema(type, true, "", 0, Map.of(), null, List.of(), null);
    }

    static ConnectSchema array(ConnectSchema items) {
        return new ConnectSchema(ARRAY, true, "", 0, Map.of(), items, List.of(), null);
    }

    static ConnectSchema struct(List<Member> fields) {
        return new ConnectSchema(STRUCT, true, "", 0, Map.of(), null, fields, null);
    }

    ConnectSchema required() {
        return new ConnectSchema(type, false, name, version, parameters, items, fields, defaultText);
    }

    ConnectSchema named(String newName, int newVersion) {
        return new ConnectSchema(type, optional, newName, newVersion, parameters, items, fields, defaultText);
    }

    ConnectSchema with(String parameter, Object value) {
        Map<String, String> more = new LinkedHashMap<>(parameters);
        more.put(parameter, value.toString());
        return new ConnectSchema(type, optional, name, version, more, items, fields, defaultText);
    }

    ConnectSchema orElse(String text) {
        return new ConnectSchema(type, optional, name, version, parameters, items, fields, text);
    }

    Member as(String field) {
        return new Member(field, this);
    }

    ConnectSchema element() {
        return Objects.requireNonNull(items);
    }

    /** Tells whether the values of two schemas are written alike and mean the same. */
    boolean isLike(ConnectSchema other) {
        return type.equals(other.type)
                && optional == other.optional
                && Objects.equals(parameters.get("scale"), other.parameters.get("scale"))
                && (type.equals(STRUCT) || type.equals("string") || name.equals(other.name))
                && (items == null || items.isLike(other.element()))
                && fields.size() == other.fields.size()
                && IntStream.range(0, fields.size())
                        .allMatch(i -> fields.get(i).name.equals(other.fields.get(i).name)
                                && fields.get(i).schema.isLike(other.fields.get(i).schema));
    }
}
