package io.jetcdc.debezium.internal;

import io.jetcdc.debezium.internal.ConnectorMessage.Kind;
import io.jetcdc.debezium.internal.DebeziumState.Delivered;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Follows a connector's messages: knows where it must resume, and which of its messages the pipeline already has. */
final class OffsetTracker {
    private static final String TRUNCATE_MARK = ":truncate";

    private final OffsetDialect dialect;
    private final boolean transactionEnds;
    private final Map<Map<String, ?>, Map<String, ?>> offsets;
    /** The latest message with an offset. Its offset is worked out only when it is needed. */
    private @Nullable ConnectorMessage latest;

    private Delivered delivered;
    /** How many changes of that transaction the running task has sent. */
    private long sent;

    private boolean repeating;

    OffsetTracker(OffsetDialect dialect, boolean transactionEnds, DebeziumState state) {
        this.dialect = dialect;
        this.transactionEnds = transactionEnds;
        offsets = new HashMap<>(state.offsets());
        delivered = state.delivered();
    }

    /** Notes that the connector starts again from {@link #offsets()}. */
    void rewind() {
        if (dialect != OffsetDialect.OTHER) {
            settle();
        }
        latest = null;
        sent = 0;
    }

    /** Gives up the offsets, since the server no longer has the log there. */
    void forget() {
        offsets.clear();
        latest = null;
        delivered = Delivered.NOTHING;
    }

    /** Moves past a message, and tells whether it is new to the pipeline. */
    boolean pass(ConnectorMessage message) {
        if (!message.isInsideSnapshot() && !message.offset().isEmpty() && !runsAheadOfTheEnd(message)) {
            follow(message);
        }
        if (message.kind() != Kind.TOMBSTONE) {
            repeating = isRepeat(message);
        }
        return !repeating;
    }

    /** Notes that the connector has nothing more for now, and tells whether that moved an offset. */
    boolean pause() {
        boolean whole = latest != null && !latest.startsKeyUpdate();
        if (whole) {
            settle();
        }
        return whole;
    }

    Map<Map<String, ?>, Map<String, ?>> offsets() {
        if (dialect != OffsetDialect.OTHER) {
            settle();
        }
        return Map.copyOf(offsets);
    }

    Delivered delivered() {
        return delivered;
    }

    /** PostgreSQL's connector can send a heartbeat from after a commit before it sends the transaction's end. */
    private boolean runsAheadOfTheEnd(ConnectorMessage message) {
        return transactionEnds
                && dialect == OffsetDialect.POSTGRES
                && message.kind() == Kind.HEARTBEAT
                && delivered.changes() > 0
                && !delivered.ended()
                && delivered.transaction().equals(dialect.transaction(message.offset()));
    }

    private void follow(ConnectorMessage message) {
        ConnectorMessage before = latest;
        boolean superseded = before != null
                && before.partition().equals(message.partition())
                && (dialect == OffsetDialect.OTHER
                        ? before.offset().equals(message.offset())
                        : before.kind() != Kind.READ);
        if (!superseded) {
            settle();
        }
        latest = message;
        if (message.kind() == Kind.HEARTBEAT) {
            settle();
        }
    }

    private void settle() {
        ConnectorMessage message = latest;
        latest = null;
        Map<String, ?> boundary = message == null ? null : dialect.boundary(message.offset());
        if (message != null && boundary != null) {
            offsets.put(DebeziumState.stored(message.partition()), DebeziumState.stored(boundary));
        }
    }

    private boolean isRepeat(ConnectorMessage message) {
        Kind kind = message.kind();
        String transaction = kind == Kind.CHANGE || kind == Kind.TRUNCATE || kind == Kind.TRANSACTION_END
                ? dialect.transaction(message.offset())
                : null;
        if (transaction == null) {
            return false;
        }
        if (kind == Kind.TRUNCATE && dialect == OffsetDialect.BINLOG) {
            // Its offset is its end, which can be the start of the next transaction.
            transaction += TRUNCATE_MARK;
        }
        boolean same = transaction.equals(delivered.transaction());
        if (kind == Kind.TRANSACTION_END) {
            boolean repeat = same && delivered.ended();
            delivered = new Delivered(transaction, same ? delivered.changes() : 0, true);
            return repeat;
        }
        sent = same ? sent + 1 : 1;
        if (same && sent <= delivered.changes()) {
            return true;
        }
        delivered = new Delivered(transaction, sent, false);
        return false;
    }
}
