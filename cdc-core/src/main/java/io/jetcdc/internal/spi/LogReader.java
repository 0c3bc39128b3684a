package io.jetcdc.internal.spi;

import io.jetcdc.internal.model.row.TableId;
import java.util.Map;

/** Reads committed transactions in commit order, on the caller's thread, holding little in memory at once. */
public interface LogReader<P> extends AutoCloseable {

    /**
     * Reads one message and tells the listener what it holds. A server that stays silent for longer than the login's
     * timeout, while it is being waited for, is a lost connection.
     *
     * @param waitMillis how long to wait for a message, if none is ready
     * @return false if there was no message
     */
    boolean poll(LogListener<P> listener, int waitMillis);

    /**
     * Returns the tables that the filter keeps but that cannot be captured for now, each with the reason and the
     * remedy. The reader asks for their refresh once they can be. The map is never changed.
     */
    Map<TableId, String> waiting();

    /** Tells the server that the log before a position is no longer needed. Positions only rise. */
    void confirm(P position);

    /** Keeps the server from timing out while nothing is polled. Called often, also from within the listener. */
    void keepAlive();

    /** Returns how many bytes the server has logged after a position. Called every few seconds, also from within the listener. */
    long bytesAfter(P position);

    /** Breaks the connection to the log, so that the next poll fails. May be called from within the listener. */
    default void abort() {}

    /** Never throws, and does not wait for the rest of a large transaction. */
    @Override
    void close();
}
