package io.jetcdc.yugabyte.internal.read;

import com.google.protobuf.ByteString;
import io.jetcdc.internal.spi.ConnectionLostException;
import io.jetcdc.yugabyte.internal.pb.EmptyResponse;
import io.jetcdc.yugabyte.internal.pb.GetChangesRequest;
import io.jetcdc.yugabyte.internal.pb.GetChangesResponse;
import io.jetcdc.yugabyte.internal.pb.GetCheckpointRequest;
import io.jetcdc.yugabyte.internal.pb.GetCheckpointResponse;
import io.jetcdc.yugabyte.internal.pb.LogCheckpoint;
import io.jetcdc.yugabyte.internal.pb.SdkCheckpoint;
import io.jetcdc.yugabyte.internal.pb.SetCDCCheckpointRequest;
import io.jetcdc.yugabyte.internal.rpc.Cluster;
import io.jetcdc.yugabyte.internal.state.TabletPosition;
import org.jspecify.annotations.Nullable;

/** The calls about one tablet of one stream. {@code tableId} is any table on the tablet. */
record TabletCalls(Cluster cluster, String streamId, String tabletId, String tableId) {
    /** The write id that marks a checkpoint as one within a snapshot. */
    static final int IN_SNAPSHOT = -1;

    static final TabletPosition NOWHERE = TabletPosition.of(-1, -1, 0);

    private static final ByteString SNAPSHOT_DONE = ByteString.copyFromUtf8("snapshot_done_key");

    static SdkCheckpoint checkpoint(TabletPosition at, ByteString key, int writeId) {
        return SdkCheckpoint.newBuilder()
                .setTerm(at.term())
                .setIndex(at.index())
                .setKey(key)
                .setWriteId(writeId)
                .setSnapshotTime(at.time())
                .build();
    }

    static LogCheckpoint logCheckpoint(long term, long index) {
        return LogCheckpoint.newBuilder()
                .setOpId(LogCheckpoint.OpId.newBuilder().setTerm(term).setIndex(index))
                .build();
    }

    static TabletPosition position(SdkCheckpoint checkpoint) {
        return TabletPosition.of(checkpoint.getTerm(), checkpoint.getIndex(), checkpoint.getSnapshotTime());
    }

    static TabletPosition position(GetCheckpointResponse stored) {
        LogCheckpoint.OpId op = stored.getCheckpoint().getOpId();
        return TabletPosition.of(op.getTerm(), op.getIndex(), stored.getSnapshotTime());
    }

    /** Returns the server's checkpoint of a table's snapshot or, for null, of the tablet's log. */
    GetCheckpointResponse stored(@Nullable String table) {
        GetCheckpointRequest.Builder request =
                GetCheckpointRequest.newBuilder().setStreamId(streamId).setTabletId(tabletId);
        if (table != null) {
            request.setTableId(table);
        }
        return cluster.leader(tableId, tabletId, request.build(), GetCheckpointResponse.parser());
    }

    /** Activates a tablet that the stream has never read: for a snapshot, or else at the end of its log. */
    void activate(boolean forSnapshot) {
        SetCDCCheckpointRequest request = SetCDCCheckpointRequest.newBuilder()
                .setCheckpoint(logCheckpoint(0, 0))
                .setStreamId(streamId)
                .setTabletId(tabletId)
                .setInitialCheckpoint(true)
                .setBootstrap(!forSnapshot)
                .build();
        cluster.leader(tableId, tabletId, request, EmptyResponse.parser());
    }

    /** Lets the server discard a table's snapshot, and returns the checkpoint that it has stored for the log. */
    TabletPosition endSnapshot(String table, TabletPosition snapshot) {
        TabletPosition untimed = TabletPosition.of(snapshot.term(), snapshot.index(), 0);
        return position(
                changes(request(table, checkpoint(untimed, SNAPSHOT_DONE, 0))).getSdkCheckpoint());
    }

    GetChangesRequest.Builder request(String table, SdkCheckpoint from) {
        return GetChangesRequest.newBuilder()
                .setDbStreamId(streamId)
                .setTabletId(tabletId)
                .setTableId(table)
                .setFromSdkCheckpoint(from);
    }

    GetChangesResponse changes(GetChangesRequest.Builder request) {
        GetChangesResponse answer = cluster.leader(tableId, tabletId, request.build(), GetChangesResponse.parser());
        if (request.hasFromSdkCheckpoint() && !answer.hasSdkCheckpoint()) {
            throw new ConnectionLostException(
                    "Tablet " + tabletId + " gave no checkpoint, as when it is paused.", null);
        }
        return answer;
    }
}
