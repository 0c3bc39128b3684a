package io.jetcdc.internal.transform;

import io.jetcdc.CdcException;
import io.jetcdc.ChangeRecord;
import io.jetcdc.internal.runtime.hazelcast.JetInternals;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the transforms share: Jet hands a custom processor its items still wrapped in their timestamps, if any. */
final class Items {
    private static final int VERSION = 1;

    private Items() {}

    static ChangeRecord record(Object item) {
        return (ChangeRecord) JetInternals.payload(item);
    }

    /** Returns a result with the timestamp of the item that it came from. */
    static Object like(Object item, Object result) {
        return JetInternals.withTimestampOf(item, result);
    }

    /** Starts the saved state of one source's records: a list, which Hazelcast serializes value by value. */
    static List<@Nullable Object> newState() {
        List<@Nullable Object> state = new ArrayList<>();
        state.add(VERSION);
        return state;
    }

    /** Returns the values that were added to a {@link #newState()}. */
    static List<?> open(Object saved) {
        List<?> state = (List<?>) saved;
        if (!state.get(0).equals(VERSION)) {
            throw new CdcException(
                    CdcException.Kind.SAVED_STATE,
                    "A transform's saved state has the format version " + state.get(0) + ".",
                    "resume with the release of Jet CDC that wrote it, or a later one.");
        }
        return state.subList(1, state.size());
    }
}
