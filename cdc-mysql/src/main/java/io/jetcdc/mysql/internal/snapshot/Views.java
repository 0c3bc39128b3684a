package io.jetcdc.mysql.internal.snapshot;

import com.hazelcast.logging.ILogger;
import io.jetcdc.CdcException;
import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.internal.spi.SpooledView;
import io.jetcdc.internal.spi.TableFilter;
import io.jetcdc.internal.spi.TableView;
import io.jetcdc.mysql.internal.binlog.LogSearch;
import io.jetcdc.mysql.internal.position.BinlogPosition;
import io.jetcdc.mysql.internal.position.Gtids;
import io.jetcdc.mysql.internal.position.Point;
import io.jetcdc.mysql.internal.schema.ColumnDef;
import io.jetcdc.mysql.internal.schema.MySqlExclusions;
import io.jetcdc.mysql.internal.schema.TableDef;
import io.jetcdc.mysql.internal.server.MySqlServerInfo;
import io.jetcdc.mysql.internal.server.TableQueries;
import io.jetcdc.mysql.internal.wire.MySqlSession;
import io.jetcdc.mysql.internal.wire.ServerError;
import io.jetcdc.mysql.internal.wire.SqlText;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Opens views, whose place in the binlog is exact unless they are loose. The table's metadata lock is taken first and the rows are fixed after
 * it, so that no DDL can fall between the definition and the rows.
 */
public final class Views {
    private static final int DEFINITION_CHANGED = 1412;
    private static final int TABLESPACE_DISCARDED = 1814;
    private static final int COMMIT_LOOKS = 100;
    private static final int ATTEMPTS_WITHOUT_LOCK = 10;
    private static final int LOCK_PATIENCE_MILLIS = 300;
    private static final int QUIET_ATTEMPTS = 20;
    private static final long WARN_NANOS = TimeUnit.SECONDS.toNanos(30);

    private final MySqlServerInfo server;
    private final TableQueries tables;

    private final boolean needsPoints;
    private final ILogger logger;
    private @Nullable MySqlSession session;

    /** Without {@code needsPoints}, no log follows, and so no lock or right on the binlog is needed. */
    public Views(MySqlServerInfo server, boolean needsPoints, ILogger logger) {
        this.server = server;
        this.tables = new TableQueries(server);

        this.needsPoints = needsPoints;
        this.logger = logger;
    }

    /** Returns the end of the log, or a stand-in for a source that reads none. */
    public Point now() {
        return needsPoints ? server.end() : new Point(server.file("none.0"), 0, null);
    }

    public @Nullable TableView<BinlogPosition> open(TableId id, @Nullable BinlogPosition known, boolean exact) {
        long since = System.nanoTime();
        long warned = since;
        for (int attempt = 0; ; attempt++) {
            TableQueries.Listed listed = tables.find(id);
            if (listed == null
                    && Objects.requireNonNullElse(tables.definition(id), TableDef.SEQUENCE)
                            .isDenied()) {
                // A table that the user has no right on is not listed, and must not count as empty.
                throw new CdcException(TableDef.DENIED.refusal(id).toString());
            } else if (listed == null || listed.sequence()) {
                return null;
            }
            try {
                session().expireWhenIdle();
                TableView<BinlogPosition> view = listed.hasViews()
                        ? withTransaction(id, known, exact, attempt)
                        : withoutTransaction(id, known, exact, attempt);
                if (view != null) {
                    return view;
                }
            } catch (ServerError e) {
                if (e.code() == TABLESPACE_DISCARDED) {
                    release(true);
                    return null;
                }
                if (!e.isLockConflict() && !e.isNoSuchTable() && e.code() != DEFINITION_CHANGED) {
                    throw new CdcException(
                            CdcException.Kind.SET_UP,
                            "The table " + id + " cannot be read: " + e.getMessage(),
                            "GRANT SELECT ON " + SqlText.name(id.database()) + ".* to the user.",
                            e);
                }
            }
            release(true);
            // Lets the application's writes catch up. Closing the connection ends the wait.
            session().query("DO SLEEP(" + Math.min(attempt * attempt, 100) * 0.005 + ")");
            if (System.nanoTime() - warned > WARN_NANOS) {
                warned = System.nanoTime();
                logger.warning(
                        "The snapshot still waits for a moment in which " + id
                                + " can be read. Look for DDL, or a commit that waits"
                                + " for a replica. A table that has no key and is written without a pause needs GRANT LOCK TABLES.");
            }
        }
    }

    private @Nullable MySqlView withTransaction(
            TableId id, @Nullable BinlogPosition known, boolean exact, int attempt) {
        if (!needsPoints) {
            return view(id, known, held(id, () -> {
                start(id);
                return now();
            }));
        } else if (server.isMariaDb()) {
            return view(id, known, startOnMariaDb(id, exact));
        } else if (exact && attempt >= ATTEMPTS_WITHOUT_LOCK && attempt % 2 == 0 && tables.mayLock(id.database())) {
            return view(id, known, startUnderLock(id));
        }
        ViewMarks marks = held(id, () -> new ViewMarks(server, exact, attempt, () -> start(id)));
        TableDef table = tables.definition(session(), id);
        if (table == null) {
            return null;
        }
        MySqlView view = view(id, table, known, this::now, true);
        Point point = marks.locate(view, table);
        if (point == null) {
            return null;
        }
        view.placeAt(point, exact);
        return view;
    }

    /** Each query of such a table sees the present, and locks it only while it runs. */
    private @Nullable TableView<BinlogPosition> withoutTransaction(
            TableId id, @Nullable BinlogPosition known, boolean exact, int attempt) {
        if (!exact || !needsPoints) {
            hold(session(), id);
            TableDef table = tables.definition(session(), id);
            return table != null && (!needsPoints || server.isMariaDb() || awaitCommits() || attempt > QUIET_ATTEMPTS)
                    ? view(id, table, known, () -> now().withoutGtids(), false)
                    : null;
        }
        boolean locks = tables.mayLock(id.database());
        if (!locks && attempt > QUIET_ATTEMPTS) {
            throw new CdcException(
                    CdcException.Kind.SET_UP,
                    "The table " + id + " has neither transactions nor a key to read it by, and the server is"
                            + " never idle.",
                    "GRANT LOCK TABLES ON " + SqlText.name(id.database()) + ".* to the user, or add a primary key.");
        }
        session().query(locks ? "LOCK TABLES " + SqlText.name(id) + " READ" : "DO 0");
        Point before = now().withoutGtids();
        MySqlView view = view(id, known, before);
        TableView<BinlogPosition> rows = view == null ? null : SpooledView.of(view, () -> {});
        if (rows != null && !locks && !before.equals(now().withoutGtids())) {
            rows.close();
            return null;
        }
        return rows;
    }

    private @Nullable MySqlView view(TableId id, @Nullable BinlogPosition known, @Nullable Point point) {
        TableDef table = point == null ? null : tables.definition(session(), id);
        return table == null ? null : view(id, table, known, () -> Objects.requireNonNull(point), true);
    }

    private MySqlView view(
            TableId id, TableDef table, @Nullable BinlogPosition known, Supplier<Point> point, boolean consistent) {
        return new MySqlView(
                server,
                session(),
                id,
                withExclusions(id, table.requireKnown(id), known),
                point,
                () -> !consistent || hasYielded(id, table),
                this::release);
    }

    /** Nothing shows a user without rights who waits for a lock. But this frees the table's, and keeps the read. */
    private boolean hasYielded(TableId id, TableDef table) {
        try {
            session().query("ROLLBACK TO SAVEPOINT opened");
            session().query(readOne(id, 1));
            return !table.equals(tables.definition(session(), id));
        } catch (ServerError e) {
            return true;
        }
    }

    /** The view may lie beyond a renaming of an excluded column that the source has not yet read in the log. */
    private TableDef withExclusions(TableId id, TableDef table, @Nullable BinlogPosition known) {
        TableFilter filter = server.scope().filter();
        TableDef earlier = known == null ? null : known.catalog().tables().get(id);
        if (known == null || earlier == null || !MySqlExclusions.hasAny(id, earlier, filter)) {
            return table;
        }
        if (names(earlier).equals(names(table))) {
            return MySqlExclusions.copied(earlier, table);
        }
        TableDef followed =
                new LogSearch(server).definitionsAfter(known).tables().get(id);
        return followed != null
                        && followed.isKnown()
                        && names(followed).equals(names(table))
                        && MySqlExclusions.hasAny(id, followed, filter)
                ? MySqlExclusions.copied(followed, table)
                : MySqlExclusions.inherited(id, earlier, table, filter);
    }

    private static List<String> names(TableDef table) {
        return table.columns().stream().map(ColumnDef::name).toList();
    }

    /** Tells whether all that was logged before the call has become visible, waiting briefly for that. */
    private boolean awaitCommits() {
        return IntStream.range(0, COMMIT_LOOKS).anyMatch(look -> server.uncommitted() == 0);
    }

    private @Nullable Point startOnMariaDb(TableId id, boolean exact) {
        Point logged = server.end().withoutGtids();
        Point point = held(id, () -> {
            Point started = server.startSnapshot(session());
            takeOver(id);
            return started;
        });
        if (!point.includes(logged)) {
            // A commit is logged before it is visible, and with a semi-synchronous replica long before.
            return null;
        }
        Point end = server.end();
        if (!exact || end.fileAndOffset().equals(point.fileAndOffset())) {
            return end;
        }
        // This reads the file up to the offset.
        String gtids = server.session()
                .value("SELECT IFNULL(BINLOG_GTID_POS("
                        + SqlText.literal(point.file().name()) + ", " + point.offset() + "), '?')");
        return new Point(point.file(), point.offset(), gtids.equals("?") ? null : Gtids.parse(gtids, true));
    }

    /** The last resort, for a table whose rows cannot tell a view's place. The lock is given up if it does not come soon. */
    private @Nullable Point startUnderLock(TableId id) {
        MySqlSession locker = server.session();
        String connection = locker.value("SELECT CONNECTION_ID()");
        locker.expireWhenIdle();
        locker.send("LOCK TABLES " + SqlText.name(id) + " READ");
        // The server's own timeout cannot be less than a second.
        boolean late = !locker.packets().ready(LOCK_PATIENCE_MILLIS);
        if (late) {
            session().query("KILL QUERY " + Long.parseLong(connection));
        }
        try {
            locker.result();
            if (late) {
                return null;
            }
            start(id);
            return server.end();
        } catch (ServerError e) {
            if (e.isAccessDenied()) {
                // The lock takes SELECT on the whole table.
                return null;
            }
            throw e;
        } finally {
            locker.reset();
        }
    }

    /** A transaction's start fixes its rows, so another connection holds the table against DDL until then. */
    private <T> T held(TableId id, Supplier<T> start) {
        MySqlSession holder = server.session();
        holder.expireWhenIdle();
        try {
            hold(holder, id);
            return start.get();
        } finally {
            holder.reset();
        }
    }

    private void start(TableId id) {
        session().query("START TRANSACTION WITH CONSISTENT SNAPSHOT, READ ONLY");
        takeOver(id);
    }

    private void takeOver(TableId id) {
        session().query("SAVEPOINT opened");
        session().query((server.isMariaDb() ? "SET STATEMENT lock_wait_timeout = 0 FOR " : "") + readOne(id, 1));
    }

    /** Starts a transaction that has the table's metadata lock and has read nothing yet. */
    private static void hold(MySqlSession session, TableId id) {
        session.query("START TRANSACTION READ ONLY");
        session.query(readOne(id, 0));
    }

    private static String readOne(TableId id, int limit) {
        return "SELECT 1 FROM " + SqlText.name(id) + " LIMIT " + limit;
    }

    private MySqlSession session() {
        if (session == null) {
            session = server.newReader();
        }
        return session;
    }

    private void release(boolean reusable) {
        try {
            if (reusable && session != null) {
                session.reset();
                return;
            }
        } catch (CdcException ignored) {
            // Closing the connection ends the transaction too.
        }
        close();
    }

    public void close() {
        if (session != null) {
            session.close();
            session = null;
        }
    }
}
