package io.jetcdc.mysql.internal.snapshot;

import io.jetcdc.internal.model.row.RowKey;
import io.jetcdc.internal.model.row.Rows;
import io.jetcdc.internal.model.row.TableSchema;
import io.jetcdc.mysql.internal.binlog.LogWindow;
import io.jetcdc.mysql.internal.position.Gtids;
import io.jetcdc.mysql.internal.position.Point;
import io.jetcdc.mysql.internal.schema.TableDef;
import io.jetcdc.mysql.internal.server.MySqlServerInfo;
import io.jetcdc.mysql.internal.wire.SqlText;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds a view's place in MySQL's binlog without a lock. The view has seen all before a low mark and nothing after a high
 * one, and as commits become visible in the order of the log, some prefix of what lies between. Reading the keys that
 * changed there through the view shows which.
 */
final class ViewMarks {
    private static final long PATIENCE_NANOS = TimeUnit.MILLISECONDS.toNanos(15);

    private final MySqlServerInfo server;
    private final boolean exact;
    private final Point low;
    private final Point counted;
    private final long committing;
    private final @Nullable Gtids executed;
    private final Point high;

    /**
     * Opens the view between the marks. The end of the log is a low mark once the commits under way are over: when the
     * server counts none, or no more than have been logged since.
     */
    ViewMarks(MySqlServerInfo server, boolean exact, int attempt, Runnable openView) {
        this.server = server;
        this.exact = exact;
        long start = System.nanoTime();
        Point first = server.end();
        Point last = first;
        long count = count();
        while (count > 0 && System.nanoTime() - start < PATIENCE_NANOS * Math.min(1 + attempt, 20)) {
            server.session().query("DO SLEEP(0.001)");
            last = server.end();
            count = count();
        }
        low = (count == 0 ? last : first).withoutGtids();
        counted = last.withoutGtids();
        committing = count;
        executed = exact && server.hasGtids() ? server.end().gtids() : null;
        openView.run();
        // A GTID joins the server's set a moment after reads see its transaction, so only the offset bounds a read.
        high = server.end().withoutGtids();
    }

    /** Returns the view's point, or null if it cannot be told and another view must be tried. */
    @Nullable
    Point locate(MySqlView view, TableDef table) {
        if (!exact && committing == 0) {
            return high;
        }
        LogWindow window = LogWindow.read(server, low, high, table, view.schema());
        if (window == null
                || window.transactions().stream()
                                .filter(logged -> counted.includes(logged.end()))
                                .count()
                        < committing) {
            return null;
        } else if (!exact) {
            return high;
        }
        List<LogWindow.Entry> all = window.transactions();
        int seen = seenPrefix(view, all);
        if (seen < 0) {
            return null;
        }
        Point end = seen == 0 ? low : all.get(seen - 1).end();
        return new Point(end.file(), end.offset(), gtids(all.subList(0, seen), all.subList(seen, all.size())));
    }

    private long count() {
        return exact ? server.committing() : server.uncommitted();
    }

    /**
     * Returns the length of the shortest prefix that leaves the rows as the view has them, or -1. A longer one might hide
     * a cascade, which the log does not show.
     */
    private static int seenPrefix(MySqlView view, List<LogWindow.Entry> transactions) {
        TableSchema schema = view.schema();
        Map<RowKey, @Nullable Object @Nullable []> rows = new HashMap<>();
        for (int i = transactions.size() - 1; i >= 0; i--) {
            List<LogWindow.Change> changes = transactions.get(i).changes();
            if (changes == null || (!changes.isEmpty() && view.keyOrder() == null)) {
                return -1;
            }
            for (int n = changes.size() - 1; n >= 0; n--) {
                replace(rows, schema, changes.get(n).after(), changes.get(n).before());
            }
        }
        Map<RowKey, @Nullable Object[]> found = view.rowsOf(rows.keySet());
        for (int seen = 0; ; seen++) {
            if (rows.entrySet().stream().allMatch(row -> Rows.sameValue(row.getValue(), found.get(row.getKey())))) {
                return seen;
            } else if (seen == transactions.size()) {
                return -1;
            }
            Objects.requireNonNull(transactions.get(seen).changes())
                    .forEach(change -> replace(rows, schema, change.before(), change.after()));
        }
    }

    private static void replace(
            Map<RowKey, @Nullable Object @Nullable []> rows,
            TableSchema schema,
            @Nullable Object @Nullable [] old,
            @Nullable Object @Nullable [] next) {
        if (old != null) {
            rows.put(RowKey.of(schema, old), null);
        }
        if (next != null) {
            rows.put(RowKey.of(schema, next), next);
        }
    }

    private @Nullable Gtids gtids(List<LogWindow.Entry> seen, List<LogWindow.Entry> unseen) {
        if (executed == null || (seen.isEmpty() && unseen.isEmpty())) {
            return executed;
        }
        String with = Stream.concat(
                        Stream.of(executed.toString()), seen.stream().map(LogWindow.Entry::id))
                .collect(Collectors.joining(","));
        String without = unseen.stream().map(LogWindow.Entry::id).collect(Collectors.joining(","));
        return Gtids.parse(
                server.session()
                        .value("SELECT GTID_SUBTRACT(" + SqlText.literal(with) + ", " + SqlText.literal(without) + ")"),
                false);
    }
}
