package io.jetcdc.cache.internal.stage;

import java.util.Set;
import java.util.TreeSet;

/**
 * Ends an epoch.
 *
 * @param held the tables whose rows are in no state of the database, so that their views must not be written
 * @param unread those of them that nobody is going to read unless asked
 */
record EpochEnd(Set<String> held, Set<String> unread) {
    static final EpochEnd SETTLED = new EpochEnd(Set.of(), Set.of());

    EpochEnd and(EpochEnd other) {
        return other.held.isEmpty() ? this : new EpochEnd(union(held, other.held), union(unread, other.unread));
    }

    private static Set<String> union(Set<String> some, Set<String> others) {
        Set<String> all = new TreeSet<>(some);
        all.addAll(others);
        return all;
    }
}
