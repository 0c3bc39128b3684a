package io.jetcdc.cache;

import java.time.Duration;
import java.util.Map;

/**
 * Whether a cache's maps can be trusted.
 *
 * @param state {@link State#STOPPED}, or else the worst of the maps' states
 * @param maps the state of each map; those of a stopped cache are stale, or were still loading
 * @param lag how far a running cache may be behind the database, apart from maps that wait for a table
 * @param reason why it is not live, with the error that has stopped it; or empty
 */
public record CacheStatus(State state, Map<String, State> maps, Duration lag, String reason) {
    /** A cache whose lag is greater counts as stale. */
    public static final Duration STALE_AFTER = Duration.ofSeconds(5);

    /** From the best to the worst. */
    public enum State {
        /** The map follows the database, within {@link CacheStatus#STALE_AFTER}. */
        LIVE,
        /** The map has been whole, but is behind or waits for a table. */
        STALE,
        /** The map has not yet been whole under its present definition, so a missing entry means nothing. */
        LOADING,
        /** The cache has no running job. */
        STOPPED
    }
}
