package io.jetcdc.yugabyte.internal;

import io.jetcdc.Tablet;
import io.jetcdc.internal.spi.Finding;
import io.jetcdc.yugabyte.internal.pb.StreamInfo;
import io.jetcdc.yugabyte.internal.read.LegacyReader;
import io.jetcdc.yugabyte.internal.read.TabletOutput;
import io.jetcdc.yugabyte.internal.read.TabletReader;
import io.jetcdc.yugabyte.internal.rpc.Cluster;
import io.jetcdc.yugabyte.internal.rpc.Refusal;
import io.jetcdc.yugabyte.internal.state.TableColumns;
import io.jetcdc.yugabyte.internal.state.TabletState;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The streams of 2022: one for each table, with no snapshot and no splits. */
record TableStreams(Settings settings, Cluster cluster, YugabyteCatalog catalog) implements StreamFormat {

    @Override
    public List<String> streamIds() {
        Streams streams = new Streams(cluster, catalog, settings);
        return catalog.tables().keySet().stream()
                .flatMap(table -> streams.list(table).stream())
                .map(StreamInfo::getStreamId)
                .toList();
    }

    @Override
    public Optional<Finding> check(StreamInfo stream, Set<String> captured) {
        if (!stream.getNamespaceId().isEmpty()) {
            return Optional.of(YugabyteStartChecks.ofOtherFormat(stream, "a database"));
        }
        return captured.containsAll(stream.getTableIdList())
                ? Optional.empty()
                : Optional.of(Finding.error(
                        "The table of stream " + stream.getStreamId() + " is not captured.",
                        "correct the database's name or the table lists."));
    }

    @Override
    public List<Finding> check(TableColumns table) {
        // Values come in the storage engine's form, and one that cannot be read stops the job by itself.
        return List.of();
    }

    @Override
    public boolean isEmpty(String tableId) {
        return false;
    }

    @Override
    public String sharedStream(Supplier<String> givenOrCreated) {
        return "";
    }

    @Override
    public boolean canResume(String sharedStream) {
        return sharedStream.isEmpty();
    }

    @Override
    public @Nullable String listingStream(String sharedStream) {
        return settings.streamId();
    }

    @Override
    public boolean awaitsNewTables() {
        return false;
    }

    @Override
    public String streamOf(String sharedStream, List<TabletState> restored, Supplier<String> create) {
        return restored.isEmpty()
                ? Objects.requireNonNullElseGet(settings.streamId(), create)
                : restored.get(0).streamId();
    }

    @Override
    public List<Tablet> tablets(String streamId, String tableId) {
        return catalog.tablets(tableId);
    }

    @Override
    public List<Tablet> children(TabletState parent, Refusal refusal) {
        throw refusal;
    }

    @Override
    public TabletReader reader(TabletState tablet, TabletOutput output, String recordType) {
        return new LegacyReader(tablet, cluster, output, table -> catalog.definition(table.id(), table.name()));
    }
}
