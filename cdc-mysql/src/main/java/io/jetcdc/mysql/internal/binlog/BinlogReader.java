package io.jetcdc.mysql.internal.binlog;

import com.hazelcast.logging.ILogger;
import io.jetcdc.CdcException;
import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.internal.spi.ConnectionLostException;
import io.jetcdc.internal.spi.Finding;
import io.jetcdc.internal.spi.Flag;
import io.jetcdc.internal.spi.LogListener;
import io.jetcdc.internal.spi.LogReader;
import io.jetcdc.internal.spi.RefreshCause;
import io.jetcdc.internal.spi.SqlSettings;
import io.jetcdc.mysql.internal.position.BinlogPosition;
import io.jetcdc.mysql.internal.position.Point;
import io.jetcdc.mysql.internal.server.MySqlServerInfo;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Follows the binlog from a position. */
public final class BinlogReader implements LogReader<BinlogPosition> {

    private static final long CLOCK_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

    private final MySqlServerInfo server;
    private final Dump dump;
    private final LogCursor cursor;
    private final Delivery delivery;
    private final Transactions transactions;
    private final long timeoutNanos;
    private long silentNanos;
    private boolean rotating = true;
    private long nextClockReading = System.nanoTime();
    private @Nullable ClockReading clock;

    /** Every commit after {@code end} is stamped {@code time} or later. */
    private record ClockReading(long time, Point end) {}

    public BinlogReader(
            MySqlServerInfo server, BinlogPosition position, long serverId, SqlSettings settings, ILogger logger) {
        Point from = Resumption.verify(server, position.point());
        Finding filtered = server.logFilter();
        if (filtered != null) {
            throw new CdcException(filtered.toString());
        }
        this.server = server;
        this.dump = new Dump(server, from, serverId, settings.is(Flag.STATEMENTS));
        this.cursor = new LogCursor(dump, server.identity(), from, server::hasGtidsFrom);
        this.delivery = new Delivery(
                cursor,
                position.at(from, position.catalog(), position.bindings()),
                settings.is(Flag.REFRESH_ON_LOST_POSITION));
        this.transactions = new Transactions(server, cursor, delivery, settings, logger);
        // A parent that is deleted from now on must find the trailing read open.
        transactions.cascades().prepare();
        this.timeoutNanos = settings.login().timeout().toNanos();
    }

    @Override
    public boolean poll(LogListener<BinlogPosition> listener, int waitMillis) {
        delivery.listenWith(listener);
        if (!cursor.ready(0) && !(waitMillis > 0 && awaitEvent(waitMillis))) {
            between();
            return false;
        }
        silentNanos = 0;
        Event event = Objects.requireNonNull(cursor.next());
        if (cursor.step() != LogCursor.Step.BETWEEN) {
            transactions.accept(event);
        } else if (event.type() == Event.FORMAT) {
            transactions.enter(cursor.point().file(), event.marksServerStart());
        }
        // After a rotation, the position waits for the event that identifies the new file.
        rotating = event.type() == Event.ROTATE;
        if (!cursor.isInTransaction() && !rotating) {
            delivery.advance(delivery.hasBegun() ? 0 : timeReached());
        }
        between();
        return true;
    }

    private void between() {
        if (!cursor.isInTransaction() && !rotating && transactions.between()) {
            delivery.advance(0);
        }
    }

    /** Tells whether nothing that the log has shown so far still waits for an answer of the server. */
    public boolean isSettled() {
        return transactions.confirmations().isSettled()
                && transactions.cascades().isSettled();
    }

    @Override
    public Map<TableId, String> waiting() {
        return transactions.confirmations().waiting();
    }

    private boolean awaitEvent(int millis) {
        long start = System.nanoTime();
        if (cursor.ready(millis)) {
            return true;
        }
        silentNanos += System.nanoTime() - start;
        if (silentNanos > timeoutNanos) {
            throw new ConnectionLostException(
                    "No connection to " + server.login() + ": no event or heartbeat within "
                            + TimeUnit.NANOSECONDS.toMillis(timeoutNanos) + " ms.",
                    null);
        }
        return false;
    }

    // Heartbeats carry no time, and may have waited long in the socket's buffer.
    private long timeReached() {
        if (clock == null && System.nanoTime() - nextClockReading >= 0) {
            clock = new ClockReading(server.time(), server.end());
            nextClockReading = System.nanoTime() + CLOCK_NANOS;
        }
        if (clock != null && cursor.passUnlogged(clock.end)) {
            // They were added to gtid_purged, as by restoring a dump whose rows are not logged.
            delivery.catalog().tables().keySet().stream()
                    .filter(server.scope()::captures)
                    .forEach(table -> delivery.listener().needsRefresh(table, RefreshCause.LOG_GAP));
        }
        if (clock == null || !cursor.point().includes(clock.end)) {
            return 0;
        }
        long time = clock.time;
        clock = null;
        return time;
    }

    @Override
    public void confirm(BinlogPosition position) {
        // The server keeps its binlog by age, whoever reads it.
    }

    @Override
    public void keepAlive() {
        // The sessions' timeouts are long enough for any stall of the pipeline.
        transactions.cascades().keepAlive();
    }

    @Override
    public long bytesAfter(BinlogPosition position) {
        Point point = position.point();
        return server.files().stream()
                .filter(stored -> stored.file().number() >= point.file().number())
                .mapToLong(stored -> stored.file().name().equals(point.file().name())
                        ? Math.max(0, stored.size() - point.offset())
                        : stored.size())
                .sum();
    }

    @Override
    public void abort() {
        dump.disconnect();
    }

    @Override
    public void close() {
        transactions.close();
        cursor.close();
    }
}
