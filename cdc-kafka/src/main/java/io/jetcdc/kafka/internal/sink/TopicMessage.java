package io.jetcdc.kafka.internal.sink;

import org.jspecify.annotations.Nullable;

/**
 * An encoded record and where it goes.
 *
 * @param tombstone whether a message with the same key and no value follows
 * @param stamp the encoded {@link Stamp}, or no bytes
 */
@SuppressWarnings("ArrayRecordComponent") // Never changed or compared.
record TopicMessage(String topic, int partition, byte @Nullable [] key, byte[] value, boolean tombstone, byte[] stamp) {

    TopicMessage withValue(byte[] other) {
        return new TopicMessage(topic, partition, key, other, tombstone, stamp);
    }
}
