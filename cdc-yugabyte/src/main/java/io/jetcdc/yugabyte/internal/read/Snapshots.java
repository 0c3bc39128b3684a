package io.jetcdc.yugabyte.internal.read;

import com.google.protobuf.ByteString;
import io.jetcdc.CdcException;
import io.jetcdc.Operation;
import io.jetcdc.internal.model.record.Provenance;
import io.jetcdc.internal.model.record.RowChange;
import io.jetcdc.yugabyte.internal.pb.GetChangesResponse;
import io.jetcdc.yugabyte.internal.pb.GetCheckpointResponse;
import io.jetcdc.yugabyte.internal.pb.RowMessage;
import io.jetcdc.yugabyte.internal.pb.SdkCheckpoint;
import io.jetcdc.yugabyte.internal.pb.SdkRecord;
import io.jetcdc.yugabyte.internal.rpc.Cluster;
import io.jetcdc.yugabyte.internal.state.TableState;
import io.jetcdc.yugabyte.internal.state.TableState.Phase;
import io.jetcdc.yugabyte.internal.state.TabletPosition;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Fixes where the tables of a tablet start, and reads their snapshots. */
public final class Snapshots {
    private final TabletCalls calls;
    private final KnownTables tables;
    private final TabletOutput output;
    private final Provenance provenance;

    Snapshots(TabletCalls calls, KnownTables tables, TabletOutput output, Provenance provenance) {
        this.calls = calls;
        this.tables = tables;
        this.output = output;
        this.provenance = provenance;
    }

    /** Tells whether a tablet has a row of a table in the snapshot of a stream that has just been created. */
    public static boolean hasRows(Cluster cluster, String streamId, String tabletId, String tableId) {
        TabletCalls calls = new TabletCalls(cluster, streamId, tabletId, tableId);
        TabletPosition at = TabletCalls.position(calls.stored(tableId));
        return calls
                .changes(calls.request(tableId, TabletCalls.checkpoint(at, ByteString.EMPTY, TabletCalls.IN_SNAPSHOT)))
                .getSdkRecordsList()
                .stream()
                .anyMatch(record -> record.getRowMessage().getOp() == RowMessage.Op.READ);
    }

    /** Begins every table of a tablet that has not been read before, and returns where its log starts. */
    TabletPosition begin() {
        TabletPosition start = null;
        boolean changesOnly = !tables.in(Phase.WANTS_CHANGES).isEmpty();
        TabletPosition log = TabletCalls.position(calls.stored(null));
        if (log.index() < 0) {
            calls.activate(!changesOnly);
            log = changesOnly ? calls.endSnapshot(calls.tableId(), log) : log;
        }
        List<TableState> begun = new ArrayList<>();
        for (TableState table : tables.all()) {
            GetCheckpointResponse stored = calls.stored(table.id());
            TabletPosition at = TabletCalls.position(stored);
            boolean due = stored.hasSnapshotKey() && at.index() > 0 && at.time() > 0;
            if (table.phase() == Phase.WANTS_CHANGES) {
                begun.add(table.with(due ? Phase.SNAPSHOT_READ : Phase.STREAMING, log));
            } else {
                // From the first row, whatever key the server has stored: this job has none of them.
                begun.add(due ? table.with(Phase.SNAPSHOT, at) : snapshotNow(table));
            }
            TabletPosition from = begun.get(begun.size() - 1).snapshot();
            start = start == null ? from : start.earliest(from);
        }
        begun.forEach(tables::put);
        return Objects.requireNonNull(start);
    }

    /** Begins a table at the present. On a tablet whose log is being read, that is later than every change skipped. */
    TableState snapshotNow(TableState table) {
        SdkCheckpoint from = TabletCalls.checkpoint(TabletCalls.NOWHERE, ByteString.EMPTY, TabletCalls.IN_SNAPSHOT);
        SdkCheckpoint taken = calls.changes(calls.request(table.id(), from)).getSdkCheckpoint();
        boolean hasRows = taken.getWriteId() == TabletCalls.IN_SNAPSHOT;
        return table.with(hasRows ? Phase.SNAPSHOT : Phase.SNAPSHOT_READ, TabletCalls.position(taken));
    }

    void readPage(TableState table) {
        TabletPosition at = table.snapshot();
        GetChangesResponse page = calls.changes(calls.request(
                        table.id(), TabletCalls.checkpoint(at, table.nextKey(), TabletCalls.IN_SNAPSHOT))
                .setNeedSchemaInfo(true)
                // Keeps the stream alive, and acknowledges no row.
                .setExplicitSdkCheckpoint(TabletCalls.checkpoint(at, ByteString.EMPTY, TabletCalls.IN_SNAPSHOT)));
        long timestamp = TabletPosition.millis(at.time());
        int rows = 0;
        for (SdkRecord record : page.getSdkRecordsList()) {
            RowMessage message = record.getRowMessage();
            switch (message.getOp()) {
                case DDL -> tables.define(message, timestamp, 0);
                case READ -> {
                    TupleLayout layout = tables.layout(table);
                    @Nullable Object[] row = layout.wholeRow(message.getNewTupleList());
                    output.blankKeys.snapshotRow(layout, row);
                    output.emit(RowChange.of(Operation.SYNC, layout.schema(), null, row, timestamp, 0, provenance));
                    rows++;
                }
                default ->
                    throw new CdcException(
                            CdcException.Kind.DATA,
                            "The snapshot of " + table.definition().name() + " holds a record of kind "
                                    + message.getOp() + ".",
                            "use a YugabyteDB release that Jet CDC supports.");
            }
        }
        output.countSnapshotRows(rows);
        SdkCheckpoint next = page.getSdkCheckpoint();
        Phase phase = next.getWriteId() == TabletCalls.IN_SNAPSHOT ? Phase.SNAPSHOT : Phase.SNAPSHOT_READ;
        tables.put(Objects.requireNonNull(tables.get(table.id())).with(phase, next.getKey()));
    }
}
