package io.jetcdc.internal.sink.verify;

import com.hazelcast.function.FunctionEx;
import io.jetcdc.ChangeRecord;
import io.jetcdc.internal.capture.SqlCapture;
import io.jetcdc.internal.spi.NameFilter;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** Tables, the map that should equal them, and the functions between the two. */
public record VerificationSpec(
        SqlCapture<?> capture,
        NameFilter tables,
        String mapName,
        @Nullable String clientXml,
        FunctionEx<? super ChangeRecord, ?> keyFn,
        FunctionEx<? super ChangeRecord, ?> valueFn)
        implements Serializable {}
