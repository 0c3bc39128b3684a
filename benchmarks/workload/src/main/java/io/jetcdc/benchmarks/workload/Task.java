package io.jetcdc.benchmarks.workload;

/** What a contender does in a trial. */
public enum Task {
    /** Reads the rows of a table. */
    SNAPSHOT,
    /** Reads a backlog of changes. */
    LOG,
    /** Reads changes for a time while they are written, and notes the age of each. */
    FOLLOW,
    /** Reads the rows of a table into an IMap. */
    MAP,
    /** Reads a backlog of changes into an IMap. */
    LOG_TO_MAP,
    /** As {@link #FOLLOW}, to the entries of an IMap. */
    FOLLOW_TO_MAP,
    /** Follows a small table with Jet's default settings: its first change, waits, and doing nothing. */
    WAITS,
    /** Reads the rows of a table into an IMap, on three members. */
    CLUSTER,
    /** Reads the rows of a table into a Kafka topic. */
    KAFKA,
    /** Fills an IMap, then waits for it, refreshes it and verifies it. */
    CONTROL,
    /** Builds the views of {@link ViewShop}, and follows changes to them. */
    VIEWS,
    /** Reads a table into objects and then again, in turns. */
    REFRESH,
    /** Refreshes many tables that share an IMap. */
    REFRESH_MANY,
    /** Follows changes that the log lacks values for: cascades on MySQL, large and generated values on PostgreSQL. */
    LOOKUPS,
    /** Reads the rows of a table into a slow sink, and restarts the job meanwhile. */
    RESTART,
    /** Reads many tables of one row each, and goes on to the log. */
    MANY_TABLES;

    public boolean readsLogOnly() {
        return this == LOG || this == LOG_TO_MAP || follows();
    }

    public boolean follows() {
        return this == FOLLOW || this == FOLLOW_TO_MAP;
    }
}
