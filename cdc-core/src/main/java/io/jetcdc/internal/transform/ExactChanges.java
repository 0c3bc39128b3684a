package io.jetcdc.internal.transform;

import com.hazelcast.jet.Traverser;
import com.hazelcast.jet.Traversers;
import com.hazelcast.jet.Util;
import com.hazelcast.jet.config.ProcessingGuarantee;
import com.hazelcast.jet.core.AbstractProcessor;
import com.hazelcast.jet.pipeline.StreamStage;
import io.jetcdc.CdcException;
import io.jetcdc.ChangeRecord;
import io.jetcdc.Operation;
import io.jetcdc.internal.model.record.RowChange;
import io.jetcdc.internal.model.row.Rows;
import io.jetcdc.internal.model.row.TableSchema;
import io.jetcdc.internal.runtime.hazelcast.JetInternals;
import io.jetcdc.internal.runtime.store.JobStore;
import io.jetcdc.internal.transform.state.RowMemory;
import io.jetcdc.internal.transform.state.RowShard;
import io.jetcdc.internal.transform.state.SegmentStore;
import io.jetcdc.internal.transform.state.StoredRow;
import io.jetcdc.internal.transform.state.ValueKeys;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Remembers the rows of its shards, and emits what each record really changes. */
public final class ExactChanges extends AbstractProcessor {
    private final FlatMapper<Object, Object> mapper = flatMapper(this::apply);
    private @Nullable RowMemory memory;
    private @Nullable JobStore notes;
    private @Nullable Traverser<Map.Entry<Object, byte[]>> unsaved;
    private boolean loaded;

    public static StreamStage<ChangeRecord> attach(StreamStage<ChangeRecord> changes) {
        changes.getPipeline().setPreserveOrder(true);
        return changes.flatMap(ExactChanges::address)
                .groupingKey(Map.Entry::getKey)
                .customTransform("exact-changes", ExactChanges::new);
    }

    /** Pairs a record with the number of each shard that it concerns. */
    private static Traverser<Map.Entry<Integer, RowChange>> address(ChangeRecord change) {
        RowChange record = (RowChange) change;
        if (RowShard.isForAll(record)) {
            return Traversers.traverseStream(
                    IntStream.range(0, RowShard.COUNT).mapToObj(shard -> Util.entry(shard, record)));
        } else if (record.operation() == Operation.COMMIT || record.operation() == Operation.SCHEMA_CHANGE) {
            return Traversers.empty();
        } else if (!record.operation().isRowChange() || !record.hasKey()) {
            throw new CdcException(
                    CdcException.Kind.DATA,
                    "CdcTransforms.exactChanges cannot tell the rows of "
                            + record.tableSchema().id() + " apart, as their records have no key or no operation.",
                    "give the table a primary key, or filter it out before this stage.");
        }
        return Traversers.singleton(Util.entry(RowShard.of(keyOf(record)), record));
    }

    @Override
    public boolean isCooperative() {
        return false;
    }

    @Override
    protected void init(Context context) {
        JobStore store = JobStore.of(context);
        notes = store;
        if (context.processingGuarantee() == ProcessingGuarantee.AT_LEAST_ONCE) {
            throw store.failed(new CdcException(
                    CdcException.Kind.SET_UP,
                    "After a restart, an at-least-once job could count a change of CdcTransforms.exactChanges twice.",
                    "submit it with JobConfig.setProcessingGuarantee(EXACTLY_ONCE)."));
        } else if (store.sources().values().stream()
                .anyMatch(source -> !source.predecessor().isEmpty())) {
            throw store.failed(new CdcException(
                    CdcException.Kind.SET_UP,
                    "The source goes on from the position of an earlier job, so CdcTransforms.exactChanges would miss the rows from before.",
                    "build the source without setStartMode, so that it takes a snapshot."));
        }
        boolean saves = context.processingGuarantee() != ProcessingGuarantee.NONE;
        memory = new RowMemory(
                RowMemory.ownedBy(context), saves ? SegmentStore.ofJob(context) : null, store.jobId(), false);
    }

    @Override
    protected boolean tryProcess(int ordinal, Object item) {
        return mapper.tryProcess(item);
    }

    @Override
    public boolean saveToSnapshot() {
        if (unsaved == null) {
            unsaved = memory().checkpoint().onFirstNull(() -> unsaved = null);
        }
        return emitFromTraverserToSnapshot(unsaved);
    }

    @Override
    public boolean snapshotCommitFinish(boolean success) {
        if (success) {
            memory().committed();
        }
        return true;
    }

    @Override
    protected void restoreFromSnapshot(Object key, Object value) {
        Objects.requireNonNull(memory).restore(value);
    }

    private RowMemory memory() {
        RowMemory rows = Objects.requireNonNull(memory);
        if (!loaded && !rows.load("")) {
            throw Objects.requireNonNull(notes)
                    .failed(new CdcException(
                            CdcException.Kind.SAVED_STATE,
                            "The rows that CdcTransforms.exactChanges had saved are gone, with their members or their job.",
                            "start the job without saved state."));
        }
        loaded = true;
        return rows;
    }

    private Traverser<Object> apply(Object item) {
        Map.Entry<?, ?> addressed = (Map.Entry<?, ?>) JetInternals.payload(item);
        RowShard shard = memory().shard((Integer) addressed.getKey());
        RowChange record = (RowChange) addressed.getValue();
        List<RowChange> changes = new ArrayList<>(2);
        RowShard.Listener listener = (key, before, after) -> describe(record, before, after, changes);
        if (RowShard.isForAll(record)) {
            shard.mark(record, listener);
        } else {
            shard.apply(keyOf(record), record, listener);
        }
        return Traversers.traverseIterable(changes).map(change -> Items.like(item, change));
    }

    /** A record has one schema, so a row that has lost a column or a type is deleted and inserted. */
    private static void describe(
            RowChange cause, @Nullable StoredRow before, @Nullable StoredRow after, List<RowChange> changes) {
        if (before != null && after != null && fits(before.schema(), after.schema())) {
            @Nullable Object[] old = before.valuesIn(after.schema(), null);
            @Nullable Object[] row = after.values();
            if (!Rows.sameValue(old, row)) {
                changes.add(change(cause, Operation.UPDATE, after.schema(), old, row));
            }
            return;
        }
        if (before != null) {
            changes.add(change(cause, Operation.DELETE, before.schema(), before.values(), null));
        }
        if (after != null) {
            changes.add(change(cause, Operation.INSERT, after.schema(), null, after.values()));
        }
    }

    private static boolean fits(TableSchema before, TableSchema after) {
        return before.equals(after)
                || (before.keyShape().equals(after.keyShape())
                        && before.columns().stream()
                                .allMatch(old -> after.columns().stream()
                                        .anyMatch(column -> column.name().equals(old.name())
                                                && column.type() == old.type()
                                                && column.array() == old.array())));
    }

    private static RowChange change(
            RowChange cause,
            Operation operation,
            TableSchema schema,
            @Nullable Object @Nullable [] before,
            @Nullable Object @Nullable [] after) {
        return new RowChange(
                operation,
                schema,
                before,
                after,
                cause.timestamp(),
                cause.sequenceValue(),
                cause.transactionIndex(),
                cause.provenance(),
                null,
                after != null && !Rows.isWhole(after));
    }

    private static Object keyOf(RowChange record) {
        return ValueKeys.ofRow(record.tableSchema(), Objects.requireNonNull(record.row()));
    }
}
