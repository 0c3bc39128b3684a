package io.jetcdc.mysql.internal;

import com.hazelcast.logging.ILogger;
import io.jetcdc.CdcException;
import io.jetcdc.StartMode;
import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.internal.spi.Collation;
import io.jetcdc.internal.spi.Database;
import io.jetcdc.internal.spi.Finding;
import io.jetcdc.internal.spi.Flag;
import io.jetcdc.internal.spi.LogReader;
import io.jetcdc.internal.spi.PositionLostException;
import io.jetcdc.internal.spi.TableView;
import io.jetcdc.internal.spi.ViewPoint;
import io.jetcdc.mysql.internal.binlog.BinlogReader;
import io.jetcdc.mysql.internal.binlog.LogSearch;
import io.jetcdc.mysql.internal.binlog.Resumption;
import io.jetcdc.mysql.internal.position.Bindings;
import io.jetcdc.mysql.internal.position.BinlogPosition;
import io.jetcdc.mysql.internal.position.Point;
import io.jetcdc.mysql.internal.position.StartPosition;
import io.jetcdc.mysql.internal.schema.MySqlCatalog;
import io.jetcdc.mysql.internal.schema.TableDef;
import io.jetcdc.mysql.internal.server.MySqlServerInfo;
import io.jetcdc.mysql.internal.server.TableQueries;
import io.jetcdc.mysql.internal.snapshot.MySqlKeyOrder;
import io.jetcdc.mysql.internal.snapshot.Views;
import io.jetcdc.mysql.internal.wire.Connector;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One processor's connections to a MySQL or MariaDB server. */
final class MySqlDatabase implements Database<BinlogPosition> {
    private final MySqlSettings settings;
    private final boolean streams;
    private final ILogger logger;
    private final Connector connector;
    private final MySqlServerInfo server;
    private final TableQueries tables;
    private final Views views;
    private final Definitions definitions;
    private final Map<String, MySqlKeyOrder> keyOrders = new HashMap<>();
    private Set<TableId> blocking = Set.of();
    private @Nullable BinlogReader reader;

    MySqlDatabase(MySqlSettings settings, ILogger logger) {
        this.settings = settings;
        this.streams = settings.sql().source().startMode() != StartMode.SNAPSHOT_ONLY;
        this.connector = new Connector(settings.sql().login(), settings.tls());
        this.server = new MySqlServerInfo(connector, settings.sql().source().filter(), settings.mapping());
        this.tables = new TableQueries(server);
        this.views = new Views(server, streams, logger);
        this.definitions = new Definitions(server);
        this.logger = logger;
    }

    @Override
    public List<Finding> check(boolean resuming) {
        return new MySqlStartChecks(server, settings).run(resuming);
    }

    @Override
    public List<TableId> tables() {
        List<TableQueries.Listed> captured = tables.captured();
        blocking = captured.stream()
                .filter(table -> !table.hasViews())
                .map(TableQueries.Listed::id)
                .collect(Collectors.toSet());
        Set<TableId> waiting = reader == null ? Set.of() : reader.waiting().keySet();
        return captured.stream()
                .map(TableQueries.Listed::id)
                .filter(id -> !waiting.contains(id) && !(settings.sql().is(Flag.SKIP_UNREADY_TABLES) && isUnready(id)))
                .toList();
    }

    private boolean isUnready(TableId id) {
        TableDef table = tables.definition(id);
        return table != null && !table.isKnown();
    }

    @Override
    public Start<BinlogPosition> begin(boolean afterLoss) {
        long now = server.time();
        String position = settings.sql().startPosition();
        Instant time = settings.sql().startTime();
        if (!streams) {
            return new Start<>(new BinlogPosition(views.now(), MySqlCatalog.EMPTY, List.of(), Bindings.NONE), now);
        } else if (position != null && !afterLoss) {
            return inThePast(search -> search.at(StartPosition.parse(position)), 0);
        } else if (time != null && !afterLoss) {
            return inThePast(search -> search.at(time), time.getEpochSecond() * 1000);
        }
        return new Start<>(definitions.now(), now);
    }

    private Start<BinlogPosition> inThePast(Function<LogSearch, Point> point, long time) {
        try {
            return new Start<>(definitions.inThePast(point.apply(new LogSearch(server))), time);
        } catch (PositionLostException e) {
            throw new CdcException(
                    CdcException.Kind.SET_UP,
                    e.problem(),
                    "start at a point that SHOW BINARY LOGS still covers, or with a snapshot.",
                    e);
        }
    }

    @Override
    public BinlogPosition adopt(BinlogPosition position, List<TableId> adopted) {
        return definitions.adopt(position, adopted);
    }

    @Override
    public long estimateRows(TableId table) {
        return tables.estimateRows(table);
    }

    @Override
    public @Nullable TableView<BinlogPosition> openView(TableId table, @Nullable BinlogPosition known) {
        return views.open(table, known, true);
    }

    @Override
    public @Nullable TableView<BinlogPosition> openLooseView(TableId table, @Nullable BinlogPosition known) {
        return views.open(table, known, false);
    }

    @Override
    public boolean blocksWriters(TableId table) {
        return blocking.contains(table);
    }

    @Override
    public boolean hasReportedUnlogged(long nanoTime) {
        return reader != null && reader.isSettled();
    }

    @Override
    public ViewPoint<BinlogPosition> now() {
        return views.now();
    }

    @Override
    public int compareKeys(String keyOrder, @Nullable Object[] a, @Nullable Object[] b) {
        return keyOrders.computeIfAbsent(keyOrder, MySqlKeyOrder::parse).compare(a, b, server::session);
    }

    @Override
    public Map<String, Collation> collations(TableId table) {
        return tables.collations(table);
    }

    @Override
    public List<String> weights(Collation collation, List<String> texts) {
        return tables.weights(collation.name(), texts);
    }

    @Override
    public LogReader<BinlogPosition> openLog(BinlogPosition position) {
        reader = new BinlogReader(server, position, settings.nextServerId(), settings.sql(), logger);
        return reader;
    }

    @Override
    public void requireHistoryOf(Collection<ViewPoint<BinlogPosition>> views, BinlogPosition position) {
        for (ViewPoint<BinlogPosition> view : views) {
            Point point = (Point) view;
            if (!point.file().server().equals(server.identity())) {
                Resumption.verify(server, point);
            }
        }
    }

    @Override
    public void dropServerObjects() {
        // A binlog reader leaves nothing on the server.
    }

    @Override
    public void abort() {
        connector.abort();
    }

    @Override
    public void close() {
        if (reader != null) {
            reader.close();
        }
        views.close();
        server.disconnect();
        connector.abort();
    }
}
