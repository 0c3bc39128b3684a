package io.jetcdc.kafka.internal.debezium;

import org.jspecify.annotations.Nullable;

/** Writes the structs of one schema as a converter of Kafka Connect does. For one thread. */
interface ConnectWriter {
    byte[] write(@Nullable Object[] struct);

    /** Returns a text that differs wherever the same struct would be written differently. */
    String form();

    /** Goes on with the schema of a message if that is like this one, and tells whether it is. */
    boolean adopt(byte[] message);
}
