package io.jetcdc.kafka.internal.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.jetcdc.Operation;
import io.jetcdc.Tablet;
import io.jetcdc.internal.model.json.JsonDocuments;
import io.jetcdc.internal.model.json.JsonValues;
import io.jetcdc.internal.model.json.RowJson;
import io.jetcdc.internal.model.record.Provenance;
import io.jetcdc.internal.model.record.RowChange;
import io.jetcdc.internal.model.row.Absent;
import io.jetcdc.internal.model.row.Column;
import io.jetcdc.internal.model.row.Rows;
import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.internal.model.row.TableSchema;
import io.jetcdc.internal.model.row.ValueType;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Our own JSON. What is the same for a table, or for a transaction, is put together once. */
public final class JsonEncoder implements TableEncoder {
    static final int VERSION = 1;

    private final TableSchema schema;
    private final RowJson rows;
    private final String[] heads = new String[Operation.values().length];
    private final String shape;
    private final String names;
    private final String keyOrigin;
    private final int[] documents;
    private @Nullable Provenance provenance;
    private String provenanceText = "";
    private int sizeHint = 256;

    /** On a {@code shared} topic a key also names its table. */
    public JsonEncoder(TableSchema schema, boolean shared) {
        this.schema = schema;
        this.rows = RowJson.of(schema);
        TableId id = schema.id();
        List<Column> columns = schema.columns();
        String origin = member("database", id.database()) + member("schema", id.schema()) + member("table", id.table());
        for (Operation operation : Operation.values()) {
            heads[operation.ordinal()] =
                    "{\"version\":" + VERSION + ",\"op\":" + JsonValues.toJson(operation.code()) + origin;
        }
        shape = member("key", ColumnTypes.keyNames(schema))
                + member("types", columns.stream().map(ColumnTypes::nameOf).toList());
        names = member("columns", columns.stream().map(Column::name).toList());
        keyOrigin = shared ? member("__schema", id.schema()) + member("__table", id.table()) + "}" : "}";
        documents = IntStream.range(0, columns.size())
                .filter(i -> columns.get(i).type() == ValueType.JSON)
                .toArray();
    }

    @Override
    public byte @Nullable [] key(@Nullable Object[] row) {
        if (schema.keySize() == 0) {
            return null;
        }
        String key = rows.part(row, true);
        return (keyOrigin.length() == 1 ? key : key.substring(0, key.length() - 1) + keyOrigin).getBytes(UTF_8);
    }

    @Override
    public byte[] markerKey(Operation operation) {
        return ("{\"__op\":" + JsonValues.toJson(operation.code()) + keyOrigin).getBytes(UTF_8);
    }

    @Override
    public byte[] uniqueKey() {
        return ("{\"__row\":\"" + UUID.randomUUID() + "\"" + keyOrigin).getBytes(UTF_8);
    }

    @Override
    public String keyForm() {
        return schema.keySize() == 0 ? "" : ColumnTypes.jsonKeyForm(schema) + keyOrigin;
    }

    @Override
    public boolean adopt(byte[] key) {
        return Cell.haveSameNames(key, key(new Object[schema.columns().size()]));
    }

    @Override
    public byte[] value(RowChange change) {
        StringBuilder out = new StringBuilder(sizeHint);
        out.append(heads[change.operation().ordinal()]).append(",\"ts\":").append(change.timestamp());
        out.append(",\"sequence\":").append(change.sequenceValue()).append(textOf(change.provenance()));
        if (change.transactionId() != null) {
            out.append(",\"index\":").append(change.transactionIndex());
        }
        if (change.superseded()) {
            out.append(",\"superseded\":true");
        }
        @Nullable Object[] row = change.row();
        if (row != null) {
            // A whole row names the columns itself.
            out.append(shape).append(Rows.isWhole(row) ? "" : names);
            out.append(",\"before\":").append(change.before() == null ? "null" : rows.part(change.before(), false));
            out.append(",\"after\":").append(change.after() == null ? "null" : rows.part(change.after(), false));
            if (documents.length > 0) {
                out.append(exact(change));
            }
        }
        sizeHint = Math.min(out.length() + 64, 4096);
        return out.append('}').toString().getBytes(UTF_8);
    }

    /** Returns {@code ,"name":value}, or nothing for null. */
    static String member(String name, @Nullable Object value) {
        return value == null ? "" : "," + JsonValues.toJson(name) + ":" + JsonValues.toJson(value);
    }

    @SuppressWarnings("ReferenceEquality") // A short cut: neighbouring records share one instance.
    private String textOf(Provenance next) {
        if (next != provenance) {
            Tablet tablet = next.tablet();
            Object position = next.position();
            provenance = next;
            provenanceText = ",\"source\":" + next.sequenceSource()
                    + member("transaction", next.transactionId())
                    + member("position", position == null ? null : position.toString())
                    + member("thread", next.threadId())
                    + member("statement", next.statement())
                    + member("request", next.requestId())
                    + member("refresh", next.refresh() == 0 ? null : next.refresh())
                    + member(
                            "tablet",
                            tablet == null ? null : List.of(tablet.id(), tablet.keyRangeStart(), tablet.keyRangeEnd()));
        }
        return provenanceText;
    }

    /** Repeats as text each document that would not read back the same, such as {@code null}, which is not NULL. */
    private String exact(RowChange change) {
        Map<String, Object> exact = new LinkedHashMap<>();
        addExact(exact, Envelope.BEFORE, change.before());
        addExact(exact, Envelope.AFTER, change.after());
        return exact.isEmpty() ? "" : member("exact", exact);
    }

    private void addExact(Map<String, Object> exact, String side, @Nullable Object @Nullable [] row) {
        for (int i = 0; row != null && i < documents.length; i++) {
            Object value = row[documents[i]];
            if (value != null && value != Absent.VALUE && !(value instanceof String text && embedsExactly(text))) {
                exact.put(side + schema.columns().get(documents[i]).name(), value);
            }
        }
    }

    private static boolean embedsExactly(String document) {
        boolean bracketed = (document.startsWith("{") && document.endsWith("}"))
                || (document.startsWith("[") && document.endsWith("]"));
        return bracketed
                && document.indexOf('\n') < 0
                && document.indexOf('\r') < 0
                && document.indexOf('\t') < 0
                && JsonDocuments.isValid(document);
    }
}
