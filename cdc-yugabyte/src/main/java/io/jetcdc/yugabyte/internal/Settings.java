package io.jetcdc.yugabyte.internal;

import io.jetcdc.StartMode;
import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.internal.spi.NameFilter;
import io.jetcdc.internal.spi.SourceSettings;
import io.jetcdc.yugabyte.internal.rpc.Network;
import java.io.Serializable;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What the builder collected.
 *
 * @param streamId the user's stream, or null if the source creates its own
 * @param unpartitioned the tables that the user states to have no partitions
 */
public record Settings(
        SourceSettings source,
        Network network,
        String database,
        @Nullable String streamId,
        boolean partialUpdates,
        boolean exactOldRows,
        boolean legacy,
        boolean noSavepoints,
        List<Pattern> unpartitioned,
        Duration pollInterval,
        int localParallelism)
        implements Serializable {

    boolean is(StartMode mode) {
        return source.startMode() == mode;
    }

    boolean isUnpartitioned(TableId table) {
        return unpartitioned.stream()
                .anyMatch(pattern -> NameFilter.matching(pattern).test(table.toString()));
    }

    /** Returns how often to look for new tables. */
    Duration discoveryInterval() {
        return pollInterval.multipliedBy(20);
    }
}
