package io.jetcdc.changelog.internal;

import com.hazelcast.client.HazelcastClient;
import com.hazelcast.client.config.ClientConfig;
import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.jet.Job;
import com.hazelcast.jet.pipeline.Pipeline;
import io.jetcdc.CdcException;
import io.jetcdc.CdcVerifier;
import io.jetcdc.Verification;
import io.jetcdc.changelog.internal.definition.Setting;
import io.jetcdc.internal.runtime.cluster.ClusterAddress;
import io.jetcdc.internal.runtime.hazelcast.JetInternals;
import io.jetcdc.internal.sink.MapSink;
import io.jetcdc.internal.sink.MapSinkSettings;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** An IMap of JSON values, in this cluster or another. */
record MapDestination(ChangeLogSource source) implements Destination {
    @Override
    public String describe() {
        return "map " + mapName()
                + (cluster() == null ? "" : " in " + source.definition().text(Setting.MAP_CLUSTER));
    }

    @Override
    public Pipeline pipeline() {
        ClientConfig remote = cluster();
        Pipeline pipeline = Pipeline.create().setPreserveOrder(true);
        pipeline.readFrom(source.build())
                .withoutTimestamps()
                .writeTo(MapSink.create(new MapSinkSettings(
                        mapName(),
                        remote == null ? null : JetInternals.toXml(remote),
                        keys(),
                        MapKeys::valueOf,
                        source.definition().flag(Setting.MAP_ALLOW_EXPIRY, false),
                        keys().oneTable())));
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
        return repair ? verifier.repair(instance, job, timeout) : verifier.verify(instance, job, timeout);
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
