package io.jetcdc.internal.model.mapping;

import io.jetcdc.internal.model.json.JsonValues;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds a constant by its name, then by the name's loose form, so that {@code in-stock} is {@code IN_STOCK}. */
final class EnumConverter implements Converter {
    private final Map<String, Object> exact = new LinkedHashMap<>();
    private final Map<String, Object> loose = new HashMap<>();
    private @Nullable Object fallback;

    EnumConverter(Class<?> type) {
        try {
            for (Object constant : type.getEnumConstants()) {
                Field field = type.getField(((Enum<?>) constant).name());
                exact.put(name(field, constant), constant);
                Jackson.aliases(field).forEach(alias -> exact.putIfAbsent(alias, constant));
                if (Jackson.has(field, "JsonEnumDefaultValue")) {
                    fallback = constant;
                }
            }
        } catch (ReflectiveOperationException e) {
            throw new IllegalArgumentException("the constants of " + type.getName() + " cannot be read", e);
        }
        Set<String> ambiguous = new HashSet<>();
        exact.forEach((name, constant) -> {
            Object earlier = loose.put(Property.loosely(name), constant);
            if (earlier != null && earlier != constant) {
                ambiguous.add(Property.loosely(name));
            }
        });
        loose.keySet().removeAll(ambiguous);
    }

    @Override
    public Object convert(Object value) {
        String text = JsonValues.toText(value);
        Object constant = exact.get(text);
        if (constant == null) {
            // The sign of a number is not punctuation.
            constant = value instanceof String ? loose.getOrDefault(Property.loosely(text), fallback) : fallback;
        }
        if (constant == null) {
            throw Converter.misfit(value, "is none of " + exact.keySet());
        }
        return constant;
    }

    private static String name(Field own, Object constant) throws IllegalAccessException {
        for (Method method : own.getDeclaringClass().getDeclaredMethods()) {
            if (Jackson.has(method, "JsonValue")) {
                return String.valueOf(Handles.call(Handles.callable(method), constant));
            }
        }
        for (Field field : own.getDeclaringClass().getDeclaredFields()) {
            if (Jackson.has(field, "JsonValue") && field.trySetAccessible()) {
                return String.valueOf(field.get(constant));
            }
        }
        return Objects.requireNonNullElse(Jackson.name(own), own.getName());
    }
}
