package io.jetcdc.kafka.internal.format;

import static io.jetcdc.kafka.internal.format.JsonEncoder.member;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.jetcdc.Operation;
import io.jetcdc.internal.model.json.JsonValues;
import io.jetcdc.internal.model.record.RowChange;
import io.jetcdc.internal.model.row.Absent;
import io.jetcdc.internal.model.row.Column;
import io.jetcdc.internal.model.row.Rows;
import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.internal.model.row.TableSchema;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.UUID;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The JSON of Maxwell's daemon, with its option {@code output_primary_key_columns} on. */
public final class MaxwellEncoder implements TableEncoder {
    private static final byte[] COMMIT = ",\"commit\":true}".getBytes(UTF_8);
    // What a JavaScript number holds exactly.
    private static final long XID_MASK = (1L << 53) - 1;

    private final TableSchema schema;
    private final String origin;
    private final String keyNames;
    private final String[] labels;
    private final String[] keyLabels;
    private final MaxwellValues[] values;
    private @Nullable String transaction;
    private long xid;
    private int sizeHint = 256;

    public MaxwellEncoder(TableSchema schema) {
        this.schema = schema;
        TableId id = schema.id();
        origin = "{\"database\":" + JsonValues.toJson(id.database())
                + member("schema", id.schema().equals(id.database()) ? null : id.schema())
                + member("table", id.table());
        List<String> key = ColumnTypes.keyNames(schema);
        keyNames = member("primary_key_columns", key);
        keyLabels = key.stream()
                .map(name -> "," + JsonValues.toJson("pk." + name.toLowerCase(Locale.ROOT)) + ":")
                .toArray(String[]::new);
        labels = schema.columns().stream()
                .map(column -> JsonValues.toJson(column.name()) + ":")
                .toArray(String[]::new);
        values = schema.columns().stream().map(MaxwellValues::new).toArray(MaxwellValues[]::new);
    }

    /** Returns the message that deletes the row of another. */
    public static byte[] deletionOf(byte[] message) {
        Map<String, Cell> members = Cell.object(new String(message, UTF_8));
        StringJoiner out = new StringJoiner(",", "{", "}");
        for (String name :
                List.of("database", "schema", "table", "type", "ts", "primary_key_columns", "data", "data_unknown")) {
            Cell cell = members.get(name);
            if (cell != null) {
                out.add("\"" + name + "\":"
                        + switch (name) {
                            case "type" -> "\"delete\"";
                            case "ts" -> Long.toString(System.currentTimeMillis() / 1000);
                            default -> cell.json();
                        });
            }
        }
        return out.toString().getBytes(UTF_8);
    }

    /** Returns the message marked as the last of its transaction. */
    public static byte[] withCommit(byte[] message) {
        byte[] marked = Arrays.copyOf(message, message.length - 1 + COMMIT.length);
        System.arraycopy(COMMIT, 0, marked, message.length - 1, COMMIT.length);
        return marked;
    }

    @Override
    public byte[] key(@Nullable Object[] row) {
        StringBuilder out = new StringBuilder(origin.length() + 48).append(origin);
        for (int n = 0; n < keyLabels.length; n++) {
            int column = schema.keyColumn(n);
            values[column].append(out.append(keyLabels[n]), row[column]);
        }
        if (keyLabels.length == 0) {
            out.append(member("_uuid", UUID.randomUUID()));
        }
        return out.append('}').toString().getBytes(UTF_8);
    }

    @Override
    public byte[] markerKey(Operation operation) {
        return (origin + member("type", typeOf(operation)) + "}").getBytes(UTF_8);
    }

    @Override
    public byte[] uniqueKey() {
        return key(new Object[labels.length]);
    }

    @Override
    public String keyForm() {
        return ColumnTypes.jsonKeyForm(schema).toLowerCase(Locale.ROOT);
    }

    @Override
    public boolean adopt(byte[] key) {
        return Cell.haveSameNames(key, uniqueKey());
    }

    @Override
    public byte[] value(RowChange change) {
        StringBuilder out = new StringBuilder(sizeHint).append(origin);
        out.append(",\"type\":\"").append(typeOf(change.operation()));
        out.append("\",\"ts\":").append(Math.floorDiv(change.timestamp(), 1000));
        String transactionId = change.transactionId();
        if (transactionId != null && change.operation() != Operation.SYNC) {
            out.append(",\"xid\":").append(xidOf(transactionId));
            out.append(",\"xoffset\":").append(change.transactionIndex());
        }
        out.append(member("query", change.statement()));
        if (change.provenance().refresh() != 0) {
            out.append(member("refresh", change.provenance().refresh()));
        }
        @Nullable Object[] row = change.row();
        if (row == null) {
            out.append(member("source", change.sequenceSource())).append(member("sequence", change.sequenceValue()));
            out.append(",\"data\":{}");
        } else {
            appendRow(out.append(keyNames).append(",\"data\":"), row, null);
            appendUnknown(out, "data_unknown", row);
            if (change.operation() == Operation.UPDATE) {
                appendOld(out, change.before(), row);
            }
        }
        if (change.superseded()) {
            out.append(",\"superseded\":true");
        }
        sizeHint = Math.min(out.length() + 64, 4096);
        return out.append('}').toString().getBytes(UTF_8);
    }

    private void appendOld(StringBuilder out, @Nullable Object @Nullable [] before, @Nullable Object[] after) {
        @Nullable Object[] old = before;
        if (old == null) {
            old = new Object[after.length];
            Arrays.fill(old, Absent.VALUE);
        }
        appendRow(out.append(",\"old\":"), old, after);
        appendUnknown(out, "old_unknown", old);
    }

    /** Leaves out the values that were not sent, and those that are the same in {@code unless}. */
    private void appendRow(StringBuilder out, @Nullable Object[] row, @Nullable Object @Nullable [] unless) {
        int start = out.append('{').length();
        for (int i = 0; i < row.length; i++) {
            if (row[i] != Absent.VALUE && (unless == null || !Rows.sameValue(row[i], unless[i]))) {
                values[i].append(out.append(out.length() > start ? "," : "").append(labels[i]), row[i]);
            }
        }
        out.append('}');
    }

    private void appendUnknown(StringBuilder out, String name, @Nullable Object[] row) {
        if (!Rows.isWhole(row)) {
            List<String> unknown = IntStream.range(0, row.length)
                    .filter(i -> row[i] == Absent.VALUE)
                    .mapToObj(schema.columns()::get)
                    .map(Column::name)
                    .toList();
            out.append(member(name, unknown));
        }
    }

    /** Maxwell's id is a number. One that is not, such as a GTID, is hashed. */
    private long xidOf(String transactionId) {
        if (!transactionId.equals(transaction)) {
            transaction = transactionId;
            boolean number = transactionId.length() <= 18 && !transactionId.isEmpty();
            long hash = 0xCBF29CE484222325L;
            for (int i = 0; i < transactionId.length(); i++) {
                char c = transactionId.charAt(i);
                number &= c >= '0' && c <= '9';
                hash = (hash ^ c) * 0x100000001B3L;
            }
            xid = number ? Long.parseLong(transactionId) : hash & XID_MASK;
        }
        return xid;
    }

    private static String typeOf(Operation operation) {
        return switch (operation) {
            case SYNC -> "bootstrap-insert";
            case SYNC_BEGIN -> "bootstrap-start";
            case SYNC_END -> "bootstrap-complete";
            case UPDATE -> "update";
            case DELETE -> "delete";
            case TRUNCATE -> "truncate";
            default -> "insert";
        };
    }
}
