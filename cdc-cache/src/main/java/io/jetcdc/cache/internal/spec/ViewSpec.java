package io.jetcdc.cache.internal.spec;

import java.io.Serializable;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A view, whose name is that of its map. */
public sealed interface ViewSpec extends Serializable permits AggregateSpec, DocumentSpec {
    String name();

    /** Returns the class of the values, or null for JSON. */
    @Nullable
    Class<?> valueClass();

    Set<String> tables();
}
