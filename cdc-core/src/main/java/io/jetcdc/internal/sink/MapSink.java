package io.jetcdc.internal.sink;

import com.hazelcast.cluster.Address;
import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.jet.config.ProcessingGuarantee;
import com.hazelcast.jet.core.ProcessorMetaSupplier;
import com.hazelcast.jet.core.ProcessorSupplier;
import com.hazelcast.jet.pipeline.Sink;
import com.hazelcast.spi.properties.HazelcastProperty;
import io.jetcdc.CdcException;
import io.jetcdc.ChangeRecord;
import io.jetcdc.internal.runtime.hazelcast.JetInternals;
import io.jetcdc.internal.runtime.hazelcast.MapPolicy;
import io.jetcdc.internal.runtime.store.JobStore;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/** Makes the map sink's processors, and before the job runs checks the map and tells the sources what it holds. */
public final class MapSink implements ProcessorMetaSupplier {
    public static final HazelcastProperty ORDER_MEMORY =
            new HazelcastProperty("jet.cdc.sink.sequence.cache.expiration.seconds", 10, TimeUnit.SECONDS);

    private static final long serialVersionUID = 1L;

    private final MapSinkSettings settings;

    private MapSink(MapSinkSettings settings) {
        this.settings = settings;
    }

    public static Sink<ChangeRecord> create(MapSinkSettings settings) {
        JetInternals.requireSerializable(settings.keyFn(), "keyFn");
        JetInternals.requireSerializable(settings.valueFn(), "valueFn");
        String name = settings.clientXml() == null
                ? nameOf(settings.mapName())
                : "cdcRemoteMapSink(" + settings.mapName() + ")";
        return JetInternals.partitionedSink(name, new MapSink(settings), settings.routing());
    }

    /** Returns the name of the sink to a map of the job's own cluster. */
    public static String nameOf(String mapName) {
        return "cdcMapSink(" + mapName + ")";
    }

    /** Has the next job that resumes read a map's tables again. No job may be writing the map. */
    public static void distrust(HazelcastInstance instance, String mapName) {
        SideMaps.canariesOf(instance, mapName)
                .forEach(name -> instance.getMap(name).destroy());
    }

    /** Removes all that was kept for maps which have been destroyed. */
    public static void removeOrphans(HazelcastInstance instance) {
        SideMaps.removeOrphans(instance);
    }

    @Override
    public int preferredLocalParallelism() {
        return 1;
    }

    @Override
    public void init(Context context) {
        HazelcastInstance instance = context.hazelcastInstance();
        JobStore notes = new JobStore(instance, context.jobId());
        notes.removeAtEnd();
        // With checkpoints, a source goes on as it began.
        if (context.processingGuarantee() != ProcessingGuarantee.NONE && notes.hasHoldings(context.vertexName())) {
            return;
        }
        SideMaps.removeOrphans(instance);
        try (HazelcastTargetMap target = new HazelcastTargetMap(instance, settings.mapName(), settings.clientXml())) {
            requireKeepsEntries(target);
            notes.setHoldings(context.vertexName(), Owners.holdings(target));
        } catch (CdcException e) {
            throw notes.failed(e);
        }
    }

    @Override
    public Function<? super Address, ? extends ProcessorSupplier> get(List<Address> addresses) {
        MapSinkSettings serialized = settings;
        return address -> ProcessorSupplier.of(() -> new MapSinkProcessor(serialized));
    }

    private void requireKeepsEntries(HazelcastTargetMap target) {
        String shedding = MapPolicy.of(target.instance(), target.name()).shedding();
        if (!shedding.isEmpty() && !settings.mayExpire()) {
            throw new CdcException(
                    CdcException.Kind.DESTINATION,
                    "The map '" + target.name() + "' has " + shedding + " in its configuration, so it would drop rows"
                            + " that the table has.",
                    "give it a configuration without that, perhaps in place of the default one; or, if"
                            + " a part of the table is what you want, make the sink with CdcSinks.builder(...).setAllowExpiry(true).");
        }
    }
}
