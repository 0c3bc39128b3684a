package io.jetcdc.yugabyte.internal.read;

import io.jetcdc.yugabyte.internal.state.TableState;
import io.jetcdc.yugabyte.internal.state.TabletState;
import org.jspecify.annotations.Nullable;

/** Reads one tablet, in turns with the other tablets of its processor. */
public interface TabletReader {
    /**
     * Makes the next call, and tells whether there may be more to read at once. After an exception it can be repeated.
     *
     * @param committed the tablet's state in the last committed checkpoint, which is all that the server may be told
     */
    boolean turn(@Nullable TabletState committed);

    /** Returns the state after the last record that was emitted. */
    TabletState state();

    /** Returns the time, in epoch milliseconds, before which this tablet will deliver nothing more. */
    long watermark();

    /** Tells whether the snapshot is over and the log is being read. */
    boolean isStreaming();

    /** Tells whether any table has snapshot rows to deliver. */
    boolean hasSnapshotLeft();

    /** Adds a table that was created on this, a colocated, tablet. */
    void add(TableState table);
}
