package io.jetcdc.postgres.internal.stream;

import io.jetcdc.CdcException;
import io.jetcdc.internal.model.row.Absent;
import io.jetcdc.internal.model.row.RowKey;
import io.jetcdc.internal.model.row.Rows;
import io.jetcdc.internal.spi.ConnectionLostException;
import io.jetcdc.postgres.internal.catalog.RowLayout;
import io.jetcdc.postgres.internal.catalog.Types;
import io.jetcdc.postgres.internal.connection.CopyRows;
import io.jetcdc.postgres.internal.connection.Quote;
import io.jetcdc.postgres.internal.connection.Sessions;
import io.jetcdc.postgres.internal.connection.SqlFailure;
import io.jetcdc.postgres.internal.pgoutput.LaterChanges;
import io.jetcdc.postgres.internal.pgoutput.RowReader;
import io.jetcdc.postgres.internal.position.XidSnapshot;
import io.jetcdc.postgres.internal.server.PostgresServerInfo;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads from the table what the log left out of a row: large values that an update did not touch. The table may have
 * moved on, so its value counts only if its row agrees with the logged one in all else, or if the log up to the moment
 * of the query shows that nothing set the value in between. Otherwise a later change of the row is sure to follow.
 */
final class Rereads {
    private static final int MAX_KEYS = 128;
    private static final long MAX_BYTES = 4 << 20;
    private static final int WAIT_MILLIS = 5;

    private final Sessions sessions;
    private final Types types;
    private final ReadAhead ahead;
    private final Runnable keepAlive;
    private final Runnable askForProgress;
    private final Map<RowReader, Batch> batches = new IdentityHashMap<>();
    private @Nullable XidSnapshot visible;

    /** The rows that one query found for some keys; {@code seen} is no later than that query. */
    private static final class Batch {
        final Map<RowKey, @Nullable Object @Nullable []> rows = new HashMap<>();
        final XidSnapshot seen;
        long bytes;
        /** A place in the log after all that the query saw, once it is needed. */
        long lsn;

        Batch(XidSnapshot seen) {
            this.seen = seen;
        }
    }

    Rereads(Sessions sessions, Types types, ReadAhead ahead, Runnable keepAlive, Runnable askForProgress) {
        this.sessions = sessions;
        this.types = types;
        this.ahead = ahead;
        this.keepAlive = keepAlive;
        this.askForProgress = askForProgress;
    }

    /** See {@link Lookups#complete}. */
    boolean complete(RowReader table, @Nullable Object[] row, int xid, long commitLsn) {
        RowKey key = RowKey.of(table.layout.schema, row);
        if (key.values().length == 0 || !Rows.isWhole(key.values())) {
            return false;
        }
        Batch batch = batches.get(table);
        if (batch == null || !batch.rows.containsKey(key) || !batch.seen.saw(xid, commitLsn)) {
            batch = read(table, keys(table, key, batch), awaitVisible(xid, commitLsn));
            if (batch == null) {
                return false;
            }
            if (batches.values().stream()
                            .mapToLong(old -> old.bytes + MAX_BYTES / MAX_KEYS)
                            .sum()
                    > 2 * MAX_BYTES) {
                batches.clear();
            }
            batches.put(table, batch);
        }
        @Nullable Object[] found = batch.rows.get(key);
        if (found == null) {
            return true;
        }
        LaterChanges later = agree(row, found) ? null : ahead.of(table);
        if (later != null && !readUpTo(batch, later, key, found)) {
            return later.isReadable();
        }
        for (int i = 0; i < row.length; i++) {
            if (row[i] == Absent.VALUE && (later == null || !later.setsAfter(ahead.current(), key, i))) {
                row[i] = found[i];
            }
        }
        return true;
    }

    /** Returns a key and those that are about to be needed, as many as the last query's rows suggest will fit. */
    private Set<RowKey> keys(RowReader table, RowKey first, @Nullable Batch last) {
        Set<RowKey> keys = new LinkedHashSet<>(List.of(first));
        if (last != null) {
            int room = (int) Math.min(
                    Math.min(MAX_KEYS, 4L * last.rows.size()), MAX_BYTES * last.rows.size() / (last.bytes + 1));
            boolean more = true;
            while (more && ahead.size() < 4 * room && !ahead.isFull()) {
                more = ahead.extend(0);
            }
            keys.addAll(ahead.of(table).incompleteAfter(ahead.current(), room));
        }
        return keys;
    }

    /** Reads the log ahead up to the row that was found, and tells whether it could. */
    private boolean readUpTo(Batch batch, LaterChanges later, RowKey key, @Nullable Object[] found) {
        while (later.isReadable()) {
            @Nullable Object[] latest = later.latest(key);
            if ((latest != null && agree(latest, found)) || (batch.lsn != 0 && ahead.reached() >= batch.lsn)) {
                return true;
            } else if (ahead.isFull()) {
                return false;
            } else if (batch.lsn == 0) {
                batch.lsn = PostgresServerInfo.now(sessions.shared()).lsn();
                PostgresServerInfo.flushLog(sessions.shared(), batch.lsn);
            } else if (ahead.extend(WAIT_MILLIS)) {
                keepAlive.run();
            } else {
                askForProgress.run();
            }
        }
        return false;
    }

    /** Returns null if the table has changed too much for the query. */
    private @Nullable Batch read(RowReader table, Set<RowKey> keys, XidSnapshot seen) {
        RowLayout layout = table.layout;
        String query = layout.select(IntStream.range(0, layout.types.length).toArray(), table.partitioned)
                + keys.stream().map(key -> equality(layout, key)).collect(Collectors.joining(" OR ", " WHERE ", ""));
        while (true) {
            Batch batch = new Batch(seen);
            RowKey first = keys.iterator().next();
            keys.forEach(key -> batch.rows.put(key, null));
            try {
                sessions.shared().copy(query, line -> {
                    @Nullable Object[] row = CopyRows.parse(line, layout.types);
                    RowKey key = RowKey.of(layout.schema, row);
                    batch.bytes += line.length;
                    if (batch.bytes <= 2 * MAX_BYTES || key.equals(first)) {
                        batch.rows.put(key, row);
                    } else {
                        batch.rows.remove(key);
                    }
                });
                return batch;
            } catch (SqlFailure e) {
                if (e.is(SqlFailure.NOT_ALLOWED)
                        || !(e.isLockWait() || e.is("42", "22", SqlFailure.UNDEFINED_SCHEMA))) {
                    throw e;
                } else if (!e.isLockWait()) {
                    return null;
                }
                keepAlive.run();
            } catch (ConnectionLostException e) {
                throw e;
            } catch (CdcException columnHasAnotherTypeNow) {
                return null;
            }
        }
    }

    // A commit is in the log a moment before queries see it; with a synchronous standby, a long moment.
    private XidSnapshot awaitVisible(int xid, long commitLsn) {
        for (int looks = 0; visible == null || !visible.saw(xid, commitLsn); looks++) {
            if (looks > 2) {
                keepAlive.run();
                sessions.pause();
            }
            visible = PostgresServerInfo.now(sessions.shared()).point();
        }
        return visible;
    }

    private String equality(RowLayout layout, RowKey key) {
        StringJoiner terms = new StringJoiner(" AND ", "(", ")");
        for (int n = 0; n < key.values().length; n++) {
            int index = layout.schema.keyColumn(n);
            Object value = layout.types[index].isMoney() ? Quote.money(key.values()[n]) : key.values()[n];
            Types.Entry type =
                    types.base(sessions.shared(), layout.fields.get(index).typeOid());
            String schema = type != null && type.hasOwnOperators() ? type.schema() : "pg_catalog";
            String cast = type == null || type.schema().equals("pg_catalog") ? "" : "::" + type.name();
            terms.add(layout.quoted(index) + cast + " OPERATOR(" + Quote.name(schema) + ".=) " + Quote.value(value)
                    + cast);
        }
        return terms.toString();
    }

    private static boolean agree(@Nullable Object[] logged, @Nullable Object[] found) {
        return IntStream.range(0, logged.length)
                .allMatch(i -> logged[i] == Absent.VALUE || Rows.sameValue(logged[i], found[i]));
    }
}
