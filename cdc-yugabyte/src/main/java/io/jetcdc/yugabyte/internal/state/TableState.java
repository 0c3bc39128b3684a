package io.jetcdc.yugabyte.internal.state;

import com.google.protobuf.ByteString;

/**
 * A table's progress on one tablet.
 *
 * @param definition the newest that is known
 * @param snapshot where its snapshot was taken; commits up to that time are in the snapshot
 * @param nextKey the row at which the snapshot goes on
 */
public record TableState(TableColumns definition, Phase phase, TabletPosition snapshot, ByteString nextKey) {
    /** Saved by ordinal. */
    public enum Phase {
        /** Not begun, and to be read whole. */
        WANTS_SNAPSHOT,
        /** Not begun, and only later changes are wanted. */
        WANTS_CHANGES,
        SNAPSHOT,
        /** All rows are delivered. Once that is committed, the server is told, and may discard the snapshot. */
        SNAPSHOT_READ,
        STREAMING
    }

    public static TableState planned(TableColumns definition, boolean snapshot) {
        return new TableState(
                definition,
                snapshot ? Phase.WANTS_SNAPSHOT : Phase.WANTS_CHANGES,
                TabletPosition.of(0, 0, 0),
                ByteString.EMPTY);
    }

    public String id() {
        return definition.id();
    }

    /** Tells whether no snapshot row is left to deliver. */
    public boolean isPastSnapshot() {
        return phase == Phase.SNAPSHOT_READ || phase == Phase.STREAMING;
    }

    public TableState with(TableColumns newer) {
        return new TableState(newer, phase, snapshot, nextKey);
    }

    public TableState with(Phase next, ByteString key) {
        return new TableState(definition, next, snapshot, key);
    }

    public TableState with(Phase next, TabletPosition at) {
        return new TableState(definition, next, at, ByteString.EMPTY);
    }
}
