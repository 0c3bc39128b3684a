package io.jetcdc.postgres.internal.stream;

import com.hazelcast.logging.ILogger;
import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.internal.model.row.TableSchema;
import io.jetcdc.internal.spi.ConnectionLostException;
import io.jetcdc.internal.spi.Flag;
import io.jetcdc.internal.spi.RefreshCause;
import io.jetcdc.internal.spi.SavedState;
import io.jetcdc.internal.spi.connector.ConnectorGuard;
import io.jetcdc.postgres.internal.catalog.CatalogTable;
import io.jetcdc.postgres.internal.catalog.PostgresCatalog;
import io.jetcdc.postgres.internal.catalog.PostgresExclusions;
import io.jetcdc.postgres.internal.connection.PostgresSettings;
import io.jetcdc.postgres.internal.connection.Sessions;
import io.jetcdc.postgres.internal.position.KnownTable;
import io.jetcdc.postgres.internal.position.PositionFormat;
import io.jetcdc.postgres.internal.position.WalPosition;
import io.jetcdc.postgres.internal.publication.Publication;
import io.jetcdc.postgres.internal.publication.Publisher;
import io.jetcdc.postgres.internal.publication.ReplicaIdentities;
import io.jetcdc.postgres.internal.publication.Survey;
import io.jetcdc.postgres.internal.server.Slot;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;

/** Compares the catalog with what it was, about once a second, as {@link CatalogWatch} does without the log's help. */
public final class CatalogGuard implements ConnectorGuard {

    private static final long INTERVAL = TimeUnit.SECONDS.toNanos(1);
    private static final int SURVEY_ATTEMPTS = 4;

    private final PostgresSettings settings;
    private final Sessions sessions;
    private final PostgresCatalog catalog;
    private final Publisher publisher;
    private final ReplicaIdentities identities;
    private final ILogger logger;
    private WalPosition known;
    private Set<String> waiting = Set.of();
    private String digest = "";
    private long nextLook = System.nanoTime();

    /** Takes over the sessions. The position's place in the log is 0 until the connector has made its slot. */
    public CatalogGuard(PostgresSettings settings, Sessions sessions, WalPosition known, ILogger logger) {
        this.settings = settings;
        this.sessions = sessions;
        this.catalog = new PostgresCatalog(settings);
        this.publisher = new Publisher(settings, sessions, catalog);
        this.identities = new ReplicaIdentities(sessions, logger);
        this.logger = logger;
        this.known = known;
    }

    /** Takes the published tables as they are now. */
    public void acceptCatalog() {
        Survey survey = survey();
        Publication publication = survey.require(settings, known.publication());
        for (CatalogTable table : survey.tables()) {
            if (publication.membership(table) != null) {
                known = known.with(describe(survey, table));
            }
        }
    }

    /** Compares at once, and throws if the connection is lost. */
    public void look() {
        String current = Survey.digestOf(sessions.shared());
        for (int attempt = 1; !current.equals(digest) && attempt <= SURVEY_ATTEMPTS; attempt++) {
            Survey survey = survey();
            boolean aligned = align(survey);

            current = Survey.digestOf(sessions.shared());
            // A survey that is out of date already may show half of a migration.
            if (current.equals(survey.digest()) || attempt == SURVEY_ATTEMPTS) {
                digest = compare(survey) && aligned ? survey.digest() : "";
                return;
            }
        }
    }

    @Override
    public void poll() {
        if (System.nanoTime() - nextLook >= 0) {
            try {
                Slot slot = known.lsn() == 0 ? Slot.read(sessions.shared(), settings.slot()) : null;
                known = slot == null ? known : known.at(slot.confirmed());
                look();
            } catch (ConnectionLostException e) {
                logger.fine("The guard of the catalog reconnects", e);
                sessions.closeIdle();
            }
            nextLook = System.nanoTime() + INTERVAL;
        }
    }

    @Override
    public SavedState state() {
        WalPosition reached = known;
        return () -> PositionFormat.encode(reached);
    }

    @Override
    public Set<String> waiting() {
        return waiting;
    }

    @Override
    public void abort() {
        sessions.abort();
    }

    @Override
    public void close() {
        sessions.close();
    }

    private Survey survey() {
        return Survey.take(settings, sessions.shared(), catalog, known.tables());
    }

    /** Publishes new tables and withdraws those that lost their key; tells whether there was nothing to do. */
    private boolean align(Survey survey) {
        boolean identified = true;
        for (CatalogTable table : survey.ready()) {
            KnownTable before = known.tables().get(table.oid());
            identified &= !identities.useUniqueKey(table)
                    && !identities.handDown(
                            table,
                            part -> before == null
                                    || !before.definition().partitions().containsKey(part.oid()));
        }
        return publisher.align(survey.require(settings, known.publication()), survey.tables(), survey.rules())
                && identified;
    }

    /** Tells whether every table has been judged. */
    private boolean compare(Survey survey) {
        Publication publication = survey.require(settings, known.publication());
        Map<Integer, TableId> names =
                survey.tables().stream().collect(Collectors.toMap(CatalogTable::oid, CatalogTable::id));
        known.tables().values().stream()
                .filter(table ->
                        settings.filter().keeps(table.id()) && !table.id().equals(names.get(table.oid())))
                .forEach(table -> cannotDeliver(table.id(), RefreshCause.LOG_GAP));
        Map<Integer, KnownTable> tables = new HashMap<>();
        Set<String> unready = new HashSet<>();
        boolean complete = true;
        for (CatalogTable table : survey.tables()) {
            KnownTable before = known.tables().get(table.oid());
            if (before != null) {
                tables.put(table.oid(), follow(survey, publication, before, table));
            } else if (!survey.rules().errors(table).isEmpty()) {
                unready.add(table.id().toString());
            } else if (publisher.settled(publication, List.of(table)).isEmpty()) {
                complete = false;
            } else {
                // The log has every row of a table that was published before it had any.
                if (!table.parts().stream().allMatch(this::isEmpty)) {
                    cannotDeliver(table.id(), RefreshCause.LOG_GAP);
                }
                tables.put(table.oid(), describe(survey, table));
            }
        }
        if (!waiting.containsAll(unready)) {
            logger.warning("The tables " + unready + " cannot be captured for now; jet-cdc check says why");
        }
        waiting = unready;
        known = known.withTables(tables);
        return complete;
    }

    private KnownTable follow(Survey survey, Publication publication, KnownTable before, CatalogTable table) {
        if (!before.definition().membership().equals(publication.membership(table))) {
            throw ConnectorGuard.cannotDeliver(table.id(), RefreshCause.LOG_GAP);
        }
        KnownTable now = describe(survey, table);
        if (!now.definition().exclusions().isEmpty()
                && !now.definition().exclusions().equals(PostgresExclusions.of(settings.filter(), table, Map.of()))) {
            // The connector would deliver an excluded column under its new name.
            throw ConnectorGuard.cannotDeliver(table.id(), RefreshCause.ROWS_ALTERED);
        }
        // A new file for the same columns comes from TRUNCATE, which the connector delivers, or keeps the values.
        boolean sameColumns = before.definition().columns().size()
                == now.definition().columns().size();
        RefreshCause cause = !before.definition()
                        .keyNumbers()
                        .equals(now.definition().keyNumbers())
                ? RefreshCause.ROWS_ALTERED
                : new Alterations(sameColumns ? before.truncatedBy(table.root().changedBy()) : before, now, table)
                        .cause(publication.lists(table), this::isEmpty);
        if (cause != null) {
            cannotDeliver(table.id(), cause);
        }
        return now;
    }

    private KnownTable describe(Survey survey, CatalogTable table) {
        Map<Integer, String> exclusions = PostgresExclusions.of(settings.filter(), table, known.tables());
        TableSchema schema = catalog.layout(sessions.shared(), table, exclusions).schema;
        for (int n = 0; n < schema.keySize() && settings.sql().is(Flag.REFRESH_ON_SCHEMA_CHANGE); n++) {
            // Debezium drops an array's bounds, which tell keys apart.
            if (schema.columns().get(schema.keyColumn(n)).array()) {
                throw ConnectorGuard.cannotRead("the key of " + table.id() + ", which has an array");
            }
        }
        return survey.toKnown(table, schema, exclusions, 0);
    }

    private boolean isEmpty(CatalogTable.Part part) {
        return PostgresCatalog.isEmpty(sessions.shared(), part);
    }

    private void cannotDeliver(TableId table, RefreshCause cause) {
        if (settings.sql().is(Flag.REFRESH_ON_SCHEMA_CHANGE)) {
            throw ConnectorGuard.cannotDeliver(table, cause);
        }
    }
}
