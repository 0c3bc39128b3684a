package io.jetcdc.cache.internal.stage;

import com.hazelcast.config.Config;
import com.hazelcast.config.MapConfig;
import com.hazelcast.config.MetadataPolicy;
import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.function.SupplierEx;
import com.hazelcast.jet.core.Processor;
import com.hazelcast.jet.core.ProcessorMetaSupplier;
import com.hazelcast.jet.pipeline.StreamStage;
import io.jetcdc.CdcException;
import io.jetcdc.ChangeRecord;
import io.jetcdc.cache.internal.plan.ServerCatalog;
import io.jetcdc.cache.internal.plan.ViewPlan;
import io.jetcdc.cache.internal.spec.CacheSpec;
import io.jetcdc.internal.capture.SqlCapture;
import io.jetcdc.internal.model.row.TableSchema;
import io.jetcdc.internal.runtime.hazelcast.JetInternals;
import io.jetcdc.internal.runtime.hazelcast.MapInternals;
import io.jetcdc.internal.runtime.hazelcast.MapPolicy;
import io.jetcdc.internal.transform.state.SegmentStore;
import java.io.Serializable;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Adds the stages of views to a pipeline, which must not preserve order, as that would set their parallelism.
 *
 * @param capture that of the pipeline's source
 * @param isRegistered whether it is a cache of the {@link CacheRegistry}, whose saved rows outlive its job
 */
public record ViewJob(CacheSpec spec, SqlCapture<?> capture, boolean isRegistered) implements Serializable {

    /** Has the views' maps kept. */
    public void publish(StreamStage<ChangeRecord> changes) {
        end(changes, () -> new PublishStage(this));
    }

    /** Has the maps compared with the views of a snapshot. The findings go to the notes of another job. */
    public void compare(StreamStage<ChangeRecord> snapshot, long jobId, String prefix) {
        end(snapshot, () -> new CompareStage(this, jobId, prefix));
    }

    /** Removes the saved rows. The job must have ended. */
    public void removeState(HazelcastInstance instance) {
        instance.getMap(SegmentStore.PREFIX + stateName()).destroy();
    }

    /** Fails unless every table exists with a key, and every view can be kept over them. */
    public void checkTables() {
        try (ServerCatalog catalog = new ServerCatalog(capture)) {
            Map<String, TableSchema> schemas = catalog.describe(spec.allTables()::contains);
            for (String table : spec.allTables()) {
                TableSchema schema = schemas.get(table);
                if (schema == null || schema.keySize() == 0) {
                    throw new CdcException(
                            CdcException.Kind.SET_UP,
                            "'" + spec.name() + "' needs " + table
                                    + (schema == null
                                            ? ", and the source finds no such table with a primary key."
                                            : ", which has no primary key."),
                            "write its name as the database does, in the same case; give it a primary key; and let the source and its user read it.");
                }
            }
            ViewPlan plan = new ViewPlan(spec.views());
            spec.views().forEach(view -> plan.check(view, schemas::get, catalog));
        }
    }

    /** Fails if a map is configured to drop entries, or to hold them elsewhere than a view expects. It runs on a member. */
    public void prepareMaps(HazelcastInstance instance) {
        spec.views().stream()
                .filter(view -> view.valueClass() == null)
                .forEach(view -> dropJsonMetadata(instance.getConfig(), view.name()));
        for (String map : spec.maps()) {
            String setting = MapInternals.hasOwnPartitioning(instance.getMap(map))
                            && spec.tables().stream()
                                    .noneMatch(table -> table.map().equals(map))
                    ? "a partitioning strategy"
                    : MapPolicy.of(instance, map).shedding();
            if (!setting.isEmpty()) {
                throw new CdcException(
                        CdcException.Kind.DESTINATION,
                        "The map '" + map + "' has " + setting
                                + " in its configuration, so it could not be kept equal to the database.",
                        "give it a configuration without that, perhaps in place of the default one.");
            }
        }
    }

    SegmentStore openState(Processor.Context context) {
        return isRegistered ? new SegmentStore(context.hazelcastInstance(), stateName()) : SegmentStore.ofJob(context);
    }

    /**
     * By default Hazelcast keeps an object for every field of a JSON value, which doubles a view's heap and lengthens the
     * garbage collector's pauses. A map that somebody has configured is left as it is.
     */
    private static void dropJsonMetadata(Config config, String map) {
        if (!map.contains("*") && config.findMapConfig(map).equals(new MapConfig("default"))) {
            config.addMapConfig(new MapConfig(map).setMetadataPolicy(MetadataPolicy.OFF));
        }
    }

    private String stateName() {
        return "cache." + spec.name();
    }

    private void end(StreamStage<ChangeRecord> changes, SupplierEx<Processor> last) {
        StreamStage<Parcel> stage = changes.<Parcel>customTransform("view-epochs", () -> new EpochRouter(spec))
                .setLocalParallelism(1);
        stage = next(stage, "view-rows", () -> new RowStage(this));
        for (int level :
                IntStream.rangeClosed(1, new ViewPlan(spec.views()).levels()).toArray()) {
            stage = next(stage, "view-level-" + level, () -> new StepStage(spec, level));
        }
        stage.writeTo(JetInternals.<Parcel>partitionedSink(
                "view-entries", ProcessorMetaSupplier.of(1, last), parcel -> parcel.route));
    }

    private static StreamStage<Parcel> next(StreamStage<Parcel> stage, String name, SupplierEx<Processor> processor) {
        return stage.groupingKey(parcel -> parcel.route)
                .<Parcel>customTransform(name, processor)
                .setLocalParallelism(1);
    }
}
