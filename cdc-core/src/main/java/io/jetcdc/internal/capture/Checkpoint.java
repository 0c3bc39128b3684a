package io.jetcdc.internal.capture;

import io.jetcdc.CdcStatus;
import io.jetcdc.internal.capture.SnapshotPlan.Progress;
import io.jetcdc.internal.spi.Dialect;
import io.jetcdc.internal.spi.NameFilter;
import io.jetcdc.internal.spi.SavedState;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What one processor saves.
 *
 * @param state always the coordinator's; a reader repeats it until it knows that a checkpoint holds it
 * @param progress what this processor has read of the plan with the given revision
 * @param serial counts this processor's flushes, and is not saved
 */
record Checkpoint<P>(
        Dialect<P> dialect, @Nullable CaptureState<P> state, long revision, List<Progress> progress, long serial)
        implements SavedState {

    @Override
    public byte[] encode() {
        return CheckpointFormat.write(this);
    }

    @Override
    public @Nullable String position() {
        return state == null ? null : state.mark().position().toString();
    }

    @Override
    public Map<String, CdcStatus.TableState> tableStates() {
        Map<String, CdcStatus.TableState> tables = new HashMap<>();
        if (state != null) {
            PendingReads.Reading current = state.pending().current();
            state.known().stream()
                    .filter(state.filter()::keeps)
                    .forEach(table -> tables.put(table.toString(), CdcStatus.TableState.STREAMING));
            Stream.concat(
                            state.pending().queue().values().stream(),
                            Stream.ofNullable(current).map(PendingReads.Reading::refresh))
                    .forEach(refresh -> tables.put(
                            refresh.table().toString(),
                            refresh.first() ? CdcStatus.TableState.SNAPSHOT : CdcStatus.TableState.REFRESHING));
            state.plan().unread().forEach(slot -> tables.put(slot.table().toString(), CdcStatus.TableState.SNAPSHOT));
        }
        return tables;
    }

    /** Merges what all processors saved into one state, or returns null if they saved none. */
    static <P> @Nullable CaptureState<P> merge(Dialect<P> dialect, List<byte[]> saved, NameFilter columns) {
        List<Checkpoint<P>> checkpoints = saved.stream()
                .map(bytes -> CheckpointFormat.read(dialect, bytes, columns))
                .toList();
        CaptureState<P> newest = null;
        for (Checkpoint<P> checkpoint : checkpoints) {
            CaptureState<P> state = checkpoint.state();
            if (state != null && (newest == null || state.revision() > newest.revision())) {
                newest = state;
            }
        }
        if (newest == null) {
            return null;
        }
        List<Progress> progress = new ArrayList<>();
        for (Checkpoint<P> checkpoint : checkpoints) {
            if (checkpoint.revision() == newest.revision()) {
                progress.addAll(checkpoint.progress());
            }
        }
        return newest.absorb(progress);
    }
}
