package io.jetcdc.postgres.internal.snapshot;

import io.jetcdc.CdcException;
import io.jetcdc.internal.model.pgtypes.PgType;
import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.internal.model.row.TableSchema;
import io.jetcdc.internal.spi.TableView;
import io.jetcdc.postgres.internal.catalog.CatalogTable;
import io.jetcdc.postgres.internal.catalog.PostgresCatalog;
import io.jetcdc.postgres.internal.catalog.PostgresExclusions;
import io.jetcdc.postgres.internal.catalog.RowLayout;
import io.jetcdc.postgres.internal.connection.CopyRows;
import io.jetcdc.postgres.internal.connection.PostgresSession;
import io.jetcdc.postgres.internal.connection.PostgresSettings;
import io.jetcdc.postgres.internal.connection.Quote;
import io.jetcdc.postgres.internal.connection.Sessions;
import io.jetcdc.postgres.internal.connection.SqlFailure;
import io.jetcdc.postgres.internal.position.KnownTable;
import io.jetcdc.postgres.internal.position.WalPosition;
import io.jetcdc.postgres.internal.position.XidSnapshot;
import io.jetcdc.postgres.internal.server.PostgresServerInfo;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A table in a repeatable-read transaction, read with COPY. */
public final class PostgresView implements TableView<WalPosition> {
    private final Sessions sessions;
    private final PostgresSession session;
    private final XidSnapshot point;
    private final RowLayout layout;
    private final boolean partitioned;
    private final @Nullable PostgresKeyOrder order;
    private boolean closed;

    private PostgresView(
            Sessions sessions,
            PostgresSession session,
            XidSnapshot point,
            RowLayout layout,
            boolean partitioned,
            @Nullable PostgresKeyOrder order) {
        this.sessions = sessions;
        this.session = session;
        this.point = point;
        this.layout = layout;
        this.partitioned = partitioned;
        this.order = order;
    }

    /**
     * Returns null if there is no such table.
     *
     * @param whileLocked runs between attempts
     */
    public static @Nullable PostgresView open(
            PostgresSettings settings,
            Sessions sessions,
            PostgresCatalog catalog,
            TableId id,
            Map<Integer, KnownTable> known,
            Runnable whileLocked) {
        boolean mayLock = true;
        while (true) {
            PostgresSession session = sessions.take();
            PostgresView view = null;
            try {
                String replayed = settings.streams() ? PostgresServerInfo.replayed(session) : null;
                begin(sessions, session, id, mayLock);
                XidSnapshot point = (settings.streams()
                                ? PostgresServerInfo.now(session)
                                : PostgresServerInfo.withoutLog(session))
                        .point();
                // A standby does not show which transactions a snapshot lacks. It sees the log up to where replay
                // rests.
                if (replayed == null || PostgresServerInfo.hasRested(session, replayed)) {
                    view = describe(settings, sessions, session, catalog, id, known, point);
                    return view;
                }
            } catch (SqlFailure e) {
                if (e.isMissingTable()) {
                    return null;
                } else if (mayLock && e.is(SqlFailure.NOT_ALLOWED)) {
                    mayLock = false;
                } else if (!e.isLockWait()) {
                    throw e;
                }
            } finally {
                if (view == null) {
                    release(sessions, session);
                }
            }
            whileLocked.run();
        }
    }

    /** The lock comes before the snapshot: to an older snapshot, a truncated or rewritten table looks empty. */
    private static void begin(Sessions sessions, PostgresSession session, TableId id, boolean mayLock) {
        String begin = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; ";
        if (mayLock) {
            session.execute(begin + "LOCK TABLE " + Quote.table(id) + " IN ACCESS SHARE MODE");
            return;
        }
        // With column grants only a query can take the lock, after its snapshot. So another session holds it meanwhile.
        String query = begin + "SELECT FROM " + Quote.table(id) + " LIMIT 0";
        PostgresSession holder = sessions.shared();
        try {
            holder.execute(query);
            session.execute(query);
        } finally {
            holder.execute("ROLLBACK");
        }
    }

    private static @Nullable PostgresView describe(
            PostgresSettings settings,
            Sessions sessions,
            PostgresSession session,
            PostgresCatalog catalog,
            TableId id,
            Map<Integer, KnownTable> known,
            XidSnapshot point) {
        CatalogTable table = catalog.describe(session, id);
        if (table == null) {
            return null;
        }
        RowLayout layout = catalog.layout(session, table, PostgresExclusions.of(settings.filter(), table, known));
        PostgresKeyOrder order =
                layout.schema.keySize() == 0 ? null : PostgresKeyOrder.of(session, catalog.types(), table);
        return new PostgresView(sessions, session, point, layout, table.root().isPartitioned(), order);
    }

    @Override
    public TableSchema schema() {
        return layout.schema;
    }

    @Override
    public XidSnapshot point() {
        return point;
    }

    @Override
    public @Nullable String keyOrder() {
        return order == null ? null : order.text();
    }

    @Override
    public @Nullable Object @Nullable [] nthKey(@Nullable Object @Nullable [] after, long n) {
        int[] key = layout.keyIndexes();
        List<@Nullable Object[]> found = new ArrayList<>();
        copy(key, range(after, null) + " OFFSET " + (n - 1) + " LIMIT 1", found::add);
        return found.isEmpty() ? null : found.get(0);
    }

    @Override
    public void read(
            @Nullable Object @Nullable [] after,
            @Nullable Object @Nullable [] upTo,
            int limit,
            Consumer<@Nullable Object[]> rows) {
        copy(
                IntStream.range(0, layout.types.length).toArray(),
                order == null ? "" : range(after, upTo) + " LIMIT " + limit,
                rows);
    }

    @Override
    public boolean isInTheWay() {
        return session.one("""
            WITH locks AS MATERIALIZED (SELECT * FROM pg_locks WHERE locktype = 'relation')
            SELECT EXISTS (SELECT FROM locks ours JOIN locks theirs USING (database, relation)
                           WHERE ours.pid = pg_backend_pid() AND NOT theirs.granted)""", row -> row.getBoolean(1));
    }

    /** Tells whether a crash of the server cannot take back what the view sees. */
    public boolean isDurable() {
        return PostgresServerInfo.isFlushed(session, point.lsn());
    }

    @Override
    public void close() {
        if (!closed) {
            closed = true;
            release(sessions, session);
        }
    }

    private void copy(int[] columns, String clauses, Consumer<@Nullable Object[]> rows) {
        PgType[] types = layout.typesOf(columns);
        session.copy(layout.select(columns, partitioned) + clauses, line -> rows.accept(CopyRows.parse(line, types)));
    }

    private String range(@Nullable Object @Nullable [] after, @Nullable Object @Nullable [] upTo) {
        PostgresKeyOrder known = Objects.requireNonNull(order, "the table has no key order");
        String key = Arrays.stream(layout.keyIndexes()).mapToObj(layout::quoted).collect(Collectors.joining(", "));
        return " WHERE true" + (after == null ? "" : " AND (" + key + ") > " + known.sql(after))
                + (upTo == null ? "" : " AND (" + key + ") <= " + known.sql(upTo))
                + " ORDER BY " + key;
    }

    private static void release(Sessions sessions, PostgresSession session) {
        try {
            if (!session.isClosed()) {
                session.execute("ROLLBACK");
                sessions.giveBack(session);
            }
        } catch (CdcException e) {
            session.abort();
        }
    }
}
