package io.jetcdc.internal.model.record;

import io.jetcdc.Tablet;
import org.jspecify.annotations.Nullable;

/**
 * Where records come from. Neighbouring records share one instance.
 *
 * @param position an immutable object whose {@code toString()} is the printable position, so that it is printed on
 *     demand only
 * @param refresh 0, or the number of the refresh that the record's table is undergoing
 */
public record Provenance(
        String source,
        long sequenceSource,
        @Nullable String transactionId,
        @Nullable Object position,
        @Nullable Long threadId,
        @Nullable String statement,
        @Nullable String requestId,
        @Nullable Tablet tablet,
        long refresh) {

    /** Returns the provenance of rows that belong to no transaction. */
    public static Provenance of(String source, long sequenceSource) {
        return new Provenance(source, sequenceSource, null, null, null, null, null, null, 0);
    }

    public Provenance withRefresh(long number) {
        return new Provenance(
                source, sequenceSource, transactionId, position, threadId, statement, requestId, tablet, number);
    }
}
