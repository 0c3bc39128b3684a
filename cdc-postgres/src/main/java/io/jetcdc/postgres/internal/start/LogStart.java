package io.jetcdc.postgres.internal.start;

import com.hazelcast.logging.ILogger;
import io.jetcdc.CdcException;
import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.internal.spi.Database;
import io.jetcdc.postgres.internal.catalog.CatalogTable;
import io.jetcdc.postgres.internal.catalog.PostgresCatalog;
import io.jetcdc.postgres.internal.catalog.PostgresExclusions;
import io.jetcdc.postgres.internal.connection.PostgresSession;
import io.jetcdc.postgres.internal.connection.PostgresSettings;
import io.jetcdc.postgres.internal.connection.Sessions;
import io.jetcdc.postgres.internal.position.KnownTable;
import io.jetcdc.postgres.internal.position.Lsn;
import io.jetcdc.postgres.internal.position.WalPosition;
import io.jetcdc.postgres.internal.publication.Publication;
import io.jetcdc.postgres.internal.publication.Publisher;
import io.jetcdc.postgres.internal.publication.ReplicaIdentities;
import io.jetcdc.postgres.internal.publication.Survey;
import io.jetcdc.postgres.internal.server.PostgresServerInfo;
import io.jetcdc.postgres.internal.server.Slot;
import io.jetcdc.postgres.internal.server.SlotKeeper;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;

/** Fixes where the log starts, and adds tables to it. */
public final class LogStart {
    private final PostgresSettings settings;
    private final Sessions sessions;
    private final PostgresCatalog catalog;
    private final Publisher publisher;
    private final SlotKeeper slots;
    private final ReplicaIdentities identities;
    private final ILogger logger;

    public LogStart(
            PostgresSettings settings,
            Sessions sessions,
            PostgresCatalog catalog,
            Publisher publisher,
            ReplicaIdentities identities,
            SlotKeeper slots,
            ILogger logger) {
        this.settings = settings;
        this.sessions = sessions;
        this.catalog = catalog;
        this.publisher = publisher;
        this.slots = slots;
        this.identities = identities;
        this.logger = logger;
    }

    public Database.Start<WalPosition> begin(boolean afterLoss) {
        PostgresServerInfo.Moment before = settings.streams()
                ? PostgresServerInfo.now(sessions.shared())
                : PostgresServerInfo.withoutLog(sessions.shared());
        if (!settings.streams()) {
            return new Database.Start<>(new WalPosition(0, 0, before.lsn(), 0, null, Map.of()), before.time());
        }
        Slot slot = slots.acquire(afterLoss);
        if (slot != null && slot.unusable() != null) {
            throw new CdcException(
                    CdcException.Kind.SET_UP,
                    slots.subject() + " " + slot.unusable() + ".",
                    "choose another with setReplicationSlotName.");
        } else if (slot != null && slot.invalid() != null && (afterLoss || settings.snapshots())) {
            slots.drop();
            slot = null;
        }
        // The publication comes first: the log is decoded with the catalog as it was at each change.
        Publication found = Publication.readOptions(sessions.shared(), settings);
        if (found == null) {
            publisher.create(slot == null);
        } else if (slot == null && found.ours() && !found.madeSlot()) {
            publisher.markSlotAsOurs();
        }
        int publication = Objects.requireNonNull(Publication.readOptions(sessions.shared(), settings))
                .oid();
        Survey survey = publish(publication, Map.of(), table -> true);
        List<CatalogTable> tables = survey.ready();
        boolean fromSlot = slot != null && found != null && !afterLoss && !settings.snapshots();
        WalPosition position;
        PostgresSession replication = sessions.replication();
        try {
            if (slot != null && !fromSlot && (found == null || found.ours())) {
                publisher.awaitWriters();
            }
            PostgresServerInfo.Identity server = PostgresServerInfo.identify(replication);
            long lsn;
            if (slot == null) {
                logger.info("Creating the replication slot " + settings.slot() + ", which waits for open transactions");
                lsn = slots.create(replication);
            } else {
                lsn = fromSlot ? startIn(slot, server) : Math.max(slot.confirmed(), flushedEnd(replication));
            }
            position = new WalPosition(server.systemId(), server.timeline(), lsn, publication, null, Map.of());
        } finally {
            if (settings.temporary()) {
                sessions.keep(replication);
            } else {
                replication.close();
            }
        }
        Instant time = afterLoss ? null : settings.sql().startTime();
        if (time != null) {
            long reachesBackTo = slot != null && fromSlot ? Math.min(slot.idleSince(), before.time()) : before.time();
            position = position.withStartTime(
                    new WalPosition.StartTime(time.toEpochMilli(), reachesBackTo <= time.toEpochMilli()));
        }
        if (!fromSlot) {
            // A commit before the start may not be visible yet, as while it waits for a standby.
            publisher.unsettle();
            awaitSettled(survey.require(settings, publication), tables);
        }
        long startTime = time != null ? time.toEpochMilli() : fromSlot ? 0 : before.time();
        return new Database.Start<>(withTables(position, survey, tables), startTime);
    }

    public WalPosition adopt(WalPosition position, List<TableId> ids) {
        Set<TableId> wanted = new HashSet<>(ids);
        position.tables().values().forEach(known -> wanted.remove(known.id()));
        Predicate<CatalogTable> isWanted =
                table -> wanted.contains(table.id()) && !position.tables().containsKey(table.oid());
        Survey survey = publish(position.publication(), position.tables(), isWanted);
        List<CatalogTable> tables = survey.ready().stream().filter(isWanted).toList();
        awaitSettled(survey.require(settings, position.publication()), tables);
        return withTables(position, survey, tables);
    }

    /** Returns a survey in which the wanted tables are published, apart from those that must wait. */
    private Survey publish(int publicationOid, Map<Integer, KnownTable> known, Predicate<CatalogTable> wanted) {
        while (true) {
            Survey survey = Survey.take(settings, sessions.shared(), catalog, known);
            Publication publication = survey.require(settings, publicationOid);
            List<CatalogTable> tables = survey.ready().stream().filter(wanted).toList();
            if (tables.stream().filter(identities::useUniqueKey).toList().isEmpty()) {
                if (tables.stream().allMatch(table -> publication.membership(table) != null)) {
                    return survey;
                }
                publisher.align(publication, survey.tables(), survey.rules());
            }
            sessions.pause();
        }
    }

    private void awaitSettled(Publication publication, List<CatalogTable> tables) {
        for (int looks = 1; publisher.settled(publication, tables).size() < tables.size(); looks++) {
            if (looks % 200 == 0) {
                logger.warning("Waiting for open transactions that wrote to the captured tables: see pg_stat_activity"
                        + " and pg_prepared_xacts");
            }
            sessions.pause();
        }
    }

    private WalPosition withTables(WalPosition position, Survey survey, List<CatalogTable> tables) {
        PostgresSession session = sessions.shared();
        long since = PostgresServerInfo.now(session).lsn();
        Map<Integer, KnownTable> known = new HashMap<>(position.tables());
        for (CatalogTable table : tables) {
            Map<Integer, String> exclusions = PostgresExclusions.of(settings.filter(), table, position.tables());
            known.put(
                    table.oid(),
                    survey.toKnown(table, catalog.layout(session, table, exclusions).schema, exclusions, since));
        }
        return position.withTables(known);
    }

    /** Returns a place after every commit so far, also those that are not yet flushed. */
    private long flushedEnd(PostgresSession replication) {
        long end = PostgresServerInfo.now(sessions.shared()).lsn();
        PostgresServerInfo.flushLog(sessions.shared(), end);
        while (PostgresServerInfo.identify(replication).flushed() < end) {
            sessions.pause();
        }
        return end;
    }

    private long startIn(Slot slot, PostgresServerInfo.Identity server) {
        String wanted = settings.sql().startPosition();
        long lsn = wanted == null ? slot.confirmed() : Lsn.parse(wanted);
        if (lsn > server.flushed()) {
            throw new CdcException(
                    CdcException.Kind.SET_UP,
                    "The start position " + wanted + " lies after the end of this server's log, "
                            + Lsn.format(server.flushed()) + ".",
                    "give a position from this server.");
        }
        slots.requireReaches(slot, lsn);
        return lsn;
    }
}
