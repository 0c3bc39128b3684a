package io.jetcdc.kafka.internal.debezium;

import io.jetcdc.Operation;
import io.jetcdc.ParsingException;
import io.jetcdc.internal.model.record.Provenance;
import io.jetcdc.internal.model.record.RowChange;
import io.jetcdc.internal.model.row.Column;
import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.internal.model.row.TableSchema;
import io.jetcdc.kafka.internal.format.Envelope;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads Debezium's envelope, whoever wrote it. Thread-safe. */
public final class DebeziumDecoder {
    private static final int MAX_SCHEMAS = 10_000;

    /** Messages that agree in their schema share one instance, and so the work of binding it to a class. */
    private final Map<TableSchema, TableSchema> schemas = new ConcurrentHashMap<>();

    /** Returns the values of a key by column. */
    public static Map<String, @Nullable Object> values(ConnectValue key) {
        Map<String, @Nullable Object> values = new HashMap<>();
        key.schema.fields().forEach(field -> values.put(field.name(), logical(key.get(field.name()))));
        return values;
    }

    /** Returns null for a message that is not about rows. */
    public @Nullable RowChange decode(@Nullable ConnectValue key, ConnectValue envelope) {
        ConnectValue source = envelope.get("source");
        String database = source.get("db").text();
        if (database == null) {
            throw new ParsingException("it has none of the formats json, maxwell, avro and debezium");
        }
        String code = envelope.get("op").text();
        String table = source.get("table").text();
        if (table == null || code == null || !code.matches("[rcudt]")) {
            return null;
        }
        ConnectValue before = envelope.get("before");
        ConnectValue after = envelope.get("after");
        TableSchema schema = schema(
                new TableId(
                        database,
                        Objects.requireNonNullElse(source.get("schema").text(), database),
                        table),
                key,
                before,
                after);
        ConnectValue thread = source.get("thread");
        Provenance provenance = new Provenance(
                "",
                0,
                source.get(source.get("txId").value != null ? "txId" : "gtid").text(),
                null,
                thread.value == null ? null : thread.number(),
                source.get("query").text(),
                null,
                null,
                0);
        // The time of writing stands in for a sequence, to tell two truncations apart.
        long written =
                Math.max(envelope.get("ts_ns").number(), envelope.get("ts_ms").number());
        return Envelope.checked(RowChange.of(
                Operation.get(code),
                schema,
                row(schema, before),
                row(schema, after),
                source.get("ts_ms").number(),
                written,
                provenance));
    }

    private TableSchema schema(TableId table, @Nullable ConnectValue key, ConnectValue before, ConnectValue after) {
        ConnectValue row = after.value != null ? after : before;
        List<String> names =
                row.schema.fields().stream().map(ConnectSchema.Member::name).toList();
        List<Column> columns = new ArrayList<>();
        for (int i = 0; i < names.size(); i++) {
            // Without schemas, a null has no type.
            boolean older = row.get(i).value == null && before.value != null;
            columns.add(LogicalValues.column(
                    names.get(i),
                    older
                            ? before.get(names.get(i)).schema
                            : row.schema.fields().get(i).schema()));
        }
        int[] keyColumns = key == null
                ? new int[0]
                : key.schema.fields().stream()
                        .mapToInt(field -> names.indexOf(field.name()))
                        .filter(index -> index >= 0)
                        .toArray();
        if (schemas.size() > MAX_SCHEMAS) {
            schemas.clear();
        }
        return schemas.computeIfAbsent(new TableSchema(table, columns, keyColumns), first -> first);
    }

    private static @Nullable Object @Nullable [] row(TableSchema schema, ConnectValue row) {
        if (row.value == null) {
            return null;
        }
        if (row.schema.fields().size() != schema.columns().size()) {
            throw new ParsingException("its old and its new row have different columns");
        }
        return IntStream.range(0, schema.columns().size())
                .mapToObj(i -> logical(row.get(i)))
                .toArray();
    }

    private static @Nullable Object logical(ConnectValue field) {
        try {
            return LogicalValues.of(field);
        } catch (NumberFormatException | DateTimeException | ArithmeticException e) {
            throw new ParsingException("a value does not fit its type " + field.schema.name(), e);
        }
    }
}
