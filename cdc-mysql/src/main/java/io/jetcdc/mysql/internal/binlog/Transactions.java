package io.jetcdc.mysql.internal.binlog;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.hazelcast.logging.ILogger;
import io.jetcdc.internal.spi.Flag;
import io.jetcdc.internal.spi.SqlSettings;
import io.jetcdc.mysql.internal.cascade.Cascades;
import io.jetcdc.mysql.internal.position.LogFile;
import io.jetcdc.mysql.internal.position.Point;
import io.jetcdc.mysql.internal.server.MySqlServerInfo;
import io.jetcdc.mysql.internal.wire.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * Handles the events within transactions. Rows are delivered as they arrive, except those that the log may still take
 * back: the rows of an XA transaction, and those after a savepoint. Rows that are to bear the server's XID
 * wait too, since that comes last.
 */
final class Transactions implements AutoCloseable {
    private final MySqlServerInfo server;
    private final LogCursor cursor;
    private final Delivery delivery;
    private final boolean statements;
    private final boolean xids;
    private final Decoders decoders;
    private final SchemaChanges schemaChanges;
    private final Cascades cascades;
    private final RowEvents rows;
    private final PreparedTransactions prepared;
    private final RequestTags requests;
    private @Nullable HeldEvents held;
    private boolean commitsPrepared;
    /** The transaction's last statement event, which knows the session's character set. */
    private @Nullable Query session;
    /** The statement of the next rows, until the listener has it. */
    private byte @Nullable [] statement;

    Transactions(MySqlServerInfo server, LogCursor cursor, Delivery delivery, SqlSettings settings, ILogger logger) {
        this.server = server;
        this.cursor = cursor;
        this.delivery = delivery;
        this.statements = settings.is(Flag.STATEMENTS);
        this.xids = settings.is(Flag.XIDS);
        this.decoders = new Decoders(server);
        this.cascades = new Cascades(server, delivery);
        this.schemaChanges = new SchemaChanges(server, decoders, delivery, cascades, logger);
        this.rows = new RowEvents(server, decoders, delivery, schemaChanges, cascades);
        this.prepared = new PreparedTransactions(server);
        this.requests = new RequestTags(server, decoders, delivery);
    }

    void enter(LogFile file, boolean serverStarted) {
        if (serverStarted
                && !file.name().equals(delivery.position().point().file().name())) {
            schemaChanges.serverStarted();
        }
        requests.enter(file, serverStarted);
    }

    /** Does what is due between transactions, and tells whether the definitions have changed. */
    boolean between() {
        Point point = cursor.point();
        boolean changed = schemaChanges.confirm(point);
        cascades.advance(point);
        return changed;
    }

    Cascades cascades() {
        return cascades;
    }

    Confirmations confirmations() {
        return schemaChanges.confirmations();
    }

    void accept(Event event) {
        if (xids && held == null && (event.type() == Event.TABLE_MAP || event.describesRows())) {
            held = new HeldEvents();
        }
        Query query = cursor.query();
        if (cursor.step() == LogCursor.Step.OPENS) {
            decoders.trim();
            requests.beginTransaction();
            cascades.beginTransaction();
            rows.beginTransaction();
            session = null;
            commitsPrepared = false;
            statement = null;
            delivery.showAs(null);
        } else if (xids && event.type() == Event.XID) {
            delivery.showAs(Long.toUnsignedString(event.body().i64()));
        } else if (query != null) {
            session = query;
            query(query);
        } else if (held == null) {
            deliver(event);
        } else if (isWanted(event)) {
            held.add(event);
        }
        String xid = cursor.xid();
        if (cursor.isInTransaction()) {
            held = held == null && xid != null ? new HeldEvents() : held;
        } else {
            end(xid);
        }
    }

    private void end(@Nullable String xid) {
        HeldEvents events = held;
        held = null;
        if (events != null && xid != null && cursor.step() == LogCursor.Step.PREPARES) {
            prepared.put(xid, events);
            return;
        }
        try (events) {
            if (cursor.step() == LogCursor.Step.COMMITS && events != null) {
                events.replay(this::deliver);
            } else if (cursor.step() == LogCursor.Step.ROLLS_BACK) {
                rolledBack();
            }
        }
    }

    private void query(Query query) {
        if (query.is("BEGIN") || query.is("COMMIT") || query.is("ROLLBACK")) {
            return;
        }
        String committed = query.after("XA COMMIT ");
        String rolledBack = query.after("XA ROLLBACK ");
        if (committed != null) {
            held = prepared.take(committed, cursor.start());
            commitsPrepared = true;
        } else if (rolledBack != null) {
            prepared.rollBack(rolledBack);
        } else if (query.startsWith("SAVEPOINT ") || query.startsWith("ROLLBACK TO ")) {
            if (held == null && query.startsWith("ROLLBACK")) {
                rolledBack();
            }
            held = held == null ? new HeldEvents() : held;
            held.followSavepoint(query);
        } else if (!query.startsWith("XA ")) {
            rows.forgetLabels();
            schemaChanges.apply(query);
        }
    }

    private void rolledBack() {
        delivery.rolledBack();
        cascades.forget();
    }

    private boolean isRead(Decoders.Mapped table) {
        return table.holdsRequests || rows.concerns(table);
    }

    private boolean isWanted(Event event) {
        if (event.holdsRows()) {
            Decoders.Mapped table = decoders.tableOf(event);
            return table != null && isRead(table);
        }
        return event.type() == Event.TABLE_MAP ? isRead(decoders.map(event)) : statements && event.describesRows();
    }

    private void deliver(Event event) {
        if (event.type() == Event.TABLE_MAP) {
            rows.mapped(decoders.map(event));
        } else if (event.holdsRows()) {
            Decoders.Mapped table = decoders.tableOf(event);
            if (table != null && table.holdsRequests) {
                requests.read(table, event);
            } else if (table != null) {
                rows(table, event);
            }
        } else if (statements && event.describesRows()) {
            Bytes body = event.body();
            // MySQL starts with a length byte, which is too small to be of use.
            body.skip(event.type() == Event.ROWS_QUERY ? 1 : 0);
            statement = body.bytes(body.remaining());
        }
    }

    private void rows(Decoders.Mapped table, Event event) {
        // Any connection can commit a prepared transaction, so that thread says nothing of its rows.
        delivery.requestedBy(requests.of(commitsPrepared ? null : cursor.threadId()));
        if (statement != null && rows.concerns(table)) {
            delivery.transaction()
                    .statement(
                            session == null
                                    ? new String(statement, UTF_8)
                                    : session.text(new Bytes(statement), server));
            statement = null;
        }
        rows.accept(table, event);
    }

    @Override
    public void close() {
        if (held != null) {
            held.close();
        }
        prepared.close();
        cascades.close();
    }
}
