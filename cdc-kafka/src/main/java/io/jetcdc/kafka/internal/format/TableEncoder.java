package io.jetcdc.kafka.internal.format;

import io.jetcdc.Operation;
import io.jetcdc.internal.model.record.RowChange;
import org.jspecify.annotations.Nullable;

/** Writes the messages of one table while its columns stay the same. For one thread. */
public interface TableEncoder {

    /** Returns the message key of a row, or null if it has none. */
    byte @Nullable [] key(@Nullable Object[] row);

    /** Returns the key of a message that is about the whole table. It equals no row's key. */
    byte[] markerKey(Operation operation);

    /** Returns a key that no other message has, for a row without a key in a compacted topic. */
    byte[] uniqueKey();

    /** Returns a text that is the same for two encoders if they give a row the same key. Empty for a table without one. */
    String keyForm();

    /** Has rows get keys of the same form as one that a topic holds, and tells whether that is possible. */
    boolean adopt(byte[] key);

    byte[] value(RowChange change);
}
