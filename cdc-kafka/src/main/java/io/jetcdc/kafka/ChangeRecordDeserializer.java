package io.jetcdc.kafka;

import io.jetcdc.ChangeRecord;
import io.jetcdc.ParsingException;
import io.jetcdc.kafka.internal.avro.Registry;
import io.jetcdc.kafka.internal.message.MessageDecoder;
import java.util.Map;
import org.apache.kafka.common.errors.SerializationException;
import org.apache.kafka.common.serialization.Deserializer;
import org.jspecify.annotations.Nullable;

/**
 * Reads the values of change-log topics in a plain Kafka consumer, whatever their {@link MessageFormat}. Hazelcast need
 * not run or be on the class path. Give the consumer {@code isolation.level=read_committed}.
 *
 * <p>Avro needs the consumer property {@code schema.registry.url}. The registry's login is {@code basic.auth.user.info}
 * ({@code user:password}) or {@code bearer.auth.token}, and its TLS settings are Kafka's with the prefix
 * {@code schema.registry.}, such as {@code schema.registry.ssl.truststore.location}.
 *
 * <p>Maxwell's format has neither types nor a sequence: a value is a {@code Long}, {@code BigInteger},
 * {@code BigDecimal}, {@code Boolean} or {@code String}, and a row's sequence is 0. The same holds for
 * Debezium's without schemas. Debezium's values do not name their key, so those records have none.
 */
public final class ChangeRecordDeserializer implements Deserializer<ChangeRecord> {
    private MessageDecoder decoder = new MessageDecoder(null);

    /** Creates a deserializer. One that is handed to a consumer's constructor needs {@link #configure} for Avro. */
    public ChangeRecordDeserializer() {}

    @Override
    public void configure(Map<String, ?> properties, boolean isKey) {
        if (isKey) {
            throw new IllegalArgumentException(
                    "ChangeRecordDeserializer reads values, and each record holds its key: read keys as bytes");
        }
        decoder = new MessageDecoder(Registry.of(properties));
    }

    /**
     * Returns the record, or null for a tombstone and for a message of Maxwell's or Debezium's own that is not about rows.
     *
     * @throws SerializationException if the message has none of the formats
     */
    @Override
    public @Nullable ChangeRecord deserialize(String topic, byte @Nullable [] data) {
        try {
            return decoder.decode(null, data);
        } catch (ParsingException e) {
            throw new SerializationException("A message of " + topic + " is no change record: " + e.getMessage(), e);
        }
    }
}
