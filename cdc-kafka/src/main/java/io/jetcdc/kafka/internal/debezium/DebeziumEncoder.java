package io.jetcdc.kafka.internal.debezium;

import io.jetcdc.CdcException;
import io.jetcdc.Operation;
import io.jetcdc.internal.model.record.RowChange;
import io.jetcdc.internal.model.row.Absent;
import io.jetcdc.internal.model.row.TableSchema;
import io.jetcdc.kafka.internal.avro.Registry;
import io.jetcdc.kafka.internal.format.TableEncoder;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Debezium's key and envelope. */
public final class DebeziumEncoder implements TableEncoder {
    static final String UNAVAILABLE = "__debezium_unavailable_value";

    private final TableSchema schema;
    private final FieldType[] types;
    private final SourceBlock source;
    private final ConnectWriter keys;
    private final ConnectWriter uniqueKeys;
    private final ConnectWriter values;

    /**
     * Where the messages go, and from what.
     *
     * @param name what Debezium calls the topic prefix
     * @param registry null for JSON
     */
    public record Target(
            String name,
            String topic,
            boolean mySql,
            boolean withSchemas,
            DebeziumModes modes,
            @Nullable Registry registry) {}

    public DebeziumEncoder(TableSchema schema, Target target) {
        this.schema = schema;
        this.types = schema.columns().stream()
                .map(column -> FieldType.of(column, target.mySql, target.modes))
                .toArray(FieldType[]::new);
        this.source = new SourceBlock(target.name, target.mySql);
        String prefix = target.name + "." + schema.id();
        keys = writer(
                target,
                "key",
                ConnectSchema.struct(IntStream.range(0, schema.keySize())
                                .mapToObj(n -> member(schema.keyColumn(n)))
                                .toList())
                        .named(prefix + ".Key", 0));
        uniqueKeys = writer(
                target,
                "key",
                ConnectSchema.struct(
                                List.of(ConnectSchema.of("string").required().as("__row")))
                        .named(prefix + ".Key", 0));
        values = writer(target, "value", envelope(prefix));
    }

    @Override
    public byte @Nullable [] key(@Nullable Object[] row) {
        if (schema.keySize() == 0) {
            return null;
        }
        @Nullable Object[] key = new Object[schema.keySize()];
        for (int n = 0; n < key.length; n++) {
            int column = schema.keyColumn(n);
            key[n] = convert(column, row[column]);
            if (key[n] == null) {
                throw unfit(column, "It is part of the key", "choose the format json or avro.");
            }
        }
        return keys.write(key);
    }

    @Override
    public byte[] markerKey(Operation operation) {
        return uniqueKey();
    }

    @Override
    public byte[] uniqueKey() {
        return uniqueKeys.write(new Object[] {UUID.randomUUID().toString()});
    }

    @Override
    public String keyForm() {
        return schema.keySize() == 0 ? "" : keys.form();
    }

    @Override
    public boolean adopt(byte[] key) {
        return keys.adopt(key);
    }

    @Override
    public byte[] value(RowChange change) {
        Instant now = Instant.now();
        long nanos = now.getEpochSecond() * 1_000_000_000 + now.getNano();
        return values.write(new @Nullable Object[] {
            row(change.before(), false),
            row(change.after(), true),
            source.of(change),
            null,
            change.operation().code(),
            nanos / 1_000_000,
            nanos / 1_000,
            nanos
        });
    }

    private ConnectSchema envelope(String prefix) {
        ConnectSchema number = ConnectSchema.of("int64");
        ConnectSchema text = ConnectSchema.of("string").required();
        // A row does not say which of its columns can be NULL.
        ConnectSchema row = ConnectSchema.struct(IntStream.range(0, types.length)
                        .mapToObj(i ->
                                types[i].schema().as(schema.columns().get(i).name()))
                        .toList())
                .named(prefix + ".Value", 0);
        ConnectSchema transaction = ConnectSchema.struct(List.of(
                        text.as("id"),
                        number.required().as("total_order"),
                        number.required().as("data_collection_order")))
                .named("event.block", 1);
        return ConnectSchema.struct(List.of(
                        row.as("before"),
                        row.as("after"),
                        source.schema().as("source"),
                        transaction.as("transaction"),
                        text.as("op"),
                        number.as("ts_ms"),
                        number.as("ts_us"),
                        number.as("ts_ns")))
                .named(prefix + ".Envelope", 2);
    }

    private ConnectSchema.Member member(int keyColumn) {
        return types[keyColumn]
                .schema()
                .required()
                .as(schema.columns().get(keyColumn).name());
    }

    private ConnectWriter writer(Target target, String side, ConnectSchema struct) {
        Registry registry = target.registry;
        return registry == null
                ? new ConnectJson(struct.required(), target.withSchemas)
                : new ConnectAvro(
                        struct.required(),
                        registry,
                        avro -> registry.idOf(target.topic + "-" + side, avro, schema.id(), true));
    }

    private @Nullable Object @Nullable [] row(@Nullable Object @Nullable [] row, boolean marksUnavailable) {
        if (row == null) {
            return null;
        }
        @Nullable Object[] fields = new Object[row.length];
        for (int i = 0; i < row.length; i++) {
            fields[i] = row[i] == Absent.VALUE
                            && marksUnavailable
                            && types[i].schema().type().equals("string")
                    ? UNAVAILABLE
                    : convert(i, row[i]);
        }
        return fields;
    }

    private @Nullable Object convert(int column, @Nullable Object value) {
        try {
            return value == null || value == Absent.VALUE
                    ? null
                    : types[column].convert().apply(value);
        } catch (ClassCastException | ArithmeticException e) {
            // Debezium writes null or another number in its place.
            throw unfit(
                    column,
                    "Its type is " + schema.columns().get(column).sqlType(),
                    switch (schema.columns().get(column).type()) {
                        case BIG_INTEGER -> "set the property " + DebeziumModes.UNSIGNED + " to precise.";
                        case DECIMAL -> "set the property " + DebeziumModes.DECIMALS + " to string or double.";
                        default -> "leave the column out, or choose the format json or avro.";
                    });
        }
    }

    private CdcException unfit(int column, String detail, String remedy) {
        return new CdcException(
                CdcException.Kind.DATA,
                "Debezium's format cannot hold a value of the column '"
                        + schema.columns().get(column).name() + "' of " + schema.id() + ". " + detail + ".",
                remedy);
    }
}
