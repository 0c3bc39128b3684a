package io.jetcdc.kafka.internal.sink;

import com.hazelcast.logging.ILogger;
import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.internal.model.row.TableSchema;
import io.jetcdc.kafka.internal.avro.AvroEncoder;
import io.jetcdc.kafka.internal.avro.Registry;
import io.jetcdc.kafka.internal.format.JsonEncoder;
import io.jetcdc.kafka.internal.format.MaxwellEncoder;
import io.jetcdc.kafka.internal.format.TableEncoder;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.jspecify.annotations.Nullable;

/** Finds, and on first sight prepares, a table's topic and encoder. */
final class Router {

    /** Where and how the records of a table go. */
    record Route(TableSchema schema, String topic, int partitions, TableEncoder encoder) {

        /**
         * Depends on the key's values and not on its bytes, which change with a column's name or type, or the id of an
         * Avro schema. The rows of a table without a key all go to one partition.
         */
        int partitionOf(@Nullable Object[] row) {
            if (partitions == 1) {
                return 0;
            }
            long hash = schema.keySize() == 0 ? schema.id().table().hashCode() : 0;
            for (int n = 0; n < schema.keySize(); n++) {
                hash = (hash + hash(row[schema.keyColumn(n)])) * 0x9E3779B97F4A7C15L;
            }
            return (int) (((hash * 0x9E3779B97F4A7C15L) >>> 33) % partitions);
        }

        private static int hash(@Nullable Object value) {
            if (value instanceof byte[] bytes) {
                return Arrays.hashCode(bytes);
            } else if (value instanceof BigDecimal decimal) {
                return decimal.stripTrailingZeros().toPlainString().hashCode();
            } else if (value instanceof List<?> list) {
                return list.stream().mapToInt(Route::hash).reduce(1, (sum, next) -> sum * 31 + next);
            }
            return String.valueOf(value).hashCode();
        }
    }

    private final SinkSettings settings;
    private final Admin admin;
    private final @Nullable Registry registry;
    private final ILogger logger;
    private final Map<TableId, Route> routes = new HashMap<>();
    private final Map<String, Integer> checked = new HashMap<>();
    private final Map<String, Integer> partitions;
    private @Nullable Route last;

    /** Keeps to the numbers of {@code partitions} that earlier jobs used. */
    Router(
            SinkSettings settings,
            Admin admin,
            @Nullable Registry registry,
            Map<String, Integer> partitions,
            ILogger logger) {
        this.settings = settings;
        this.admin = admin;
        this.registry = registry;
        this.partitions = new HashMap<>(partitions);
        this.logger = logger;
    }

    Map<String, Integer> partitions() {
        return Map.copyOf(partitions);
    }

    @SuppressWarnings("ReferenceEquality") // A short cut: a table's records mostly share one instance.
    Route routeOf(TableSchema schema) {
        if (last == null || last.schema() != schema) {
            Route known = routes.get(schema.id());
            if (known == null || !known.schema().equals(schema)) {
                String topic = settings.topic().topicOf(schema.id());
                int count = checked.computeIfAbsent(topic, this::prepare);
                last = new Route(schema, topic, count, encoder(schema, topic));
            } else {
                last = new Route(schema, known.topic(), known.partitions(), known.encoder());
            }
            routes.put(schema.id(), last);
        }
        return last;
    }

    private int prepare(String topic) {
        NewTopic wanted = new NewTopic(
                topic, Optional.ofNullable(settings.partitions()), Optional.ofNullable(settings.replicationFactor()));
        int actual = Topics.createIfMissing(admin, wanted.configs(settings.topicConfig()));
        int used = partitions.merge(topic, actual, Math::min);
        if (used < actual) {
            logger.warning("The topic " + topic + " has grown to " + actual + " partitions. Only the first " + used
                    + " are written, because a key that moved would lose its order");
        }
        return used;
    }

    private TableEncoder encoder(TableSchema schema, String topic) {
        boolean shared = settings.topic().isShared();
        return switch (settings.format()) {
            case JSON -> new JsonEncoder(schema, shared);
            case MAXWELL -> new MaxwellEncoder(schema);
            case AVRO -> new AvroEncoder(schema, topic, shared, Objects.requireNonNull(registry));
        };
    }
}
