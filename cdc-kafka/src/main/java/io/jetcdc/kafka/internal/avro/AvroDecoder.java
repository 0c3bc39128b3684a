package io.jetcdc.kafka.internal.avro;

import io.jetcdc.Operation;
import io.jetcdc.Tablet;
import io.jetcdc.internal.model.record.Provenance;
import io.jetcdc.internal.model.record.RowChange;
import io.jetcdc.internal.model.row.Column;
import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.internal.model.row.TableSchema;
import io.jetcdc.kafka.internal.format.Cell;
import io.jetcdc.kafka.internal.format.ColumnTypes;
import io.jetcdc.kafka.internal.format.Envelope;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.avro.Schema;
import org.apache.avro.io.Decoder;
import org.jspecify.annotations.Nullable;

/** Reads what {@link AvroEncoder} wrote, each message by the schema that it was written with. Thread-safe. */
public final class AvroDecoder {

    private record Origin(int schemaId, TableId table) {}

    private record Layout(TableSchema schema, List<AvroType> types) {}

    private final Registry registry;

    private final Map<Origin, Layout> layouts = new ConcurrentHashMap<>();

    public AvroDecoder(Registry registry) {
        this.registry = registry;
    }

    /** Tells whether a value's schema is one of ours. */
    public static boolean reads(Schema written) {
        return written.getType() == Schema.Type.RECORD && written.getProp(AvroSchemas.VERSION_PROPERTY) != null;
    }

    public RowChange decode(byte[] bytes) {
        int schemaId = AvroFrame.schemaId(bytes);
        Schema written = registry.schema(schemaId);
        Envelope.checkVersion(written.getProp(AvroSchemas.VERSION_PROPERTY), AvroSchemas.VERSION);
        return AvroFrame.read(bytes, in -> Envelope.checked(read(in, schemaId, written)));
    }

    /** Returns the values of a message's key by column, or nothing if it is a marker's or another table's. */
    public Map<String, @Nullable Object> key(byte[] bytes, TableSchema table) {
        Schema written = registry.schema(AvroFrame.schemaId(bytes));
        if (!written.getFullName().equals(AvroSchemas.key(table).getFullName())) {
            return Map.of();
        }
        Layout layout = layout(table.id(), written, List.of());
        return AvroFrame.read(bytes, in -> {
            List<Column> columns = layout.schema.columns();
            Map<String, @Nullable Object> values = new HashMap<>();
            for (int i = 0; i < columns.size(); i++) {
                values.put(columns.get(i).name(), layout.types.get(i).read(in));
            }
            String extra = optional(in);
            if (extra != null && !extra.startsWith("[")) {
                return Map.of();
            }
            List<Cell> exact = extra == null ? List.of() : Cell.parse(extra).elements();
            for (int i = 0; i < exact.size(); i++) {
                values.put(columns.get(i).name(), exact.get(i).as(columns.get(i)));
            }
            return values;
        });
    }

    private RowChange read(Decoder in, int schemaId, Schema written) throws IOException {
        Operation operation = Operation.get(optional(in));
        TableId table = new TableId(in.readString(), in.readString(), in.readString());
        Layout layout = layouts.computeIfAbsent(
                new Origin(schemaId, table),
                first -> layout(
                        table, written, (List<?>) AvroSchemas.rowOf(written).getObjectProp(AvroSchemas.KEY_PROPERTY)));
        long timestamp = in.readLong();
        long sequence = in.readLong();
        long index = in.readLong();
        boolean superseded = in.readBoolean();
        Provenance provenance = readProvenance(in);
        @Nullable Object[] before = readRow(in, layout);
        @Nullable Object[] after = readRow(in, layout);
        Map<String, @Nullable Cell> exact = new HashMap<>();
        for (long block = in.readMapStart(); block > 0; block = in.mapNext()) {
            for (long i = 0; i < block; i++) {
                String name = in.readString();
                String json = optional(in);
                exact.put(name, json == null ? null : Cell.parse(json));
            }
        }
        Envelope.restoreExact(layout.schema, Envelope.BEFORE, before, exact);
        Envelope.restoreExact(layout.schema, Envelope.AFTER, after, exact);
        return new RowChange(
                operation, layout.schema, before, after, timestamp, sequence, index, provenance, null, superseded);
    }

    private static Provenance readProvenance(Decoder in) throws IOException {
        long source = in.readLong();
        String transaction = optional(in);
        String position = optional(in);
        Long thread = in.readIndex() == 0 ? null : in.readLong();
        String statement = optional(in);
        String request = optional(in);
        long refresh = in.readLong();
        List<String> parts = new ArrayList<>();
        for (long block = in.readIndex() == 0 ? 0 : in.readArrayStart(); block > 0; block = in.arrayNext()) {
            for (long i = 0; i < block; i++) {
                parts.add(in.readString());
            }
        }
        Tablet tablet = parts.size() == 3 ? new Tablet(parts.get(0), parts.get(1), parts.get(2)) : null;
        return new Provenance("", source, transaction, position, thread, statement, request, tablet, refresh);
    }

    private static @Nullable Object @Nullable [] readRow(Decoder in, Layout layout) throws IOException {
        if (in.readIndex() == 0) {
            return null;
        }
        @Nullable Object[] row = new Object[layout.types.size()];
        for (int i = 0; i < row.length; i++) {
            row[i] = layout.types.get(i).read(in);
        }
        return row;
    }

    private static @Nullable String optional(Decoder in) throws IOException {
        return in.readIndex() == 0 ? null : in.readString();
    }

    private static Layout layout(TableId table, Schema written, List<?> key) {
        Map<String, Schema.Field> columns = AvroSchemas.columns(written);
        List<Schema.Field> fields = List.copyOf(columns.values());
        TableSchema schema = ColumnTypes.schema(
                table,
                List.copyOf(columns.keySet()),
                fields.stream()
                        .map(field -> field.getProp(AvroSchemas.TYPE_PROPERTY))
                        .toList(),
                key.stream().map(String::valueOf).toList());
        List<AvroType> types = new ArrayList<>();
        for (int i = 0; i < fields.size(); i++) {
            types.add(AvroType.of(schema.columns().get(i), fields.get(i).schema()));
        }
        return new Layout(schema, types);
    }
}
