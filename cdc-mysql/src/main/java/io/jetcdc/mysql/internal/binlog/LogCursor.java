package io.jetcdc.mysql.internal.binlog;

import io.jetcdc.internal.spi.PositionLostException;
import io.jetcdc.mysql.internal.position.Gtids;
import io.jetcdc.mysql.internal.position.LogFile;
import io.jetcdc.mysql.internal.position.MariaDbGtids;
import io.jetcdc.mysql.internal.position.MySqlGtids;
import io.jetcdc.mysql.internal.position.Point;
import io.jetcdc.mysql.internal.server.MySqlServerInfo;
import io.jetcdc.mysql.internal.wire.Bytes;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Follows the events of a log, knowing where each transaction starts and ends and which point has been reached. */
final class LogCursor implements AutoCloseable {
    /** What the last event was. */
    enum Step {
        /** Not part of a transaction. */
        BETWEEN,
        OPENS,
        INSIDE,
        COMMITS,
        ROLLS_BACK,
        /** The end of an XA transaction's rows, whose fate comes later. */
        PREPARES
    }

    private static final Opening NONE = new Opening("", 0, 0, true, null, false, null);
    private static final long WRAP = 1L << 32;

    private final EventSource source;
    private final String server;
    private final Predicate<LogFile> learnsGtids;
    private long skipUpTo;
    private LogFile file;
    private long offset;
    private @Nullable Gtids gtids;
    private Point start;
    private Opening opening = NONE;
    private Step step = Step.BETWEEN;
    private boolean standalone;
    private @Nullable Query query;
    private @Nullable String xid;
    private @Nullable Long threadId;

    /** {@code learnsGtids} tells whether a cursor without GTIDs is to take them from the start of a file. */
    LogCursor(EventSource source, String server, Point from, Predicate<LogFile> learnsGtids) {
        this.skipUpTo = Dump.startsEarly(from) ? from.offset() : 0;
        this.source = source;
        this.server = server;
        this.learnsGtids = learnsGtids;
        this.file = from.file();
        this.offset = from.offset();
        this.gtids = from.gtids();
        this.start = from;
    }

    /** Opens a cursor that stops at the end of the log. */
    static LogCursor scan(MySqlServerInfo server, Point from) {
        return new LogCursor(new Dump(server, from, Dump.SCANNER, false), server.identity(), from, file -> false);
    }

    /** Opens a cursor that runs from the start of a file to the end of the log. */
    static LogCursor scan(MySqlServerInfo server, LogFile file) {
        Point from = new Point(file, LogFile.START, null);
        return new LogCursor(
                new Dump(server, from, Dump.SCANNER, true), server.identity(), from, any -> server.hasGtids());
    }

    boolean ready(int millis) {
        return source.ready(millis);
    }

    @Nullable
    Event next() {
        Event event = read();
        if (skipUpTo > 0) {
            while (event != null && (offset < skipUpTo || isInTransaction())) {
                event = read();
            }
            skipUpTo = 0;
            step = Step.BETWEEN;
            query = null;
        }
        return event;
    }

    /** Counts GTIDs as passed that the server has without their transactions, and tells whether there were any. */
    boolean passUnlogged(Point end) {
        Gtids all = end.gtids();
        if (gtids instanceof MySqlGtids passed
                && all != null
                && !passed.containsAll(all)
                && point().withoutGtids().includes(end)) {
            gtids = passed.plusAll(all);
            return true;
        }
        return false;
    }

    private @Nullable Event read() {
        Event event = source.next();
        if (event != null) {
            boolean inside = isInTransaction();
            step = inside ? Step.INSIDE : Step.BETWEEN;
            query = null;
            follow(event, inside);
        }
        return event;
    }

    private void follow(Event event, boolean inside) {
        switch (event.type()) {
            case Event.ROTATE -> {
                rotate(event.body());
                return;
            }
            case Event.HEARTBEAT -> {
                // It tells how far the server has skipped what our GTIDs hold.
                offset = gtids == null || inside ? offset : Math.max(offset, event.end());
                return;
            }
            case Event.FORMAT -> identifyFile(event.seconds());
            case Event.PREVIOUS_GTIDS -> gtids = learns() ? MySqlGtids.decode(event.body()) : gtids;
            case Event.MARIADB_GTID_LIST -> gtids = learns() ? MariaDbGtids.decode(event.body()) : gtids;
            case Event.GTID, Event.ANONYMOUS_GTID, Event.TAGGED_GTID, Event.MARIADB_GTID -> open(event, inside);
            case Event.INCIDENT ->
                throw new PositionLostException(
                        "The server noted at " + point() + " that changes are missing from its binlog.", null);
            default -> followTransaction(event, inside);
        }
        offset = offsetAfter(event, inside);
    }

    private long offsetAfter(Event event, boolean inside) {
        if (event.end() == 0) {
            return offset;
        }
        // Only a transaction can carry a file past 4 GB, where the offsets in events start over.
        long end = (offset & -WRAP) | event.end();
        return end < offset && (inside || offset >= WRAP) ? end + WRAP : end;
    }

    private boolean learns() {
        return gtids == null && skipUpTo == 0 && learnsGtids.test(file);
    }

    private void rotate(Bytes body) {
        offset = body.i64();
        String name = body.utf8(body.remaining());
        if (!name.equals(file.name()) || !server.equals(file.server())) {
            file = new LogFile(server, name, 0);
        }
    }

    private void identifyFile(long created) {
        if (file.created() != 0 && file.created() != created) {
            throw new PositionLostException(
                    "The binlog file " + file.name() + " is not the one that was read before: the binlog was reset, or"
                            + " this is a different server.",
                    null);
        }
        file = new LogFile(server, file.name(), created);
    }

    private void open(Event event, boolean inside) {
        if (inside) {
            throw new PositionLostException(
                    "The transaction at " + start + " has no end in the binlog, as after a crash of the server.", null);
        }
        opening = Opening.parse(event);
        if (opening.origin().isEmpty()) {
            gtids = null;
        } else if (gtids != null && (gtids instanceof MariaDbGtids) != (event.type() == Event.MARIADB_GTID)) {
            throw new PositionLostException(
                    "The binlog after " + point() + " mixes MySQL's and MariaDB's GTIDs, which cannot be compared.",
                    null);
        }
        // Asked for what follows some GTIDs, the server passes over the rest without saying how far.
        start = new Point(file, offsetAfter(event, false) - event.size(), gtids);
        step = Step.OPENS;
        standalone = opening.standalone();
        xid = opening.xid();
        threadId = opening.threadId();
    }

    private void followTransaction(Event event, boolean inside) {
        int type = event.type();
        if (type == Event.XID) {
            end(Step.COMMITS);
        } else if (type == Event.XA_PREPARE) {
            end(event.body().u8() == 0 ? Step.PREPARES : Step.COMMITS);
        } else if (type == Event.QUERY || type == Event.LOAD_QUERY || type == Event.MARIADB_COMPRESSED_QUERY) {
            followQuery(Query.parse(event));
        } else if (!event.holdsRows()) {
            return;
        }
        if (!inside) {
            throw new PositionLostException("The position " + start + " lies within a transaction.", null);
        }
    }

    private void followQuery(Query statement) {
        query = statement;
        threadId = statement.threadId();
        if (statement.is("BEGIN") || statement.startsWith("XA START ")) {
            standalone = false;
            xid = statement.after("XA START ");
        } else if (statement.is("ROLLBACK")) {
            end(Step.ROLLS_BACK);
        } else if (standalone || statement.is("COMMIT")) {
            end(Step.COMMITS);
        }
    }

    private void end(Step how) {
        step = how;
        if (gtids != null && !opening.origin().isEmpty()) {
            gtids = gtids.plus(opening.origin(), opening.number());
        }
    }

    Step step() {
        return step;
    }

    boolean isInTransaction() {
        return step == Step.OPENS || step == Step.INSIDE;
    }

    /** Returns the point after the last event, which has a meaning only outside a transaction. */
    Point point() {
        return new Point(file, offset, gtids);
    }

    /** Returns the point before the current or last transaction. */
    Point start() {
        return start;
    }

    long commitTime() {
        return opening.millis();
    }

    String transactionId() {
        String origin = opening.origin();
        return origin.isEmpty()
                ? start.fileAndOffset()
                : origin + (origin.length() < 36 ? '-' : ':') + Long.toUnsignedString(opening.number());
    }

    @Nullable
    Long threadId() {
        return threadId;
    }

    /** Returns the id of the current transaction if it is an XA transaction's rows. */
    @Nullable
    String xid() {
        return xid;
    }

    /** Returns the last event's statement, if it has one that took effect. */
    @Nullable
    Query query() {
        return opening.rehearsal() ? null : query;
    }

    @Override
    public void close() {
        source.close();
    }
}
