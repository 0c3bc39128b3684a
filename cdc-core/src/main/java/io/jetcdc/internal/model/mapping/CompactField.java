package io.jetcdc.internal.model.mapping;

import com.hazelcast.nio.serialization.FieldKind;
import com.hazelcast.nio.serialization.compact.CompactReader;
import com.hazelcast.nio.serialization.compact.CompactWriter;
import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** One field of {@link CompactObjects}: a single value, or a list, a set or an array of them. */
final class CompactField {
    /** Compact's own types, each with the end of the names of its methods. */
    private static final Map<Class<?>, String> KINDS = Map.ofEntries(
            Map.entry(Boolean.class, "NullableBoolean"),
            Map.entry(Byte.class, "NullableInt8"),
            Map.entry(Short.class, "NullableInt16"),
            Map.entry(Integer.class, "NullableInt32"),
            Map.entry(Long.class, "NullableInt64"),
            Map.entry(Float.class, "NullableFloat32"),
            Map.entry(Double.class, "NullableFloat64"),
            Map.entry(byte[].class, "ArrayOfInt8"),
            Map.entry(String.class, "String"),
            Map.entry(BigDecimal.class, "Decimal"),
            Map.entry(LocalDate.class, "Date"),
            Map.entry(LocalTime.class, "Time"),
            Map.entry(LocalDateTime.class, "Timestamp"),
            Map.entry(OffsetDateTime.class, "TimestampWithTimezone"));

    private static final Map<Class<?>, Stored> SUBSTITUTES = Map.of(
            Instant.class,
                    new Stored(
                            OffsetDateTime.class,
                            value -> ((Instant) value).atOffset(ZoneOffset.UTC),
                            value -> ((OffsetDateTime) value).toInstant()),
            BigInteger.class,
                    new Stored(
                            BigDecimal.class,
                            value -> new BigDecimal((BigInteger) value),
                            value -> ((BigDecimal) value).toBigIntegerExact()),
            UUID.class, Stored.asText(UUID::fromString),
            Duration.class, Stored.asText(Duration::parse),
            OffsetTime.class, Stored.asText(OffsetTime::parse));

    final Field field;
    private final Class<?> element;
    private final boolean many;
    private final Stored stored;
    private final Method write;
    private final Method read;

    private record Stored(Class<?> type, UnaryOperator<Object> to, UnaryOperator<Object> from) {
        static Stored asText(Function<String, Object> parse) {
            return new Stored(String.class, Object::toString, text -> parse.apply((String) text));
        }
    }

    CompactField(Field field) throws NoSuchMethodException {
        this.field = field;
        field.setAccessible(true);
        Class<?> type = field.getType();
        boolean collection = type == List.class || type == Set.class;
        many = collection || (type.isArray() && type != byte[].class);
        Type declared = collection && field.getGenericType() instanceof ParameterizedType generic
                ? generic.getActualTypeArguments()[0]
                : many && !collection ? type.getComponentType() : type;
        if (!(declared instanceof Class<?> plain) || (many && plain.isArray())) {
            throw refusal();
        }
        element = plain;
        stored = storedAs(MethodType.methodType(plain).wrap().returnType());
        String kind = (many ? "ArrayOf" : "") + KINDS.getOrDefault(stored.type, "Compact");
        Class<?> argument = nestedClass().isPresent() ? Object.class : stored.type;
        write = CompactWriter.class.getMethod("write" + kind, String.class, many ? argument.arrayType() : argument);
        read = many && nestedClass().isPresent()
                ? CompactReader.class.getMethod("read" + kind, String.class, Class.class)
                : CompactReader.class.getMethod("read" + kind, String.class);
    }

    Optional<Class<?>> nestedClass() {
        return KINDS.containsKey(stored.type) ? Optional.empty() : Optional.of(stored.type);
    }

    void write(CompactWriter writer, Object owner) throws ReflectiveOperationException {
        Object value = field.get(owner);
        Object source = value instanceof Collection<?> collection ? collection.toArray() : value;
        write.invoke(writer, field.getName(), convert(source, stored.type, stored.to));
    }

    /** A field that the stored object lacks, as it is older than the class, is null or 0. */
    @Nullable
    Object read(CompactReader reader) throws ReflectiveOperationException {
        String name = field.getName();
        Object raw = reader.getFieldKind(name) == FieldKind.NOT_AVAILABLE
                ? null
                : read.getParameterCount() == 2 ? read.invoke(reader, name, element) : read.invoke(reader, name);
        Object value = convert(raw, element, stored.from);
        if (value == null) {
            return Array.get(Array.newInstance(field.getType(), 1), 0);
        } else if (field.getType() == List.class) {
            return new ArrayList<>(Arrays.asList((Object[]) value));
        }
        return field.getType() == Set.class ? new LinkedHashSet<>(Arrays.asList((Object[]) value)) : value;
    }

    private @Nullable Object convert(@Nullable Object value, Class<?> to, UnaryOperator<Object> conversion) {
        if (value == null || !many) {
            return value == null ? null : conversion.apply(value);
        }
        Object array = Array.newInstance(to, Array.getLength(value));
        for (int i = 0; i < Array.getLength(value); i++) {
            Object item = Array.get(value, i);
            if (item != null) {
                Array.set(array, i, conversion.apply(item));
            }
        }
        return array;
    }

    @SuppressWarnings({"unchecked", "rawtypes"})
    private Stored storedAs(Class<?> type) {
        if (type.isEnum()) {
            return new Stored(
                    String.class, value -> ((Enum<?>) value).name(), name -> Enum.valueOf((Class) type, (String) name));
        } else if (SUBSTITUTES.containsKey(type)) {
            return SUBSTITUTES.get(type);
        } else if (!KINDS.containsKey(type)
                && (type.getName().startsWith("java.") || Modifier.isAbstract(type.getModifiers()))) {
            throw refusal();
        }
        return new Stored(type, value -> value, value -> value);
    }

    private IllegalArgumentException refusal() {
        String owner = field.getDeclaringClass().getName();
        return new IllegalArgumentException(owner + "." + field.getName() + " is a "
                + field.getGenericType().getTypeName() + ", which cannot be stored in Compact form. Remedy: have "
                + owner + " implement Serializable instead.");
    }
}
