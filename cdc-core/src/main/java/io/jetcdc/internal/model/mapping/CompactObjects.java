package io.jetcdc.internal.model.mapping;

import com.hazelcast.nio.serialization.HazelcastSerializationException;
import com.hazelcast.nio.serialization.compact.CompactReader;
import com.hazelcast.nio.serialization.compact.CompactSerializer;
import com.hazelcast.nio.serialization.compact.CompactWriter;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.RecordComponent;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Stores a record or a class field by field in Hazelcast's Compact format, which queries can look into. */
public final class CompactObjects<T> implements CompactSerializer<T> {
    private final Class<T> type;
    private final Constructor<T> constructor;
    private final List<CompactField> fields = new ArrayList<>();

    private CompactObjects(Class<T> type) throws ReflectiveOperationException {
        this.type = type;
        List<Field> declared = new ArrayList<>();
        if (type.isRecord()) {
            for (RecordComponent component : type.getRecordComponents()) {
                declared.add(type.getDeclaredField(component.getName()));
            }
            constructor = type.getDeclaredConstructor(
                    declared.stream().map(Field::getType).toArray(Class<?>[]::new));
        } else {
            for (Class<?> level = type; level != null; level = level.getSuperclass()) {
                declared.addAll(List.of(level.getDeclaredFields()));
            }
            declared.removeIf(field -> (field.getModifiers() & (Modifier.STATIC | Modifier.TRANSIENT)) != 0);
            constructor = type.getDeclaredConstructor();
        }
        constructor.setAccessible(true);
        for (Field field : declared) {
            fields.add(new CompactField(field));
        }
    }

    /** Returns the serializers of some classes, and of those that their fields need. */
    public static List<CompactSerializer<?>> serializers(Class<?>... classes) {
        Map<Class<?>, CompactSerializer<?>> all = new LinkedHashMap<>();
        Deque<Class<?>> wanted = new ArrayDeque<>(List.of(classes));
        for (Class<?> type = wanted.poll(); type != null; type = wanted.poll()) {
            if (!all.containsKey(type)) {
                try {
                    CompactObjects<?> serializer = new CompactObjects<>(type);
                    all.put(type, serializer);
                    serializer.fields.forEach(field -> field.nestedClass().ifPresent(wanted::add));
                } catch (ReflectiveOperationException e) {
                    throw new IllegalArgumentException(
                            type.getName()
                                    + " cannot be stored. Remedy: make it a record, or give it a constructor without arguments.",
                            e);
                }
            }
        }
        return List.copyOf(all.values());
    }

    @Override
    public T read(CompactReader reader) {
        try {
            @Nullable Object[] values = new Object[fields.size()];
            for (int i = 0; i < values.length; i++) {
                values[i] = fields.get(i).read(reader);
            }
            if (type.isRecord()) {
                return constructor.newInstance(values);
            }
            T object = constructor.newInstance();
            for (int i = 0; i < values.length; i++) {
                fields.get(i).field.set(object, values[i]);
            }
            return object;
        } catch (ReflectiveOperationException e) {
            throw new HazelcastSerializationException("Cannot read a " + type.getName(), e);
        }
    }

    @Override
    public void write(CompactWriter writer, T object) {
        try {
            for (CompactField field : fields) {
                field.write(writer, object);
            }
        } catch (ReflectiveOperationException e) {
            throw new HazelcastSerializationException("Cannot write a " + type.getName(), e);
        }
    }

    @Override
    public String getTypeName() {
        return type.getName();
    }

    @Override
    public Class<T> getCompactClass() {
        return type;
    }
}
