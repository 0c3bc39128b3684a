package io.jetcdc.internal.spi.connector;

import io.jetcdc.CdcException;
import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.internal.spi.RefreshCause;
import io.jetcdc.internal.spi.SavedState;
import java.util.Set;

/**
 * Watches a database beside its connector, for what changes rows without a message from it: DDL, a cascade, a gap in
 * the log. The direct engine reads the table again then. A connector cannot, so the job stops.
 */
public interface ConnectorGuard extends AutoCloseable {

    ConnectorGuard NONE = new ConnectorGuard() {};

    /** Returns the exception that stops the job. */
    static CdcException cannotDeliver(TableId table, RefreshCause cause) {
        String what = switch (cause) {
            case LOG_GAP -> "rows of " + table + " came, went or changed without being logged";
            case ROWS_MOVED -> "DDL has brought rows into " + table + " or taken some away";
            case ROWS_ALTERED -> "DDL may have changed the rows of " + table;
        };
        return new CdcException(
                CdcException.Kind.DATA,
                "Debezium cannot keep its records equal to the database: " + what + ".",
                "use the"
                        + " MySQL or PostgreSQL builder with Engine.DIRECT, which reads the table again; or start the job"
                        + " without saved state.");
    }

    /** Returns the exception for values that the connector would deliver wrongly. */
    static CdcException cannotRead(String what) {
        return new CdcException(
                CdcException.Kind.DATA,
                "Debezium cannot read " + what + ".",
                "use the MySQL or PostgreSQL builder with Engine.DIRECT, or exclude the table.");
    }

    /** Does what is due, briefly, and throws if the job must stop. It replaces a lost connection by itself. */
    default void poll() {}

    /** Returns how far nothing has been found. */
    default SavedState state() {
        return SavedState.NONE;
    }

    /** Returns the tables that the filter keeps but that cannot be captured for now. */
    default Set<String> waiting() {
        return Set.of();
    }

    /** Breaks its connections. Called from another thread; never blocks. */
    default void abort() {}

    @Override
    default void close() {}
}
