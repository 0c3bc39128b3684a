package io.jetcdc.kafka.internal.message;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.jetcdc.ParsingException;
import io.jetcdc.internal.model.record.RowChange;
import io.jetcdc.internal.model.row.Absent;
import io.jetcdc.internal.model.row.TableSchema;
import io.jetcdc.kafka.MessageFormat;
import io.jetcdc.kafka.internal.avro.AvroDecoder;
import io.jetcdc.kafka.internal.avro.AvroFrame;
import io.jetcdc.kafka.internal.avro.Registry;
import io.jetcdc.kafka.internal.debezium.ConnectAvro;
import io.jetcdc.kafka.internal.debezium.ConnectJson;
import io.jetcdc.kafka.internal.debezium.ConnectValue;
import io.jetcdc.kafka.internal.debezium.DebeziumDecoder;
import io.jetcdc.kafka.internal.format.Cell;
import io.jetcdc.kafka.internal.format.JsonDecoder;
import io.jetcdc.kafka.internal.format.MaxwellEncoder;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads a message of any of the formats, which its content tells apart. Thread-safe, and free of Hazelcast. */
public final class MessageDecoder {
    private final JsonDecoder json = new JsonDecoder();
    private final DebeziumDecoder debezium = new DebeziumDecoder();
    private final @Nullable Registry registry;
    private final @Nullable AvroDecoder avro;
    private final ConnectAvro.@Nullable Reader connectAvro;

    public MessageDecoder(@Nullable Registry registry) {
        this.registry = registry;
        this.avro = registry == null ? null : new AvroDecoder(registry);
        this.connectAvro = registry == null ? null : new ConnectAvro.Reader(registry);
    }

    /**
     * Returns null for a tombstone, and for a message of Maxwell or Debezium that is not about rows. Debezium's format names the
     * key's columns only in the {@code key}.
     */
    public @Nullable RowChange decode(byte @Nullable [] key, byte @Nullable [] value) {
        if (value == null) {
            return null;
        }
        if (AvroFrame.isOne(value)) {
            return formatOf(value) == MessageFormat.AVRO
                    ? Objects.requireNonNull(avro).decode(value)
                    : debezium.decode(key == null ? null : connectValue(key), connectValue(value));
        }
        Map<String, Cell> members = members(value);
        return JsonDecoder.formatOf(members) != null
                ? json.decode(members)
                : debezium.decode(key == null ? null : connectValue(key), ConnectJson.read(members));
    }

    /** Returns the format of a value that can be decoded. */
    public MessageFormat formatOf(byte[] value) {
        if (AvroFrame.isOne(value)) {
            return AvroDecoder.reads(registry().schema(AvroFrame.schemaId(value)))
                    ? MessageFormat.AVRO
                    : MessageFormat.DEBEZIUM_AVRO;
        }
        Map<String, Cell> members = members(value);
        return Objects.requireNonNullElse(
                JsonDecoder.formatOf(members),
                ConnectJson.hasSchema(members) ? MessageFormat.DEBEZIUM : MessageFormat.DEBEZIUM_SCHEMALESS);
    }

    /** Returns a row of a table that has only the values of a message's key; or null if that is no key of the table. */
    public @Nullable Object @Nullable [] rowOf(byte[] key, TableSchema table) {
        Map<String, @Nullable Object> values;
        if (AvroFrame.isOne(key)) {
            boolean ours = registry().schema(AvroFrame.schemaId(key)).getProp(ConnectAvro.NAME) == null;
            values = ours ? Objects.requireNonNull(avro).key(key, table) : DebeziumDecoder.values(connectValue(key));
        } else {
            Map<String, Cell> members = members(key);
            values = ConnectJson.hasSchema(members)
                    ? DebeziumDecoder.values(ConnectJson.read(members))
                    : JsonDecoder.key(members, table);
        }
        @Nullable Object[] row = new Object[table.columns().size()];
        Arrays.fill(row, Absent.VALUE);
        for (int n = 0; n < table.keySize(); n++) {
            String name = table.columns().get(table.keyColumn(n)).name();
            if (!values.containsKey(name)) {
                return null;
            }
            row[table.keyColumn(n)] = values.get(name);
        }
        return table.keySize() == 0 ? null : row;
    }

    /** Returns the message that deletes the row of another, in Maxwell's or Debezium's format. */
    public byte[] deletionOf(byte[] value) {
        return switch (formatOf(value)) {
            case MAXWELL -> MaxwellEncoder.deletionOf(value);
            case DEBEZIUM_AVRO -> ConnectAvro.deletionOf(value, registry());
            default -> ConnectJson.deletionOf(members(value));
        };
    }

    private ConnectValue connectValue(byte[] bytes) {
        if (!AvroFrame.isOne(bytes)) {
            return ConnectJson.read(members(bytes));
        }
        return required(connectAvro).read(bytes);
    }

    private static Map<String, Cell> members(byte[] bytes) {
        return Cell.object(new String(bytes, UTF_8));
    }

    private Registry registry() {
        return required(registry);
    }

    private static <T> T required(@Nullable T ofRegistry) {
        if (ofRegistry == null) {
            throw new ParsingException("it is Avro, which needs the property " + Registry.URL);
        }
        return ofRegistry;
    }
}
