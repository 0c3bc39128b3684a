package io.jetcdc.postgres.internal.stream;

import io.jetcdc.postgres.internal.connection.BufferedSocket;
import io.jetcdc.postgres.internal.connection.DriverSocket;
import io.jetcdc.postgres.internal.connection.PostgresSession;
import io.jetcdc.postgres.internal.connection.PostgresSettings;
import io.jetcdc.postgres.internal.connection.Quote;
import io.jetcdc.postgres.internal.connection.SqlFailure;
import io.jetcdc.postgres.internal.position.Lsn;
import java.io.EOFException;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyDual;
import org.postgresql.core.PGStream;

/** The messages of a started slot, and our answers to the server. */
public final class ReplicationStream {
    private static final int STATUS_BYTES = 34;
    private static final long NAP = TimeUnit.MILLISECONDS.toNanos(4);
    private static final long NAP_IN_BACKLOG = TimeUnit.MILLISECONDS.toNanos(20);
    private static final long BACKLOG_MILLIS = 250;
    private static final long SHORTEST_COUNT = TimeUnit.MILLISECONDS.toNanos(1);
    private static final long FLOOD_GAP = TimeUnit.MICROSECONDS.toNanos(50);

    private final PostgresSettings settings;
    private final PostgresSession session;
    private final CopyDual copy;
    private final @Nullable PGStream socket;
    /** Null if the driver uses another socket factory; a look at an empty socket then takes a millisecond. */
    private final @Nullable BufferedSocket below;

    private final int timeoutMillis;
    private long nap = NAP;
    private long countedFrom = System.nanoTime();
    private long messages;

    public ReplicationStream(PostgresSettings settings, PostgresSession session, long lsn) {
        this.settings = settings;
        this.session = session;
        this.timeoutMillis = (int) settings.login().timeout().toMillis();
        this.socket = session.call(connection -> Optional.ofNullable(DriverSocket.of(connection)))
                .orElse(null);
        this.below = socket != null && socket.getSocketFactory() instanceof BufferedSocket.Factory ours
                ? ours.socket()
                : null;
        String start = "START_REPLICATION SLOT " + Quote.name(settings.slot()) + " LOGICAL " + Lsn.format(lsn)
                + " (proto_version '1', messages 'true', publication_names "
                + Quote.literal(Quote.name(settings.publication())) + ")";
        this.copy = session.call(
                connection -> connection.unwrap(PGConnection.class).getCopyAPI().copyDual(start));
    }

    /** Returns the next message, or null if none starts within the time. */
    public byte @Nullable [] read(int waitMillis) {
        if (socket == null) {
            return readThroughDriver(waitMillis);
        }
        try {
            if (!isPending(socket) && !napInFlood(socket) && !await(socket, waitMillis)) {
                return null;
            }
        } catch (IOException e) {
            throw SqlFailure.lost(settings, e);
        }
        byte[] message = session.nextMessage(socket, copy);
        if (message == null || message.length == 0) {
            throw SqlFailure.lost(settings, new EOFException("the server ended the stream"));
        }
        messages++;
        return message;
    }

    /** The plain path, for a version of the driver that hides its socket. It can only poll. */
    private byte @Nullable [] readThroughDriver(int waitMillis) {
        long deadline = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(waitMillis);
        byte[] message = session.nextMessage(null, copy);
        while (message == null && copy.isActive() && System.nanoTime() - deadline < 0) {
            LockSupport.parkNanos(SHORTEST_COUNT);
            message = session.nextMessage(null, copy);
        }
        if (!copy.isActive()) {
            throw SqlFailure.lost(settings, new EOFException("the server ended the stream"));
        }
        return message;
    }

    /** Takes how long after its commit the server sent a transaction. Far behind, speed counts for more than delay. */
    void lagsBy(long millis) {
        nap = millis > BACKLOG_MILLIS ? NAP_IN_BACKLOG : NAP;
    }

    /** Tells the server how far we have read, and before which place it may forget the log (0 for no news). */
    void report(long received, long confirmed, boolean askForReply) {
        send(status(received, confirmed, askForReply));
    }

    /** Does the same, but is left with no flushed position in the server's eyes. */
    void reportInPassing(long received, long confirmed, boolean askForReply) {
        send(status(confirmed, confirmed, false), status(received, 0, askForReply));
    }

    private static byte[] status(long received, long confirmed, boolean askForReply) {
        return ByteBuffer.allocate(STATUS_BYTES)
                .put((byte) 'r')
                .putLong(received)
                .putLong(confirmed)
                .putLong(confirmed)
                .putLong(0)
                .put((byte) (askForReply ? 1 : 0))
                .array();
    }

    private void send(byte[]... statuses) {
        session.call(connection -> {
            for (byte[] status : statuses) {
                copy.writeToCopy(status, 0, status.length);
            }
            copy.flushCopy();
            return copy;
        });
    }

    public boolean isOpen() {
        return !session.isClosed();
    }

    void close() {
        session.abort();
    }

    private boolean isPending(PGStream socket) throws IOException {
        if (below == null) {
            return socket.hasMessagePending();
        }
        below.setWaits(false);
        try {
            return socket.hasMessagePending();
        } finally {
            below.setWaits(true);
        }
    }

    /**
     * Lets messages pile up if they come thick and fast, and tells whether any did. The server sends each by itself, and
     * waking us for it costs both sides more than decoding it.
     */
    private boolean napInFlood(PGStream socket) throws IOException {
        long now = System.nanoTime();
        if (now - countedFrom < SHORTEST_COUNT) {
            return false;
        }
        boolean flood = messages * FLOOD_GAP > now - countedFrom;
        countedFrom = now;
        messages = 0;
        if (flood) {
            LockSupport.parkNanos(nap);
        }
        return flood && isPending(socket);
    }

    /** The driver's own ways to wait either poll every millisecond or, timing out within a message, lose its bytes. */
    private boolean await(PGStream socket, int waitMillis) throws IOException {
        if (waitMillis == 0) {
            return false;
        }
        socket.setNetworkTimeout(waitMillis);
        try {
            socket.peekChar();
            return true;
        } catch (SocketTimeoutException e) {
            return false;
        } finally {
            socket.setNetworkTimeout(timeoutMillis);
        }
    }
}
