package io.jetcdc.kafka.internal.source;

import io.jetcdc.ParsingException;
import io.jetcdc.internal.model.record.RowChange;
import io.jetcdc.kafka.internal.avro.AvroDecoder;
import io.jetcdc.kafka.internal.avro.Registry;
import io.jetcdc.kafka.internal.format.JsonDecoder;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads a message of any of the formats, which its content tells apart. Thread-safe, and free of Hazelcast. */
public final class MessageDecoder {
    private final JsonDecoder json = new JsonDecoder();
    private final @Nullable AvroDecoder avro;

    public MessageDecoder(Map<String, ?> properties) {
        avro = properties.get(Registry.URL) == null ? null : new AvroDecoder(new Registry(properties));
    }

    /** Returns null for a tombstone, and for a message of Maxwell that is not about rows. */
    public @Nullable RowChange decode(byte @Nullable [] bytes) {
        if (bytes == null) {
            return null;
        }
        if (bytes.length == 0 || bytes[0] != 0) {
            return json.decode(bytes);
        }
        if (avro == null) {
            throw new ParsingException("it is Avro, which needs the property " + Registry.URL);
        }
        return avro.decode(bytes);
    }
}
