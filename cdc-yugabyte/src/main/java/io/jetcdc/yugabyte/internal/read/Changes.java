package io.jetcdc.yugabyte.internal.read;

import com.google.protobuf.ByteString;
import io.jetcdc.CdcException;
import io.jetcdc.Operation;
import io.jetcdc.internal.model.record.Provenance;
import io.jetcdc.internal.model.record.RowChange;
import io.jetcdc.internal.model.row.Rows;
import io.jetcdc.yugabyte.internal.pb.GetChangesRequest;
import io.jetcdc.yugabyte.internal.pb.GetChangesResponse;
import io.jetcdc.yugabyte.internal.pb.RowMessage;
import io.jetcdc.yugabyte.internal.pb.SdkCheckpoint;
import io.jetcdc.yugabyte.internal.pb.SdkRecord;
import io.jetcdc.yugabyte.internal.rpc.Refusal;
import io.jetcdc.yugabyte.internal.state.TableState;
import io.jetcdc.yugabyte.internal.state.TabletPosition;
import io.jetcdc.yugabyte.internal.state.TabletState;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Follows a tablet's log. The server's own cursor is echoed from call to call but never saved: a restart reads the last
 * transaction from its start, and drops the writes that its {@link TabletPosition} marks as delivered.
 */
final class Changes {
    private final TabletState tablet;
    private final TabletCalls calls;
    private final KnownTables tables;
    private final TabletOutput output;
    private final RecordType recordType;
    private final TransactionMemory memory;
    private final TabletPosition start;

    // The server's cursor.
    private SdkCheckpoint checkpoint;
    private long safeTime;
    private int segmentIndex;
    private boolean needsSchema = true;

    /** The last record that had a transaction id, which is of the unfinished transaction if there is one. */
    private RowMessage latest = RowMessage.getDefaultInstance();

    // The newest commit time seen, and how far each transaction of that time has been delivered.
    private long commitTime;
    private final Map<String, Integer> delivered;
    private String transaction = "";
    private Provenance provenance;
    private long transactionIndex;
    private long sequence;

    Changes(
            TabletState tablet,
            TabletPosition start,
            TabletCalls calls,
            KnownTables tables,
            TabletOutput output,
            RecordType recordType) {
        this.tablet = tablet;
        this.start = start;
        this.calls = calls;
        this.tables = tables;
        this.output = output;
        this.recordType = recordType;
        memory = new TransactionMemory(recordType, TransactionMemory.MAX_BYTES, TransactionMemory.MAX_KEYS);
        checkpoint = TabletCalls.checkpoint(TabletPosition.of(start.term(), start.index(), 0), ByteString.EMPTY, 0);
        safeTime = start.time();
        delivered = new HashMap<>(start.delivered());
        commitTime = delivered.isEmpty() ? 0 : start.time() + 1;
        provenance = output.provenance(tablet, null);
        sequence = tablet.sequence();
    }

    TabletPosition position() {
        return commitTime > safeTime
                ? new TabletPosition(checkpoint.getTerm(), checkpoint.getIndex(), commitTime - 1, delivered)
                : TabletPosition.of(checkpoint.getTerm(), checkpoint.getIndex(), safeTime);
    }

    long sequence() {
        return sequence;
    }

    /** Reads one answer, or all those of one large transaction, so that a processor remembers only one at a time. */
    boolean poll(TabletPosition acknowledged) {
        boolean more;
        do {
            more = read(request(acknowledged));
        } while (more && checkpoint.getWriteId() != 0);
        if (commitTime <= safeTime) {
            memory.clear();
        }
        return more;
    }

    private GetChangesRequest.Builder request(TabletPosition acknowledged) {
        return calls.request(calls.tableId(), checkpoint)
                .setSafeHybridTime(safeTime)
                .setWalSegmentIndex(segmentIndex)
                .setNeedSchemaInfo(needsSchema)
                .setExplicitSdkCheckpoint(TabletCalls.checkpoint(acknowledged, ByteString.EMPTY, 0));
    }

    private boolean read(GetChangesRequest.Builder request) {
        // The server sends a definition once, and an answer that is lost may have held it.
        needsSchema = true;
        GetChangesResponse answer = calls.changes(request);
        needsSchema = request.getNeedSchemaInfo();
        if (checkpoint.getWriteId() != 0) {
            requireSameCommit(answer);
        }
        boolean more = false;
        for (SdkRecord record : answer.getSdkRecordsList()) {
            more |= record.getRowMessage().getOp() != RowMessage.Op.SAFEPOINT;
            accept(record);
        }
        checkpoint = answer.getSdkCheckpoint();
        safeTime = Math.max(safeTime, answer.getSafeHybridTime());
        segmentIndex = answer.getWalSegmentIndex();
        return more;
    }

    /**
     * To go on with a transaction that it has cut, the server looks it up by its place among the log entries that it
     * has read. If it reads fewer log segments this time, it finds another one, and passes over that as delivered.
     */
    private void requireSameCommit(GetChangesResponse answer) {
        for (SdkRecord record : answer.getSdkRecordsList()) {
            RowMessage message = record.getRowMessage();
            if (!message.getTransactionId().isEmpty()
                    && message.getTransactionId().equals(latest.getTransactionId())
                    && message.getCommitTime() != latest.getCommitTime()) {
                throw new CdcException(
                        CdcException.Kind.DATA,
                        "Tablet " + tablet.id() + " sent the rest of transaction "
                                + message.getTransactionId() + " with another commit time, so it is about to skip a"
                                + " transaction (YugabyteDB's issue 30831).",
                        "set cdc_read_wal_segment_by_segment=false" + " on the tablet servers, and resume the job.");
            }
        }
    }

    private void accept(SdkRecord record) {
        RowMessage message = record.getRowMessage();
        latest = message.getTransactionId().isEmpty() ? latest : message;
        switch (message.getOp()) {
            case INSERT -> change(Operation.INSERT, record);
            case UPDATE -> change(Operation.UPDATE, record);
            case DELETE -> change(Operation.DELETE, record);
            case DDL -> {
                needsSchema = false;
                long time = Math.max(message.getCommitTime(), Math.max(commitTime, safeTime));
                tables.define(message, TabletPosition.millis(time), sequence);
            }
            case BEGIN, COMMIT, SAFEPOINT -> {}
            default ->
                throw new CdcException(
                        CdcException.Kind.DATA,
                        "Tablet " + tablet.id() + " of "
                                + tablet.tables().get(0).definition().name()
                                + " logged an operation that cannot be captured (" + message.getOp() + ").",
                        Refusal.START_ANEW);
        }
    }

    private void change(Operation operation, SdkRecord record) {
        RowMessage message = record.getRowMessage();
        TableState table = tables.of(message);
        long time = message.getCommitTime();
        if (table == null || time <= table.snapshot().time()) {
            return;
        }
        boolean distributed = !message.getTransactionId().isEmpty();
        // A write to a single tablet has no transaction id, and is delivered whole.
        String id = distributed
                ? message.getTransactionId()
                : time + "." + record.getOpId().getIndex();
        int writeId = distributed ? record.getOpId().getWriteId() : Integer.MAX_VALUE;
        boolean first = time != commitTime || !id.equals(transaction);
        if (output.isFull() && (first || writeId > delivered.getOrDefault(id, -1))) {
            output.flush();
        }
        if (first) {
            beginTransaction(id, time);
        }
        RowChange change = decode(operation, message, tables.layout(table), distributed);
        if (time != start.time() + 1 || writeId > start.delivered().getOrDefault(id, -1)) {
            output.emit(change);
            sequence = change.sequenceValue();
            delivered.merge(id, writeId, Math::max);
        }
        transactionIndex++;
    }

    private void beginTransaction(String id, long time) {
        if (time < commitTime || time <= safeTime) {
            throw new CdcException(
                    CdcException.Kind.DATA,
                    "Tablet " + tablet.id() + " sent its changes out of commit order, so a restart could"
                            + " lose some.",
                    "leave the tablet servers' flag cdc_enable_consistent_records at true.");
        }
        if (time != commitTime) {
            delivered.clear();
        }
        commitTime = time;
        transaction = id;
        transactionIndex = 0;
        provenance = output.provenance(tablet, id);
        memory.clear();
    }

    private RowChange decode(Operation operation, RowMessage message, TupleLayout layout, boolean distributed) {
        @Nullable
        Object[] row = switch (operation) {
            case INSERT -> layout.wholeRow(message.getNewTupleList());
            case UPDATE -> layout.partialRow(message.getNewTupleList());
            default -> layout.partialRow(message.getOldTupleList());
        };
        output.blankKeys.change(layout, row, message.getPrimaryKey());
        @Nullable
        Object[] before = operation == Operation.UPDATE
                ? layout.oldRow(message.getOldTupleList())
                : operation == Operation.DELETE ? row : null;
        if (distributed && recordType.goesStale()) {
            String key = TransactionMemory.keyOf(layout, row);
            @Nullable Object[] earlier = operation == Operation.INSERT ? null : memory.earlier(key, layout, row);
            if (earlier != null && operation == Operation.UPDATE) {
                memory.correct(earlier, before, row);
                warnIfPartial(layout, row);
            }
            before = earlier == null ? before : earlier;
            memory.remember(key, layout, row);
        }
        // Near the commit time, so that sequences of different tablets and of a later job are in order too.
        long next = Math.max(sequence + 1, commitTime);
        return new RowChange(
                operation,
                layout.schema(),
                before,
                operation == Operation.DELETE ? null : row,
                TabletPosition.millis(commitTime),
                next,
                transactionIndex,
                provenance,
                null,
                false);
    }

    private void warnIfPartial(TupleLayout layout, @Nullable Object[] row) {
        if (!Rows.isWhole(row)) {
            output.warnOnce(
                    "A transaction changed a row of " + layout.definition().name() + " twice, and the server's"
                            + " second record does not tell all its values. Such records are marked as partial. Remedy: use"
                            + " record type PG_FULL, with cdc_enable_intra_transactional_before_image=true on the tablet servers"
                            + " and setExactOldRows(true) on the source.");
        }
    }
}
