package io.jetcdc.mysql.internal.binlog;

import io.jetcdc.internal.spi.PositionLostException;
import io.jetcdc.mysql.internal.position.LogFile;
import io.jetcdc.mysql.internal.position.Point;
import io.jetcdc.mysql.internal.server.MySqlServerInfo;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The rows of XA transactions that are prepared and not yet committed. None of this is saved: after a restart, those
 * prepared before the position are looked up in the binlog when their commit arrives.
 */
final class PreparedTransactions implements AutoCloseable {
    private final MySqlServerInfo server;
    private final Map<String, HeldEvents> byXid = new HashMap<>();
    private long oldestSearched = Long.MAX_VALUE;

    PreparedTransactions(MySqlServerInfo server) {
        this.server = server;
    }

    void put(String xid, HeldEvents events) {
        close(byXid.put(xid, events));
    }

    void rollBack(String xid) {
        close(byXid.remove(xid));
    }

    /** Returns the rows of a transaction whose commit starts at a point. */
    HeldEvents take(String xid, Point commit) {
        if (!byXid.containsKey(xid)) {
            List<MySqlServerInfo.StoredFile> files = server.files();
            for (int i = files.size() - 1; i >= 0 && !byXid.containsKey(xid); i--) {
                LogFile file = files.get(i).file();
                if (file.number() <= commit.file().number() && file.number() < oldestSearched) {
                    search(file, file.name().equals(commit.file().name()) ? commit.offset() : Long.MAX_VALUE);
                    oldestSearched = file.number();
                }
            }
        }
        HeldEvents events = byXid.remove(xid);
        if (events == null) {
            throw new PositionLostException(
                    "The XA transaction " + xid + " commits at " + commit
                            + ", but the binlog that held its rows is gone.",
                    null);
        }
        return events;
    }

    private void search(LogFile file, long limit) {
        try (PreparedTransactions found = new PreparedTransactions(server);
                LogCursor cursor = LogCursor.scan(server, file)) {
            for (Event event = cursor.next(); event != null; event = cursor.next()) {
                boolean beyond = cursor.step() == LogCursor.Step.OPENS
                        && (cursor.start().offset() >= limit
                                || !cursor.start().file().name().equals(file.name()));
                if (beyond) {
                    break;
                }
                found.follow(cursor, event);
            }
            // What is known already is newer.
            found.byXid.entrySet().removeIf(entry -> byXid.putIfAbsent(entry.getKey(), entry.getValue()) == null);
        }
    }

    private void follow(LogCursor cursor, Event event) {
        String xid = cursor.xid();
        Query query = cursor.query();
        if (xid == null) {
            String ended = query == null ? null : query.after(query.startsWith("XA C") ? "XA COMMIT " : "XA ROLLBACK ");
            if (ended != null) {
                rollBack(ended);
            }
        } else if (cursor.step() == LogCursor.Step.COMMITS || cursor.step() == LogCursor.Step.ROLLS_BACK) {
            rollBack(xid);
        } else if (cursor.step() == LogCursor.Step.OPENS || (query != null && query.startsWith("XA START "))) {
            put(xid, new HeldEvents());
        } else if (cursor.isInTransaction()) {
            HeldEvents events = Objects.requireNonNull(byXid.get(xid));
            if (query == null || !events.followSavepoint(query)) {
                events.add(event);
            }
        }
    }

    private static void close(@Nullable HeldEvents events) {
        if (events != null) {
            events.close();
        }
    }

    @Override
    public void close() {
        byXid.values().forEach(HeldEvents::close);
    }
}
