package io.jetcdc.postgres.internal.position;

import io.jetcdc.CdcException;
import io.jetcdc.internal.spi.Transaction;
import io.jetcdc.internal.spi.ViewPoint;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Which transactions a PostgreSQL snapshot sees, and a place in the log after all their commits. */
public final class XidSnapshot implements ViewPoint<WalPosition> {
    /** Starts the id of a transaction that stands for what the catalog showed. No view has seen it. */
    public static final String UNLOGGED = "catalog-";

    private final String snapshot;
    private final long lsn;
    private final long server;
    private final long firstUnfinished;
    private final long[] running;

    private XidSnapshot(String snapshot, long lsn, long server, long firstUnfinished, long[] running) {
        this.server = server;
        this.snapshot = snapshot;
        this.lsn = lsn;
        this.firstUnfinished = firstUnfinished;
        this.running = running;
    }

    /**
     * Takes the text of {@code pg_current_snapshot()}: {@code xmin:xmax:running,...}; or none for a standby, whose
     * snapshots see exactly the commits before the place.
     */
    public static XidSnapshot of(String snapshot, long lsn, long server) {
        if (snapshot.isEmpty()) {
            return new XidSnapshot(snapshot, lsn, server, 0, new long[0]);
        }
        String[] parts = snapshot.split(":", -1);
        if (parts.length != 3) {
            throw new IllegalArgumentException("'" + snapshot + "' is no snapshot");
        }
        long[] running = parts[2].isEmpty()
                ? new long[0]
                : Arrays.stream(parts[2].split(","))
                        .mapToLong(Long::parseLong)
                        .sorted()
                        .toArray();
        return new XidSnapshot(snapshot, lsn, server, Long.parseLong(parts[1]), running);
    }

    public static XidSnapshot parse(String text) {
        try {
            String[] parts = text.split("@", -1);
            if (parts.length < 2) {
                throw new IllegalArgumentException("'" + text + "' is no snapshot");
            }
            return of(parts[0], Lsn.parse(parts[1]), parts.length > 2 ? Long.parseLong(parts[2]) : 0);
        } catch (IllegalArgumentException e) {
            throw new CdcException("The saved state is damaged: " + e.getMessage(), e);
        }
    }

    /** Returns when the server was started, which tells it from its standbys; or 0. */
    public long server() {
        return server;
    }

    public long lsn() {
        return lsn;
    }

    @Override
    public boolean saw(Transaction<WalPosition> transaction) {
        return !transaction.id().startsWith(UNLOGGED)
                && saw(
                        Integer.parseUnsignedInt(transaction.id()),
                        transaction.start().lsn());
    }

    public boolean saw(int xid, long commitLsn) {
        // The log has the low 32 bits of an id. The server keeps all ids in use within 2^31 of each other.
        long whole = firstUnfinished + (xid - (int) firstUnfinished);
        return commitLsn < lsn
                && (snapshot.isEmpty() || (whole < firstUnfinished && Arrays.binarySearch(running, whole) < 0));
    }

    @Override
    public boolean isBehind(WalPosition position) {
        return position.lsn() >= lsn;
    }

    @Override
    public String text() {
        return snapshot + "@" + Lsn.format(lsn) + (server == 0 ? "" : "@" + server);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof XidSnapshot that
                && lsn == that.lsn
                && server == that.server
                && snapshot.equals(that.snapshot);
    }

    @Override
    public int hashCode() {
        return Long.hashCode(lsn);
    }

    @Override
    public String toString() {
        return text();
    }
}
