package io.jetcdc;

import com.hazelcast.config.SerializationConfig;
import io.jetcdc.internal.model.mapping.CompactObjects;

/**
 * Lets Hazelcast store objects with the types that the sources deliver. By itself it refuses a class that is not
 * {@code Serializable} and has an {@code Instant}, a {@code UUID}, a {@code Duration}, an {@code OffsetTime} or a
 * {@code BigInteger}.
 */
public final class CdcSerialization {
    private CdcSerialization() {}

    /**
     * Gives classes, and those of their fields, a Compact serializer. Call it once for a configuration, with the same
     * classes on the members and on the clients.
     *
     * @param classes records, or classes with a constructor without arguments
     * @throws IllegalArgumentException if a field has a type that cannot be stored, such as a map or a list of lists
     */
    public static void register(SerializationConfig config, Class<?>... classes) {
        CompactObjects.serializers(classes).forEach(config.getCompactSerializationConfig()::addSerializer);
    }
}
