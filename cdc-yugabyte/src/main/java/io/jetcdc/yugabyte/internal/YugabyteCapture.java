package io.jetcdc.yugabyte.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.jetcdc.CdcException;
import io.jetcdc.ChangeRecord;
import io.jetcdc.internal.spi.Capture;
import io.jetcdc.internal.spi.CaptureContext;
import io.jetcdc.internal.spi.Finding;
import io.jetcdc.internal.spi.UnnamedObjects;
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
public final class YugabyteCapture implements Capture<ChangeRecord>, UnnamedObjects {
    private static final long serialVersionUID = 1L;
    private static final String REMEDY = " Remedy: ";

    private final Settings settings;
    /** Known only where this very instance has run, as under {@code jet-cdc tail}; a job runs copies. */
    private final Set<String> createdStreams = ConcurrentHashMap.newKeySet();

    public YugabyteCapture(Settings settings) {
        this.settings = settings;
    }

    @Override
    public int localParallelism() {
        return settings.localParallelism();
    }

    @Override
    public void run(CaptureContext<ChangeRecord> context) {
        try (Cluster cluster = new Cluster(settings.network())) {
            context.onCancel(cluster::close);
            new Run(settings, context, cluster, createdStreams::add).run();
        }
    }

    @Override
    public List<Finding> check() {
        try (Cluster cluster = new Cluster(settings.network())) {
            return new StartChecks(settings, cluster).run();
        } catch (CdcException e) {
            String[] parts = String.valueOf(e.getMessage()).split(REMEDY, 2);
            return List.of(Finding.error(
                    parts[0],
                    parts.length > 1 ? parts[1] : "check the addresses and ports, and that the cluster runs."));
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
            streamIds.forEach(new Streams(cluster, new Catalog(cluster, settings.database()), settings)::drop);
        }
    }

    /** Returns the ids of the database's streams. */
    public List<String> streamIds() {
        try (Cluster cluster = new Cluster(settings.network())) {
            return StreamFormat.of(settings, cluster, new Catalog(cluster, settings.database()))
                    .streamIds();
        }
    }
}
