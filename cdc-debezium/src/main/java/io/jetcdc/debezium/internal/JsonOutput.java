package io.jetcdc.debezium.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.hazelcast.jet.Util;
import io.jetcdc.internal.spi.CaptureContext;
import io.jetcdc.internal.spi.connector.DebeziumSettings;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.json.JsonConverter;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/** Emits each message's key and value as Kafka Connect's JSON converter writes them. */
final class JsonOutput implements ConnectorOutput {
    private static final int ENTRY_BYTES = 128;

    private final CaptureContext<Map.Entry<String, String>> context;
    private final JsonConverter keys;
    private final JsonConverter values;
    private final boolean heartbeats;

    JsonOutput(DebeziumSettings settings, CaptureContext<Map.Entry<String, String>> context) {
        this.context = context;
        keys = converter(settings, true);
        values = converter(settings, false);
        heartbeats = settings.properties().containsKey(DebeziumSettings.HEARTBEAT_INTERVAL);
    }

    @Override
    public void emit(ConnectorMessage message, long timestamp, DebeziumState.Delivered delivered) {
        if (message.kind() == ConnectorMessage.Kind.HEARTBEAT && !heartbeats) {
            return;
        }
        SourceRecord record = message.record();
        String key = json(keys, record.topic(), record.keySchema(), record.key());
        String value = json(values, record.topic(), record.valueSchema(), record.value());
        long bytes = (long) ENTRY_BYTES + (key == null ? 0 : key.length()) + (value == null ? 0 : value.length());
        context.emit(Util.entry(key, value), timestamp, bytes);
    }

    private static @Nullable String json(
            JsonConverter converter, String topic, @Nullable Schema schema, @Nullable Object value) {
        return value == null ? null : new String(converter.fromConnectData(topic, schema, value), UTF_8);
    }

    private static JsonConverter converter(DebeziumSettings settings, boolean forKeys) {
        String prefix = forKeys ? "key.converter." : "value.converter.";
        Map<String, String> config =
                new HashMap<>(Map.of("schemas.enable", "false", "replace.null.with.default", "false"));
        settings.properties().forEach((key, value) -> {
            if (key.startsWith(prefix)) {
                config.put(key.substring(prefix.length()), value);
            }
        });
        JsonConverter converter = new JsonConverter();
        converter.configure(config, forKeys);
        return converter;
    }
}
