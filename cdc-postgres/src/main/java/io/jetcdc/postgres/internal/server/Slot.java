package io.jetcdc.postgres.internal.server;

import io.jetcdc.postgres.internal.connection.PostgresSession;
import io.jetcdc.postgres.internal.position.Lsn;
import org.jspecify.annotations.Nullable;

/**
 * The replication slot as the server has it now.
 *
 * @param unusable why it can never serve this source, or null
 * @param invalid why the server has given up its log, or null
 * @param confirmed the place before which it gives nothing
 * @param holder the process that uses it, or 0
 * @param idleSince the time since which it has not been used, or {@code Long.MAX_VALUE} if the server does not say
 */
public record Slot(
        @Nullable String unusable,
        @Nullable String invalid,
        long confirmed,
        int holder,
        String holderName,
        long idleSince) {

    private static final String SLOT = """
            SELECT CASE WHEN s.slot_type <> 'logical' THEN 'is a physical slot'
                        WHEN s.database <> current_database() THEN 'belongs to the database ' || s.database
                        WHEN s.plugin <> 'pgoutput' THEN 'uses the plug-in ' || s.plugin || ', not pgoutput'
                        WHEN to_jsonb(s) ->> 'two_phase' = 'true' THEN 'decodes transactions when they are prepared' END AS unusable,
                   coalesce(to_jsonb(s) ->> 'invalidation_reason',
                            CASE WHEN to_jsonb(s) ->> 'wal_status' = 'lost' THEN 'wal_removed' END) AS invalid,
                   coalesce(s.confirmed_flush_lsn, '0/0')::text AS confirmed, s.active_pid,
                   coalesce((SELECT application_name FROM pg_stat_activity WHERE pid = s.active_pid), '') AS holder,
                   (extract(epoch FROM (to_jsonb(s) ->> 'inactive_since')::timestamptz) * 1000)::bigint AS idle_since
            FROM pg_replication_slots s WHERE s.slot_name = ?""";

    public static @Nullable Slot read(PostgresSession session, String name) {
        return session.first(
                SLOT,
                row -> new Slot(
                        row.getString("unusable"),
                        row.getString("invalid"),
                        Lsn.parse(row.getString("confirmed")),
                        row.getInt("active_pid"),
                        row.getString("holder"),
                        row.getString("idle_since") == null ? Long.MAX_VALUE : row.getLong("idle_since")),
                name);
    }
}
