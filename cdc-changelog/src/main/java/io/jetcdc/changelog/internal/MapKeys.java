package io.jetcdc.changelog.internal;

import com.hazelcast.core.HazelcastJsonValue;
import com.hazelcast.function.FunctionEx;
import io.jetcdc.ChangeRecord;
import io.jetcdc.cache.internal.spec.EntryKeys;
import io.jetcdc.internal.model.json.JsonValues;
import java.util.ArrayList;

/** Gives a row its key in a change log's IMap. The key stays the same if a column is renamed or an integer widened. */
record MapKeys(boolean oneTable) implements FunctionEx<ChangeRecord, Object> {
    static HazelcastJsonValue valueOf(ChangeRecord change) {
        return new HazelcastJsonValue(change.value().toJson());
    }

    /** Keys name their table, unless the change log names just one. */
    @Override
    public Object applyEx(ChangeRecord record) {
        return oneTable
                ? EntryKeys.of(record)
                : record.schema() + "." + record.table() + ":"
                        + JsonValues.toJson(new ArrayList<>(record.key().toMap().values()));
    }
}
