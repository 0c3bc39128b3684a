package io.jetcdc.internal.sink;

import com.hazelcast.function.FunctionEx;
import io.jetcdc.ChangeRecord;
import io.jetcdc.internal.spi.ControlCommand;
import java.io.Serializable;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What a user says of a map sink.
 *
 * @param clientXml the way to the map's cluster, or null for the job's own
 * @param mayExpire whether the map may drop entries by itself
 * @param oneTable whether the keys do not tell tables apart, so that a second table must stop the job
 * @param table the only table that the pipeline sends to the sink, as {@code schema.table}, where that is known
 */
public record MapSinkSettings(
        String mapName,
        @Nullable String clientXml,
        FunctionEx<? super ChangeRecord, ?> keyFn,
        FunctionEx<? super ChangeRecord, ?> valueFn,
        boolean mayExpire,
        boolean oneTable,
        @Nullable String table)
        implements Serializable {

    public MapSinkSettings(
            String mapName,
            @Nullable String clientXml,
            FunctionEx<? super ChangeRecord, ?> keyFn,
            FunctionEx<? super ChangeRecord, ?> valueFn,
            boolean mayExpire,
            boolean oneTable) {
        this(mapName, clientXml, keyFn, valueFn, mayExpire, oneTable, null);
    }

    /** Returns the request that has every table read that may feed the map. */
    String healAll() {
        return ControlCommand.HEAL.with(ControlCommand.ALL_TABLES + Objects.requireNonNullElse(table, ""));
    }

    Routing routing() {
        return new Routing(keyFn, clientXml != null);
    }
}
