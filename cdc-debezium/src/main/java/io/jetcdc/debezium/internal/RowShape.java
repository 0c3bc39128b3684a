package io.jetcdc.debezium.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.jetcdc.CdcException;
import io.jetcdc.internal.model.row.Absent;
import io.jetcdc.internal.model.row.Column;
import io.jetcdc.internal.model.row.Rows;
import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.internal.model.row.TableSchema;
import io.jetcdc.internal.spi.connector.ConnectorHooks;
import io.jetcdc.internal.spi.connector.DebeziumSettings;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/** Reads the rows of one table out of a connector's messages. */
final class RowShape {
    /** The column for a row that is no struct, such as a MongoDB document. */
    private static final String WHOLE = "value";

    /** What Debezium puts in a NOT NULL column that PostgreSQL left out of a delete, besides zero. */
    private static final Set<Object> FILLERS = Set.of(
            false,
            "",
            "{}",
            "P0Y0M0DT0H0M0S",
            List.of(),
            LocalDate.EPOCH,
            LocalTime.MIDNIGHT,
            OffsetTime.of(LocalTime.MIDNIGHT, ZoneOffset.UTC),
            LocalDateTime.of(LocalDate.EPOCH, LocalTime.MIDNIGHT),
            Instant.EPOCH);

    final TableSchema schema;
    /** Whether the connector reads values that were not sent from the table. */
    final boolean rereads;

    private final boolean enveloped;
    private final boolean postgres;
    private final @Nullable Schema keySchema;
    private final List<Source> sources = new ArrayList<>();
    /** The forms of the mark that stands for a TOAST value which was not sent. */
    private final List<Object> unavailable = new ArrayList<>();

    /** A column is a field of the row, or of the key if a column filter took it out of the row, or the whole row. */
    private record Source(@Nullable Field field, boolean inKey, ConnectType type) {}

    RowShape(ConnectorMessage message, DebeziumSettings settings) {
        OffsetDialect dialect = OffsetDialect.of(settings);
        postgres = dialect == OffsetDialect.POSTGRES;
        rereads = settings.properties().containsValue(ConnectorHooks.REREADER);
        enveloped = message.kind() != ConnectorMessage.Kind.UNKNOWN;
        keySchema = message.record().keySchema();
        Schema row = Objects.requireNonNullElse(message.record().valueSchema(), Schema.OPTIONAL_STRING_SCHEMA);
        row = enveloped ? row.field("after").schema() : row;
        if (row.type() == Schema.Type.STRUCT) {
            row.fields().forEach(field -> add(field, false, dialect));
        } else {
            sources.add(new Source(null, false, ConnectType.of(WHOLE, row, dialect)));
        }
        List<Field> key = keySchema != null && keySchema.type() == Schema.Type.STRUCT ? keySchema.fields() : List.of();
        for (Field field : key) {
            if (indexOf(field.name()) >= 0) {
                continue;
            }
            // Debezium does not select the column, and makes up its value.
            if (message.kind() == ConnectorMessage.Kind.READ && row.type() == Schema.Type.STRUCT) {
                throw new CdcException(
                        CdcException.Kind.SET_UP,
                        "The column lists leave out " + tableOf(message) + "." + field.name()
                                + ", which Debezium needs for the key.",
                        "change the list so that it keeps the column.");
            }
            add(field, true, dialect);
        }
        List<Column> columns =
                sources.stream().map(source -> source.type.column()).toList();
        schema = new TableSchema(
                tableOf(message),
                columns,
                key.stream().mapToInt(field -> indexOf(field.name())).toArray());

        String mark =
                settings.properties().getOrDefault("unavailable.value.placeholder", "__debezium_unavailable_value");
        byte[] bytes = mark.getBytes(UTF_8);
        unavailable.addAll(List.of(mark, bytes, List.of(mark), List.of(bytes), List.of(UUID.nameUUIDFromBytes(bytes))));
        unavailable.add("{\"" + mark + "\":\"" + mark + "\"}");
        unavailable.add(
                IntStream.range(0, bytes.length).mapToObj(i -> (int) bytes[i]).toList());
        unavailable.add(
                IntStream.range(0, bytes.length).mapToObj(i -> (long) bytes[i]).toList());
    }

    static TableId tableOf(ConnectorMessage message) {
        String database = Objects.toString(message.source("db"), Objects.toString(message.source("keyspace"), ""));
        String schema = Objects.toString(message.source("schema"), "");
        Object table = message.source("table") != null ? message.source("table") : message.source("collection");
        return new TableId(
                database,
                schema.isEmpty() ? database : schema,
                Objects.toString(table, Objects.toString(message.record().topic(), "")));
    }

    /** Tells whether a message with the same value schema is of the same table: a connector may share schemas. */
    boolean fits(ConnectorMessage message) {
        return message.record().keySchema() == keySchema && tableOf(message).equals(schema.id());
    }

    @Nullable
    Object[] after(ConnectorMessage message) {
        return row(enveloped ? message.field("after") : message.record().value(), message);
    }

    @Nullable
    Object @Nullable [] before(ConnectorMessage message, boolean delete) {
        Object before = enveloped ? message.field("before") : null;
        if (before == null && !delete) {
            return null;
        }
        @Nullable Object[] row = row(before, message);
        if (postgres && before instanceof Struct struct && schema.keySize() > 0) {
            int[] others = IntStream.range(0, row.length)
                    .filter(i -> IntStream.range(0, schema.keySize()).noneMatch(n -> schema.keyColumn(n) == i))
                    .toArray();
            // Without REPLICA IDENTITY FULL only the key is sent, and Debezium makes up the rest.
            if (IntStream.of(others).allMatch(i -> isFiller(struct, sources.get(i).field, row[i]))) {
                IntStream.of(others).forEach(i -> row[i] = Absent.VALUE);
            }
        }
        return row;
    }

    private @Nullable Object[] row(@Nullable Object image, ConnectorMessage message) {
        @Nullable Object[] row = new Object[sources.size()];
        for (int i = 0; i < row.length; i++) {
            Source source = sources.get(i);
            Object from = source.inKey ? message.record().key() : image;
            if (from == null) {
                row[i] = Absent.VALUE;
                continue;
            }
            Object raw = source.field == null ? from : ((Struct) from).getWithoutDefault(source.field.name());
            row[i] = raw == null ? null : source.type.convert().apply(raw);
            if (postgres && isUnavailable(row[i])) {
                row[i] = Absent.VALUE;
            }
        }
        for (int n = 0; image == null && message.record().key() != null && n < schema.keySize(); n++) {
            Source source = sources.get(schema.keyColumn(n));
            Object raw = ConnectorMessage.field(
                    message.record().key(), source.type.column().name());
            row[schema.keyColumn(n)] =
                    raw == null ? null : source.type.convert().apply(raw);
        }
        return row;
    }

    private boolean isUnavailable(@Nullable Object value) {
        if (value instanceof String) {
            return unavailable.contains(value);
        }
        return (value instanceof byte[] || value instanceof List)
                && unavailable.stream().anyMatch(mark -> Rows.sameValue(mark, value));
    }

    private static boolean isFiller(Struct row, @Nullable Field field, @Nullable Object value) {
        if (field == null || value == null) {
            return true;
        }
        return !field.schema().isOptional()
                && (FILLERS.contains(value)
                        || (value instanceof BigDecimal decimal && decimal.signum() == 0)
                        || (value instanceof Number number && number.doubleValue() == 0)
                        || (value instanceof byte[] bytes && bytes.length == 0)
                        || Objects.deepEquals(
                                row.getWithoutDefault(field.name()),
                                field.schema().defaultValue()));
    }

    private void add(Field field, boolean inKey, OffsetDialect dialect) {
        sources.add(new Source(field, inKey, ConnectType.of(field.name(), field.schema(), dialect)));
    }

    private int indexOf(String column) {
        return IntStream.range(0, sources.size())
                .filter(i -> sources.get(i).type.column().name().equals(column))
                .findFirst()
                .orElse(-1);
    }
}
