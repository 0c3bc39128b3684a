package io.jetcdc.yugabyte.internal.state;

import java.util.Map;

/**
 * A place in a tablet's log from which to read again. It holds on the tablet's children too, which a count of records
 * would not: each child sends only its own share of a transaction.
 *
 * @param term with {@code index}, a log entry up to which everything is delivered
 * @param time the hybrid time up to which every commit is delivered
 * @param delivered for the transactions that committed at {@code time + 1}, the last write id that is delivered
 */
public record TabletPosition(long term, long index, long time, Map<String, Integer> delivered) {
    public TabletPosition {
        delivered = Map.copyOf(delivered);
    }

    public static TabletPosition of(long term, long index, long time) {
        return new TabletPosition(term, index, time, Map.of());
    }

    /** Turns a hybrid time, which is microseconds and 12 bits of a counter, into epoch milliseconds. */
    public static long millis(long hybridTime) {
        return (hybridTime >>> 12) / 1_000;
    }

    /** Returns a position that is after neither this nor the other. */
    public TabletPosition earliest(TabletPosition other) {
        TabletPosition first = index <= other.index ? this : other;
        return of(first.term, first.index, Math.min(time, other.time));
    }
}
