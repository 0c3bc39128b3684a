package io.jetcdc.internal.model.mapping;

import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A Java type with its variables resolved. The one argument of an array is its component. */
record JavaType(Class<?> raw, List<JavaType> arguments) {

    static JavaType of(Class<?> type) {
        return new JavaType(type, type.isArray() ? List.of(of(type.getComponentType())) : List.of());
    }

    JavaType argument(int index) {
        return index < arguments.size() ? arguments.get(index) : of(Object.class);
    }

    Class<?> boxed() {
        return MethodType.methodType(raw).wrap().returnType();
    }

    /** Returns what a field of this type holds for NULL. */
    @Nullable
    Object nullValue() {
        if (raw == Optional.class) {
            return Optional.empty();
        }
        return raw.isPrimitive() ? Array.get(Array.newInstance(raw, 1), 0) : null;
    }

    /** Resolves the type of a member that this class declares or inherits. */
    JavaType resolve(Type member) {
        Map<Type, JavaType> variables = new HashMap<>();
        for (JavaType level = this; level.raw.getSuperclass() != null; ) {
            TypeVariable<?>[] declared = level.raw.getTypeParameters();
            for (int i = 0; i < declared.length && i < level.arguments.size(); i++) {
                variables.put(declared[i], level.arguments.get(i));
            }
            level = resolve(level.raw.getGenericSuperclass(), variables);
        }
        return resolve(member, variables);
    }

    private static JavaType resolve(Type type, Map<Type, JavaType> variables) {
        if (type instanceof ParameterizedType generic) {
            return new JavaType(
                    (Class<?>) generic.getRawType(),
                    Arrays.stream(generic.getActualTypeArguments())
                            .map(argument -> resolve(argument, variables))
                            .toList());
        }
        if (type instanceof GenericArrayType array) {
            JavaType component = resolve(array.getGenericComponentType(), variables);
            return new JavaType(component.raw.arrayType(), List.of(component));
        }
        if (type instanceof WildcardType wildcard) {
            return resolve(wildcard.getUpperBounds()[0], variables);
        }
        if (type instanceof TypeVariable<?> variable) {
            // A bound may name its own variable, so only its class is taken.
            Type bound = variable.getBounds()[0];
            Type erased = bound instanceof ParameterizedType generic ? generic.getRawType() : bound;
            return variables.getOrDefault(variable, resolve(erased, variables));
        }
        return of((Class<?>) type);
    }

    @Override
    public String toString() {
        return raw.getSimpleName();
    }
}
