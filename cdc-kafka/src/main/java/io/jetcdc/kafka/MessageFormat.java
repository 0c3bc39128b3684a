package io.jetcdc.kafka;

/** How a record is written to a topic. {@link ChangeRecordDeserializer} reads them all. */
public enum MessageFormat {
    /** JSON with the old and the new row and the types of their columns. The default. */
    JSON,
    /** The JSON of Maxwell's daemon, for consumers that were written for it. */
    MAXWELL,
    /** Avro with logical types, in Confluent's wire format. Needs a schema registry. */
    AVRO,
    /** Debezium's envelope as Kafka Connect's JSON with its schemas, for consumers that were written for Debezium. */
    DEBEZIUM,
    /** The same without the schemas, as with Connect's {@code schemas.enable=false}. */
    DEBEZIUM_SCHEMALESS,
    /** Debezium's envelope as Avro, in Confluent's wire format. Needs a schema registry. */
    DEBEZIUM_AVRO
}
