package io.jetcdc.mysql.internal.cascade;

import io.jetcdc.internal.model.row.Rows;
import io.jetcdc.mysql.internal.position.Point;
import io.jetcdc.mysql.internal.server.MySqlServerInfo;
import io.jetcdc.mysql.internal.value.Conditions;
import io.jetcdc.mysql.internal.value.QueryValues;
import io.jetcdc.mysql.internal.wire.Bytes;
import io.jetcdc.mysql.internal.wire.MySqlSession;
import io.jetcdc.mysql.internal.wire.SqlText;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A consistent read that is kept open just behind the log's position, and so still has the children of a parent that the
 * log deletes now. A new one is begun every second, and takes over once the log has passed all that it may have seen.
 *
 * <p>Its exact place is not known, and need not be: it has seen the transactions up to {@link #seenUpTo}, and
 * {@link RecentRows} has every row that changed after those. Transactions are numbered as the log passes them.
 */
final class TrailingRead implements AutoCloseable {
    private static final long RENEW_NANOS = TimeUnit.SECONDS.toNanos(1);
    private static final long RETRY_NANOS = TimeUnit.MILLISECONDS.toNanos(20);
    /** An open read keeps the server from purging old row versions. */
    private static final long MAX_AGE_SECONDS = 60;

    private final MySqlServerInfo server;
    private final Deque<MySqlSession> idle = new ArrayDeque<>();
    private @Nullable Read current;
    private @Nullable Read next;
    private long begunAt = System.nanoTime() - RENEW_NANOS;
    private long needed;

    /** It has seen all before {@code low} but the last {@code uncommitted} transactions, and nothing after {@code high}. */
    private static final class Read {
        final MySqlSession session;
        final Point low;
        final long uncommitted;
        final Point high;
        final long begunAt = System.nanoTime();
        long seenUpTo = -1;

        Read(MySqlSession session, Point low, long uncommitted, Point high) {
            this.session = session;
            this.low = low;
            this.uncommitted = uncommitted;
            this.high = high;
        }
    }

    TrailingRead(MySqlServerInfo server) {
        this.server = server;
    }

    boolean isOpen() {
        return current != null;
    }

    /** Returns the number of the last transaction that the read is sure to have seen. */
    long seenUpTo() {
        return current == null ? -1 : current.seenUpTo;
    }

    /** Gives up the read, since the changes up to a transaction are not all known. A later one must have seen those. */
    void invalidate(long transaction) {
        needed = transaction;
        end(current);
        current = null;
    }

    void prepare() {
        next = begin();
    }

    /** Follows the log to a point after so many transactions, and tells whether a new read has taken over. */
    boolean advance(Point point, long transactions) {
        if (next == null && System.nanoTime() - begunAt > (current == null ? RETRY_NANOS : RENEW_NANOS)) {
            next = begin();
        }
        Read read = next;
        if (read == null) {
            return false;
        }
        if (read.low.includes(point)) {
            read.seenUpTo = transactions - read.uncommitted;
        }
        if (!point.includes(read.high)) {
            return false;
        }
        next = null;
        if (read.seenUpTo < Math.max(needed, seenUpTo())) {
            end(read);
            return false;
        }
        end(current);
        current = read;
        return true;
    }

    /** Ends the reads that a slow pipeline has kept open for too long. */
    void expire(long transactions) {
        if (isTooOld(next)) {
            end(next);
            next = null;
        }
        if (isTooOld(current)) {
            invalidate(transactions);
        }
    }

    /** Returns some parents' children as the read has them, or null if they take more than {@code maxBytes}. */
    @Nullable
    List<@Nullable Object[]> childrenOf(CascadeGraph.Edge edge, List<@Nullable Object[]> parentKeys, long maxBytes) {
        MySqlSession session = Objects.requireNonNull(current).session;
        Function<Bytes, @Nullable Object[]> reader = QueryValues.rowReader(edge.child.columns);
        List<@Nullable Object[]> rows = new ArrayList<>();
        long[] bytes = {0};
        session.expireWhenIdle();
        session.stream(
                edge.child.columns.stream()
                                .map(column -> SqlText.name(column.name()))
                                .collect(Collectors.joining(", ", "SELECT ", " FROM "))
                        + SqlText.name(edge.child.id) + " WHERE "
                        + parentKeys.stream()
                                .map(key -> Conditions.equal(edge.columns(), key))
                                .collect(Collectors.joining(" OR "))
                        + " LIMIT " + maxBytes / 32,
                packet -> {
                    if (bytes[0] <= maxBytes) {
                        rows.add(reader.apply(packet));
                        bytes[0] += Rows.heapBytes(rows.get(rows.size() - 1));
                    }
                });
        // This frees the table's metadata lock and keeps the read, so DDL never waits for us.
        session.query("ROLLBACK TO SAVEPOINT opened");
        session.expireAfter(2 * MAX_AGE_SECONDS);
        return bytes[0] <= maxBytes ? rows : null;
    }

    @Override
    public void close() {
        Stream.of(current, next).filter(Objects::nonNull).forEach(read -> read.session.close());
        idle.forEach(MySqlSession::close);
        idle.clear();
        current = null;
        next = null;
    }

    private Read begin() {
        MySqlSession session = idle.poll();
        if (session == null) {
            session = server.newReader();
            // The server itself ends the read of a member that has frozen.
            session.expireAfter(2 * MAX_AGE_SECONDS);
        }
        begunAt = System.nanoTime();
        Point low;
        long uncommitted = 0;
        if (server.isMariaDb()) {
            low = server.startSnapshot(session);
        } else {
            low = server.end();
            uncommitted = server.uncommitted();
            session.query("START TRANSACTION WITH CONSISTENT SNAPSHOT, READ ONLY");
        }
        // MySQL adds a GTID to its set a moment after reads see the transaction, so only the offset bounds a read.
        Point high = server.isMariaDb() ? low : server.end().withoutGtids();
        session.query("SAVEPOINT opened");
        return new Read(session, low, uncommitted, high);
    }

    private static boolean isTooOld(@Nullable Read read) {
        return read != null && System.nanoTime() - read.begunAt > TimeUnit.SECONDS.toNanos(MAX_AGE_SECONDS);
    }

    private void end(@Nullable Read read) {
        if (read != null) {
            read.session.query("ROLLBACK");
            idle.add(read.session);
        }
    }
}
