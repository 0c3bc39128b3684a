package io.jetcdc.mysql.internal.binlog;

import io.jetcdc.internal.spi.PositionLostException;
import io.jetcdc.mysql.internal.position.Gtids;
import io.jetcdc.mysql.internal.position.MySqlGtids;
import io.jetcdc.mysql.internal.position.Point;
import io.jetcdc.mysql.internal.server.MySqlServerInfo;
import java.util.List;
import java.util.Objects;

/** Makes sure that a server's binlog continues from a point. What is purged under GTIDs, the server itself reports. */
public final class Resumption {
    private Resumption() {}

    /** Returns the point to read from, which has no GTIDs if the server no longer does. */
    public static Point verify(MySqlServerInfo server, Point point) {
        if (!server.variable("log_bin").equals("ON")) {
            throw lost(point, "the server's binlog is switched off");
        }
        boolean sameServer = point.file().server().equals(server.identity());
        List<MySqlServerInfo.StoredFile> files = server.files();
        if (sameServer
                && files.get(files.size() - 1).file().number() < point.file().number()) {
            throw lost(point, "the binlog was reset, or this is a different server");
        }
        Gtids gtids = point.gtids();
        if (gtids != null && server.hasGtids() && (sameServer || !gtids.isEmpty())) {
            Gtids executed = Objects.requireNonNull(server.end().gtids());
            if (!executed.containsAll(gtids) && !(sameServer && catchesUp(server, gtids))) {
                throw lost(
                        point,
                        "the server has only " + executed
                                + ", so its binlog was reset, or it is a different server or a" + " replica that lags");
            }
            return point;
        }
        if (!sameServer) {
            throw lost(
                    point,
                    "it belongs to the server " + point.file().server() + ", and this is a different server, "
                            + server.identity());
        }
        for (MySqlServerInfo.StoredFile stored : files) {
            if (stored.file().name().equals(point.file().name())) {
                if (point.offset() > stored.size()) {
                    throw lost(point, "the file is shorter, so the binlog was reset or lost its end in a crash");
                }
                return point.withoutGtids();
            }
        }
        throw lost(point, "the binlog was purged up to " + files.get(0).file().name());
    }

    /** MySQL sends a transaction before it commits it, which can take as long as a semi-synchronous replica does. */
    private static boolean catchesUp(MySqlServerInfo server, Gtids gtids) {
        if (!(gtids instanceof MySqlGtids) || server.isMariaDb()) {
            return false;
        }
        List<String> sets = server.session().row("SELECT @@global.gtid_owned, @@global.gtid_executed");
        return ((MySqlGtids) Gtids.parse(sets.get(0).replaceAll("#\\d+", ""), false))
                .plusAll(Gtids.parse(sets.get(1), false))
                .containsAll(gtids);
    }

    private static PositionLostException lost(Point point, String why) {
        return new PositionLostException("The binlog position " + point + " is gone: " + why + ".", null);
    }
}
