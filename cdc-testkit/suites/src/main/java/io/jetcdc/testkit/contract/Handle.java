package io.jetcdc.testkit.contract;

import java.io.Serializable;
import java.lang.ref.WeakReference;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Lets a job, which is serialized, reach an object of its test in the same JVM, while the test has its pipeline. */
public final class Handle<T> implements Serializable {
    private static final long serialVersionUID = 1;

    private static final Map<Long, WeakReference<?>> OBJECTS = new ConcurrentHashMap<>();
    private static final AtomicLong IDS = new AtomicLong();

    private final long id = IDS.incrementAndGet();
    // The test's own variable does not keep the object past its last use. Null in a copy.
    private final transient @Nullable T original;

    private Handle(T object) {
        original = object;
        OBJECTS.put(id, new WeakReference<>(object));
    }

    public static <T> Handle<T> to(T object) {
        return new Handle<>(object);
    }

    @SuppressWarnings("unchecked")
    public T get() {
        if (original != null) {
            return original;
        }
        return (T)
                Objects.requireNonNull(Objects.requireNonNull(OBJECTS.get(id)).get(), "The test has ended");
    }
}
