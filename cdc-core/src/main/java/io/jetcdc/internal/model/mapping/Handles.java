package io.jetcdc.internal.model.mapping;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import org.jspecify.annotations.Nullable;

/** Calls the user's constructors, methods and fields through handles of two fixed shapes. */
final class Handles {
    private static final MethodType SETTER = MethodType.methodType(void.class, Object.class, Object.class);

    private Handles() {}

    /** Returns a handle for {@link #call}. The first argument of an instance method is the instance. */
    static MethodHandle callable(AccessibleObject member) {
        MethodHandle handle = open(member);
        return handle.asType(handle.type().generic())
                .asSpreader(Object[].class, handle.type().parameterCount());
    }

    /** Returns a handle for {@link #set}. */
    static MethodHandle setter(AccessibleObject fieldOrMethod) {
        return open(fieldOrMethod).asType(SETTER);
    }

    static Object call(MethodHandle callable, @Nullable Object... arguments) {
        try {
            return (Object) callable.invokeExact(arguments);
        } catch (Throwable e) {
            throw refused(e);
        }
    }

    static void set(MethodHandle setter, Object instance, @Nullable Object value) {
        try {
            setter.invokeExact(instance, value);
        } catch (Throwable e) {
            throw refused(e);
        }
    }

    private static IllegalArgumentException refused(Throwable e) {
        if (e instanceof Error error) {
            throw error;
        }
        return new IllegalArgumentException("the class threw " + e, e);
    }

    private static MethodHandle open(AccessibleObject member) {
        member.trySetAccessible();
        MethodHandles.Lookup lookup = MethodHandles.lookup();
        try {
            if (member instanceof Field field) {
                return lookup.unreflectSetter(field);
            }
            MethodHandle handle = member instanceof Method method
                    ? lookup.unreflect(method)
                    : lookup.unreflectConstructor((Constructor<?>) member);
            return handle.asFixedArity();
        } catch (IllegalAccessException e) {
            throw new IllegalArgumentException(member + " cannot be reached: make it public or open its package", e);
        }
    }
}
