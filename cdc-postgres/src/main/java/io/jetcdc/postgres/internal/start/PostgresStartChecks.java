package io.jetcdc.postgres.internal.start;

import io.jetcdc.internal.spi.Finding;
import io.jetcdc.internal.spi.Flag;
import io.jetcdc.postgres.internal.catalog.CatalogTable;
import io.jetcdc.postgres.internal.catalog.PostgresCatalog;
import io.jetcdc.postgres.internal.connection.PostgresSession;
import io.jetcdc.postgres.internal.connection.PostgresSettings;
import io.jetcdc.postgres.internal.connection.Quote;
import io.jetcdc.postgres.internal.connection.Sessions;
import io.jetcdc.postgres.internal.connection.SqlFailure;
import io.jetcdc.postgres.internal.publication.Publication;
import io.jetcdc.postgres.internal.publication.Publisher;
import io.jetcdc.postgres.internal.publication.Survey;
import io.jetcdc.postgres.internal.publication.TableRules;
import io.jetcdc.postgres.internal.server.PostgresServerInfo;
import io.jetcdc.postgres.internal.server.Slot;
import io.jetcdc.postgres.internal.server.SlotKeeper;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds all that is wrong with the set-up, and changes nothing. */
public final class PostgresStartChecks {
    private static final int OLDEST_VERSION = 14;

    private static final String SERVER = """
            SELECT current_setting('wal_level') AS wal_level, pg_is_in_recovery() AS standby,
                   current_setting('max_replication_slots')::int AS max_slots,
                   current_setting('max_wal_senders')::int AS max_senders,
                   current_setting('hot_standby_feedback')::boolean AS feedback,
                   current_setting('rds.logical_replication', true) IS NOT NULL AS rds,
                   current_setting('cloudsql.logical_decoding', true) IS NOT NULL AS cloud_sql,
                   (SELECT count(*) FROM pg_replication_slots) AS slots,
                   (SELECT count(*) FROM pg_stat_replication WHERE application_name <> ?) AS senders,
                   has_database_privilege(current_database(), 'CREATE') AS may_create,
                   (SELECT rolsuper OR rolreplication FROM pg_roles WHERE rolname = current_user)
                       OR EXISTS (SELECT FROM pg_roles WHERE rolname = 'rds_replication' AND pg_has_role(oid, 'USAGE'))
                       AS may_replicate""";

    private final PostgresSettings settings;
    private final Sessions sessions;
    private final PostgresCatalog catalog;
    private final SlotKeeper slots;
    private final Set<Finding> findings = new LinkedHashSet<>();

    public PostgresStartChecks(
            PostgresSettings settings, Sessions sessions, PostgresCatalog catalog, SlotKeeper slots) {
        this.settings = settings;
        this.sessions = sessions;
        this.catalog = catalog;
        this.slots = slots;
    }

    private record State(
            String walLevel,
            boolean standby,
            int maxSlots,
            int maxSenders,
            boolean feedback,
            boolean rds,
            boolean cloudSql,
            int slots,
            int senders,
            boolean mayCreate,
            boolean mayReplicate) {}

    /** When resuming, the slot and the tables are judged against the position, as the log is read. */
    public List<Finding> run(boolean resuming) {
        PostgresSession session;
        try {
            session = sessions.shared();
        } catch (SqlFailure e) {
            return List.of(Finding.error(String.valueOf(e.getMessage()), loginRemedy(e)));
        }
        if (PostgresServerInfo.isYugabyte(session)) {
            return List.of(Finding.error(
                    "The server is YugabyteDB, whose log and snapshots are not PostgreSQL's.",
                    "use YugabyteCdcSources.yugabyte from jet-cdc-yugabyte, or a yugabyte:// URL."));
        }
        int version = PostgresServerInfo.major(session);
        if (version < OLDEST_VERSION) {
            return List.of(Finding.error(
                    "The server is PostgreSQL " + version + ", and the direct engine needs 14 or later.",
                    "upgrade it, or use setEngine(Engine.DEBEZIUM)."));
        }
        Publication publication = settings.streams() ? Publication.readOptions(session, settings) : null;
        if (settings.streams()) {
            State state = session.one(SERVER, PostgresStartChecks::state, settings.applicationName());
            if (resuming) {
                PostgresServerInfo.requireDecodes(session, settings, 0);
            } else if (state.standby()) {
                checkStandby(state, version, publication);
            }
            checkServer(state);
            if (!resuming) {
                checkSlot(state, version);
                checkRoom(state, publication);
            }
        }
        if (!resuming) {
            checkTables(session, Survey.take(settings, session, catalog, Map.of()));
        }
        return List.copyOf(findings);
    }

    private String loginRemedy(SqlFailure failure) {
        if (failure.is("28")) {
            return "check the user and the password, and that pg_hba.conf admits this host, with TLS or a client"
                    + " certificate if it asks for them.";
        } else if (failure.is("3D000")) {
            return "correct setDatabaseName.";
        } else if (failure.is(SqlFailure.NOT_ALLOWED)) {
            return "GRANT CONNECT ON DATABASE " + Quote.name(settings.database()) + " TO " + user() + ";";
        }
        return "check the password, setSslMode and the certificate and key files, which every member must have.";
    }

    private void checkStandby(State state, int version, @Nullable Publication publication) {
        if (version < PostgresServerInfo.STANDBY_DECODING) {
            error("The server is a standby, whose log can be read from PostgreSQL 16 on.", "connect to the primary.");
            return;
        }
        if (publication == null || publication.ours()) {
            error(
                    "The server is a standby, where the source cannot keep a publication.",
                    "connect to the primary; or, on the primary, run CREATE PUBLICATION "
                            + Quote.name(settings.publication())
                            + " FOR TABLE ... WITH (publish_via_partition_root = true);");
        }
        if (!state.feedback()) {
            error(
                    "The standby has hot_standby_feedback off, so the primary's vacuum would invalidate the slot.",
                    "ALTER SYSTEM SET hot_standby_feedback = on; SELECT pg_reload_conf();");
        }
    }

    private void checkServer(State state) {
        if (!state.walLevel().equals("logical")) {
            error(
                    "wal_level is " + state.walLevel() + ", not logical.",
                    (state.rds()
                                    ? "set rds.logical_replication = 1 in the parameter group"
                                    : state.cloudSql()
                                            ? "set the flag cloudsql.logical_decoding = on"
                                            : "ALTER SYSTEM SET wal_level = logical;")
                            + " and restart the server.");
        }
        if (!state.mayReplicate()) {
            error(
                    "The user " + user() + " may not replicate.",
                    state.rds()
                            ? "GRANT rds_replication TO " + user() + ";"
                            : "ALTER ROLE " + user() + " REPLICATION;");
        }
    }

    private void checkRoom(State state, @Nullable Publication publication) {
        if (state.senders() >= state.maxSenders()) {
            error(
                    "No WAL sender is free: max_wal_senders is " + state.maxSenders() + ".",
                    "ALTER SYSTEM SET max_wal_senders = " + (state.maxSenders() + 10) + "; and restart the server.");
        }
        if (state.standby()) {
            return;
        } else if (publication == null && !settings.createsPublication()) {
            findings.add(Publisher.mustBeSupplied(settings));
        } else if (publication == null && !state.mayCreate()) {
            error(
                    "The publication " + Quote.name(settings.publication()) + " does not exist, and " + user()
                            + " may not create it.",
                    "GRANT CREATE ON DATABASE " + Quote.name(settings.database()) + " TO " + user()
                            + "; or have the tables' owner create one, and name it with setPublicationName.");
        }
        if (publication == null && startsInThePast()) {
            error(
                    "A start position or time needs the publication " + Quote.name(settings.publication())
                            + " to have existed then, and it does not exist.",
                    "name the one that did with setPublicationName, or start with a snapshot.");
        }
    }

    private void checkSlot(State state, int version) {
        if (Boolean.TRUE.equals(settings.failover()) && version < PostgresServerInfo.FAILOVER_SLOTS) {
            error("Failover slots need PostgreSQL 17, and this is " + version + ".", "remove setFailoverSlot(true).");
        }
        Slot slot = slots.readWhenFree();
        if (slot == null) {
            if (state.slots() >= state.maxSlots()) {
                error(
                        "No replication slot is free: max_replication_slots is " + state.maxSlots() + ".",
                        "drop an unused one with pg_drop_replication_slot, or ALTER SYSTEM SET max_replication_slots = "
                                + (state.maxSlots() + 10) + "; and restart the server.");
            }
            if (startsInThePast()) {
                error(
                        "A start position or time needs a slot that has kept the log since then, and " + settings.slot()
                                + " does not exist.",
                        "name the one that has with setReplicationSlotName, or start with a snapshot.");
            }
        } else if (slot.unusable() != null) {
            error(
                    slots.subject() + " " + slot.unusable() + ".",
                    "choose another with setReplicationSlotName, or if nothing needs it: " + slots.dropSql());
        } else if (slot.holder() != 0 && !slots.isOurs(slot)) {
            findings.add(slots.inUse(slot));
        } else if (slot.invalid() != null) {
            findings.add(new Finding(
                    !settings.sql().is(Flag.REFRESH_ON_LOST_POSITION) || !settings.snapshots(),
                    slots.subject() + " was invalidated (" + slot.invalid() + ").",
                    slots.dropSql() + " and raise max_slot_wal_keep_size if the source is to be stopped for long."));
        }
    }

    private void checkTables(PostgresSession session, Survey survey) {
        List<CatalogTable> tables = survey.tables();
        TableRules rules = survey.rules();
        List<Finding> unmatched =
                settings.filter().check(tables.stream().map(CatalogTable::id).toList());
        findings.addAll(unmatched);
        if (!unmatched.isEmpty()) {
            catalog.matchingPartitions(session).stream()
                    .findFirst()
                    .ifPresent(partition -> error(
                            partition + " is a partition, and rows are captured under their root table only.",
                            "name the partitioned table instead."));
        }
        if (unmatched.isEmpty()) {
            findings.addAll(settings.filter()
                    .checkColumns(tables.stream()
                            .flatMap(table ->
                                    table.attributes().stream().map(column -> table.id() + "." + column.name()))
                            .toList()));
        }
        for (CatalogTable table : tables) {
            List<Finding> errors = rules.errors(table);
            errors.forEach(error -> findings.add(
                    rules.publicationFault().filter(error::equals).isPresent()
                            ? error
                            : error.ofUnready(table.id(), settings.sql().is(Flag.SKIP_UNREADY_TABLES))));
            rules.uncapturedHeirs(table).ifPresent(findings::add);
            findings.addAll(rules.warnings(table));
        }
    }

    private boolean startsInThePast() {
        Instant time = settings.sql().startTime();
        return settings.sql().startPosition() != null
                || (time != null
                        && time.toEpochMilli()
                                < PostgresServerInfo.now(sessions.shared()).time());
    }

    private String user() {
        return Quote.name(settings.login().user());
    }

    private void error(String problem, String remedy) {
        findings.add(Finding.error(problem, remedy));
    }

    private static State state(ResultSet row) throws SQLException {
        return new State(
                row.getString("wal_level"),
                row.getBoolean("standby"),
                row.getInt("max_slots"),
                row.getInt("max_senders"),
                row.getBoolean("feedback"),
                row.getBoolean("rds"),
                row.getBoolean("cloud_sql"),
                row.getInt("slots"),
                row.getInt("senders"),
                row.getBoolean("may_create"),
                row.getBoolean("may_replicate"));
    }
}
