package io.jetcdc.internal.spi;

import com.hazelcast.logging.ILogger;
import io.jetcdc.internal.model.row.TableId;
import java.io.Serializable;

/**
 * What differs between databases that have one ordered log. An instance holds settings only.
 *
 * <p>Everything here reports failure as {@link ConnectionLostException} (retried), {@link PositionLostException} or a
 * plain {@link io.jetcdc.CdcException} with the remedy (stops the job).
 *
 * @param <P> a place between two transactions in the log, with all that is needed to read on from it, such as table
 *     definitions and the server's identity. Immutable, and cheap to make for each transaction. Its {@code toString()}
 *     is what the builder accepts as a start position.
 */
public interface Dialect<P> extends Serializable {

    /** Returns a handle that connects when first used, so that it can be aborted while it connects. */
    Database<P> open(ILogger logger);

    /** See {@link Capture#product}. */
    default String product() {
        return "";
    }

    /** Returns bytes that start with their format's version. */
    byte[] encode(P position);

    P decode(byte[] position);

    /** Returns a position that is small to send, and knows only what a view of one table needs. */
    default P narrow(P position, TableId table) {
        return position;
    }

    /** Returns the view point with the given {@link ViewPoint#text()}. */
    ViewPoint<P> parseViewPoint(String text);

    /** Returns a dialect that has the server keep no log beyond its connection. */
    default Dialect<P> temporary() {
        return this;
    }

    /** Returns the dialect of the same server with other settings. */
    default Dialect<P> with(SqlSettings settings) {
        throw new UnsupportedOperationException("This dialect has fixed settings");
    }

    /** Returns a copy that is serialized alike each time that the same source is built. */
    default Dialect<P> canonical() {
        return this;
    }

    /** Tells whether {@link Database#protectWriters} has anything to do. */
    default boolean needsGuard() {
        return false;
    }
}
