package io.jetcdc.internal.sink;

import com.hazelcast.function.FunctionEx;
import io.jetcdc.ChangeRecord;
import io.jetcdc.internal.model.row.SourceTable;
import io.jetcdc.internal.model.row.TableId;

/**
 * Gives each record to the one processor that writes its entry. That follows from the map key if the key function reads
 * only the record's key. Otherwise a row can move between entries, and a deletion may not show which it had, so all the
 * rows of a table go to one processor. Records that set no entry go to the {@link SinkLeader}.
 */
record Routing(FunctionEx<? super ChangeRecord, ?> keyFn, boolean remote) implements FunctionEx<ChangeRecord, Object> {
    static final String LEADER = "leader";

    @Override
    public Object applyEx(ChangeRecord record) {
        if (isForLeader(record)) {
            return LEADER;
        }
        RowProbe probe = new RowProbe(record, null);
        Object key = probe.tryKey(keyFn);
        return key != null && isByKey(probe, key) ? key : of(tableOf(record));
    }

    /** The job's cluster may be unable to serialize a key that is meant for another. */
    boolean isByKey(RowProbe probe, Object key) {
        return !probe.sawRow() && (!remote || HazelcastTargetMap.isPlain(key));
    }

    static boolean isForLeader(ChangeRecord record) {
        return !record.operation().isRowChange() || !record.hasKey();
    }

    static SourceTable tableOf(ChangeRecord record) {
        return new SourceTable(record.source(), new TableId(record.database(), record.schema(), record.table()));
    }

    static Object of(SourceTable table) {
        return table.table().table();
    }
}
