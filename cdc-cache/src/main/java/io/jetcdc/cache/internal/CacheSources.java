package io.jetcdc.cache.internal;

import com.hazelcast.jet.pipeline.StreamSource;
import io.jetcdc.ChangeRecord;
import io.jetcdc.StartMode;
import io.jetcdc.cache.internal.spec.CacheSpec;
import io.jetcdc.cache.internal.spec.Names;
import io.jetcdc.internal.CdcSources;
import io.jetcdc.internal.capture.SqlCapture;
import io.jetcdc.internal.spi.Flag;
import io.jetcdc.internal.spi.NameFilter;
import io.jetcdc.internal.spi.SourceSettings;
import io.jetcdc.internal.spi.SqlSettings;
import io.jetcdc.internal.spi.TableFilter;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** Derives the sources that a cache needs from the one that the user has built. */
public final class CacheSources {
    private CacheSources() {}

    public static SqlCapture<?> captureOf(StreamSource<ChangeRecord> source) {
        if (!(CdcSources.captureOf(source) instanceof SqlCapture<?> capture)) {
            throw new IllegalArgumentException(
                    "A cache and its views need a MySQL, MariaDB or PostgreSQL source on Engine.DIRECT, which can tell where transactions end and read a table again. For the source '"
                            + source.name() + "' use CdcSinks.map and CdcTransforms.exactChanges");
        }
        return capture;
    }

    public static StreamSource<ChangeRecord> sourceOf(SqlCapture<?> capture) {
        return CdcSources.of(capture.settings().source().name(), capture);
    }

    /** Returns a capture of just some tables, which goes on from the position of the last job. */
    static SqlCapture<?> forCache(SqlCapture<?> given, CacheSpec spec) {
        SqlSettings settings = given.settings();
        if (settings.source().startMode() != StartMode.SNAPSHOT_THEN_STREAM
                || settings.startPosition() != null
                || settings.startTime() != null) {
            throw new IllegalArgumentException(
                    "A cache decides by itself where its source starts. Build the source without a start mode, position or time");
        }
        for (String table : spec.allTables()) {
            if (!settings.source().filter().tables().keeps(table)) {
                throw new IllegalArgumentException("The source's lists of tables leave out " + table
                        + ". Add it, or build the source without lists");
            }
        }
        SqlCapture<?> capture = derive(
                given,
                only(given, spec.allTables()),
                StartMode.SNAPSHOT_THEN_STREAM,
                StartMode.RESUME_OR_SNAPSHOT,
                Flag.REFRESH_ON_LOST_POSITION);
        return spec.views().isEmpty() ? capture : forViews(capture);
    }

    /** Returns a capture of the same tables that views can be kept from. */
    public static SqlCapture<?> forViews(SqlCapture<?> given) {
        SqlSettings settings = given.settings();
        return derive(
                given,
                settings.source().filter(),
                settings.source().startMode(),
                settings.chosenMode(),
                Flag.SYNC_MARKERS);
    }

    /** Returns a capture that reads some tables once. Column patterns for the others would be refused, so it reads those too. */
    static SqlCapture<?> forSnapshot(SqlCapture<?> given, Set<String> tables) {
        TableFilter filter = given.settings().source().filter();
        return derive(
                given,
                filter.columns().isLike(NameFilter.ALL) ? only(given, tables) : filter,
                StartMode.SNAPSHOT_ONLY,
                StartMode.SNAPSHOT_ONLY);
    }

    private static TableFilter only(SqlCapture<?> given, Set<String> tables) {
        TableFilter filter = given.settings().source().filter();
        List<Pattern> names =
                tables.stream().map(Names::pattern).map(NameFilter::pattern).toList();
        return new TableFilter(filter.schemas(), new NameFilter(names, List.of()), filter.columns());
    }

    private static <P> SqlCapture<P> derive(
            SqlCapture<P> given, TableFilter filter, StartMode mode, StartMode chosen, Flag... needed) {
        SqlSettings old = given.settings();
        Set<Flag> flags = EnumSet.of(Flag.REFRESH_ON_SCHEMA_CHANGE, needed);
        flags.addAll(old.flags());
        SourceSettings source = new SourceSettings(
                old.source().name(),
                filter,
                mode,
                old.source().reconnect(),
                old.source().schemaChanges());
        boolean streams = mode != StartMode.SNAPSHOT_ONLY;
        SqlSettings settings = new SqlSettings(
                source,
                old.login(),
                streams ? old.startPosition() : null,
                streams ? old.startTime() : null,
                old.snapshotConnections(),
                old.chunkSize(),
                flags,
                chosen,
                streams);
        return new SqlCapture<>(settings, given.dialect().with(settings));
    }
}
