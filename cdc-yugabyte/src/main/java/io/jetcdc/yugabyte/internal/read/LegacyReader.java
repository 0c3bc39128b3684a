package io.jetcdc.yugabyte.internal.read;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import io.jetcdc.CdcException;
import io.jetcdc.Operation;
import io.jetcdc.internal.model.record.Provenance;
import io.jetcdc.internal.model.record.RowChange;
import io.jetcdc.yugabyte.internal.pb.GetChangesRequest;
import io.jetcdc.yugabyte.internal.pb.GetChangesResponse;
import io.jetcdc.yugabyte.internal.pb.LegacyRecord;
import io.jetcdc.yugabyte.internal.pb.LogCheckpoint;
import io.jetcdc.yugabyte.internal.rpc.Cluster;
import io.jetcdc.yugabyte.internal.rpc.Refusal;
import io.jetcdc.yugabyte.internal.state.TableColumns;
import io.jetcdc.yugabyte.internal.state.TableState;
import io.jetcdc.yugabyte.internal.state.TabletPosition;
import io.jetcdc.yugabyte.internal.state.TabletState;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Reads a tablet through a per-table stream of 2022. There, reading from a checkpoint acknowledges it, so every call
 * starts at the committed one, and the records already seen are known by their hybrid time, which rises along the log.
 */
public final class LegacyReader implements TabletReader {
    private static final long MAX_HELD_BYTES = 16 << 20;
    // These streams have no safe points, so the watermark of a quiet tablet follows the clock.
    private static final long WATERMARK_LAG_MILLIS = 10_000;

    private final TabletCalls calls;
    private final TabletOutput output;
    private final UnaryOperator<TableColumns> redefine;
    // An aborted transaction gets no notice, so it stays until its room is needed; then only its id does.
    private final Map<String, List<ByteString>> held = new LinkedHashMap<>();
    private TabletState state;
    private TupleLayout layout;
    private long heldBytes;
    private long sequence;
    private long watermark = Long.MIN_VALUE;
    private boolean streaming;

    /** Takes a function that fetches a table's newest definition. */
    public LegacyReader(TabletState state, Cluster cluster, TabletOutput output, UnaryOperator<TableColumns> redefine) {
        TableColumns definition = state.tables().get(0).definition();
        this.state = state;
        this.output = output;
        this.redefine = redefine;
        calls = new TabletCalls(cluster, state.streamId(), state.id(), definition.id());
        layout = output.layout(definition);
        sequence = state.sequence();
        output.know(definition);
        state.held().forEach(open -> held.put(open.transactionId(), new ArrayList<>(open.records())));
        heldBytes = held.values().stream().mapToLong(LegacyReader::bytes).sum();
    }

    @Override
    public boolean turn(@Nullable TabletState committed) {
        GetChangesRequest.Builder request =
                GetChangesRequest.newBuilder().setStreamId(state.streamId()).setTabletId(state.id());
        TabletPosition from = committed == null ? null : committed.position();
        if (from != null) {
            request.setFromCheckpoint(TabletCalls.logCheckpoint(from.term(), from.index()));
        }
        GetChangesResponse answer = calls.changes(request);
        streaming = true;
        TabletPosition reached = state.position() == null ? TabletCalls.NOWHERE : state.position();
        List<LegacyRecord> fresh = answer.getLegacyRecordsList().stream()
                .filter(record -> record.getTime() > reached.time())
                .toList();
        learnNewColumns(fresh);
        fresh.forEach(this::accept);
        LogCheckpoint.OpId end = answer.getCheckpoint().getOpId();
        if (!fresh.isEmpty() || (answer.hasCheckpoint() && end.getIndex() > reached.index())) {
            long time = fresh.stream().mapToLong(LegacyRecord::getTime).max().orElse(reached.time());
            List<TabletState.Held> open = held.entrySet().stream()
                    .map(entry -> new TabletState.Held(entry.getKey(), List.copyOf(entry.getValue())))
                    .toList();
            state = state.at(TabletPosition.of(end.getTerm(), end.getIndex(), time), sequence, open);
        }
        if (answer.getLegacyRecordsCount() == 0) {
            watermark = Math.max(watermark, System.currentTimeMillis() - WATERMARK_LAG_MILLIS);
        }
        return !fresh.isEmpty();
    }

    @Override
    public TabletState state() {
        return state;
    }

    @Override
    public long watermark() {
        return watermark;
    }

    @Override
    public boolean isStreaming() {
        return streaming;
    }

    @Override
    public void add(TableState table) {
        throw new CdcException(
                CdcException.Kind.DATA,
                "The table " + table.definition().name() + " is colocated, and a legacy stream does not"
                        + " say which table a record is of.",
                "leave colocated tables out with setTableExcludeList.");
    }

    @Override
    public boolean hasSnapshotLeft() {
        return false;
    }

    private void learnNewColumns(List<LegacyRecord> records) {
        if (records.stream()
                .flatMap(record -> record.getChangesList().stream())
                .anyMatch(change -> !layout.has(change.getColumn()))) {
            TableColumns definition = redefine.apply(layout.definition());
            layout = output.layout(definition);
            state = state.withTables(List.of(state.tables().get(0).with(definition)));
            output.announce(definition, TabletPosition.millis(records.get(0).getTime()), sequence, state);
        }
    }

    private void accept(LegacyRecord record) {
        switch (record.getOperation()) {
            case WRITE, DELETE -> {
                if (record.hasTransactionState()) {
                    hold(record);
                } else {
                    emit(List.of(record), Long.toString(record.getTime()), record.getTime());
                }
            }
            case APPLY ->
                apply(transactionOf(record), record.getTransactionState().getCommitHybridTime());
            case SPLIT_OP ->
                throw new CdcException(
                        CdcException.Kind.DATA,
                        "Tablet " + state.id() + " was split, which a legacy stream cannot follow.",
                        "switch off enable_automatic_tablet_splitting, and " + Refusal.START_ANEW);
            case OTHER -> {}
        }
    }

    private void hold(LegacyRecord record) {
        List<ByteString> records = held.get(transactionOf(record));
        if (records == null) {
            records = new ArrayList<>();
            held.put(transactionOf(record), records);
        } else if (records.isEmpty()) {
            return;
        }
        records.add(record.toByteString());
        heldBytes += record.getSerializedSize();
        for (List<ByteString> oldest : held.values()) {
            if (heldBytes <= MAX_HELD_BYTES) {
                break;
            }
            heldBytes -= bytes(oldest);
            oldest.clear();
        }
    }

    private void apply(String transaction, long commitTime) {
        List<ByteString> records = held.remove(transaction);
        if (records == null) {
            return;
        }
        if (records.isEmpty()) {
            throw new CdcException(
                    CdcException.Kind.DATA,
                    "Transaction " + transaction + " committed, but its writes did not fit into the "
                            + (MAX_HELD_BYTES >> 20) + " MiB that are held for each tablet of a legacy stream.",
                    "write in" + " smaller transactions or upgrade YugabyteDB, and " + Refusal.START_ANEW);
        }
        heldBytes -= bytes(records);
        emit(records.stream().map(LegacyReader::parse).toList(), transaction, commitTime);
    }

    private void emit(List<LegacyRecord> records, String transaction, long commitTime) {
        Provenance provenance = output.provenance(state, transaction);
        long timestamp = TabletPosition.millis(commitTime);
        long index = 0;
        for (LegacyRecord record : records) {
            @Nullable Object[] row = layout.legacyRow(record);
            boolean delete = record.getOperation() == LegacyRecord.Operation.DELETE;
            sequence = Math.max(sequence + 1, commitTime);
            // A WRITE does not say whether the row existed, and an INSERT would claim that it is whole.
            output.emit(new RowChange(
                    delete ? Operation.DELETE : Operation.UPDATE,
                    layout.schema(),
                    delete ? row : null,
                    delete ? null : row,
                    timestamp,
                    sequence,
                    index++,
                    provenance,
                    null,
                    false));
        }
        watermark = Math.max(watermark, timestamp - WATERMARK_LAG_MILLIS);
    }

    private static String transactionOf(LegacyRecord record) {
        ByteBuffer id = record.getTransactionState().getTransactionId().asReadOnlyByteBuffer();
        if (id.remaining() != 2 * Long.BYTES) {
            throw new CdcException("YugabyteDB sent a transaction id of " + id.remaining() + " bytes, not 16");
        }
        return new UUID(id.getLong(), id.getLong()).toString();
    }

    private static LegacyRecord parse(ByteString saved) {
        try {
            return LegacyRecord.parseFrom(saved);
        } catch (InvalidProtocolBufferException e) {
            throw new CdcException("The source's saved state holds a damaged record", e);
        }
    }

    private static long bytes(List<ByteString> records) {
        return records.stream().mapToLong(ByteString::size).sum();
    }
}
