package io.jetcdc.mysql.internal.position;

import io.jetcdc.internal.spi.PositionLostException;
import io.jetcdc.internal.spi.Transaction;
import io.jetcdc.internal.spi.ViewPoint;
import org.jspecify.annotations.Nullable;

/**
 * A place between two transactions.
 *
 * @param gtids the transactions before it, if the server has GTIDs; they hold on any replica, and so take precedence
 */
public record Point(LogFile file, long offset, @Nullable Gtids gtids) implements ViewPoint<BinlogPosition> {
    /** Starts the text of a position by GTID, so that an empty set has a text too. */
    public static final String GTID_PREFIX = "gtid:";

    private static final String MARIADB = "mariadb";

    /** Reads what {@link #text()} wrote. */
    public static Point parse(String text) {
        String[] parts = text.split("\\|", 5);
        Gtids gtids = parts[0].isEmpty() ? null : Gtids.parse(parts[1], parts[0].equals(MARIADB));
        return new Point(new LogFile(parts[2], parts[4], 0), Long.parseLong(parts[3]), gtids);
    }

    @Override
    public String text() {
        String set = gtids == null ? "|" : (gtids instanceof MariaDbGtids ? MARIADB : "mysql") + "|" + gtids;
        return set + "|" + file.server() + "|" + offset + "|" + file.name();
    }

    /** Tells whether every transaction before another point lies before this one too. */
    public boolean includes(Point other) {
        return gtids != null && other.gtids != null ? gtids.containsAll(other.gtids) : !precedesInFiles(other);
    }

    @Override
    public boolean saw(Transaction<BinlogPosition> transaction) {
        Point start = transaction.start().point();
        // Outside MariaDB's strict mode its numbers may go back, so on one server the files are the surer guide.
        boolean byFile = gtids instanceof MariaDbGtids && file.server().equals(start.file.server());
        return gtids == null || start.gtids == null || byFile
                ? start.precedesInFiles(this)
                : gtids.contains(transaction.id());
    }

    @Override
    public boolean isBehind(BinlogPosition position) {
        // A loose view has no GTIDs, and during a failover may be of the server that the log has yet to move to.
        Point other = position.point();
        return ((gtids != null && other.gtids != null) || file.server().equals(other.file.server()))
                && other.includes(this);
    }

    private boolean precedesInFiles(Point other) {
        if (!file.server().equals(other.file.server())) {
            throw new PositionLostException(
                    "The table was read from the server " + other.file.server() + " and the binlog from "
                            + file.server() + ", and without GTIDs their positions cannot be compared.",
                    null);
        }
        return file.name().equals(other.file.name()) ? offset < other.offset : file.number() < other.file.number();
    }

    public Point withoutGtids() {
        return new Point(file, offset, null);
    }

    public String fileAndOffset() {
        return file.name() + ":" + offset;
    }

    @Override
    public String toString() {
        return gtids == null ? fileAndOffset() : GTID_PREFIX + gtids;
    }
}
