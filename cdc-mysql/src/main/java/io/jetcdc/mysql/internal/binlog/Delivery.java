package io.jetcdc.mysql.internal.binlog;

import io.jetcdc.CdcException;
import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.internal.model.row.TableSchema;
import io.jetcdc.internal.spi.LogListener;
import io.jetcdc.internal.spi.RefreshCause;
import io.jetcdc.internal.spi.Transaction;
import io.jetcdc.mysql.internal.cascade.Cascades;
import io.jetcdc.mysql.internal.position.Bindings;
import io.jetcdc.mysql.internal.position.BinlogPosition;
import io.jetcdc.mysql.internal.position.Pending;
import io.jetcdc.mysql.internal.schema.MySqlCatalog;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Tells the listener of one transaction at a time, which it begins only if there is something to tell. */
final class Delivery implements Cascades.Output {
    private final LogCursor cursor;
    private final boolean refreshOnGaps;
    private final Set<TableId> written = new HashSet<>();
    private @Nullable LogListener<BinlogPosition> listener;
    private BinlogPosition position;
    private MySqlCatalog catalog;
    private Bindings bindings;
    private @Nullable String request;
    private @Nullable String reportedRequest;
    private @Nullable String shownId;
    private boolean begun;
    private @Nullable TableId lastWritten;

    Delivery(LogCursor cursor, BinlogPosition position, boolean refreshOnGaps) {
        this.cursor = cursor;
        this.position = position;
        this.catalog = position.catalog();
        this.bindings = position.bindings();
        this.refreshOnGaps = refreshOnGaps;
    }

    void listenWith(LogListener<BinlogPosition> current) {
        listener = current;
    }

    /** Returns the position before the current transaction. */
    BinlogPosition position() {
        return position;
    }

    MySqlCatalog catalog() {
        return catalog;
    }

    void redefine(MySqlCatalog changed) {
        catalog = changed;
    }

    Bindings bindings() {
        return bindings;
    }

    void rebind(Bindings changed) {
        bindings = changed;
    }

    boolean hasBegun() {
        return begun;
    }

    /** Returns the listener without beginning the transaction. */
    LogListener<BinlogPosition> listener() {
        return Objects.requireNonNull(listener);
    }

    /** Returns the listener, with the transaction begun. */
    LogListener<BinlogPosition> transaction() {
        if (!begun) {
            begun = true;
            String id = cursor.transactionId();
            position = new BinlogPosition(cursor.start(), position.catalog(), position.pending(), position.bindings());
            listener()
                    .begin(new Transaction<>(
                            id,
                            cursor.commitTime(),
                            cursor.threadId(),
                            position,
                            Objects.requireNonNullElse(shownId, id)));
        }
        return listener();
    }

    /** Returns the listener for rows of a table. */
    LogListener<BinlogPosition> rowsOf(TableId table) {
        if (!Objects.equals(request, reportedRequest)) {
            reportedRequest = request;
            transaction().request(request);
        }
        if (!table.equals(lastWritten)) {
            lastWritten = table;
            written.add(table);
        }
        return transaction();
    }

    /** Tells whether a table's changes are left out for now, because a snapshot of it follows. */
    boolean skips(TableId table) {
        Pending pending = position.pendingFor(table);
        return pending != null && pending.skipUntilThen();
    }

    /** Stops the job because the log does not hold what happened to a table, unless the user prefers a refresh. */
    void gap(TableId table, String problem, String remedy) {
        if (!refreshOnGaps) {
            throw new CdcException(
                    CdcException.Kind.DATA,
                    "The changes to " + table + " at " + position + " cannot be delivered: " + problem + ".",
                    remedy + "; then start the job without its saved state, or with"
                            + " setRefreshOnLostPosition(true) to have the table read again.");
        }
        lacksChanges(table);
    }

    @Override
    public void lacksChanges(TableId table) {
        if (!skips(table)) {
            transaction().needsRefresh(table, RefreshCause.LOG_GAP);
        }
    }

    @Override
    public void cascaded(TableSchema schema, @Nullable Object[] before, @Nullable Object @Nullable [] after) {
        if (!skips(schema.id())) {
            rowsOf(schema.id()).cascaded(schema, before, after);
        }
    }

    /** Sets the id that the records of this transaction bear, unless it has begun. */
    void showAs(@Nullable String id) {
        shownId = id;
    }

    /** Sets the request of the rows that follow, without beginning the transaction. */
    void requestedBy(@Nullable String requestId) {
        request = requestId;
    }

    /** The rows delivered so far were rolled back, except in tables without transactions. */
    void rolledBack() {
        written.forEach(this::lacksChanges);
    }

    /** Moves to the cursor's point, between transactions; {@code time} is for {@link LogListener#progress}. */
    void advance(long time) {
        position = position.at(cursor.point(), catalog, bindings);
        catalog = position.catalog();
        if (begun) {
            begun = false;
            written.clear();
            lastWritten = null;
            reportedRequest = null;
            listener().commit(position);
        } else {
            listener().progress(position, time);
        }
    }
}
