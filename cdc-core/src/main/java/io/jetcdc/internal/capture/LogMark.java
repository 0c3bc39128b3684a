package io.jetcdc.internal.capture;

import io.jetcdc.internal.model.row.TableId;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How far the log has been delivered: a boundary between transactions, and a count into the next one. Rows are counted
 * by table, so that the count stays right when a job resumes with another table filter.
 *
 * @param time the latest commit time so far
 * @param sequence the sequence value of the next record
 * @param transaction the transaction that is partly delivered, or null
 * @param rowsRead how many of its rows have been dealt with
 * @param records how many records they gave
 */
record LogMark<P>(
        P position, long time, long sequence, @Nullable String transaction, Map<TableId, Long> rowsRead, long records) {

    static <P> LogMark<P> at(P position, long time, long sequence) {
        return new LogMark<>(position, time, sequence, null, Map.of(), 0);
    }

    LogMark<P> with(P newPosition, long newSequence) {
        return new LogMark<>(newPosition, time, newSequence, transaction, rowsRead, records);
    }
}
