package io.jetcdc.mysql.internal.binlog;

import io.jetcdc.internal.model.row.TableSchema;
import io.jetcdc.mysql.internal.position.Point;
import io.jetcdc.mysql.internal.schema.TableDef;
import io.jetcdc.mysql.internal.server.MySqlServerInfo;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The few transactions that were logged while a view was opened, with what they did to its table. */
public record LogWindow(List<Entry> transactions) {
    private static final long MAX_BYTES = 8 << 20;
    private static final int MAX_CHANGES = 2_000;

    /** A change of one row. */
    @SuppressWarnings("ArrayRecordComponent") // Rows are never changed, and these are not compared.
    public record Change(
            @Nullable Object @Nullable [] before, @Nullable Object @Nullable [] after) {}

    /** A transaction, the point after it, and its changes; null if the window does not show them. */
    public record Entry(String id, Point end, @Nullable List<Change> changes) {}

    /** Reads the log between two offsets, or returns null if that is too much to be worth it. */
    public static @Nullable LogWindow read(
            MySqlServerInfo server, Point from, Point to, TableDef table, TableSchema schema) {
        List<Entry> transactions = new ArrayList<>();
        if (from.includes(to)) {
            return new LogWindow(transactions);
        }
        Decoders decoders = new Decoders(server);
        List<Change> changes = new ArrayList<>();
        int firstChange = 0;
        boolean shown = true;
        long bytes = 0;
        try (LogCursor cursor = LogCursor.scan(server, from)) {
            while (cursor.isInTransaction() || !cursor.point().includes(to)) {
                Event event = cursor.next();
                if (event == null || bytes > MAX_BYTES) {
                    return null;
                }
                bytes += event.size();
                Query query = cursor.query();
                Decoders.Mapped mapped = event.holdsRows() ? decoders.tableOf(event) : null;
                if (event.type() == Event.TABLE_MAP) {
                    decoders.map(event);
                } else if (mapped != null && mapped.id.equals(schema.id())) {
                    shown = shown
                            && changes.size() < MAX_CHANGES
                            && decoders.decoder(mapped, table, schema)
                                    .decode(event, (before, after) -> changes.add(new Change(before, after)));
                } else if (query != null && query.startsWith("XA COMMIT")) {
                    // Its rows were logged when it was prepared.
                    shown = false;
                }
                if (cursor.step() != LogCursor.Step.BETWEEN && !cursor.isInTransaction()) {
                    List<Change> own = cursor.step() == LogCursor.Step.COMMITS
                            ? List.copyOf(changes.subList(firstChange, changes.size()))
                            : List.of();
                    transactions.add(new Entry(cursor.transactionId(), cursor.point(), shown ? own : null));
                    firstChange = changes.size();
                    shown = true;
                }
            }
        }
        return new LogWindow(transactions);
    }
}
