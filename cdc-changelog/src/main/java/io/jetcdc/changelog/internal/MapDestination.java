package io.jetcdc.changelog.internal;

import com.hazelcast.client.HazelcastClient;
import com.hazelcast.client.config.ClientConfig;
import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.jet.Job;
import com.hazelcast.jet.config.JobConfig;
import com.hazelcast.jet.pipeline.Pipeline;
import com.hazelcast.jet.pipeline.StreamSource;
import com.hazelcast.jet.pipeline.StreamStage;
import io.jetcdc.CdcException;
import io.jetcdc.CdcVerifier;
import io.jetcdc.ChangeRecord;
import io.jetcdc.Operation;
import io.jetcdc.Verification;
import io.jetcdc.cache.internal.CacheSources;
import io.jetcdc.cache.internal.CacheVerifier;
import io.jetcdc.cache.internal.spec.CacheSpec;
import io.jetcdc.cache.internal.sql.MapShape;
import io.jetcdc.cache.internal.sql.MapShapes;
import io.jetcdc.cache.internal.sql.SqlMappings;
import io.jetcdc.cache.internal.stage.ViewJob;
import io.jetcdc.changelog.internal.definition.Setting;
import io.jetcdc.changelog.internal.definition.ViewKeys;
import io.jetcdc.internal.CdcSources;
import io.jetcdc.internal.capture.SqlCapture;
import io.jetcdc.internal.runtime.cluster.ClusterAddress;
import io.jetcdc.internal.runtime.hazelcast.JetInternals;
import io.jetcdc.internal.runtime.store.Deadline;
import io.jetcdc.internal.sink.MapSink;
import io.jetcdc.internal.sink.MapSinkSettings;
import io.jetcdc.internal.spi.ConnectionLostException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An IMap of JSON values, in this cluster or another, and the views beside it. */
record MapDestination(ChangeLogSource source) implements Destination {
    @Override
    public String describe() {
        return "map " + mapName()
                + (cluster() == null ? "" : " in " + source.definition().text(Setting.MAP_CLUSTER));
    }

    @Override
    public Pipeline pipeline() {
        ClientConfig remote = cluster();
        ViewJob views = views();
        StreamSource<ChangeRecord> built = views == null ? source.build() : CacheSources.sourceOf(views.capture());
        Pipeline pipeline = Pipeline.create().setPreserveOrder(views == null);
        StreamStage<ChangeRecord> changes = pipeline.readFrom(built).withoutTimestamps();
        StreamStage<ChangeRecord> rows =
                views == null ? changes : changes.filter(change -> change.operation() != Operation.COMMIT);
        rows.writeTo(MapSink.create(new MapSinkSettings(
                mapName(),
                remote == null ? null : JetInternals.toXml(remote),
                keys(),
                MapKeys::valueOf,
                source.definition().flag(Setting.MAP_ALLOW_EXPIRY, false),
                keys().oneTable())));
        List<MapShape> shapes = new ArrayList<>(List.of(MapShapes.ofAllTables(mapName(), keys().oneTable())));
        if (views != null) {
            views.publish(changes);
            shapes.addAll(MapShapes.of(views.spec()));
        }
        if (remote == null) {
            boolean hasColumns = views != null || keys().oneTable();
            SqlMappings.attach(
                    changes,
                    hasColumns && CdcSources.captureOf(built) instanceof SqlCapture<?> capture ? capture : null,
                    shapes);
        }
        return pipeline;
    }

    @Override
    public boolean keepsPosition() {
        return false;
    }

    @Override
    public List<byte[]> savedStates() {
        return List.of();
    }

    @Override
    public void prepare() {
        checkViews();
        ClientConfig remote = cluster();
        try {
            if (remote != null) {
                HazelcastClient.newHazelcastClient(remote).shutdown();
            }
        } catch (IllegalStateException e) {
            throw new CdcException(
                    CdcException.Kind.DESTINATION,
                    "Cannot reach the " + describe() + ".",
                    "write that cluster as NAME@HOST:PORT.",
                    e);
        }
    }

    @Override
    public void detach() {
        // A map sink holds nothing beyond its job.
    }

    @Override
    public void remove() {
        // What the sink keeps beside the map serves the next one, and goes with the map.
    }

    @Override
    public Verification verify(HazelcastInstance instance, Job job, boolean repair, Duration timeout)
            throws InterruptedException, TimeoutException {
        CdcVerifier verifier = CdcVerifier.of(source.build(), mapName(), keys(), MapKeys::valueOf);
        Optional.ofNullable(cluster()).ifPresent(verifier::setRemoteCluster);
        ViewJob views = views();
        if (views == null) {
            return repair ? verifier.repair(instance, job, timeout) : verifier.verify(instance, job, timeout);
        }
        Deadline deadline = new Deadline(timeout);
        CacheVerifier ofViews = new CacheVerifier(instance, job, views, JobConfig::new);
        if (repair) {
            ofViews.repair(deadline);
        }
        return together(verifier.verify(instance, job, deadline.left()), ofViews.verify(deadline));
    }

    /** The key of a view's entry follows the view's name. */
    private static Verification together(Verification own, Map<String, Verification> views) {
        Function<Function<Verification, List<Object>>, List<Object>> all = keys -> Stream.concat(
                        keys.apply(own).stream(),
                        views.entrySet().stream()
                                .flatMap(view ->
                                        keys.apply(view.getValue()).stream().map(key -> view.getKey() + ":" + key)))
                .toList();
        return new Verification(
                all.apply(Verification::missing),
                all.apply(Verification::stale),
                all.apply(Verification::extra),
                own.complete() && views.values().stream().allMatch(Verification::complete));
    }

    private @Nullable ViewJob views() {
        CacheSpec spec = ViewKeys.of(source.definition());
        return spec.views().isEmpty()
                ? null
                : new ViewJob(spec, CacheSources.forViews(CacheSources.captureOf(source.build())), false);
    }

    private void checkViews() {
        try {
            Optional.ofNullable(views()).ifPresent(ViewJob::checkTables);
        } catch (IllegalArgumentException e) {
            throw new CdcException(
                    CdcException.Kind.SET_UP,
                    "Views need MySQL, MariaDB or PostgreSQL on the direct engine.",
                    "leave them out.",
                    e);
        } catch (ConnectionLostException ignored) {
            // The job waits for the database, and checks the views before it writes them.
        }
    }

    private String mapName() {
        return source.definition().text(Setting.MAP);
    }

    private @Nullable ClientConfig cluster() {
        return source.definition().has(Setting.MAP_CLUSTER)
                ? ClusterAddress.clientConfig(source.definition().text(Setting.MAP_CLUSTER))
                : null;
    }

    private MapKeys keys() {
        return new MapKeys(source.namesOneTable());
    }
}
