package io.jetcdc.internal;

import com.hazelcast.jet.core.EventTimePolicy;
import com.hazelcast.jet.pipeline.Sources;
import com.hazelcast.jet.pipeline.StreamSource;
import io.jetcdc.ChangeRecord;
import io.jetcdc.internal.capture.SqlCapture;
import io.jetcdc.internal.runtime.source.BuiltSources;
import io.jetcdc.internal.runtime.source.ExternalState;
import io.jetcdc.internal.runtime.source.SourceSupplier;
import io.jetcdc.internal.spi.Capture;
import io.jetcdc.internal.spi.Dialect;
import io.jetcdc.internal.spi.SqlSettings;
import org.jspecify.annotations.Nullable;

/** Turns captures into Jet sources, and back. */
public final class CdcSources {

    private CdcSources() {}

    public static <T> StreamSource<T> of(String name, Capture<T> capture) {
        StreamSource<T> source = source(name, capture, null);
        BuiltSources.add(source, capture);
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
    public static <T> Capture<T> captureOf(StreamSource<T> source) {
        return BuiltSources.captureOf(source);
    }

    @SuppressWarnings("unchecked")
    private static <T> StreamSource<T> source(String name, Capture<?> capture, @Nullable ExternalState external) {
        return Sources.streamFromProcessorWithWatermarks(
                name, true, policy -> new SourceSupplier(name, capture, external, (EventTimePolicy<Object>) policy));
    }
}
