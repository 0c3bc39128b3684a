package io.jetcdc.cache.internal.plan;

import java.util.Iterator;
import java.util.function.Consumer;

/** One processor's share of a join or an aggregate. */
public interface ViewOperator {
    /** Takes a delta of the open epoch. Those from different processors come in any order. */
    void accept(Delta delta, Consumer<Delta> out);

    /** Returns what the epoch has changed. It is read to its end before the next delta comes. */
    Iterator<Delta> endEpoch();
}
