package io.jetcdc.debezium.internal;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.connect.connector.Task;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.errors.RetriableException;
import org.apache.kafka.connect.source.SourceConnector;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.source.SourceTask;

/**
 * A connector whose offsets we know nothing about. It sends a word of the property {@code script} at each poll: "2b" is
 * a record with the offset 2, "2d" is also the first half of a key update, "-" is an empty poll and "!" a lost connection.
 */
public final class ScriptedConnector extends SourceConnector {
    static final List<Object> ACKNOWLEDGED = new CopyOnWriteArrayList<>();
    static final AtomicInteger RUNNING = new AtomicInteger();
    static final AtomicInteger FAULTS = new AtomicInteger();

    private static final Map<String, String> PARTITION = Map.of("server", "s");

    private Map<String, String> properties;

    @Override
    public void start(Map<String, String> properties) {
        this.properties = properties;
    }

    @Override
    public Class<? extends Task> taskClass() {
        return Player.class;
    }

    @Override
    public List<Map<String, String>> taskConfigs(int most) {
        return List.of(properties);
    }

    @Override
    public void stop() {}

    @Override
    public ConfigDef config() {
        return new ConfigDef();
    }

    @Override
    public String version() {
        return "1";
    }

    public static final class Player extends SourceTask {
        private final List<String> script = new ArrayList<>();

        @Override
        public void start(Map<String, String> properties) {
            RUNNING.incrementAndGet();
            if (properties.containsKey("database.password")) {
                throw new ConnectException("Refused " + properties.get("database.password"));
            }
            Map<String, Object> offset = context.offsetStorageReader().offset(PARTITION);
            long done = offset == null ? 0 : (Long) offset.get("n");
            script.addAll(List.of(properties.get("script").split(" ")));
            script.removeIf(word -> word.length() > 1 && word.charAt(0) - '0' <= done);
        }

        @Override
        public List<SourceRecord> poll() {
            String word = script.isEmpty() ? "-" : script.remove(0);
            if (word.equals("!") && FAULTS.getAndDecrement() > 0) {
                throw new RetriableException("Lost");
            }
            if (word.length() == 1) {
                return null;
            }
            SourceRecord record =
                    new SourceRecord(PARTITION, Map.of("n", word.charAt(0) - '0'), "words", Schema.STRING_SCHEMA, word);
            if (word.endsWith("d")) {
                record.headers().addString("__debezium.newkey", "k");
            }
            return List.of(record);
        }

        @Override
        public void commitRecord(SourceRecord record, org.apache.kafka.clients.producer.RecordMetadata metadata) {
            ACKNOWLEDGED.add(record.sourceOffset().get("n"));
        }

        @Override
        public void stop() {
            RUNNING.decrementAndGet();
        }

        @Override
        public String version() {
            return "1";
        }
    }
}
