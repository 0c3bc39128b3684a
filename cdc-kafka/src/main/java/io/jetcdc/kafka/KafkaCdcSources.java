package io.jetcdc.kafka;

import com.hazelcast.jet.pipeline.StreamSource;
import io.jetcdc.ChangeRecord;
import io.jetcdc.Operation;
import io.jetcdc.internal.CdcSources;
import io.jetcdc.kafka.internal.avro.Registry;
import io.jetcdc.kafka.internal.avro.RegistrySettings;
import io.jetcdc.kafka.internal.client.Clients;
import io.jetcdc.kafka.internal.source.TopicCapture;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;

/** Reads change records from Kafka topics. */
public final class KafkaCdcSources {

    private KafkaCdcSources() {}

    /**
     * Starts a source of the committed records in every topic that matches, from its beginning, in any
     * {@link MessageFormat}. Topics that appear later are read too. The offsets are kept in the job's snapshots.
     *
     * <p>The records of one key are in order and have a sequence of this source's own. A {@link Operation#TRUNCATE} comes
     * once, in its place, however many partitions the topic has. A tombstone whose deletion was
     * compacted away is a {@link Operation#DELETE} with the key alone. The native timestamp is the commit time. The
     * watermark follows the slowest partition, and stands at the last record's time while nothing is written.
     *
     * @param bootstrapServers {@code host:port}, with commas between brokers
     * @param topics a regular expression for the whole name, such as {@code shop\..*}
     * @throws IllegalArgumentException here and in each setter, for a bad value
     */
    public static Builder kafka(String bootstrapServers, String topics) {
        return new Builder(bootstrapServers, topics);
    }

    /** The settings of a Kafka source. */
    public static final class Builder {
        private final Map<String, String> properties = new HashMap<>();
        private final Pattern topics;
        private boolean allowTrimmed;

        private Builder(String bootstrapServers, String topics) {
            this.topics = Pattern.compile(topics);
            properties.put(Clients.SERVERS, Clients.checkServers(bootstrapServers));
        }

        /**
         * Sets whether a topic whose first messages Kafka has deleted is read from where it now starts, although rows
         * are missing then. The default is false, which stops the job.
         */
        public Builder setAllowTrimmedTopics(boolean allow) {
            allowTrimmed = allow;
            return this;
        }

        /** Sets the URL of the schema registry, which the Avro formats need. */
        public Builder setSchemaRegistry(String url) {
            return setProperty(Registry.URL, url);
        }

        /**
         * Sets a property of Kafka's clients, such as those for TLS and SASL, or one of the registry's that
         * {@link ChangeRecordDeserializer} lists. Those that choose which messages are read are refused.
         */
        public Builder setProperty(String key, String value) {
            if (key.matches("group\\.id|enable\\.auto\\.commit|auto\\.offset\\.reset|(key|value)\\.deserializer")
                    || (key.equals("isolation.level") && !value.equals("read_committed"))) {
                throw new IllegalArgumentException("The property " + key + " cannot be set: this source reads every"
                        + " committed message, and keeps its offsets in the job's snapshots");
            }
            RegistrySettings.check(key, value);
            properties.put(key, Objects.requireNonNull(value, "value"));
            return this;
        }

        /** Returns the source. Later changes to this builder do not affect it. */
        public StreamSource<ChangeRecord> build() {
            return CdcSources.of(
                    "kafka(" + topics + ")", new TopicCapture(new Clients(properties), topics, allowTrimmed));
        }
    }
}
