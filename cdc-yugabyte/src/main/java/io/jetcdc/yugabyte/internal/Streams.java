package io.jetcdc.yugabyte.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.jetcdc.CdcException;
import io.jetcdc.StartMode;
import io.jetcdc.internal.spi.SourceStore;
import io.jetcdc.yugabyte.internal.pb.CreateCDCStreamRequest;
import io.jetcdc.yugabyte.internal.pb.CreateCDCStreamRequest.RecordType;
import io.jetcdc.yugabyte.internal.pb.CreateCDCStreamRequest.SnapshotOption;
import io.jetcdc.yugabyte.internal.pb.CreateCDCStreamResponse;
import io.jetcdc.yugabyte.internal.pb.DeleteCDCStreamRequest;
import io.jetcdc.yugabyte.internal.pb.EmptyResponse;
import io.jetcdc.yugabyte.internal.pb.GetCDCStreamRequest;
import io.jetcdc.yugabyte.internal.pb.GetCDCStreamResponse;
import io.jetcdc.yugabyte.internal.pb.ListCDCStreamsRequest;
import io.jetcdc.yugabyte.internal.pb.ListCDCStreamsResponse;
import io.jetcdc.yugabyte.internal.pb.StreamInfo;
import io.jetcdc.yugabyte.internal.rpc.Cluster;
import io.jetcdc.yugabyte.internal.rpc.Refusal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds, creates and drops streams. */
final class Streams {
    private final Cluster cluster;
    private final YugabyteCatalog catalog;
    private final Settings settings;

    Streams(Cluster cluster, YugabyteCatalog catalog, Settings settings) {
        this.cluster = cluster;
        this.catalog = catalog;
        this.settings = settings;
    }

    static String option(StreamInfo stream, String key, String otherwise) {
        return stream.getOptionsList().stream()
                .filter(option -> option.getKey().equals(key))
                .map(StreamInfo.Option::getValue)
                .findFirst()
                .orElse(otherwise);
    }

    /** Returns the record type of the streams that this source creates. */
    RecordType ownRecordType() {
        return settings.partialUpdates() ? RecordType.CHANGE : RecordType.PG_FULL;
    }

    @Nullable
    StreamInfo find(String id) {
        try {
            GetCDCStreamRequest request =
                    GetCDCStreamRequest.newBuilder().setStreamId(id).build();
            return cluster.master(request, GetCDCStreamResponse.parser()).getStream();
        } catch (Refusal e) {
            if (e.reason() == Refusal.Reason.MISSING) {
                return null;
            }
            throw e;
        }
    }

    /** Returns the streams of a table or, for null, of the database. */
    List<StreamInfo> list(@Nullable String tableId) {
        ListCDCStreamsRequest.Builder request = ListCDCStreamsRequest.newBuilder();
        if (tableId == null) {
            request.setNamespaceId(catalog.namespaceId()).setIdType(ListCDCStreamsRequest.IdType.NAMESPACE_ID);
        } else {
            request.setTableId(tableId);
        }
        return cluster.master(request.build(), ListCDCStreamsResponse.parser()).getStreamsList();
    }

    /**
     * Returns the job's own stream of a table or, for null, of the database, and creates it if there is none. Streams
     * have no names, so one whose id was lost with the answer is known as the only one that has appeared since.
     */
    String own(SourceStore store, @Nullable String tableId) {
        String note = noteOf(tableId);
        byte[] known = store.get(note);
        if (known != null) {
            return new String(known, UTF_8);
        }
        // An attempt is noted only when it is likely to arrive, since meanwhile someone else may create a stream.
        cluster.anyTabletServer();
        List<String> existing = list(tableId).stream()
                .filter(stream -> option(stream, "record_type", "CHANGE")
                        .equals(ownRecordType().name()))
                .map(StreamInfo::getStreamId)
                .toList();
        byte[] attempt = store.get(note + "/before");
        String before = attempt == null ? null : new String(attempt, UTF_8);
        List<String> appeared = existing.stream()
                .filter(id -> before != null && !before.contains(id))
                .toList();
        if (appeared.size() > 1) {
            throw new CdcException(
                    CdcException.Kind.SET_UP,
                    "The answer to creating a stream was lost, and the streams " + appeared + " have"
                            + " appeared since.",
                    "drop the one that nobody reads, and submit the job again.");
        }
        if (appeared.isEmpty()) {
            store.put(note + "/before", String.join(",", existing).getBytes(UTF_8));
        }
        String id = appeared.isEmpty()
                ? create(tableId, ownRecordType(), !settings.is(StartMode.STREAM_ONLY))
                : appeared.get(0);
        store.put(note, id.getBytes(UTF_8));
        store.remove(note + "/before");
        return id;
    }

    /** Creates a stream for one look at a snapshot. Its record type keeps {@link #own} from adopting it. */
    String createScratch() {
        return create(null, settings.partialUpdates() ? RecordType.PG_FULL : RecordType.CHANGE, true);
    }

    /** Drops the job's own stream of the database, if it has one. */
    void dropOwn(SourceStore store) {
        byte[] known = store.get(noteOf(null));
        if (known != null) {
            drop(new String(known, UTF_8));
            store.remove(noteOf(null));
        }
    }

    /** Drops a stream, unless it is already gone. */
    void drop(String id) {
        if (find(id) != null) {
            DeleteCDCStreamRequest request = DeleteCDCStreamRequest.newBuilder()
                    .addStreamId(id)
                    .setIgnoreErrors(false)
                    .setForceDelete(true)
                    .build();
            cluster.tabletServer(request, EmptyResponse.parser());
        }
    }

    private String create(@Nullable String tableId, RecordType recordType, boolean snapshot) {
        CreateCDCStreamRequest.Builder request = CreateCDCStreamRequest.newBuilder();
        if (tableId != null) {
            request.setTableId(tableId);
        } else {
            request.setRecordType(recordType)
                    .setRecordFormat(CreateCDCStreamRequest.RecordFormat.PROTO)
                    .setNamespaceName(settings.database())
                    .setSourceType(CreateCDCStreamRequest.SourceType.CDCSDK)
                    .setCheckpointType(CreateCDCStreamRequest.CheckpointType.EXPLICIT)
                    .setSnapshotOption(snapshot ? SnapshotOption.USE_SNAPSHOT : SnapshotOption.NOEXPORT_SNAPSHOT);
        }
        try {
            CreateCDCStreamResponse created = cluster.tabletServer(request.build(), CreateCDCStreamResponse.parser());
            return tableId == null ? created.getDbStreamId() : created.getStreamId();
        } catch (Refusal e) {
            throw new CdcException(
                    CdcException.Kind.SET_UP,
                    "The stream could not be created. " + e.getMessage(),
                    "use setLegacyStreams for servers of"
                            + " 2022, and only for those; or create a stream with yb-admin and give it to setStreamId.",
                    e);
        }
    }

    static String noteOf(@Nullable String tableId) {
        return tableId == null ? "stream" : "stream/" + tableId;
    }
}
