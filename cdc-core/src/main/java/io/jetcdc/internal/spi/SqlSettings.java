package io.jetcdc.internal.spi;

import io.jetcdc.StartMode;
import java.io.Serializable;
import java.time.Instant;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The settings of a database with one log. A dialect acts on the filter, the login, the start mode, position and time,
 * {@link Flag#STATEMENTS} and {@link Flag#SKIP_UNREADY_TABLES}; the rest is the capture's business.
 *
 * @param chosenMode the start mode as the user gave it; in {@code source} one that resumes stands for its first start
 * @param commitPoints whether the source marks where its records add up to a state of the database; see
 *     {@link io.jetcdc.internal.model.record.CommitPoint}
 */
public record SqlSettings(
        SourceSettings source,
        Login login,
        @Nullable String startPosition,
        @Nullable Instant startTime,
        int snapshotConnections,
        int chunkSize,
        Set<Flag> flags,
        StartMode chosenMode,
        boolean commitPoints)
        implements Serializable {
    public boolean is(Flag flag) {
        return flags.contains(flag);
    }
}
