package io.jetcdc;

import java.util.List;

/**
 * How a map or a change log's topics differ from the database, by key.
 *
 * @param missing keys of rows that have no entry
 * @param stale keys whose entry differs from their row
 * @param extra keys of entries that have no row
 * @param complete false if there may be more differences than the {@value #MAX_KEYS} that one run examines
 */
public record Verification(List<Object> missing, List<Object> stale, List<Object> extra, boolean complete) {
    /** The most differences that one run reports. */
    public static final int MAX_KEYS = 100_000;

    /** Tells whether the map equals the database. */
    public boolean isEqual() {
        return complete && missing.isEmpty() && stale.isEmpty() && extra.isEmpty();
    }
}
