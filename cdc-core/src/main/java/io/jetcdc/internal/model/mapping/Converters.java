package io.jetcdc.internal.model.mapping;

import com.hazelcast.core.HazelcastJsonValue;
import io.jetcdc.internal.model.json.JsonDocuments;
import io.jetcdc.internal.model.row.Column;
import io.jetcdc.internal.model.row.ValueType;
import java.lang.invoke.MethodHandle;
import java.lang.reflect.Array;
import java.lang.reflect.Executable;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Chooses the converter for a type, and holds those of containers and nested objects. One serves one mapped class. */
final class Converters {
    /** Describes a value inside a JSON document, which has no column. */
    static final Column MEMBER = member("");

    private static final int MAX_SHAPES = 256;
    private static final List<Class<?>> CONTAINERS = List.of(
            ArrayList.class, LinkedHashSet.class, TreeSet.class, LinkedList.class, LinkedHashMap.class, TreeMap.class);

    private final Map<JavaType, ObjectType> objectTypes = new ConcurrentHashMap<>();
    private final Map<JavaType, Boolean> plain = new ConcurrentHashMap<>();
    private final Map<List<Object>, Binding> shapes = new ConcurrentHashMap<>();

    /** Tells whether a type is made of one value rather than of named ones. */
    static boolean isSingleValue(Class<?> type) {
        return isOfJdk(type) || type.isEnum() || type.isArray();
    }

    static boolean isOfJdk(Class<?> type) {
        return type.getClassLoader() == null || type.getClassLoader() == ClassLoader.getPlatformClassLoader();
    }

    ObjectType objectType(JavaType target) {
        return objectTypes.computeIfAbsent(target, ObjectType::new);
    }

    /** Tells whether a type is a record or a bean that is filled by the names of its properties alone. */
    boolean isPlainObject(JavaType target) {
        return plain.computeIfAbsent(
                target,
                type -> !Map.class.isAssignableFrom(type.raw())
                        && !Collection.class.isAssignableFrom(type.raw())
                        && Creators.byProperties(type.raw()).isPresent()
                        && !objectType(type).exactNames.isEmpty());
    }

    /** Returns the converter for the values of a column. */
    Converter to(JavaType target, Column column) {
        Class<?> type = target.boxed();
        if (type == Object.class) {
            return value -> value;
        }
        if (type == Optional.class) {
            Converter content = to(target.argument(0), column);
            return value -> Optional.ofNullable(content.convert(value));
        }
        // By name: a program that only reads records, from Kafka for one, need not have Hazelcast.
        if (type.getName().equals("com.hazelcast.core.HazelcastJsonValue")) {
            return value -> new HazelcastJsonValue(Scalars.document(value, column));
        }
        if (column.type() == ValueType.JSON && !column.array() && type != String.class && type != byte[].class) {
            DocumentObjects documents = new DocumentObjects(this, target);
            return value -> documents.read((String) value);
        }
        Converter scalar = Scalars.to(type, column);
        if (scalar != null) {
            return scalar;
        }
        if (type.isArray()) {
            return toArray(target, column);
        }
        if (Collection.class.isAssignableFrom(type) || type == Iterable.class) {
            return toCollection(target, column);
        }
        if (Map.class.isAssignableFrom(type)) {
            return toMap(target);
        }
        Optional<Executable> delegating = Creators.delegating(type);
        if (delegating.isPresent()) {
            return through(delegating.get(), target, column);
        }
        return type.isEnum() ? new EnumConverter(type) : toObject(target, column);
    }

    private Converter toArray(JavaType target, Column column) {
        JavaType component = target.argument(0);
        Converter element = to(component, elementOf(component, column));
        return value -> {
            List<?> list = elements(value, column);
            Object array = Array.newInstance(component.raw(), list.size());
            for (int i = 0; i < list.size(); i++) {
                Object converted = convert(element, component, list.get(i));
                Array.set(array, i, converted);
            }
            return array;
        };
    }

    @SuppressWarnings("unchecked")
    private Converter toCollection(JavaType target, Column column) {
        JavaType component = target.argument(0);
        Converter element = to(component, elementOf(component, column));
        Supplier<Object> empty = container(target);
        return value -> {
            Collection<@Nullable Object> collection = (Collection<@Nullable Object>) empty.get();
            for (Object each : elements(value, column)) {
                collection.add(convert(element, component, each));
            }
            return collection;
        };
    }

    @SuppressWarnings("unchecked")
    private Converter toMap(JavaType target) {
        Converter keys = to(target.argument(0), MEMBER);
        Converter values = to(target.argument(1), MEMBER);
        Supplier<Object> empty = container(target);
        return value -> {
            Map<@Nullable Object, @Nullable Object> map = (Map<@Nullable Object, @Nullable Object>) empty.get();
            members(value)
                    .forEach((key, each) -> map.put(keys.convert(key), convert(values, target.argument(1), each)));
            return map;
        };
    }

    private Converter toObject(JavaType target, Column column) {
        Optional<Executable> wrapping = Creators.wrapping(target.raw());
        // Made on first use, because a class may wrap itself.
        Map<Executable, Converter> wrapper = new ConcurrentHashMap<>();
        boolean jdk = isSingleValue(target.raw());
        return value -> {
            if (target.raw().isInstance(value)) {
                return value;
            }
            boolean object = value instanceof Map
                    || (value instanceof String text && text.stripLeading().startsWith("{"));
            if (object && !jdk) {
                return fromMembers(target, members(value));
            }
            Executable creator = wrapping.filter(found -> found.getParameterTypes()[0] != target.raw())
                    .orElseThrow(() -> Converter.misfit(value, "cannot be made into a " + target));
            return wrapper.computeIfAbsent(creator, found -> through(found, target, column))
                    .convert(value);
        };
    }

    private Object fromMembers(JavaType target, Map<?, ?> members) {
        List<Object> shape = new ArrayList<>(members.keySet());
        shape.add(target);
        Binding binding = shapes.get(shape);
        if (binding == null) {
            List<Column> columns =
                    members.keySet().stream().map(name -> member((String) name)).toList();
            // Documents differ, so a member that is missing from one is no reason to warn.
            binding = new Binding(objectType(target), columns, index -> true, this, warning -> {});
            if (shapes.size() >= MAX_SHAPES) {
                shapes.clear();
            }
            shapes.put(shape, binding);
        }
        return binding.create(members.values().toArray());
    }

    private Converter through(Executable creator, JavaType target, Column column) {
        JavaType argument = target.resolve(creator.getGenericParameterTypes()[0]);
        Converter converter = to(argument, column);
        MethodHandle handle = Handles.callable(creator);
        return value -> Handles.call(handle, new Object[] {convert(converter, argument, value)});
    }

    private static @Nullable Object convert(Converter converter, JavaType target, @Nullable Object value) {
        Object converted = value == null ? null : converter.convert(value);
        if (converted == null && target.raw().isPrimitive()) {
            throw new IllegalArgumentException("it holds a NULL, which is no " + target);
        }
        return converted == null ? target.nullValue() : converted;
    }

    /** An array column may have any number of dimensions, so a nested container may still meet lists. */
    private static Column elementOf(JavaType component, Column column) {
        if (!column.array()) {
            return MEMBER;
        }
        boolean nested = column.type() != ValueType.JSON
                && (component.raw().isArray() || Iterable.class.isAssignableFrom(component.raw()));
        return new Column(column.name(), column.type(), nested, column.sqlType(), column.precision(), column.scale());
    }

    private static List<?> elements(Object value, Column column) {
        if (value instanceof String text && column.sqlType().regionMatches(true, 0, "set", 0, 3)) {
            return text.isEmpty() ? List.of() : Arrays.asList(text.split(",", -1));
        }
        if (parsed(value) instanceof List<?> list) {
            return list;
        }
        throw Converter.misfit(value, "is not an array");
    }

    private static Map<?, ?> members(Object value) {
        if (parsed(value) instanceof Map<?, ?> map) {
            return map;
        }
        throw Converter.misfit(value, "is not a JSON object");
    }

    /** JSON is often kept in a text column, and on MariaDB always. */
    private static @Nullable Object parsed(Object value) {
        return value instanceof String text ? JsonDocuments.parse(text) : value;
    }

    @SuppressWarnings({"unchecked", "rawtypes"})
    private static Supplier<Object> container(JavaType target) {
        Class element = target.argument(0).raw();
        if (target.raw() == EnumSet.class) {
            return () -> EnumSet.noneOf(element);
        }
        if (target.raw() == EnumMap.class) {
            return () -> new EnumMap(element);
        }
        Class<?> type = Modifier.isAbstract(target.raw().getModifiers())
                ? CONTAINERS.stream()
                        .filter(target.raw()::isAssignableFrom)
                        .findFirst()
                        .orElse(target.raw())
                : target.raw();
        try {
            MethodHandle constructor = Handles.callable(type.getDeclaredConstructor());
            return () -> Handles.call(constructor);
        } catch (NoSuchMethodException e) {
            return () -> {
                throw new IllegalArgumentException(target + " has no constructor without arguments");
            };
        }
    }

    private static Column member(String name) {
        return Column.of(name, ValueType.STRING, Scalars.MEMBER_TYPE);
    }
}
