package io.jetcdc.internal.spi;

import org.jspecify.annotations.Nullable;

/**
 * A committed transaction in the log.
 *
 * @param id the same each time that the transaction is read
 * @param commitTime in epoch milliseconds
 * @param start the position from which this transaction is the first to be read
 * @param shownId the id that its records bear
 */
public record Transaction<P>(
        String id, long commitTime, @Nullable Long threadId, P start, String shownId) {
    public Transaction(String id, long commitTime, @Nullable Long threadId, P start) {
        this(id, commitTime, threadId, start, id);
    }
}
