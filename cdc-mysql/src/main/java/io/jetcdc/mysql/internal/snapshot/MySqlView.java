package io.jetcdc.mysql.internal.snapshot;

import io.jetcdc.CdcException;
import io.jetcdc.internal.model.row.RowKey;
import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.internal.model.row.TableSchema;
import io.jetcdc.internal.spi.ConnectionLostException;
import io.jetcdc.internal.spi.TableFilter;
import io.jetcdc.internal.spi.TableView;
import io.jetcdc.internal.spi.ViewPoint;
import io.jetcdc.mysql.internal.position.BinlogPosition;
import io.jetcdc.mysql.internal.position.Point;
import io.jetcdc.mysql.internal.schema.ColumnDef;
import io.jetcdc.mysql.internal.schema.TableDef;
import io.jetcdc.mysql.internal.schema.UniqueKey;
import io.jetcdc.mysql.internal.server.MySqlServerInfo;
import io.jetcdc.mysql.internal.value.QueryValues;
import io.jetcdc.mysql.internal.wire.Bytes;
import io.jetcdc.mysql.internal.wire.MySqlSession;
import io.jetcdc.mysql.internal.wire.ServerError;
import io.jetcdc.mysql.internal.wire.SqlText;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One table in an open transaction. It is read in pages, each of which is off the wire before the pipeline gets any of it. */
final class MySqlView implements TableView<BinlogPosition> {
    private static final int PAGE_BYTES = 1 << 20;
    private static final int FIRST_PAGE_ROWS = 1000;

    private final MySqlServerInfo server;
    private final MySqlSession session;
    private final TableSchema schema;
    private final UniqueKey index;
    private final List<ColumnDef> key;
    private final BooleanSupplier yielded;
    private final List<ColumnDef> columns;
    private final @Nullable MySqlKeyOrder order;
    private Supplier<Point> point;
    private final Consumer<Boolean> onClose;
    private int pageRows = FIRST_PAGE_ROWS;
    private boolean midQuery;
    private boolean closed;
    private boolean lasting = true;

    /**
     * Takes a session in which the view is open.
     *
     * @param yielded lets go of the table's lock for a moment, and tells whether DDL has used that
     * @param onClose learns whether the session can be used again
     */
    MySqlView(
            MySqlServerInfo server,
            MySqlSession session,
            TableId id,
            TableDef table,
            Supplier<Point> point,
            BooleanSupplier yielded,
            Consumer<Boolean> onClose) {
        TableFilter filter = server.scope().filter();
        this.server = server;
        this.session = session;
        this.schema = table.schema(id, filter);
        this.index = table.recordKey(id, filter);
        this.key = table.keyColumns(id, filter);
        this.yielded = yielded;
        this.columns = table.captured(id, filter);
        this.order = MySqlKeyOrder.of(session, id, index.name(), key);
        this.point = point;
        this.onClose = onClose;
    }

    @Override
    public TableSchema schema() {
        return schema;
    }

    @Override
    public ViewPoint<BinlogPosition> point() {
        return point.get();
    }

    @Override
    public @Nullable String keyOrder() {
        return order == null ? null : order.text(index.columns());
    }

    @Override
    public @Nullable Object @Nullable [] nthKey(@Nullable Object @Nullable [] after, long n) {

        List<@Nullable Object[]> found = new ArrayList<>();
        Function<Bytes, @Nullable Object[]> reader = QueryValues.rowReader(key);
        stream(select(key) + range(after, null) + " LIMIT 1 OFFSET " + (n - 1), row -> found.add(reader.apply(row)));
        return found.isEmpty() ? null : found.get(0);
    }

    @Override
    public void read(
            @Nullable Object @Nullable [] after,
            @Nullable Object @Nullable [] upTo,
            int limit,
            Consumer<@Nullable Object[]> rows) {
        Function<Bytes, @Nullable Object[]> reader = QueryValues.rowReader(columns);
        if (order == null) {
            stream(select(columns), row -> rows.accept(reader.apply(row)));
            return;
        }
        @Nullable Object[] from = after;
        for (int left = limit; left > 0; ) {
            int wanted = Math.min(left, pageRows);
            Page page = new Page(reader, rows);
            stream(select(columns) + range(from, upTo) + " LIMIT " + wanted, page);
            if (page.count == wanted && lasting) {
                // The connection that opened the view is worth keeping only if another view follows soon.
                server.disconnect();
            }
            page.handOn();
            if (page.count < wanted) {
                return;
            }
            left -= wanted;
            from = schema.keyOf(page.last);
            pageRows = (int) Math.max(1, Math.min(PAGE_BYTES / 64, (long) PAGE_BYTES * page.count / page.bytes));
        }
    }

    @Override
    public boolean isInTheWay() {
        return yielded.getAsBoolean();
    }

    void placeAt(Point fixed, boolean exact) {
        lasting = exact;
        point = () -> fixed;
    }

    /** Returns the rows of those keys that exist. */
    Map<RowKey, @Nullable Object[]> rowsOf(Set<RowKey> keys) {
        Map<RowKey, @Nullable Object[]> found = new HashMap<>();
        if (!keys.isEmpty()) {
            Function<Bytes, @Nullable Object[]> reader = QueryValues.rowReader(columns);
            String anyKey = keys.stream()
                    .map(wanted -> Objects.requireNonNull(order).equal(index.columns(), wanted.values()))
                    .collect(Collectors.joining(" OR "));
            stream(select(columns) + " FORCE INDEX (" + SqlText.name(index.name()) + ") WHERE " + anyKey, bytes -> {
                @Nullable Object[] row = reader.apply(bytes);
                found.put(RowKey.of(schema, row), row);
            });
        }
        return found;
    }

    private void stream(String sql, Consumer<Bytes> rows) {
        midQuery = true;
        try {
            session.stream(sql, rows);
        } catch (ServerError e) {
            if (e.isLockConflict()) {
                throw new ConnectionLostException("Reading " + schema.id() + " was interrupted: " + e.getMessage(), e);
            }
            throw e.isAccessDenied()
                    ? new CdcException(TableDef.DENIED.refusal(schema.id()) + " " + e.getMessage(), e)
                    : e;
        }
        midQuery = false;
    }

    private String select(List<ColumnDef> wanted) {
        String list = wanted.stream().map(column -> SqlText.name(column.name())).collect(Collectors.joining(", "));
        return "SELECT " + (list.isEmpty() ? "1" : list) + " FROM " + SqlText.name(schema.id());
    }

    private String range(@Nullable Object @Nullable [] after, @Nullable Object @Nullable [] upTo) {
        MySqlKeyOrder known = Objects.requireNonNull(order);
        return " FORCE INDEX (" + SqlText.name(index.name()) + ") WHERE "
                + (after == null ? "TRUE" : known.bound(index.columns(), after, true))
                + (upTo == null ? "" : " AND " + known.bound(index.columns(), upTo, false))
                + index.columns().stream().map(SqlText::name).collect(Collectors.joining(", ", " ORDER BY ", ""));
    }

    @Override
    public void close() {
        if (!closed) {
            closed = true;
            onClose.accept(!midQuery);
        }
    }

    private static final class Page implements Consumer<Bytes> {
        private final Function<Bytes, @Nullable Object[]> reader;
        private final Consumer<@Nullable Object[]> consumer;
        private final List<@Nullable Object[]> rows = new ArrayList<>();
        private @Nullable Object[] last = new Object[0];
        private int count;
        private long bytes;

        Page(Function<Bytes, @Nullable Object[]> reader, Consumer<@Nullable Object[]> consumer) {
            this.reader = reader;
            this.consumer = consumer;
        }

        @Override
        public void accept(Bytes row) {
            bytes += row.remaining();
            count++;
            last = reader.apply(row);
            rows.add(last);
            // Rows far larger than those before them must not fill the heap.
            if (bytes > 4L * PAGE_BYTES) {
                handOn();
            }
        }

        void handOn() {
            rows.forEach(consumer);
            rows.clear();
        }
    }
}
