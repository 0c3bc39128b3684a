package io.jetcdc.changelog.internal;

import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.jet.pipeline.Pipeline;
import io.jetcdc.CdcException;
import io.jetcdc.ChangeRecord;
import io.jetcdc.Operation;
import io.jetcdc.changelog.internal.definition.ChangeLogDefinition;
import io.jetcdc.changelog.internal.definition.Setting;
import io.jetcdc.internal.CdcSources;
import io.jetcdc.internal.model.record.Provenance;
import io.jetcdc.internal.model.record.RowChange;
import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.internal.model.row.TableSchema;
import io.jetcdc.internal.runtime.cluster.ClusterAddress;
import io.jetcdc.internal.runtime.hazelcast.JetInternals;
import io.jetcdc.internal.sink.MapSink;
import io.jetcdc.internal.sink.MapSinkSettings;
import io.jetcdc.internal.spi.Capability;
import io.jetcdc.internal.spi.Capture;
import io.jetcdc.internal.spi.CaptureContext;
import io.jetcdc.internal.spi.Finding;
import io.jetcdc.internal.spi.NameFilter;
import io.jetcdc.internal.spi.SavedState;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Takes the entries of tables that a change log no longer reads out of its map, where they would go stale. It sends the
 * map sink a TRUNCATE for each, since only the sink knows which entries of a shared map are whose.
 */
record TableRemoval(NameFilter before, NameFilter after) implements Capture<ChangeRecord> {
    /** Runs between the old definition's job and the new one's. */
    static void ofLeftOut(HazelcastInstance instance, ChangeLogDefinition old, ChangeLogDefinition next) {
        run(instance, old, new TableRemoval(tables(old), tables(next)));
    }

    /** Runs before a snapshot that cannot tell the map which rows are gone. */
    static void ofAll(HazelcastInstance instance, ChangeLogDefinition definition) {
        NameFilter none = new NameFilter(List.of(), NameFilter.compile("", "(?s).*"));
        run(instance, definition, new TableRemoval(tables(definition), none));
    }

    private static void run(HazelcastInstance instance, ChangeLogDefinition old, TableRemoval removal) {
        String cluster = old.has(Setting.MAP_CLUSTER)
                ? JetInternals.toXml(ClusterAddress.clientConfig(old.text(Setting.MAP_CLUSTER)))
                : null;
        Pipeline pipeline = Pipeline.create().setPreserveOrder(true);
        pipeline.readFrom(CdcSources.of(new ChangeLogSource(old).name(), removal))
                .withoutTimestamps()
                .writeTo(MapSink.create(new MapSinkSettings(
                        old.text(Setting.MAP),
                        cluster,
                        change -> change.key().toJson(),
                        change -> change.value().toJson(),
                        true,
                        false)));
        try {
            instance.getJet().newJob(pipeline).join();
        } catch (CompletionException e) {
            throw new CdcException("Old entries cannot be removed from the map: " + e.getMessage(), e);
        }
    }

    @Override
    public int localParallelism() {
        return 1;
    }

    @Override
    public Set<Capability> capabilities() {
        return Set.of(Capability.SINGLE_PROCESSOR);
    }

    @Override
    public void run(CaptureContext<ChangeRecord> context) {
        Provenance provenance = Provenance.of(
                context.store().source(), ThreadLocalRandom.current().nextLong());
        long sequence = 0;
        for (TableId table : Objects.requireNonNullElse(context.store().heldTables(), Set.<TableId>of())) {
            if (before.keeps(table.toString()) && !after.keeps(table.toString())) {
                long now = System.currentTimeMillis();
                TableSchema schema = new TableSchema(table, List.of());
                context.emit(RowChange.of(Operation.TRUNCATE, schema, null, null, now, ++sequence, provenance), now, 0);
            }
        }
        context.flush(SavedState.NONE);
    }

    @Override
    public List<Finding> check() {
        return List.of();
    }

    @Override
    public void dropServerObjects() {
        // It opens no database.
    }

    private static NameFilter tables(ChangeLogDefinition definition) {
        return new NameFilter(
                NameFilter.compile(Setting.TABLES.key(), new ChangeLogSource(definition).tablePatterns()), List.of());
    }
}
