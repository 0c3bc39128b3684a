package io.jetcdc.yugabyte.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.jetcdc.CdcException;
import io.jetcdc.ChangeRecord;
import io.jetcdc.internal.spi.Capability;
import io.jetcdc.internal.spi.Capture;
import io.jetcdc.internal.spi.CaptureContext;
import io.jetcdc.internal.spi.Finding;
import io.jetcdc.yugabyte.internal.rpc.Cluster;
import io.jetcdc.yugabyte.internal.state.SourceState;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The YugabyteDB source. */
public final class YugabyteCapture implements Capture<ChangeRecord> {
    private static final long serialVersionUID = 1L;

    private final Settings settings;
    /** Known only where this very instance has run, as under {@code jet-cdc tail}; a job runs copies. */
    private final Set<String> createdStreams = ConcurrentHashMap.newKeySet();

    public YugabyteCapture(Settings settings) {
        this.settings = settings;
    }

    @Override
    public String product() {
        return "postgresql";
    }

    @Override
    public int localParallelism() {
        return settings.localParallelism();
    }

    @Override
    public Set<Capability> capabilities() {
        return Set.of(Capability.UNNAMED_OBJECTS);
    }

    @Override
    public void run(CaptureContext<ChangeRecord> context) {
        try (Cluster cluster = new Cluster(settings.network())) {
            context.onCancel(cluster::close);
            new TabletCoordinator(settings, context, cluster, createdStreams::add).run();
        }
    }

    @Override
    public List<Finding> check() {
        try (Cluster cluster = new Cluster(settings.network())) {
            return new YugabyteStartChecks(settings, cluster).run();
        } catch (CdcException e) {
            return List.of(Finding.of(e, "check the addresses and ports, and that the cluster runs."));
        }
    }

    @Override
    public void dropServerObjects() {
        drop(createdStreams);
    }

    @Override
    public boolean dropServerObjects(Function<String, byte @Nullable []> notes, List<byte[]> states) {
        if (settings.streamId() != null) {
            return true;
        }
        Set<String> ids = new HashSet<>();
        byte[] note = notes.apply(Streams.noteOf(null));
        if (note != null) {
            ids.add(new String(note, UTF_8));
        }
        for (byte[] saved : states) {
            SourceState state = SourceState.decode(saved);
            ids.add(state.streamId());
            state.tablets().forEach(tablet -> ids.add(tablet.streamId()));
        }
        ids.remove("");
        drop(ids);
        return !ids.isEmpty();
    }

    public void drop(Collection<String> streamIds) {
        try (Cluster cluster = new Cluster(settings.network())) {
            streamIds.forEach(new Streams(cluster, new YugabyteCatalog(cluster, settings.database()), settings)::drop);
        }
    }

    /** Returns the ids of the database's streams. */
    public List<String> streamIds() {
        try (Cluster cluster = new Cluster(settings.network())) {
            return StreamFormat.of(settings, cluster, new YugabyteCatalog(cluster, settings.database()))
                    .streamIds();
        }
    }
}
