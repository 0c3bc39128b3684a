package io.jetcdc.cache.internal.spec;

import com.hazelcast.core.HazelcastJsonValue;
import com.hazelcast.function.FunctionEx;
import io.jetcdc.ChangeRecord;
import io.jetcdc.ParsingException;
import io.jetcdc.RecordPart;
import java.io.Serializable;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A table and its map.
 *
 * @param keyClass null for the keys of {@link EntryKeys}
 * @param valueClass the class of what {@code valueFn} returns, or null if that is not known
 * @param valueFn returns null for a row that is left out, and a {@link RecordPart} for one that is stored as JSON
 */
public record TableSpec(
        String table,
        String map,
        @Nullable Class<?> keyClass,
        @Nullable Class<?> valueClass,
        FunctionEx<RecordPart, ?> valueFn)
        implements Serializable {

    /** The value function of a table that is stored as it is, where nothing can fail to fit. */
    public record WholeRow() implements FunctionEx<RecordPart, RecordPart> {
        @Override
        public RecordPart applyEx(RecordPart row) {
            return row;
        }
    }

    /** Returns the key function of the map's sink. A row whose key does not fit has no value, and any key will do. */
    public FunctionEx<ChangeRecord, Object> keys() {
        return record -> {
            try {
                return keyOf(record);
            } catch (ParsingException e) {
                return "\0" + EntryKeys.of(record);
            }
        };
    }

    public FunctionEx<ChangeRecord, @Nullable Object> values(boolean keepsRejects) {
        return record -> {
            try {
                return valueOf(record);
            } catch (ParsingException e) {
                if (keepsRejects) {
                    return null;
                }
                throw Rejects.refusal(map, e);
            }
        };
    }

    public FunctionEx<ChangeRecord, @Nullable Object> rejects() {
        return record -> {
            try {
                valueOf(record);
                return null;
            } catch (ParsingException e) {
                return Rejects.of(e, record.value().toJson());
            }
        };
    }

    private Object keyOf(ChangeRecord record) {
        return keyClass == null
                ? EntryKeys.of(record)
                : Objects.requireNonNull(record.key().toObject(keyClass));
    }

    private @Nullable Object valueOf(ChangeRecord record) {
        Object value = valueFn.apply(record.value());
        if (value != null && keyClass != null) {
            keyOf(record);
        }
        return value instanceof RecordPart row ? new HazelcastJsonValue(row.toJson()) : value;
    }
}
