package io.jetcdc.testkit.yugabyte;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Encodes the records of an answer to GetChanges. */
final class Records {
    static final int INSERT = 0;
    static final int UPDATE = 1;
    static final int DELETE = 2;
    static final int BEGIN = 3;
    static final int COMMIT = 4;
    static final int SAFEPOINT = 8;

    private static final int DDL = 5;
    private static final int READ = 7;
    private static final Set<String> FILLED_IN = Set.of("PG_FULL", "ALL", "PG_DEFAULT", "FULL_ROW_NEW_IMAGE");
    private static final Set<String> WHOLE_DELETES = Set.of("PG_FULL", "ALL", "FULL_ROW_NEW_IMAGE");

    private Records() {}

    /** A BEGIN, COMMIT or SAFEPOINT, which has no table id. */
    static Message marker(int op, SimulatedTable table, long time, @Nullable String transactionId) {
        Message row = new Message().number(2, time).text(3, table.name).number(4, op);
        return new Message().message(1, transactionId == null ? row : row.text(1, transactionId));
    }

    /** A real ALTER has a commit time; a notice has none. */
    static Message ddl(SimulatedTable table, int version, long commit) {
        Message schema = new Message();
        for (Attribute column : table.versions.get(version)) {
            schema.message(
                    1,
                    new Message()
                            .text(1, column.name())
                            .message(2, storageType(column))
                            .flag(3, column.key())
                            .flag(5, !column.key())
                            .number(6, column.oid()));
        }
        Message row = header(DDL, table).message(8, schema).number(9, version);
        return new Message().message(1, commit == 0 ? row : row.number(2, commit));
    }

    static Message read(SimulatedTable table, Map<String, Object> values, long time) {
        Message row = header(READ, table).number(2, time);
        return new Message().message(1, padded(row, tuple(table.columns(), values, column -> true), List.of()));
    }

    static Message change(
            SimulatedTablet.Write write,
            SimulatedTablet.Entry entry,
            int index,
            String recordType,
            Behaviour behaviour) {
        List<Attribute> columns = write.table().versions.get(write.version());
        Map<String, Object> image = behaviour.exactBeforeImages ? write.previous() : write.before();
        if (image == null && write.op() != INSERT && !recordType.equals("CHANGE") && !behaviour.nullBeforeImages) {
            throw new Refused(1, Refused.INTERNAL, "Failed to get the beforeimage for tablet_id: simulated");
        }
        Predicate<Attribute> isWritten = column -> write.written().containsKey(column.name());
        List<Message> after = List.of();
        List<Message> before = List.of();
        if (write.op() == DELETE) {
            before = image != null && WHOLE_DELETES.contains(recordType)
                    ? tuple(columns, image, column -> true)
                    : tuple(columns, write.written(), Attribute::key);
        } else if (write.op() == INSERT || image == null || recordType.equals("CHANGE")) {
            after = tuple(columns, write.written(), isWritten);
        } else {
            Map<String, Object> merged = new HashMap<>(image);
            merged.putAll(write.written());
            boolean whole = FILLED_IN.contains(recordType);
            after = tuple(columns, merged, isWritten.or(column -> whole));
            boolean hasOld = !whole || recordType.equals("PG_FULL") || recordType.equals("ALL");
            before = tuple(columns, image, column -> hasOld && (whole || isWritten.test(column)));
        }
        Message row =
                header(write.op(), write.table()).number(2, entry.commit()).text(18, write.key());
        String transactionId = entry.transactionId();
        if (transactionId != null) {
            row.text(1, transactionId);
        }
        Message opId =
                new Message().number(1, 1).number(2, index).number(3, transactionId == null ? 0 : write.writeId());
        return new Message().message(1, padded(row, after, before)).message(2, opId);
    }

    static Message legacyWrite(long time, UUID transaction, SimulatedTablet.Write write) {
        Message record = new Message().number(1, time).number(2, write.op() == DELETE ? 2 : 1);
        for (Attribute column : write.table().columns()) {
            if (write.written().containsKey(column.name())) {
                Message value = legacyValue(write.written().get(column.name()));
                record.message(
                        column.key() ? 3 : 4,
                        new Message().text(1, column.name()).message(2, value));
            }
        }
        return record.message(7, new Message().bytes(1, bytesOf(transaction)));
    }

    static Message legacyApply(long time, UUID transaction, long commit) {
        return new Message()
                .number(1, time)
                .number(2, 3)
                .message(7, new Message().bytes(1, bytesOf(transaction)).fixed64(4, commit));
    }

    static Message storageType(Attribute column) {
        int type = switch (column.oid()) {
            case Attribute.SMALLINT -> 2;
            case Attribute.INTEGER -> 3;
            case Attribute.BIGINT -> 4;
            case Attribute.TEXT -> 5;
            default -> 9;
        };
        return new Message().number(1, type);
    }

    private static Message header(int op, SimulatedTable table) {
        return new Message()
                .text(3, table.name)
                .number(4, op)
                .text(11, "public")
                .text(17, table.id);
    }

    /** Not in the table's order. */
    private static List<Message> tuple(List<Attribute> columns, Map<String, Object> values, Predicate<Attribute> sent) {
        List<Message> tuple = new ArrayList<>();
        columns.stream().filter(sent).forEach(column -> tuple.add(datum(column, values.get(column.name()))));
        Collections.reverse(tuple);
        return tuple;
    }

    private static Message padded(Message row, List<Message> after, List<Message> before) {
        for (int i = 0; i < Math.max(after.size(), before.size()); i++) {
            row.message(5, i < after.size() ? after.get(i) : new Message());
            row.message(6, i < before.size() ? before.get(i) : new Message());
        }
        return row;
    }

    private static Message datum(Attribute column, @Nullable Object value) {
        Message datum = new Message().text(1, column.name()).number(2, column.oid());
        if (column.oid() == Attribute.NO_OID) {
            return datum.number(12, column.oid());
        } else if (value != null && (column.collated() || column.oid() == Attribute.JSONPATH)) {
            datum.text(8, "");
        } else if (value instanceof Integer number) {
            datum.number(3, number);
        } else if (value instanceof Long number) {
            datum.number(4, number);
        } else if (value instanceof Float number) {
            datum.fixed32(5, Float.floatToIntBits(number));
        } else if (value instanceof Double number) {
            datum.fixed64(6, Double.doubleToLongBits(number));
        } else if (value instanceof Boolean flag) {
            datum.flag(7, flag);
        } else if (value != null) {
            datum.text(8, value.toString());
        }
        return datum.number(12, column.oid());
    }

    private static Message legacyValue(@Nullable Object value) {
        if (value instanceof Integer number) {
            return new Message().number(3, number);
        }
        if (value instanceof Long number) {
            return new Message().number(4, number);
        }
        return value == null ? new Message() : new Message().text(7, value.toString());
    }

    private static byte[] bytesOf(UUID id) {
        return ByteBuffer.allocate(16)
                .putLong(id.getMostSignificantBits())
                .putLong(id.getLeastSignificantBits())
                .array();
    }
}
