package io.jetcdc.internal.spi;

import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.internal.model.row.TableSchema;
import org.jspecify.annotations.Nullable;

/**
 * Receives the log, for captured tables only. Any method may block while the pipeline is slow.
 *
 * <p>A restart reads a transaction again from its start and skips as many rows and truncations of each table as were
 * delivered, so a reader must make the same calls of those two kinds each time.
 */
public interface LogListener<P> {

    /** Starts a transaction. A DDL statement that commits by itself is one too. */
    void begin(Transaction<P> transaction);

    /** Sets the statement of the rows that follow in this transaction. */
    void statement(@Nullable String sql);

    /** Sets the request of the rows that follow in this transaction. */
    void request(@Nullable String requestId);

    void insert(TableSchema schema, @Nullable Object[] row);

    /**
     * Reports an update, also one that changes the key, for which {@code before} must hold at least the old key.
     * {@code after} is whole, unless the row was gone when its missing values were read again.
     */
    void update(TableSchema schema, @Nullable Object @Nullable [] before, @Nullable Object[] after);

    /** Reports a deletion; {@code row} holds at least the key, or all of a row without one. */
    void delete(TableSchema schema, @Nullable Object[] row);

    /** Reports that the table lost all its rows, by TRUNCATE or by being dropped. */
    void truncate(TableSchema schema);

    /** Reports that captured columns changed; {@code before} is null for a new table and {@code after} for a dropped one. */
    void schemaChange(@Nullable TableSchema before, @Nullable TableSchema after, @Nullable String ddl);

    /**
     * Reports a row that a foreign key changed, or deleted if {@code after} is null, and that the reader worked out
     * itself. Such rows are not counted: a reader that cannot repeat them after a restart asks for a refresh.
     */
    void cascaded(TableSchema schema, @Nullable Object[] before, @Nullable Object @Nullable [] after);

    /**
     * Has a table read again, or for the first time. Its changes must be reported from here on, unless it is
     * {@linkplain LogReader#waiting waiting}. May be called outside a transaction, and repeatedly.
     */
    void needsRefresh(TableId table, RefreshCause cause);

    /** Ends the transaction; {@code next} is the position after it. */
    void commit(P next);

    /**
     * Reports, outside a transaction, that there is nothing to deliver before {@code position}. Called about once a
     * second at least when the database is idle or only other tables are written.
     *
     * @param time the server's time up to which commits have been read, in epoch milliseconds, or 0 if not known
     */
    void progress(P position, long time);
}
