package io.jetcdc.cache.internal;

import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.jet.Job;
import com.hazelcast.jet.config.JobConfig;
import com.hazelcast.jet.config.ProcessingGuarantee;
import com.hazelcast.jet.core.JobStatus;
import com.hazelcast.jet.pipeline.Pipeline;
import com.hazelcast.jet.pipeline.StreamStage;
import io.jetcdc.CdcControl;
import io.jetcdc.CdcException;
import io.jetcdc.CdcStatus;
import io.jetcdc.ChangeRecord;
import io.jetcdc.cache.internal.spec.CacheRegistry;
import io.jetcdc.cache.internal.spec.CacheSpec;
import io.jetcdc.cache.internal.spec.EntryKeys;
import io.jetcdc.cache.internal.spec.Rejects;
import io.jetcdc.cache.internal.spec.TableSpec;
import io.jetcdc.cache.internal.spec.ViewSpec;
import io.jetcdc.cache.internal.sql.MapShapes;
import io.jetcdc.cache.internal.sql.SqlMappings;
import io.jetcdc.cache.internal.stage.ViewJob;
import io.jetcdc.internal.capture.SqlCapture;
import io.jetcdc.internal.runtime.store.Deadline;
import io.jetcdc.internal.sink.MapSink;
import io.jetcdc.internal.sink.MapSinkSettings;
import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Starts, replaces and ends the one job of a cache. */
public final class CacheJob {
    private static final String PREFIX = "cdc-cache/";
    private static final String DIGEST = "cdc-cache.digest";
    private static final Duration LONGEST_START = Duration.ofSeconds(30);

    /** Short, so that a restart has little to do again; a checkpoint costs only what has changed. */
    private static final long CHECKPOINT_MILLIS = 250;

    private final HazelcastInstance instance;
    private final CacheSpec spec;
    private final ViewJob views;
    private final CacheRegistry registry;
    private final Consumer<JobConfig> customizer;

    public CacheJob(HazelcastInstance instance, CacheSpec spec, SqlCapture<?> given, Consumer<JobConfig> customizer) {
        this.instance = instance;
        this.spec = spec;
        this.views = new ViewJob(spec, CacheSources.forCache(given, spec), true);
        this.registry = new CacheRegistry(instance, spec.name());
        this.customizer = customizer;
    }

    static @Nullable Job find(HazelcastInstance instance, String name) {
        return instance.getJet().getJob(PREFIX + name);
    }

    /** Returns the cache's latest job, which someone else may have started. */
    public Job job() {
        Job job = find(instance, spec.name());
        if (job == null) {
            throw new CdcException(
                    CdcException.Kind.SET_UP, "The cache '" + spec.name() + "' has no job.", "start it again.");
        }
        return job;
    }

    public void start() {
        Map<String, CacheRegistry.Listing> wanted = listings();
        String digest = Digests.of(views.capture().dialect().canonical(), spec);
        registry.exclusively(() -> {
            Job old = find(instance, spec.name());
            if (old != null
                    && !old.getStatus().isTerminal()
                    && digest.equals(old.getConfig().getArgument(DIGEST))) {
                if (old.getStatus() == JobStatus.SUSPENDED) {
                    old.resume();
                }
                return;
            }
            registry.requireFree(wanted.keySet());
            ViewJob checked = views;
            MemberJob.run(instance, newConfig(), member -> {
                checked.checkTables();
                checked.prepareMaps(member);
            });
            cancel();
            register(wanted);
            JobConfig config = newConfig()
                    .setName(PREFIX + spec.name())
                    .setProcessingGuarantee(ProcessingGuarantee.EXACTLY_ONCE)
                    .setAutoScaling(true)
                    .setSuspendOnFailure(false)
                    .setArgument(DIGEST, digest);
            awaitReading(instance.getJet().newJob(pipeline(), config));
        });
    }

    public void stop() {
        registry.exclusively(this::cancel);
    }

    public void destroy() {
        registry.exclusively(() -> {
            cancel();
            SqlCapture<?> capture = views.capture();
            CdcControl.forgetPosition(instance, capture.settings().source().name());
            registry.maps().keySet().forEach(this::destroyMap);
            views.removeState(instance);
            registry.setMaps(Map.of());
            MemberJob.run(instance, newConfig(), member -> capture.dropServerObjects());
        });
    }

    public CacheVerifier verifier() {
        return new CacheVerifier(instance, job(), views, this::newConfig);
    }

    private JobConfig newConfig() {
        JobConfig config = new JobConfig().setSnapshotIntervalMillis(CHECKPOINT_MILLIS);
        customizer.accept(config);
        return config;
    }

    private Pipeline pipeline() {
        Pipeline pipeline = Pipeline.create();
        StreamStage<ChangeRecord> changes =
                pipeline.readFrom(CacheSources.sourceOf(views.capture())).withoutTimestamps();
        for (TableSpec table : spec.tables()) {
            String name = table.table();
            StreamStage<ChangeRecord> rows = changes.filter(change -> isOf(change, name))
                    .setLocalParallelism(1)
                    .setName("rows of " + table.map());
            rows.writeTo(MapSink.create(new MapSinkSettings(
                    table.map(), null, table.keys(), table.values(spec.keepsRejects()), false, false, name)));
            if (spec.mapsOf(table).size() > 1) {
                rows.writeTo(MapSink.create(new MapSinkSettings(
                        Rejects.mapOf(table.map()), null, EntryKeys::of, table.rejects(), false, false, name)));
            }
        }
        views.publish(changes);
        SqlMappings.attach(changes, views.capture(), MapShapes.of(spec));
        return pipeline;
    }

    private static boolean isOf(ChangeRecord change, String table) {
        String schema = change.schema();
        return table.length() == schema.length() + 1 + change.table().length()
                && table.endsWith(change.table())
                && table.startsWith(schema)
                && table.charAt(schema.length()) == '.';
    }

    private Map<String, CacheRegistry.Listing> listings() {
        Map<String, CacheRegistry.Listing> maps = new TreeMap<>();
        for (TableSpec table : spec.tables()) {
            String digest = Digests.of(table, spec.mapsOf(table).size(), spec.version());
            spec.mapsOf(table).forEach(map -> maps.put(map, new CacheRegistry.Listing(table.table(), digest, false)));
        }
        for (ViewSpec view : spec.views()) {
            String digest = Digests.of(view, spec.version());
            spec.mapsOf(view).forEach(map -> maps.put(map, new CacheRegistry.Listing("", digest, false)));
        }
        return maps;
    }

    /** The list changes last, so a caller that dies on the way leaves this for the next to repeat. */
    private void register(Map<String, CacheRegistry.Listing> wanted) {
        Map<String, CacheRegistry.Listing> maps = new TreeMap<>(wanted);
        registry.maps().forEach((map, old) -> {
            CacheRegistry.Listing next = wanted.get(map);
            if (next == null || !next.origin().equals(old.origin())) {
                destroyMap(map);
            } else if (next.digest().equals(old.digest())) {
                maps.put(map, old);
            }
        });
        // A view is corrected at every start.
        maps.forEach((map, listing) -> {
            if (listing.equals(wanted.get(map)) && !listing.origin().isEmpty()) {
                MapSink.distrust(instance, map);
            }
        });
        if (spec.views().isEmpty()) {
            views.removeState(instance);
        }
        registry.setMaps(maps);
    }

    private void destroyMap(String map) {
        SqlMappings.drop(instance, map);
        instance.getMap(map).destroy();
        MapSink.removeOrphans(instance);
    }

    private void cancel() {
        Job job = find(instance, spec.name());
        while (job != null && !job.getStatus().isTerminal()) {
            try {
                job.cancel();
                job.getFuture().handle((result, failure) -> true).join();
            } catch (IllegalStateException e) {
                // It is restarting, or has just ended.
                CacheStatuses.pause();
            }
        }
    }

    /** Waits until the source has passed its checks, so that their failure reaches the caller. */
    private void awaitReading(Job job) {
        Deadline deadline = new Deadline(LONGEST_START);
        CdcControl control = CdcControl.of(instance, job);
        while (control.status().phase() == CdcStatus.Phase.STARTING
                && !deadline.left().isZero()) {
            CacheStatuses.pause();
        }
    }
}
