package io.jetcdc.internal.transform;

import com.hazelcast.jet.Traverser;
import com.hazelcast.jet.Traversers;
import com.hazelcast.jet.Util;
import com.hazelcast.jet.config.ProcessingGuarantee;
import com.hazelcast.jet.core.AbstractProcessor;
import io.jetcdc.CdcException;
import io.jetcdc.ChangeRecord;
import io.jetcdc.Operation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Holds the open transaction of each source, and emits it with the timestamp of its end. */
public final class TransactionGrouper extends AbstractProcessor {
    private final int maxRecords;
    private final Map<Long, Log> logs = new HashMap<>();
    private final FlatMapper<Object, Object> grouper = flatMapper(this::group);
    private boolean atLeastOnce;
    private @Nullable Traverser<Map.Entry<Long, List<@Nullable Object>>> unsaved;

    private static final class Log {
        List<ChangeRecord> open = new ArrayList<>();
        long highestSequence = Long.MIN_VALUE;
    }

    public TransactionGrouper(int maxRecords) {
        this.maxRecords = maxRecords;
    }

    @Override
    protected void init(Context context) {
        atLeastOnce = context.processingGuarantee() == ProcessingGuarantee.AT_LEAST_ONCE;
    }

    @Override
    protected boolean tryProcess(int ordinal, Object item) {
        return grouper.tryProcess(item);
    }

    @Override
    public boolean saveToSnapshot() {
        if (unsaved == null) {
            unsaved = Traversers.traverseIterable(logs.entrySet())
                    .map(log -> {
                        List<@Nullable Object> state = Items.newState();
                        state.add(log.getValue().highestSequence);
                        state.addAll(log.getValue().open);
                        return Util.entry(log.getKey(), state);
                    })
                    .onFirstNull(() -> unsaved = null);
        }
        return emitFromTraverserToSnapshot(unsaved);
    }

    @Override
    protected void restoreFromSnapshot(Object key, Object value) {
        List<?> state = Items.open(value);
        Log log = new Log();
        log.highestSequence = (Long) state.get(0);
        state.stream().skip(1).forEach(record -> log.open.add((ChangeRecord) record));
        logs.put((Long) key, log);
    }

    private Traverser<Object> group(Object item) {
        ChangeRecord record = Items.record(item);
        if (record.transactionId() == null) {
            return Traversers.singleton(Items.like(item, new ArrayList<>(List.of(record))));
        }
        Log log = logs.computeIfAbsent(record.sequenceSource(), source -> new Log());
        boolean sameTransaction =
                log.open.isEmpty() || Objects.equals(log.open.get(0).transactionId(), record.transactionId());
        if (!sameTransaction || record.transactionIndex() != log.open.size()) {
            // At least once, our state can be ahead of the source's, which then repeats what we have dealt with.
            if (atLeastOnce && record.sequenceValue() <= log.highestSequence) {
                return Traversers.empty();
            }
            throw broken(log.open, record, sameTransaction);
        }
        log.highestSequence = Math.max(log.highestSequence, record.sequenceValue());
        if (record.operation() == Operation.COMMIT) {
            List<ChangeRecord> whole = log.open;
            log.open = new ArrayList<>();
            return whole.isEmpty() ? Traversers.empty() : Traversers.singleton(Items.like(item, whole));
        }
        if (log.open.size() >= maxRecords) {
            throw new CdcException(
                    CdcException.Kind.DATA,
                    "Transaction " + record.transactionId() + " has more than " + maxRecords + " records.",
                    "raise the limit in CdcTransforms.transactions, or write in smaller" + " transactions.");
        }
        log.open.add(record);
        return Traversers.empty();
    }

    private static CdcException broken(List<ChangeRecord> open, ChangeRecord record, boolean sameTransaction) {
        String problem = sameTransaction
                ? "Record " + record.transactionIndex() + " of transaction " + record.transactionId()
                        + " came where record " + open.size() + " was due."
                : "Transaction " + open.get(0).transactionId() + " has no end before a record of "
                        + record.transactionId() + ".";
        return new CdcException(
                CdcException.Kind.DATA,
                problem,
                "call setIncludeTransactionEnds(true) on the source, and apply"
                        + " CdcTransforms.transactions directly to it, before any filter or map.");
    }
}
