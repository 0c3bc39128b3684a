package io.jetcdc.internal.sink;

import io.jetcdc.internal.runtime.store.ClusterFailures;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** An IMap, as far as the sink uses one. Keys are in the form of {@link TargetMap#key}. */
public interface MapHandle {
    /** Returns the entries that exist. */
    Map<Object, Object> getAll(Collection<?> keys);

    /** Starts to set some entries and to remove others. */
    CompletableFuture<?> writeAsync(Map<?, ?> puts, Collection<?> removals);

    /** Returns the value that was there, or null if this one was set. */
    @Nullable
    Object putIfAbsent(Object key, Object value);

    /** Sets an entry if it has the given value, and tells whether it had. */
    boolean replace(Object key, Object old, Object value);

    boolean isEmpty();

    /** Returns all keys at once, which only a small map can. */
    Set<Object> keys();

    /** Returns the keys of a partition. One that stays there meanwhile is sure to come. */
    Iterator<Object> keys(int partition);

    default @Nullable Object get(Object key) {
        return getAll(List.of(key)).get(key);
    }

    default void write(Map<?, ?> puts, Collection<?> removals) {
        ClusterFailures.await(writeAsync(puts, removals));
    }

    default void set(Object key, Object value) {
        write(Map.of(key, value), List.of());
    }
}
