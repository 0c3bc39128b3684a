package io.jetcdc.changelog.internal;

import io.jetcdc.CdcStatus;
import io.jetcdc.CdcStatus.TableState;
import io.jetcdc.internal.runtime.store.TableRows;
import io.jetcdc.kafka.ChangeLogInfo;
import io.jetcdc.kafka.ChangeLogInfo.Phase;
import io.jetcdc.kafka.ChangeLogInfo.Progress;
import io.jetcdc.kafka.ChangeLogInfo.State;
import java.time.Duration;
import java.util.List;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * All that is known of a change log at one moment.
 *
 * @param selection the names and patterns of its definition
 * @param reading what {@code CdcControl} says of its source; null while it has no job
 * @param problem why it failed or what it waits for, if anything
 * @param remedy what puts that right; empty if that is not known, or stands in the problem
 */
public record ChangeLogStatus(
        String name,
        String source,
        List<String> selection,
        String destination,
        State state,
        @Nullable CdcStatus reading,
        List<Table> tables,
        @Nullable String problem,
        String remedy) {
    /** A change log that has not heard its database for longer is not healthy. */
    public static final Duration LONGEST_SILENCE = Duration.ofSeconds(15);

    /** A captured table. */
    public record Table(String name, TableState state, TableRows rows) {
        public boolean isBeingRead() {
            return state == TableState.SNAPSHOT || state == TableState.REFRESHING;
        }
    }

    /** Tells whether it captures nothing although nobody has paused it, and will not until someone acts. */
    public boolean isDown() {
        return state == State.FAILED || state == State.STOPPED;
    }

    public boolean isSilent() {
        return state != State.PAUSED && reading != null && reading.sinceHeard().compareTo(LONGEST_SILENCE) > 0;
    }

    public boolean isHealthy() {
        return !isDown() && !isSilent();
    }

    /** Returns the phase of a change log that runs, else null. */
    public CdcStatus.@Nullable Phase phase() {
        return state == State.RUNNING && reading != null ? reading.phase() : null;
    }

    public long sum(ToLongFunction<TableRows> figure) {
        return tables.stream().map(Table::rows).mapToLong(figure).sum();
    }

    /** Returns the problem with its remedy, or null. */
    public @Nullable String explanation() {
        return problem == null || remedy.isEmpty() ? problem : problem + " Remedy: " + remedy;
    }

    public ChangeLogInfo info() {
        return new ChangeLogInfo(name, source, selection, destination, state, progress(), explanation());
    }

    private @Nullable Progress progress() {
        if (state != State.RUNNING || reading == null) {
            return null;
        }
        Phase phase = switch (reading.phase()) {
            case STARTING, SNAPSHOT -> Phase.SNAPSHOT;
            case STREAMING -> Phase.STREAMING;
            case REFRESHING -> Phase.REFRESH;
            case BLOCKED, RECONNECTING ->
                reading.tables().containsValue(TableState.SNAPSHOT)
                        ? Phase.SNAPSHOT
                        : reading.tables().containsValue(TableState.REFRESHING) ? Phase.REFRESH : Phase.STREAMING;
        };
        return new Progress(
                phase,
                sum(TableRows::read),
                sum(TableRows::estimated),
                sum(TableRows::records),
                reading.lag().toMillis(),
                reading.lagBytes());
    }
}
