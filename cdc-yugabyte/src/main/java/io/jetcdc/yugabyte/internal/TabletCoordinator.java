package io.jetcdc.yugabyte.internal;

import io.jetcdc.ChangeRecord;
import io.jetcdc.StartMode;
import io.jetcdc.internal.spi.CaptureContext;
import io.jetcdc.internal.spi.ConnectionLostException;
import io.jetcdc.internal.spi.Reconnects;
import io.jetcdc.internal.spi.SourceStore;
import io.jetcdc.yugabyte.internal.rpc.Cluster;
import io.jetcdc.yugabyte.internal.state.SourceState;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One processor in one execution of the job. The first processor puts plans on the store, and all take their share. */
final class TabletCoordinator {

    private final Settings settings;
    private final CaptureContext<ChangeRecord> context;
    private final SourceStore store;
    private final Cluster cluster;
    private final Reconnects reconnects;
    private final @Nullable TabletPlanner planner;
    private int plans;

    TabletCoordinator(
            Settings settings, CaptureContext<ChangeRecord> context, Cluster cluster, Consumer<String> created) {
        this.settings = settings;
        this.context = context;
        this.cluster = cluster;
        store = context.store();
        reconnects = new Reconnects(settings.source().reconnect(), context);
        planner = context.processorIndex() == 0 ? new TabletPlanner(settings, context, cluster, created) : null;
    }

    void run() {
        // A processor that completes leaves the checkpoints, so only the store tells a restart that all is read.
        String complete = context.hasCheckpoints() ? "complete" : note("complete");
        if (store.get(complete) == null) {
            if (planner != null) {
                // Apart, so that a cluster that was never reached is told from one that is lost while planning.
                retry(planner::check);
                retry(() -> store.put(planNote(), planner.start().encode()));
            }
            SourceState plan = SourceState.decode(await(planNote()));
            plans++;
            TabletPoller poller = new TabletPoller(settings, context, cluster, plan);
            poller.take(plan);
            if (!settings.is(StartMode.SNAPSHOT_ONLY)) {
                stream(poller, plan);
            }
            snapshot(poller, complete);
        }
        if (planner != null) {
            retry(planner::dropOwnStream);
        }
    }

    private void stream(TabletPoller poller, SourceState plan) {
        long discoveredAt = System.nanoTime();
        while (true) {
            readRound(poller);
            if (System.nanoTime() - discoveredAt > settings.discoveryInterval().toNanos()) {
                discover(plan);
                for (byte[] batch = store.get(planNote()); batch != null; batch = store.get(planNote())) {
                    plans++;
                    poller.take(SourceState.decode(batch));
                }
                discoveredAt = System.nanoTime();
            }
        }
    }

    private void discover(SourceState plan) {
        if (planner == null) {
            return;
        }
        try {
            SourceState batch = planner.discover(plan);
            reconnects.succeeded();
            if (!batch.tablets().isEmpty()) {
                store.put(planNote(), batch.encode());
            }
        } catch (ConnectionLostException e) {
            // Tablets can be read while the masters elect a leader.
            reconnects.backOff(e);
        }
    }

    private void snapshot(TabletPoller poller, String complete) {
        while (!poller.isSnapshotCommitted()) {
            readRound(poller);
        }
        store.put(note("read/" + context.processorIndex()), new byte[0]);
        if (planner != null) {
            for (int processor = 0; processor < context.processorCount(); processor++) {
                await(note("read/" + processor));
            }
            store.put(complete, new byte[0]);
        }
        await(complete);
    }

    private void readRound(TabletPoller poller) {
        if (!poller.round()) {
            context.pause(settings.pollInterval());
        }
    }

    private void retry(Runnable step) {
        reconnects.retry(() -> {
            step.run();
            return true;
        });
    }

    private byte[] await(String name) {
        return context.await(() -> store.get(name));
    }

    private String planNote() {
        return note("plan/" + plans);
    }

    private String note(String name) {
        return store.execution() + "/" + name;
    }
}
