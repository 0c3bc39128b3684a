package io.jetcdc.postgres.internal.server;

import io.jetcdc.CdcException;
import io.jetcdc.internal.spi.ConnectionLostException;
import io.jetcdc.internal.spi.Finding;
import io.jetcdc.internal.spi.PositionLostException;
import io.jetcdc.postgres.internal.connection.ObjectNames;
import io.jetcdc.postgres.internal.connection.PostgresSession;
import io.jetcdc.postgres.internal.connection.PostgresSettings;
import io.jetcdc.postgres.internal.connection.Quote;
import io.jetcdc.postgres.internal.connection.Sessions;
import io.jetcdc.postgres.internal.position.Lsn;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Creates, frees and drops the source's slot. */
public final class SlotKeeper {
    // The server takes a moment to notice that a reader has closed its connection.
    private static final Duration PATIENCE = Duration.ofSeconds(5);

    private final PostgresSettings settings;
    private final Sessions sessions;

    public SlotKeeper(PostgresSettings settings, Sessions sessions) {
        this.settings = settings;
        this.sessions = sessions;
    }

    /** What to do about a connection of this very source that holds the slot. */
    private enum Own {
        ACCEPT,
        AWAIT,
        END
    }

    @Nullable
    public Slot read() {
        return Slot.read(sessions.shared(), settings.slot());
    }

    /** Returns the slot once nobody else uses it, or as it is after a short wait. */
    @Nullable
    public Slot readWhenFree() {
        return await(Own.ACCEPT, Duration.ZERO);
    }

    /** Returns the slot once nobody at all uses it, or as it is after a short wait. */
    @Nullable
    public Slot awaitReleased() {
        return await(Own.AWAIT, Duration.ZERO);
    }

    /**
     * Returns the slot, or null if there is none, once it is free. An earlier connection of this very source is ended.
     *
     * @param resuming whether to sit out the server's timeout for a dead connection of an earlier job
     */
    @Nullable
    public Slot acquire(boolean resuming) {
        Slot slot = await(Own.END, resuming ? settings.login().timeout() : Duration.ZERO);
        if (slot != null && isOurs(slot)) {
            throw new ConnectionLostException(subject() + " is still held by our earlier connection.", null);
        } else if (slot != null && slot.holder() != 0) {
            throw new CdcException(inUse(slot).toString());
        }
        return slot;
    }

    public boolean isOurs(Slot slot) {
        return slot.holder() != 0 && slot.holderName().equals(settings.applicationName());
    }

    public Finding inUse(Slot slot) {
        return Finding.error(
                subject() + " is in use by process " + slot.holder()
                        + (slot.holderName().isEmpty() ? "" : " (" + slot.holderName() + ")") + ".",
                "a slot serves one reader. Stop the other, or give this source another name or slot with"
                        + " setReplicationSlotName.");
    }

    public String subject() {
        return "The replication slot " + settings.slot();
    }

    public String dropSql() {
        return "SELECT pg_drop_replication_slot(" + Quote.literal(settings.slot()) + ");";
    }

    /** Throws unless the slot can give every transaction from a place on. */
    public void requireReaches(@Nullable Slot slot, long lsn) {
        if (slot != null && slot.unusable() != null) {
            throw new PositionLostException(subject() + " " + slot.unusable() + ".", null);
        }
        requireKeeps(slot, lsn);
    }

    /** Does the same for a slot of any plug-in. */
    public void requireKeeps(@Nullable Slot slot, long lsn) {
        String problem;
        if (slot == null) {
            problem = "does not exist: it was dropped, or this server was promoted without it";
        } else if (slot.invalid() != null) {
            problem = "was invalidated (" + slot.invalid() + ")";
        } else if (slot.confirmed() > lsn) {
            problem = "is at " + Lsn.format(slot.confirmed()) + ", ahead of the position " + Lsn.format(lsn)
                    + ": it was made anew, advanced or read by someone else";
        } else {
            return;
        }
        throw new PositionLostException(subject() + " " + problem + ".", null);
    }

    /** Creates the slot and returns its start. The server first waits, in silence, for open transactions to end. */
    public long create(PostgresSession replication) {
        boolean failover = PostgresServerInfo.major(replication) >= PostgresServerInfo.FAILOVER_SLOTS
                && !Boolean.FALSE.equals(settings.failover())
                && !settings.temporary()
                && !PostgresServerInfo.isStandby(sessions.shared());
        replication.execute("SET lock_timeout = 0");
        replication.call(connection -> {
            connection.setNetworkTimeout(Runnable::run, 0);
            return connection;
        });
        return replication.command(
                "CREATE_REPLICATION_SLOT " + Quote.name(settings.slot()) + (settings.temporary() ? " TEMPORARY" : "")
                        + " LOGICAL pgoutput " + (failover ? "(SNAPSHOT 'nothing', FAILOVER)" : "NOEXPORT_SNAPSHOT"),
                row -> Lsn.parse(row.getString("consistent_point")));
    }

    /** Returns a warning for each slot with one of our names that nobody reads. */
    public List<Finding> idle() {
        return sessions.shared()
                .query(
                        """
            SELECT slot_name, database, pg_size_pretty(coalesce(CASE WHEN pg_is_in_recovery() THEN pg_last_wal_replay_lsn()
                       ELSE pg_current_wal_lsn() END - restart_lsn, 0)) AS held
            FROM pg_replication_slots s
            WHERE NOT active AND starts_with(slot_name, 'jet_cdc_') AND to_jsonb(s) ->> 'synced' IS DISTINCT FROM 'true'
            ORDER BY 1""",
                        row -> Finding.warning(
                                "Nobody reads the slot " + row.getString("slot_name") + " of the database "
                                        + row.getString("database") + ", which holds " + row.getString("held")
                                        + " of log.",
                                "if its job has ended for good: SELECT pg_drop_replication_slot("
                                        + Quote.literal(row.getString("slot_name")) + ");"));
    }

    public void drop() {
        sessions.shared().execute(dropSql());
    }

    private @Nullable Slot await(Own own, Duration forOtherJobs) {
        long start = System.nanoTime();
        while (true) {
            Slot slot = read();
            if (slot == null || slot.holder() == 0 || (isOurs(slot) && own == Own.ACCEPT)) {
                return slot;
            }
            Duration patience =
                    slot.holderName().startsWith(ObjectNames.APPLICATION) ? PATIENCE.plus(forOtherJobs) : PATIENCE;
            if (System.nanoTime() - start > patience.toNanos()) {
                return slot;
            }
            if (isOurs(slot) && own == Own.END) {
                sessions.shared().one("SELECT pg_terminate_backend(?)", row -> true, slot.holder());
            }
            sessions.pause();
        }
    }
}
