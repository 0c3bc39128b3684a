package io.jetcdc.internal;

import com.hazelcast.jet.core.EventTimePolicy;
import com.hazelcast.jet.pipeline.Sources;
import com.hazelcast.jet.pipeline.StreamSource;
import io.jetcdc.ChangeRecord;
import io.jetcdc.internal.capture.SqlCapture;
import io.jetcdc.internal.runtime.source.ExternalState;
import io.jetcdc.internal.runtime.source.SourceSupplier;
import io.jetcdc.internal.spi.Capture;
import io.jetcdc.internal.spi.Dialect;
import io.jetcdc.internal.spi.SqlSettings;
import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/** Turns captures into Jet sources, and back. */
public final class CdcSources {
    // Jet's StreamSource cannot be extended, so it has no place to carry its capture.
    private static final Map<StreamSource<?>, Capture<?>> CAPTURES = Collections.synchronizedMap(new WeakHashMap<>());

    private CdcSources() {}

    public static <T> StreamSource<T> of(String name, Capture<T> capture) {
        StreamSource<T> source = source(name, capture, null);
        CAPTURES.put(source, capture);
        return source;
    }

    /** Returns the source of a database with one log. */
    public static StreamSource<ChangeRecord> of(SqlSettings settings, Dialect<?> dialect) {
        return of(settings.source().name(), capture(settings, dialect));
    }

    /** Returns the capture of a database with one log. */
    public static Capture<ChangeRecord> capture(SqlSettings settings, Dialect<?> dialect) {
        return new SqlCapture<>(settings, dialect);
    }

    /** Returns a source of the same items, mixed with {@link ExternalState.Part}s. */
    public static StreamSource<Object> withExternalState(StreamSource<?> source, ExternalState state) {
        return source(source.name(), captureOf(source), state);
    }

    /** Returns the capture of a source that one of our builders made. */
    @SuppressWarnings("unchecked")
    public static <T> Capture<T> captureOf(StreamSource<T> source) {
        Capture<T> capture = (Capture<T>) CAPTURES.get(source);
        if (capture == null) {
            throw new IllegalArgumentException("The source '" + source.name() + "' was not built by Jet CDC");
        }
        return capture;
    }

    @SuppressWarnings("unchecked")
    private static <T> StreamSource<T> source(String name, Capture<?> capture, @Nullable ExternalState external) {
        return Sources.streamFromProcessorWithWatermarks(
                name, true, policy -> new SourceSupplier(name, capture, external, (EventTimePolicy<Object>) policy));
    }
}
