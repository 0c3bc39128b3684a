package io.jetcdc.internal.sink.verify;

import java.io.Serializable;

/** What a pass makes of the serialized entries of both sides. */
interface EntryProjection<T> extends Serializable {

    boolean wants(long keyHash);

    /** Takes an entry as the database says it should be, if {@code expected}, or else as the map has it. */
    T see(boolean expected, Object key, Object value);
}
