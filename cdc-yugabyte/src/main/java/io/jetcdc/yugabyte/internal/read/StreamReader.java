package io.jetcdc.yugabyte.internal.read;

import com.google.protobuf.ByteString;
import io.jetcdc.yugabyte.internal.rpc.Cluster;
import io.jetcdc.yugabyte.internal.state.TableState;
import io.jetcdc.yugabyte.internal.state.TableState.Phase;
import io.jetcdc.yugabyte.internal.state.TabletPosition;
import io.jetcdc.yugabyte.internal.state.TabletState;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Leads a tablet through its phases. A step that the server cannot take back waits for a committed checkpoint. */
public final class StreamReader implements TabletReader {
    private final TabletState initial;
    private final TabletOutput output;
    private final RecordType recordType;
    private final boolean snapshotOnly;
    private final TabletCalls calls;
    private final KnownTables tables;
    private final Snapshots snapshots;
    private @Nullable Changes changes;
    private boolean streaming;

    public StreamReader(
            TabletState state, Cluster cluster, TabletOutput output, RecordType recordType, boolean snapshotOnly) {
        this.initial = state;
        this.output = output;
        this.recordType = recordType;
        this.snapshotOnly = snapshotOnly;
        calls = new TabletCalls(
                cluster, state.streamId(), state.id(), state.tables().get(0).id());
        tables = new KnownTables(state, output);
        snapshots = new Snapshots(calls, tables, output, output.provenance(state, null));
        TabletPosition position = state.position();
        changes = position == null ? null : new Changes(state, position, calls, tables, output, recordType);
    }

    @Override
    public boolean turn(@Nullable TabletState committed) {
        if (committed == null && !initial.ancestors().isEmpty()) {
            // Once its children are read, the server may delete the parent, to which a restart would return.
            return false;
        }
        if (changes == null) {
            changes = new Changes(initial, snapshots.begin(), calls, tables, output, recordType);
            return true;
        }
        for (TableState table : tables.all()) {
            if (table.phase() != Phase.STREAMING && advance(table, committed)) {
                return true;
            }
        }
        TabletPosition acknowledged = committed == null ? null : committed.position();
        if (snapshotOnly
                || acknowledged == null
                || !tables.in(Phase.SNAPSHOT_READ).isEmpty()) {
            return false;
        }
        if (!streaming) {
            streaming = true;
            return true;
        }
        return changes.poll(acknowledged);
    }

    @Override
    public TabletState state() {
        TabletState state = initial.withTables(tables.all());
        return changes == null ? state : state.at(changes.position(), changes.sequence(), List.of());
    }

    @Override
    public long watermark() {
        return changes == null
                ? Long.MIN_VALUE
                : TabletPosition.millis(changes.position().time());
    }

    @Override
    public boolean isStreaming() {
        return streaming;
    }

    @Override
    public void add(TableState table) {
        tables.put(table);
    }

    @Override
    public boolean hasSnapshotLeft() {
        return !tables.all().stream().allMatch(TableState::isPastSnapshot);
    }

    private boolean advance(TableState table, @Nullable TabletState committed) {
        switch (table.phase()) {
            case WANTS_SNAPSHOT -> tables.put(snapshots.snapshotNow(table));
            case WANTS_CHANGES -> tables.put(table.with(Phase.STREAMING, ByteString.EMPTY));
            case SNAPSHOT -> snapshots.readPage(table);
            default -> {
                boolean safe = committed != null
                        && committed.tables().stream()
                                .anyMatch(saved -> saved.id().equals(table.id()) && saved.isPastSnapshot());
                if (snapshotOnly || !safe) {
                    return false;
                }
                calls.endSnapshot(table.id(), table.snapshot());
                tables.put(table.with(Phase.STREAMING, ByteString.EMPTY));
            }
        }
        return true;
    }
}
