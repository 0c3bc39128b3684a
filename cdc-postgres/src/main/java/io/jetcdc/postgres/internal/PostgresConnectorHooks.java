package io.jetcdc.postgres.internal;

import com.hazelcast.logging.ILogger;
import io.jetcdc.ChangeRecord;
import io.jetcdc.internal.CdcSources;
import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.internal.spi.Capture;
import io.jetcdc.internal.spi.Finding;
import io.jetcdc.internal.spi.NameFilter;
import io.jetcdc.internal.spi.SavedState;
import io.jetcdc.internal.spi.connector.ConnectorGuard;
import io.jetcdc.internal.spi.connector.ConnectorHooks;
import io.jetcdc.internal.spi.connector.SqlTranslation;
import io.jetcdc.postgres.internal.catalog.PostgresCatalog;
import io.jetcdc.postgres.internal.connection.PostgresSession;
import io.jetcdc.postgres.internal.connection.PostgresSettings;
import io.jetcdc.postgres.internal.connection.Sessions;
import io.jetcdc.postgres.internal.connection.SqlFailure;
import io.jetcdc.postgres.internal.position.PositionFormat;
import io.jetcdc.postgres.internal.position.WalPosition;
import io.jetcdc.postgres.internal.publication.Publication;
import io.jetcdc.postgres.internal.publication.Publisher;
import io.jetcdc.postgres.internal.publication.ReplicaIdentities;
import io.jetcdc.postgres.internal.publication.Survey;
import io.jetcdc.postgres.internal.server.PostgresServerInfo;
import io.jetcdc.postgres.internal.server.Slot;
import io.jetcdc.postgres.internal.server.SlotKeeper;
import io.jetcdc.postgres.internal.start.PostgresStartChecks;
import io.jetcdc.postgres.internal.stream.CatalogGuard;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Runs a PostgreSQL source on Debezium's connector. On a server that the direct engine knows, it has the same checks and the same publication; on any other, and with another plug-in, only its slot is checked.
 *
 * @param choseTables whether the user has said which tables a snapshot reads
 * @param unnamedPublication whether the user has left the name of the publication to Debezium
 */
public record PostgresConnectorHooks(
        PostgresSettings settings, boolean choseTables, boolean pgoutput, boolean unnamedPublication)
        implements ConnectorHooks {
    public static final String POSTGRES = "io.debezium.connector.postgresql.PostgresConnector";
    public static final String SNAPSHOT_TABLES = "snapshot.include.collection.list";

    private static final String DEBEZIUMS_PUBLICATION = "dbz_publication";
    private static final int OLDEST_CHECKED = 14;

    /** The builder's settings that only Debezium honours. */
    public record Extras(
            String plugIn,
            boolean dropOnStop,
            boolean alwaysSnapshot,
            @Nullable Class<?> snapshotter) {}

    public static Capture<ChangeRecord> capture(PostgresSettings settings, Extras extras, Map<String, String> custom) {
        SqlTranslation.refuse(settings.sql().source().schemaChanges(), "setIncludeSchemaChanges on PostgreSQL");
        SqlTranslation translation = new SqlTranslation(settings.sql(), "schema")
                .set("database.dbname", settings.database())
                .set("plugin.name", extras.plugIn)
                .set("slot.name", settings.slot())
                .set("slot.failover", settings.failover())
                .set("slot.drop.on.stop", extras.dropOnStop)
                .set("publication.name", settings.publication())
                .set("snapshot.mode", extras.alwaysSnapshot ? "always" : null)
                .snapshotter(extras.snapshotter)
                .set("post.processors", "toast")
                .set("post.processors.toast.type", REREADER)
                .set("post.processors.toast.reselect.use.event.key", true)
                .set("post.processors.toast.reselect.null.values", false);
        settings.tls().forEach((key, value) -> translation.set("database." + key, value));
        return translation.capture(
                POSTGRES,
                custom,
                new PostgresConnectorHooks(
                        settings, custom.containsKey(SNAPSHOT_TABLES), extras.plugIn.equals("pgoutput"), false));
    }

    @Override
    public boolean captures(TableId table) {
        return settings.filter().keeps(table);
    }

    @Override
    public @Nullable List<Finding> check() {
        return pgoutput ? direct().check() : null;
    }

    @Override
    public void dropServerObjects() {
        direct().dropServerObjects();
    }

    @Override
    public Start prepare(Resumption from, ILogger logger) {
        Sessions sessions = new Sessions(settings);
        Start start = null;
        try {
            start = isChecked(sessions) ? prepareChecked(sessions, from, logger) : prepareUnchecked(sessions, from);
            return start;
        } finally {
            if (start == null || start.guard() == ConnectorGuard.NONE) {
                sessions.close();
            }
        }
    }

    private boolean isChecked(Sessions sessions) {
        try {
            return (pgoutput && PostgresServerInfo.major(sessions.shared()) >= OLDEST_CHECKED)
                    || PostgresServerInfo.isYugabyte(sessions.shared());
        } catch (SqlFailure refusedLogin) {
            // The start checks give the remedy.
            return true;
        }
    }

    private Start prepareUnchecked(Sessions sessions, Resumption from) {
        Map<String, String> properties = new HashMap<>();
        if (settings.streams()) {
            SlotKeeper slots = new SlotKeeper(settings, sessions);
            if (from.readsRows()) {
                dropSlot(slots);
            } else if (offsetOf(from) > 0) {
                slots.requireKeeps(slots.read(), offsetOf(from));
            }
            if (pgoutput) {
                properties.put(
                        "publication.name", publishing(sessions, from, null).publication());
            }
        }
        return new Start(properties, ConnectorGuard.NONE);
    }

    private Start prepareChecked(Sessions sessions, Resumption from, ILogger logger) {
        WalPosition saved = from.guard() == SavedState.NONE
                ? null
                : PositionFormat.decode(from.guard().encode());
        PostgresSettings named = publishing(sessions, from, saved);
        PostgresCatalog catalog = new PostgresCatalog(named);
        SlotKeeper slots = new SlotKeeper(named, sessions);
        Finding.enforce(
                named.sql().source().name(),
                new PostgresStartChecks(named, sessions, catalog, slots).run(!from.isFirstStart()),
                logger);
        Map<String, String> properties = new HashMap<>();
        // Debezium would read a partitioned table's rows twice: under its name, and under the partition's.
        String tables = SqlTranslation.list(catalog.list(sessions.shared()).values().stream()
                .map(table -> NameFilter.pattern(table.toString().replaceAll("[^\\p{L}\\p{N}_,]", "\\\\$0")))
                .toList());
        if (tables != null && !choseTables) {
            properties.put(SNAPSHOT_TABLES, tables);
        }
        if (!named.streams()) {
            return new Start(properties, ConnectorGuard.NONE);
        }
        properties.put("publication.name", named.publication());
        properties.put("publication.autocreate.mode", "disabled");
        if (from.isFirstStart() || from.readsRows()) {
            if (from.readsRows()) {
                dropSlot(slots);
            }
            publish(named, sessions, catalog, logger);
        }
        CatalogGuard guard = new CatalogGuard(named, sessions, position(named, sessions, from, saved), logger);
        if (saved == null) {
            guard.acceptCatalog();
        }
        guard.look();
        return new Start(properties, guard);
    }

    /**
     * Returns the settings with the publication to use. It is named after the slot, since a second source would rewrite
     * a shared one. Debezium's own name stays where a slot has been read through it, or where it needs no rewriting.
     */
    private PostgresSettings publishing(Sessions sessions, Resumption from, @Nullable WalPosition saved) {
        if (!unnamedPublication || !settings.streams()) {
            return settings;
        }
        PostgresSettings shared = settings.withPublication(DEBEZIUMS_PUBLICATION);
        try {
            PostgresSession session = sessions.shared();
            Publication old = Publication.readOptions(session, shared);
            boolean keeps = old != null
                    && (saved != null
                            ? saved.publication() == old.oid()
                            : Publication.readOptions(session, settings) == null
                                    && (old.allTables()
                                            || !settings.createsPublication()
                                            || (!from.readsRows() && Slot.read(session, settings.slot()) != null)));
            return keeps ? shared : settings;
        } catch (SqlFailure refusedLogin) {
            return settings;
        }
    }

    /** Debezium notices neither another server, nor a slot that is ahead of its offset, nor another publication. */
    private static WalPosition position(
            PostgresSettings settings, Sessions sessions, Resumption from, @Nullable WalPosition saved) {
        long lsn = from.readsRows() ? 0 : Math.max(offsetOf(from), saved == null ? 0 : saved.lsn());
        SlotKeeper slots = new SlotKeeper(settings, sessions);
        if (lsn > 0) {
            PostgresServerInfo.requireDecodes(sessions.shared(), settings, lsn);
        }
        Publication publication = Publication.readOptions(sessions.shared(), settings);
        try (PostgresSession replication = sessions.replication()) {
            PostgresServerInfo.Identity server = PostgresServerInfo.identify(replication);
            WalPosition position = saved != null
                    ? saved.at(lsn)
                    : new WalPosition(
                            server.systemId(),
                            server.timeline(),
                            lsn,
                            publication == null ? 0 : publication.oid(),
                            null,
                            Map.of());
            PostgresServerInfo.requireSameHistory(replication, server, position);
            if (lsn > 0) {
                slots.requireReaches(slots.read(), lsn);
            }
            return position.onTimeline(server.timeline());
        }
    }

    private static long offsetOf(Resumption from) {
        Map<String, ?> offset = from.offset();
        return offset != null && offset.get("lsn") instanceof Long lsn ? lsn : 0;
    }

    private static void publish(PostgresSettings settings, Sessions sessions, PostgresCatalog catalog, ILogger logger) {
        ReplicaIdentities identities = new ReplicaIdentities(sessions, logger);
        Publisher publisher = new Publisher(settings, sessions, catalog);
        if (Publication.readOptions(sessions.shared(), settings) == null) {
            publisher.create(Slot.read(sessions.shared(), settings.slot()) == null);
        }
        while (true) {
            Survey survey = Survey.take(settings, sessions.shared(), catalog, Map.of());
            if (survey.ready().stream().noneMatch(identities::useUniqueKey)
                    && publisher.align(Objects.requireNonNull(survey.publication()), survey.tables(), survey.rules())) {
                return;
            }
            sessions.pause();
        }
    }

    /** Only the snapshot of a slot that Debezium has just made fits the log exactly. */
    private static void dropSlot(SlotKeeper slots) {
        if (slots.acquire(false) != null) {
            slots.drop();
        }
    }

    private Capture<?> direct() {
        return CdcSources.capture(settings.sql(), PostgresDialect.of(settings));
    }
}
