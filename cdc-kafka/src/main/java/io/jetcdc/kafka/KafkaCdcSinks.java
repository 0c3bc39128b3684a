package io.jetcdc.kafka;

import com.hazelcast.jet.pipeline.Sink;
import io.jetcdc.ChangeRecord;
import io.jetcdc.Operation;
import io.jetcdc.internal.spi.options.Require;
import io.jetcdc.kafka.internal.avro.Registry;
import io.jetcdc.kafka.internal.client.Clients;
import io.jetcdc.kafka.internal.sink.SinkOptions;
import io.jetcdc.kafka.internal.sink.SinkSupplier;

/** Writes change records to Kafka topics. */
public final class KafkaCdcSinks {

    private KafkaCdcSinks() {}

    /**
     * Starts a sink. A message's key is the row's primary key, the messages of one key are in order, and a topic of one
     * partition is in commit order. With the job's guarantee {@code EXACTLY_ONCE}, a consumer with
     * {@code isolation.level=read_committed} sees each record once.
     *
     * <p>A pipeline with stages between the source and this sink needs {@code setPreserveOrder(true)}: the job stops
     * rather than write a record that was overtaken. A row that a {@link Operation#TRUNCATE} or a reading of its
     * table removes gets a tombstone, so by key a topic equals its table. {@link Operation#COMMIT} and {@link Operation#SCHEMA_CHANGE} give no message.
     *
     * @param name up to 50 letters, digits, '-' and '_'. It names the sink's transactions, so two sinks that write to
     *     one Kafka cluster at once need two names
     * @param bootstrapServers {@code host:port}, with commas between brokers
     * @throws IllegalArgumentException here and in each setter, for a bad value
     */
    public static Builder kafka(String name, String bootstrapServers) {
        return new Builder(name, bootstrapServers);
    }

    /** The settings of a Kafka sink. */
    public static final class Builder {
        private final String name;
        private final SinkOptions options = new SinkOptions();

        private Builder(String name, String bootstrapServers) {
            this.name = Require.name(name);
            options.property(Clients.SERVERS, bootstrapServers);
        }

        /** Sets the format of messages. The default is {@link MessageFormat#JSON}. */
        public Builder setFormat(MessageFormat format) {
            options.format(format);
            return this;
        }

        /**
         * Sets the topic, in which {@code {database}}, {@code {schema}} and {@code {table}} stand for a table's names.
         * The default is the sink's name followed by {@code .{schema}.{table}}. A missing topic is created, and
         * compacted if the table has a key.
         */
        public Builder setTopic(String pattern) {
            options.topic(pattern);
            return this;
        }

        /** Sets the partitions of a topic that the sink creates. The default is the broker's. */
        public Builder setPartitions(int partitions) {
            options.partitions(partitions);
            return this;
        }

        /** Sets the replicas of a topic that the sink creates. The default is the broker's. */
        public Builder setReplicationFactor(int replicas) {
            options.replicationFactor(replicas);
            return this;
        }

        /** Sets an option, such as {@code cleanup.policy}, of the topics that the sink creates for tables. */
        public Builder setTopicConfig(String key, String value) {
            options.topicConfig(key, value);
            return this;
        }

        /**
         * Sets whether a message without a value follows each deletion, so that compaction drops the key. The default is
         * true, but false for {@link MessageFormat#MAXWELL}, whose consumers expect none.
         */
        public Builder setTombstones(boolean tombstones) {
            options.tombstones(tombstones);
            return this;
        }

        /**
         * Sets whether the last row of a transaction has Maxwell's {@code "commit":true}. The source must have
         * {@code setIncludeTransactionEnds(true)}, because a row is held back until the next record. The default is false.
         */
        public Builder setMarkCommits(boolean mark) {
            options.markCommits(mark);
            return this;
        }

        /** Sets the URL of the schema registry, which the Avro formats need. */
        public Builder setSchemaRegistry(String url) {
            return setProperty(Registry.URL, url);
        }

        /**
         * Sets a property of Kafka's clients, such as those for TLS and SASL, or one of the registry's that
         * {@link ChangeRecordDeserializer} lists. One that would break the order or the guarantee is refused.
         */
        public Builder setProperty(String key, String value) {
            options.property(key, value);
            return this;
        }

        /**
         * Returns the sink. Later changes to this builder do not affect it.
         *
         * @throws IllegalStateException if a setting is missing or contradicts another
         */
        public Sink<ChangeRecord> build() {
            return SinkSupplier.sink(options.settings(name), false);
        }
    }
}
