package io.jetcdc.yugabyte.internal;

import io.jetcdc.CdcException;
import io.jetcdc.StartMode;
import io.jetcdc.Tablet;
import io.jetcdc.internal.spi.ConnectionLostException;
import io.jetcdc.internal.spi.Finding;
import io.jetcdc.yugabyte.internal.pb.StreamInfo;
import io.jetcdc.yugabyte.internal.read.RecordType;
import io.jetcdc.yugabyte.internal.read.Snapshots;
import io.jetcdc.yugabyte.internal.read.StreamReader;
import io.jetcdc.yugabyte.internal.read.StreamedTypes;
import io.jetcdc.yugabyte.internal.read.TabletOutput;
import io.jetcdc.yugabyte.internal.read.TabletReader;
import io.jetcdc.yugabyte.internal.rpc.Cluster;
import io.jetcdc.yugabyte.internal.rpc.Refusal;
import io.jetcdc.yugabyte.internal.state.TableColumns;
import io.jetcdc.yugabyte.internal.state.TableState;
import io.jetcdc.yugabyte.internal.state.TabletState;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** The stream of current servers: one for all tables of a database. */
record DatabaseStream(Settings settings, Cluster cluster, YugabyteCatalog catalog) implements StreamFormat {

    @Override
    public List<String> streamIds() {
        return streams().list(null).stream().map(StreamInfo::getStreamId).toList();
    }

    @Override
    public Optional<Finding> check(StreamInfo stream, Set<String> captured) {
        String subject = "Stream " + stream.getStreamId();
        String create = YugabyteStartChecks.createStream(settings);
        String type = Streams.option(stream, "record_type", "");
        Finding finding = null;
        if (stream.getNamespaceId().isEmpty()) {
            finding = YugabyteStartChecks.ofOtherFormat(stream, "a single table");
        } else if (!stream.getNamespaceId().equals(catalog.namespaceId())) {
            finding = Finding.error(subject + " is of another database than " + settings.database() + ".", create);
        } else if (type.isEmpty() && !stream.getReplicationSlotName().isEmpty()) {
            finding = Finding.error(
                    subject + " belongs to the replication slot " + stream.getReplicationSlotName() + ".", create);
        } else if (!Streams.option(stream, "checkpoint_type", "").equals("EXPLICIT")) {
            finding = Finding.error(
                    subject + " has IMPLICIT checkpoints, so it discards changes before the job has saved them.",
                    create);
        } else if (type.equals("PG_NOTHING")) {
            finding = Finding.error(subject + " has record type PG_NOTHING, whose deletes lack the key.", create);
        } else if (RecordType.of(type) == RecordType.WRITTEN && !settings.partialUpdates()) {
            finding = Finding.error(
                    subject + " has record type " + type + ", whose updates hold only the written columns, and a"
                            + " map cannot be kept from those.",
                    "use record type PG_FULL: " + create + ". If the pipeline handles such updates itself, use"
                            + " setPartialUpdates(true).");
        } else if (RecordType.of(type) == RecordType.NEW && !settings.exactOldRows()) {
            finding = Finding.warning(
                    subject + " has record type " + type
                            + ", so a row's second update within one transaction is partial.",
                    "use record type PG_FULL.");
        }
        return Optional.ofNullable(finding);
    }

    @Override
    public List<Finding> check(TableColumns table) {
        return StreamedTypes.check(table, settings.source().filter());
    }

    /** Only a snapshot shows rows, and taking one on the job's own stream would move its checkpoint. */
    @Override
    public boolean isEmpty(String tableId) {
        String stream = streams().createScratch();
        try {
            List<Tablet> tablets = tablets(stream, tableId);
            return !tablets.isEmpty()
                    && tablets.stream().noneMatch(tablet -> Snapshots.hasRows(cluster, stream, tablet.id(), tableId));
        } finally {
            streams().drop(stream);
        }
    }

    @Override
    public String sharedStream(Supplier<String> givenOrCreated) {
        return givenOrCreated.get();
    }

    @Override
    public boolean canResume(String sharedStream) {
        return !sharedStream.isEmpty() && (settings.streamId() == null || sharedStream.equals(settings.streamId()));
    }

    @Override
    public String listingStream(String sharedStream) {
        return sharedStream;
    }

    @Override
    public boolean awaitsNewTables() {
        return true;
    }

    @Override
    public String streamOf(String sharedStream, List<TabletState> restored, Supplier<String> create) {
        return sharedStream;
    }

    @Override
    public List<Tablet> tablets(String streamId, String tableId) {
        return catalog.tabletsToPoll(streamId, tableId, null);
    }

    @Override
    public List<Tablet> children(TabletState parent, Refusal refusal) {
        if (refusal.reason() != Refusal.Reason.SPLIT && refusal.reason() != Refusal.Reason.INVALID) {
            throw refusal;
        }
        TableState table = parent.tables().get(0);
        List<Tablet> children = catalog.tabletsToPoll(parent.streamId(), table.id(), parent.id());
        if (children.isEmpty() && refusal.reason() == Refusal.Reason.INVALID) {
            throw new CdcException(
                    CdcException.Kind.SAVED_STATE,
                    refusal.getMessage() + " Its table " + table.definition().name()
                            + " was dropped or is not in stream " + parent.streamId()
                            + ", or the saved state is from before a split.",
                    "leave the table out with" + " setTableExcludeList and resume the job; or " + Refusal.START_ANEW,
                    refusal);
        }
        if (!YugabyteCatalog.fill(
                children, parent.tablet().keyRangeStart(), parent.tablet().keyRangeEnd())) {
            throw new ConnectionLostException(
                    "The children of tablet " + parent.id() + " are not yet running.", refusal);
        }
        return children;
    }

    @Override
    public TabletReader reader(TabletState tablet, TabletOutput output, String recordType) {
        return new StreamReader(
                tablet,
                cluster,
                output,
                settings.exactOldRows() ? RecordType.EXACT : RecordType.of(recordType),
                settings.is(StartMode.SNAPSHOT_ONLY));
    }

    private Streams streams() {
        return new Streams(cluster, catalog, settings);
    }
}
