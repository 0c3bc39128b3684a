package io.jetcdc.postgres.internal;

import com.hazelcast.logging.ILogger;
import io.jetcdc.CdcException;
import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.internal.spi.Collation;
import io.jetcdc.internal.spi.Database;
import io.jetcdc.internal.spi.Finding;
import io.jetcdc.internal.spi.LogReader;
import io.jetcdc.internal.spi.TableView;
import io.jetcdc.internal.spi.ViewPoint;
import io.jetcdc.postgres.internal.catalog.CatalogTable;
import io.jetcdc.postgres.internal.catalog.PostgresCatalog;
import io.jetcdc.postgres.internal.connection.PostgresSession;
import io.jetcdc.postgres.internal.connection.PostgresSettings;
import io.jetcdc.postgres.internal.connection.Sessions;
import io.jetcdc.postgres.internal.connection.SqlFailure;
import io.jetcdc.postgres.internal.position.WalPosition;
import io.jetcdc.postgres.internal.position.XidSnapshot;
import io.jetcdc.postgres.internal.publication.Publication;
import io.jetcdc.postgres.internal.publication.Publisher;
import io.jetcdc.postgres.internal.publication.ReplicaIdentities;
import io.jetcdc.postgres.internal.publication.Survey;
import io.jetcdc.postgres.internal.server.PostgresServerInfo;
import io.jetcdc.postgres.internal.server.Slot;
import io.jetcdc.postgres.internal.server.SlotKeeper;
import io.jetcdc.postgres.internal.snapshot.PostgresKeyOrder;
import io.jetcdc.postgres.internal.snapshot.PostgresView;
import io.jetcdc.postgres.internal.start.LogStart;
import io.jetcdc.postgres.internal.start.PostgresStartChecks;
import io.jetcdc.postgres.internal.stream.CatalogWatch;
import io.jetcdc.postgres.internal.stream.PostgresLogReader;
import io.jetcdc.postgres.internal.stream.ReplicationStream;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One processor's way to a PostgreSQL server. */
final class PostgresDatabase implements Database<WalPosition> {
    private final PostgresSettings settings;
    private final ILogger logger;
    private final Sessions sessions;
    private final PostgresCatalog catalog;
    private final Publisher publisher;
    private final ReplicaIdentities identities;
    private final SlotKeeper slots;
    private final LogStart logStart;
    private final Map<String, PostgresKeyOrder> keyOrders = new HashMap<>();
    private @Nullable PostgresLogReader reader;
    private @Nullable CatalogWatch watch;
    private String harmlessCatalog = "";

    PostgresDatabase(PostgresSettings settings, ILogger logger) {
        this.settings = settings;
        this.logger = logger;
        this.sessions = new Sessions(settings);
        this.catalog = new PostgresCatalog(settings);
        this.publisher = new Publisher(settings, sessions, catalog);
        this.slots = new SlotKeeper(settings, sessions);
        this.identities = new ReplicaIdentities(sessions, logger);
        this.logStart = new LogStart(settings, sessions, catalog, publisher, identities, slots, logger);
    }

    @Override
    public List<Finding> check(boolean resuming) {
        return new PostgresStartChecks(settings, sessions, catalog, slots).run(resuming);
    }

    @Override
    public List<TableId> tables() {
        return Objects.requireNonNullElseGet(
                        watch == null ? null : watch.unchangedSurvey(),
                        () -> Survey.take(
                                settings,
                                sessions.shared(),
                                catalog,
                                reader == null ? Map.of() : reader.position().tables()))
                .ready()
                .stream()
                .map(CatalogTable::id)
                .toList();
    }

    @Override
    public Start<WalPosition> begin(boolean afterLoss) {
        return logStart.begin(afterLoss);
    }

    @Override
    public WalPosition adopt(WalPosition position, List<TableId> tables) {
        return settings.streams() ? logStart.adopt(position, tables) : position;
    }

    @Override
    public long estimateRows(TableId table) {
        return catalog.estimateRows(sessions.shared(), table);
    }

    @Override
    public @Nullable TableView<WalPosition> openView(TableId table, @Nullable WalPosition known) {
        if (!table.database().equals(settings.database())) {
            // A map may hold such a table from a source of this name that read another database.
            return null;
        }
        PostgresView view = PostgresView.open(
                settings, sessions, catalog, table, known == null ? Map.of() : known.tables(), this::keepReaderAlive);
        // A crash would take back an asynchronous commit that the view shows, and give its id to another transaction.
        if (view != null && settings.streams() && !view.isDurable()) {
            PostgresServerInfo.flushNow(sessions.shared());
            if (!isReading()) {
                sessions.closeIdle();
            }
        }
        return view;
    }

    @Override
    public ViewPoint<WalPosition> now() {
        XidSnapshot point = (settings.streams()
                        ? PostgresServerInfo.now(sessions.shared())
                        : PostgresServerInfo.withoutLog(sessions.shared()))
                .point();
        if (isReading()) {
            PostgresServerInfo.flushLog(sessions.shared(), point.lsn());
        }
        return point;
    }

    @Override
    public boolean hasReportedUnlogged(long nanoTime) {
        return watch != null && watch.hasReported(nanoTime);
    }

    @Override
    public int compareKeys(String keyOrder, @Nullable Object[] a, @Nullable Object[] b) {
        return keyOrders.computeIfAbsent(keyOrder, PostgresKeyOrder::parse).compare(a, b, sessions::shared);
    }

    @Override
    public Map<String, Collation> collations(TableId table) {
        return catalog.collations(sessions.shared(), table);
    }

    @Override
    public LogReader<WalPosition> openLog(WalPosition position) {
        PostgresServerInfo.requireDecodes(sessions.shared(), settings, position.lsn());
        // Our earlier connection may hold the last free WAL sender, so it goes first.
        Slot slot = settings.temporary() ? slots.read() : slots.acquire(true);
        PostgresSession replication = sessions.replication();
        try {
            PostgresServerInfo.Identity server = PostgresServerInfo.identify(replication);
            PostgresServerInfo.requireSameHistory(replication, server, position);
            slots.requireReaches(slot, position.lsn());
            ReplicationStream stream = new ReplicationStream(settings, replication, position.lsn());
            // Only now can nobody else move it. The server would skip ahead in silence.
            slots.requireReaches(slots.read(), position.lsn());
            watch = new CatalogWatch(settings, sessions, catalog, publisher, identities);
            reader = new PostgresLogReader(
                    settings, sessions, stream, position.onTimeline(server.timeline()), catalog, watch);
            return reader;
        } catch (RuntimeException e) {
            replication.abort();
            if (e instanceof SqlFailure failure) {
                if (failure.is(SqlFailure.OBJECT_IN_USE)) {
                    throw SqlFailure.lost(settings, failure);
                }
                slots.requireReaches(slots.read(), position.lsn());
            }
            throw e;
        }
    }

    @Override
    public void requireHistoryOf(Collection<ViewPoint<WalPosition>> views, WalPosition position) {
        long server = views.isEmpty()
                ? 0
                : PostgresServerInfo.now(sessions.shared()).point().server();
        long furthest = views.stream()
                .map(XidSnapshot.class::cast)
                .filter(view -> view.server() != 0 && view.server() != server)
                .mapToLong(XidSnapshot::lsn)
                .max()
                .orElse(0);
        if (furthest > position.lsn()) {
            PostgresServerInfo.requireDecodes(sessions.shared(), settings, furthest);
            try (PostgresSession replication = sessions.replication()) {
                PostgresServerInfo.requireSameHistory(
                        replication, PostgresServerInfo.identify(replication), position.at(furthest));
            }
        }
    }

    @Override
    public void protectWriters() {
        if (!Survey.digestOf(sessions.shared()).equals(harmlessCatalog)) {
            Survey survey = Survey.take(settings, sessions.shared(), catalog, Map.of());
            harmlessCatalog = publisher.withdrawUnfit(survey) ? survey.digest() : "";
        }
    }

    @Override
    public List<Finding> leftovers() {
        return slots.idle();
    }

    @Override
    public void dropServerObjects() {
        if (!settings.streams()) {
            return;
        }
        Publication publication = Publication.readOptions(sessions.shared(), settings);
        boolean ownPublication = publication != null && publication.ours();
        boolean ownSlot = publication != null && ownPublication ? publication.madeSlot() : settings.hasDefaultSlot();
        Slot slot = slots.awaitReleased();
        if (slot != null && slot.unusable() == null) {
            if (slot.holder() != 0 && (ownSlot || ownPublication)) {
                throw new CdcException(
                        CdcException.Kind.SET_UP,
                        slots.subject() + " is in use by process " + slot.holder() + ".",
                        "cancel the job that reads it first.");
            } else if (ownSlot) {
                slots.drop();
            } else {
                logger.warning(slots.subject() + " may have been supplied, so it stays, and keeps the server's log. To"
                        + " drop it: " + slots.dropSql());
            }
        }
        if (ownPublication) {
            publisher.drop();
        }
    }

    @Override
    public void abort() {
        sessions.abort();
    }

    @Override
    public void close() {
        sessions.close();
    }

    private boolean isReading() {
        return reader != null && reader.isOpen();
    }

    private void keepReaderAlive() {
        if (reader != null && reader.isOpen()) {
            reader.keepAlive();
        }
    }
}
