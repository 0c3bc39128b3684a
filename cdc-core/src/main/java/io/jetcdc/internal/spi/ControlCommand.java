package io.jetcdc.internal.spi;

/** What a user can ask of a running source. On the store it is its name, a space and an argument. */
public enum ControlCommand {
    /** Answered once the first snapshot has reached the sinks. */
    AWAIT_SNAPSHOT,
    /** Answered once everything committed before the request has reached the sinks. */
    AWAIT_CAUGHT_UP,
    /** Answered once the tables that match the argument have been read again. */
    REFRESH,
    /**
     * Answered once a sink's tables have been read again, also those that no longer exist. The argument lists them as
     * {@link io.jetcdc.internal.model.row.SourceTable}s, or is {@link #ALL_TABLES}, which a name as
     * {@code schema.table} may follow, for that table alone.
     */
    HEAL;

    public static final String ALL_TABLES = "*";

    /** The answer of a source that has no table to refresh; another source of the job may have one. */
    public static final String NO_MATCH = "no match";

    public String with(String argument) {
        return name() + " " + argument;
    }

    public static ControlCommand kindOf(String request) {
        return valueOf(request.substring(0, request.indexOf(' ')));
    }

    public static String argumentOf(String request) {
        return request.substring(request.indexOf(' ') + 1);
    }
}
