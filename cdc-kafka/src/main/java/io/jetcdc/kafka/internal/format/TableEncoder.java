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

    byte[] value(RowChange change);
}
