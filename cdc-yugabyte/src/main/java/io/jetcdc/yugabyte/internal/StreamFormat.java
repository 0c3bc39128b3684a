package io.jetcdc.yugabyte.internal;

import io.jetcdc.Tablet;
import io.jetcdc.internal.spi.Finding;
import io.jetcdc.yugabyte.internal.pb.StreamInfo;
import io.jetcdc.yugabyte.internal.read.TabletOutput;
import io.jetcdc.yugabyte.internal.read.TabletReader;
import io.jetcdc.yugabyte.internal.rpc.Cluster;
import io.jetcdc.yugabyte.internal.rpc.Refusal;
import io.jetcdc.yugabyte.internal.state.TableColumns;
import io.jetcdc.yugabyte.internal.state.TabletState;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What differs between the streams of a database and the per-table streams that servers had until 2022. */
interface StreamFormat {

    static StreamFormat of(Settings settings, Cluster cluster, YugabyteCatalog catalog) {
        return settings.legacy()
                ? new TableStreams(settings, cluster, catalog)
                : new DatabaseStream(settings, cluster, catalog);
    }

    /** Returns the ids of all streams of this format in the database. */
    List<String> streamIds();

    /** Returns what is wrong with the stream that the user gave, given the ids of the captured tables. */
    Optional<Finding> check(StreamInfo stream, Set<String> captured);

    /** Returns what keeps a table's rows from arriving as they are. */
    List<Finding> check(TableColumns table);

    /** Tells whether a table is known to be without rows. */
    boolean isEmpty(String tableId);

    /** Returns the id of the stream that a new job's tables share, or nothing if each has its own. */
    String sharedStream(Supplier<String> givenOrCreated);

    /** Tells whether the source can go on from a state with that {@link #sharedStream}. */
    boolean canResume(String sharedStream);

    /** Returns the stream that lists the tables which can be read, or null if all can. */
    @Nullable
    String listingStream(String sharedStream);

    /** Tells whether a table that the listing stream lacks is about to join it. */
    boolean awaitsNewTables();

    /** Returns the stream through which a table is read, given what was restored of it. */
    String streamOf(String sharedStream, List<TabletState> restored, Supplier<String> create);

    /** Returns a table's tablets in key order. */
    List<Tablet> tablets(String streamId, String tableId);

    /** Returns the tablets that have replaced one which the server refuses to read, or throws. */
    List<Tablet> children(TabletState parent, Refusal refusal);

    TabletReader reader(TabletState tablet, TabletOutput output, String recordType);
}
