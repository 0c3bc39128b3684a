package io.jetcdc;

import com.hazelcast.client.config.ClientConfig;
import com.hazelcast.function.FunctionEx;
import com.hazelcast.jet.pipeline.Sink;
import com.hazelcast.map.IMap;
import com.hazelcast.spi.properties.HazelcastProperty;
import io.jetcdc.internal.runtime.hazelcast.JetInternals;
import io.jetcdc.internal.sink.MapSink;
import io.jetcdc.internal.sink.MapSinkSettings;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Sinks that keep an IMap equal to the captured tables, in whatever order Jet delivers the records.
 *
 * <p>The key function is called for every record with a row, perhaps several times. It is best if it reads only
 * {@link ChangeRecord#key()}: then the records of a table are spread over all members. The value function is called for all of those but
 * deletions, and removes the entry by returning null. Neither is called for a record with no row: after a
 * {@link Operation#TRUNCATE} or a refresh the sink itself removes what is gone. Several tables may feed one map if their
 * map keys differ. An update that lacks columns stops the job, and so does a snapshot of a table without a key. A table that
 * is without one later waits until it has a key and is read again.
 *
 * <p>A map that a job finds filled ends up equal to the tables without being emptied on the way. One that loses
 * partitions, or is merged after a split, has its tables read again; where the source cannot do that, the job stops.
 */
public final class CdcSinks {

    /**
     * The member property that says for how many seconds a sink remembers the order of a key's records in a job without
     * a processing guarantee; 10 by default. With a guarantee it remembers for exactly as long as is needed.
     */
    public static final HazelcastProperty SEQUENCE_CACHE_EXPIRATION_SECONDS = MapSink.ORDER_MEMORY;

    private CdcSinks() {}

    /** Returns a sink to the IMap with the given name in the job's own cluster. */
    public static <K, V> Sink<ChangeRecord> map(
            String mapName,
            FunctionEx<? super ChangeRecord, ? extends K> keyFn,
            FunctionEx<? super ChangeRecord, ? extends V> valueFn) {
        return builder(mapName, keyFn, valueFn).build();
    }

    /** Returns a sink to the IMap that has this one's name in the job's own cluster. */
    public static <K, V> Sink<ChangeRecord> map(
            IMap<? super K, ? super V> map,
            FunctionEx<? super ChangeRecord, ? extends K> keyFn,
            FunctionEx<? super ChangeRecord, ? extends V> valueFn) {
        return map(map.getName(), keyFn, valueFn);
    }

    /** Returns a sink to an IMap in the cluster that the client configuration leads to. */
    public static <K, V> Sink<ChangeRecord> remoteMap(
            String mapName,
            ClientConfig clientConfig,
            FunctionEx<? super ChangeRecord, ? extends K> keyFn,
            FunctionEx<? super ChangeRecord, ? extends V> valueFn) {
        return builder(mapName, keyFn, valueFn).setRemoteCluster(clientConfig).build();
    }

    /** Starts a sink with further settings. */
    public static Builder builder(
            String mapName, FunctionEx<? super ChangeRecord, ?> keyFn, FunctionEx<? super ChangeRecord, ?> valueFn) {
        return new Builder(Objects.requireNonNull(mapName, "mapName"), keyFn, valueFn);
    }

    /** The settings of a sink to an IMap. */
    public static final class Builder {
        private final String mapName;
        private final FunctionEx<? super ChangeRecord, ?> keyFn;
        private final FunctionEx<? super ChangeRecord, ?> valueFn;
        private @Nullable String clientXml;
        private boolean allowExpiry;

        private Builder(
                String mapName,
                FunctionEx<? super ChangeRecord, ?> keyFn,
                FunctionEx<? super ChangeRecord, ?> valueFn) {
            this.mapName = mapName;
            this.keyFn = keyFn;
            this.valueFn = valueFn;
        }

        /** Sets the way to the map's cluster, if that is not the job's own. */
        public Builder setRemoteCluster(ClientConfig clientConfig) {
            clientXml = JetInternals.toXml(Objects.requireNonNull(clientConfig, "clientConfig"));
            return this;
        }

        /**
         * Sets whether the map may have a time-to-live, a maximum idle time or an eviction policy, and so hold only a
         * part of the rows. By default such a map stops the job.
         */
        public Builder setAllowExpiry(boolean allow) {
            allowExpiry = allow;
            return this;
        }

        /** Returns the sink. */
        public Sink<ChangeRecord> build() {
            return MapSink.create(new MapSinkSettings(mapName, clientXml, keyFn, valueFn, allowExpiry, false));
        }
    }
}
