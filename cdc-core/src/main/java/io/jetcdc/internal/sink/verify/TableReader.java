package io.jetcdc.internal.sink.verify;

import com.hazelcast.logging.Logger;
import io.jetcdc.CdcException;
import io.jetcdc.internal.capture.ShortViews;
import io.jetcdc.internal.capture.SideConnection;
import io.jetcdc.internal.capture.SqlCapture;
import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.internal.model.row.TableSchema;
import io.jetcdc.internal.spi.Database;
import io.jetcdc.internal.spi.Reconnects;
import io.jetcdc.internal.spi.TableView;
import io.jetcdc.internal.spi.ViewPoint;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads tables for a comparison, and after a lost connection goes on behind the last row. Any stall of
 * {@link TableView#IDLE_LIMIT} loses it.
 */
public final class TableReader implements AutoCloseable {
    /** Somebody waits for the result, and after these six seconds should learn that the server is away. */
    private static final int MAX_ATTEMPTS = 6;

    private final Reconnects reconnects = new Reconnects(Logger.getLogger(TableReader.class), MAX_ATTEMPTS);
    private final SideConnection database;

    /** Connects, or fails at once. */
    public TableReader(SqlCapture<?> capture) {
        database = new SideConnection(capture, reconnects);
        database.get();
    }

    public List<TableId> tables() {
        return database.retry(Database::tables);
    }

    long estimateRows(TableId table) {
        return database.retry(server -> server.estimateRows(table));
    }

    /** Returns null if the table does not exist. One view is open at a time. */
    public @Nullable TableView<?> open(TableId table) {
        return database.retry(server -> {
            TableView<?> first = ShortViews.open(server, table, null);
            return first == null ? null : new ResumingView(server, first);
        });
    }

    @Override
    public void close() {
        database.close();
    }

    private final class ResumingView implements TableView<Object> {
        private final TableSchema schema;
        private final @Nullable String keyOrder;
        private Database<?> openedIn;
        private TableView<?> view;
        private @Nullable Object @Nullable [] lastRow;
        private int rowsRead;

        ResumingView(Database<?> openedIn, TableView<?> view) {
            this.openedIn = openedIn;
            this.view = view;
            this.schema = view.schema();
            this.keyOrder = view.keyOrder();
        }

        @Override
        public TableSchema schema() {
            return schema;
        }

        @Override
        public ViewPoint<Object> point() {
            throw new UnsupportedOperationException("A comparison reads at no single point");
        }

        @Override
        public @Nullable String keyOrder() {
            return keyOrder;
        }

        @Override
        public @Nullable Object @Nullable [] nthKey(@Nullable Object @Nullable [] after, long n) {
            return database.retry(server -> viewIn(server).nthKey(after, n));
        }

        @Override
        public void read(
                @Nullable Object @Nullable [] after,
                @Nullable Object @Nullable [] upTo,
                int limit,
                Consumer<@Nullable Object[]> rows) {
            lastRow = null;
            rowsRead = 0;
            database.retry(server -> {
                if (lastRow != null && keyOrder == null) {
                    throw interrupted("lost its connection, and has no key to go on from");
                }
                viewIn(server).read(lastRow == null ? after : schema.keyOf(lastRow), upTo, limit - rowsRead, row -> {
                    rows.accept(row);
                    lastRow = row;
                    rowsRead++;
                    reconnects.succeeded();
                });
                return true;
            });
        }

        @Override
        public void close() {
            view.close();
        }

        @SuppressWarnings("ReferenceEquality")
        private TableView<?> viewIn(Database<?> server) {
            if (server != openedIn) {
                view.close();
                TableView<?> next = ShortViews.open(server, schema.id(), null);
                view = next == null ? view : next;
                if (next == null || !next.schema().equals(schema) || !Objects.equals(next.keyOrder(), keyOrder)) {
                    throw interrupted("met DDL");
                }
                openedIn = server;
            }
            return view;
        }

        private CdcException interrupted(String how) {
            return new CdcException(
                    CdcException.Kind.CONNECTION, "The read of " + schema.id() + " " + how + ".", "verify again.");
        }
    }
}
