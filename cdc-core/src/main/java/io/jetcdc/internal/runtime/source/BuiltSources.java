package io.jetcdc.internal.runtime.source;

import com.hazelcast.jet.pipeline.StreamSource;
import io.jetcdc.internal.spi.Capture;
import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;

/** The capture of each source that was built. Jet's StreamSource cannot be extended, so it has no place to carry one. */
public final class BuiltSources {
    private static final Map<StreamSource<?>, Capture<?>> CAPTURES = Collections.synchronizedMap(new WeakHashMap<>());

    private BuiltSources() {}

    public static <T> void add(StreamSource<T> source, Capture<T> capture) {
        CAPTURES.put(source, capture);
    }

    @SuppressWarnings("unchecked")
    public static <T> Capture<T> captureOf(StreamSource<T> source) {
        Capture<T> capture = (Capture<T>) CAPTURES.get(source);
        if (capture == null) {
            throw new IllegalArgumentException("The source '" + source.name() + "' was not built by Jet CDC");
        }
        return capture;
    }
}
