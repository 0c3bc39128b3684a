package io.jetcdc.yugabyte.internal;

import io.jetcdc.ChangeRecord;
import io.jetcdc.Tablet;
import io.jetcdc.internal.spi.CaptureContext;
import io.jetcdc.internal.spi.ConnectionLostException;
import io.jetcdc.internal.spi.Metric;
import io.jetcdc.internal.spi.Reconnects;
import io.jetcdc.yugabyte.internal.read.TabletOutput;
import io.jetcdc.yugabyte.internal.read.TabletReader;
import io.jetcdc.yugabyte.internal.rpc.Cluster;
import io.jetcdc.yugabyte.internal.rpc.Refusal;
import io.jetcdc.yugabyte.internal.state.SourceState;
import io.jetcdc.yugabyte.internal.state.TableState;
import io.jetcdc.yugabyte.internal.state.TabletState;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One processor's tablets, read in turns. A tablet's children stay here until the next restart spreads them. */
final class TabletPoller {
    private final Settings settings;
    private final CaptureContext<ChangeRecord> context;
    private final StreamFormat format;
    private final SourceState plan;
    private final TabletOutput output;
    private final Map<String, Slot> slots = new LinkedHashMap<>();
    private final Set<String> dealt = new HashSet<>();
    private final Map<String, TabletState> committed = new HashMap<>();
    private @Nullable SourceState lastCommitted;
    private @Nullable Runnable backOff;

    private final class Slot {
        final TabletReader reader;
        final Reconnects reconnects = new Reconnects(settings.source().reconnect(), context);
        TabletState state;
        long dueAt = System.nanoTime();
        boolean behind;

        Slot(TabletState state) {
            this.state = state;
            reader = format.reader(state, output, plan.recordType());
            // The planner has reached the cluster, so a failure is no mistake in the set-up.
            reconnects.succeeded();
        }
    }

    TabletPoller(Settings settings, CaptureContext<ChangeRecord> context, Cluster cluster, SourceState plan) {
        this.settings = settings;
        this.context = context;

        this.plan = plan;
        format = StreamFormat.of(settings, cluster, new YugabyteCatalog(cluster, settings.database()));
        output = new TabletOutput(context, settings.source(), this::flush);
    }

    /** Takes this processor's part of a plan. Every processor sees the same plans in the same order. */
    void take(SourceState batch) {
        if (slots.isEmpty() && !dealt.isEmpty()) {
            output.wake();
        }
        for (TabletState tablet : batch.tablets()) {
            Slot colocated = slots.get(tablet.id());
            if (colocated != null) {
                tablet.tables().forEach(colocated.reader::add);
            } else if (dealt.add(tablet.id())
                    && (dealt.size() - 1) % context.processorCount() == context.processorIndex()) {
                slots.put(tablet.id(), new Slot(tablet));
                // What was restored is committed, and what was only planned has no position.
                committed.put(tablet.id(), tablet);
            }
        }
        if (slots.isEmpty()) {
            context.idle();
        }
        flush();
    }

    /** Gives each tablet that is due a turn, and tells whether any has more to read. */
    boolean round() {
        noteCommitted();
        boolean busy = false;
        for (Slot slot : List.copyOf(slots.values())) {
            if (System.nanoTime() - slot.dueAt >= 0 && turn(slot)) {
                busy = true;
                flush();
            }
        }
        if (!busy && !slots.isEmpty()) {
            flush();
        }
        report();
        // Once a round: a new leader fails many tablets at once, and a pause for each would starve them all.
        if (backOff != null) {
            backOff.run();
            backOff = null;
        }
        return busy;
    }

    /** Tells whether a committed checkpoint holds every snapshot row of this share. */
    boolean isSnapshotCommitted() {
        return slots.keySet().stream().map(committed::get).allMatch(state -> state != null && isPastSnapshot(state));
    }

    private boolean turn(Slot slot) {
        try {
            try {
                slot.behind = slot.reader.turn(committed.get(slot.state.id()));
            } catch (Refusal refusal) {
                slot.behind = split(slot, refusal);
            }
            slot.reconnects.succeeded();
            context.heard();
        } catch (ConnectionLostException e) {
            if (backOff == null) {
                backOff = () -> slot.reconnects.backOff(e);
            }
            return false;
        }
        slot.dueAt =
                System.nanoTime() + (slot.behind ? 0 : settings.pollInterval().toNanos());
        return slot.behind;
    }

    /** Replaces a tablet with its children, which also deliver what was left unread in it. */
    private boolean split(Slot slot, Refusal refusal) {
        TabletState parent = slot.reader.state();
        List<Tablet> children = format.children(parent, refusal);
        context.logger().info("Tablet " + parent.id() + " was split into " + children);
        slots.remove(parent.id());
        children.forEach(child -> slots.put(child.id(), new Slot(parent.child(child))));
        return true;
    }

    private void flush() {
        long watermark = Long.MAX_VALUE;
        for (Slot slot : slots.values()) {
            slot.state = slot.reader.state();
            watermark = Math.min(watermark, slot.reader.watermark());
        }
        if (!slots.isEmpty()) {
            output.watermark(watermark);
        }
        context.flush(plan.with(slots.values().stream().map(slot -> slot.state).toList()));
    }

    private void noteCommitted() {
        if (context.committed() instanceof SourceState state && state != lastCommitted) {
            lastCommitted = state;
            committed.keySet().retainAll(slots.keySet());
            state.tablets().forEach(tablet -> committed.put(tablet.id(), tablet));
        }
    }

    private void report() {
        long now = System.currentTimeMillis();
        long lag = slots.values().stream()
                .filter(slot -> slot.behind && slot.reader.isStreaming() && slot.reader.watermark() > 0)
                .mapToLong(slot -> now - slot.reader.watermark())
                .reduce(0, Math::max);
        context.metric(Metric.LAG_MILLIS, lag);
        long reading = slots.values().stream()
                .filter(slot -> slot.reader.hasSnapshotLeft())
                .count();
        context.metric(Metric.SNAPSHOT_RANGES_LEFT, reading);
        if (!slots.isEmpty() && slots.values().stream().allMatch(slot -> slot.reader.isStreaming())) {
            context.metric(Metric.STREAMING, 1);
        }
    }

    private static boolean isPastSnapshot(TabletState tablet) {
        return tablet.tables().stream().allMatch(TableState::isPastSnapshot);
    }
}
