package io.jetcdc.postgres.internal.server;

import io.jetcdc.internal.spi.ConnectionLostException;
import io.jetcdc.internal.spi.PositionLostException;
import io.jetcdc.postgres.internal.connection.PostgresSession;
import io.jetcdc.postgres.internal.connection.PostgresSettings;
import io.jetcdc.postgres.internal.position.Lsn;
import io.jetcdc.postgres.internal.position.WalPosition;
import io.jetcdc.postgres.internal.position.XidSnapshot;
import org.jspecify.annotations.Nullable;

/** Questions about the server and its log. */
public final class PostgresServerInfo {
    public static final int FAILOVER_SLOTS = 17;
    public static final int GENERATED_COLUMNS = 18;
    public static final int STANDBY_DECODING = 16;

    // The position is read after the snapshot was taken, so it lies after every commit that the snapshot sees.
    private static final String POINT = """
            SELECT CASE WHEN pg_is_in_recovery() THEN '' ELSE pg_current_snapshot()::text END AS snapshot,
                   (extract(epoch FROM pg_postmaster_start_time()) * 1000000)::bigint AS server, current_setting('wal_block_size')::int AS page,
                   (extract(epoch FROM statement_timestamp()) * 1000)::bigint AS time,
                   CASE WHEN pg_is_in_recovery() THEN pg_last_wal_replay_lsn()
                        ELSE pg_current_wal_insert_lsn() END::text AS lsn""";

    private PostgresServerInfo() {}

    /** The server's time, and then its state. */
    public record Moment(long time, XidSnapshot point) {
        public long lsn() {
            return point.lsn();
        }
    }

    /** Which log the server writes, and how far it is flushed. */
    public record Identity(long systemId, int timeline, long flushed) {}

    public static int major(PostgresSession session) {
        return session.call(connection -> connection.getMetaData().getDatabaseMajorVersion());
    }

    public static int minor(PostgresSession session) {
        return session.call(connection -> connection.getMetaData().getDatabaseMinorVersion());
    }

    public static Moment now(PostgresSession session) {
        return session.one(
                POINT,
                row -> new Moment(
                        row.getLong("time"),
                        XidSnapshot.of(
                                row.getString("snapshot"),
                                Lsn.reachable(Lsn.parse(row.getString("lsn")), row.getInt("page")),
                                row.getLong("server"))));
    }

    /** Returns the time and a point that stands for none, without the functions that Aurora has for logical replication only. */
    public static Moment withoutLog(PostgresSession session) {
        return new Moment(
                session.one("SELECT (extract(epoch FROM statement_timestamp()) * 1000)::bigint", row -> row.getLong(1)),
                XidSnapshot.of("", 0, 0));
    }

    public static boolean isYugabyte(PostgresSession session) {
        return session.one("SELECT to_regproc('pg_catalog.yb_servers') IS NOT NULL", row -> row.getBoolean(1));
    }

    public static boolean isStandby(PostgresSession session) {
        return session.one("SELECT pg_is_in_recovery()", row -> row.getBoolean(1));
    }

    /** Returns how far a standby has replayed the log, or null on a primary. */
    public static @Nullable String replayed(PostgresSession session) {
        return session.first(
                "SELECT pg_last_wal_replay_lsn()::text WHERE pg_is_in_recovery()", row -> row.getString(1));
    }

    /** Tells whether a standby has had nothing to replay since it stood at a place. */
    public static boolean hasRested(PostgresSession session, String replayed) {
        return session.one(
                "SELECT greatest(pg_last_wal_receive_lsn(), pg_last_wal_replay_lsn()) = ?::text::pg_lsn",
                row -> row.getBoolean(1),
                replayed);
    }

    public static boolean isFlushed(PostgresSession session, long upTo) {
        return session.one(
                "SELECT CASE WHEN pg_is_in_recovery() THEN true ELSE pg_current_wal_flush_lsn() >= ?::text::pg_lsn END",
                row -> row.getBoolean(1),
                Lsn.format(upTo));
    }

    /** Returns once the log is flushed up to its end. Only a commit that has logged something waits for that. */
    public static void flushNow(PostgresSession session) {
        session.execute("SELECT pg_logical_emit_message(true, 'jet-cdc.flush', '')");
    }

    /**
     * Has the log flushed up to its end. A reader is sent flushed log only, and what no commit follows can stay unflushed
     * for 15 seconds. An empty transaction with an id is that commit.
     */
    public static void flushLog(PostgresSession session, long upTo) {
        session.one("""
                SELECT CASE WHEN pg_is_in_recovery() THEN NULL
                            WHEN pg_current_wal_flush_lsn() < ?::text::pg_lsn THEN pg_current_xact_id() END""", row -> true, Lsn.format(upTo));
    }

    /**
     * Waits, by way of reconnecting, for a standby that the address has come to point at: for its promotion, unless the
     * slot is its own, and then for it to replay up to a place.
     */
    public static void requireDecodes(PostgresSession session, PostgresSettings settings, long lsn) {
        String replayed = replayed(session);
        if (replayed == null) {
            return;
        } else if (session.first(
                        "SELECT 1 FROM pg_replication_slots s WHERE slot_name = ? AND to_jsonb(s) ->> 'synced' IS DISTINCT FROM 'true'",
                        row -> true,
                        settings.slot())
                == null) {
            throw new ConnectionLostException(
                    "PostgreSQL at " + settings + " is a standby, not yet promoted, with no slot " + settings.slot()
                            + " of its own.",
                    null);
        } else if (Lsn.parse(replayed) < lsn) {
            throw new ConnectionLostException(
                    "The standby " + settings + " has not yet replayed up to " + Lsn.format(lsn) + ".", null);
        }
    }

    public static Identity identify(PostgresSession replication) {
        return replication.command(
                "IDENTIFY_SYSTEM",
                row -> new Identity(
                        Long.parseUnsignedLong(row.getString("systemid")),
                        (int) row.getLong("timeline"),
                        Lsn.parse(row.getString("xlogpos"))));
    }

    /** Throws unless the server's log is the one that was read up to the position. */
    public static void requireSameHistory(PostgresSession replication, Identity server, WalPosition position) {
        if (server.systemId() != position.systemId()) {
            throw new PositionLostException(
                    "This is a different server: its system identifier is " + Long.toUnsignedString(server.systemId())
                            + ", and the position " + position + " is from "
                            + Long.toUnsignedString(position.systemId()) + ".",
                    null);
        }
        long shared = server.timeline() == position.timeline()
                ? server.flushed()
                : endOfTimeline(replication, server, position.timeline());
        if (position.lsn() > shared) {
            throw new PositionLostException(
                    "The server, on timeline " + server.timeline() + ", has the log of timeline " + position.timeline()
                            + " only up to " + Lsn.format(shared) + ", and the source has read it up to " + position
                            + ": it was restored from a backup, or promoted while it lagged.",
                    null);
        }
    }

    private static long endOfTimeline(PostgresSession replication, Identity server, int timeline) {
        if (server.timeline() < timeline) {
            return 0;
        }
        return replication
                .command("TIMELINE_HISTORY " + server.timeline(), row -> row.getString("content"))
                .lines()
                .map(line -> line.strip().split("\\s+"))
                .filter(fields -> fields.length > 1 && fields[0].equals(Integer.toString(timeline)))
                .mapToLong(fields -> Lsn.parse(fields[1]))
                .findFirst()
                .orElse(0);
    }
}
