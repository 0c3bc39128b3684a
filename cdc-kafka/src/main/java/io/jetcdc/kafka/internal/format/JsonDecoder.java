package io.jetcdc.kafka.internal.format;

import com.fasterxml.jackson.core.JsonToken;
import io.jetcdc.Operation;
import io.jetcdc.ParsingException;
import io.jetcdc.Tablet;
import io.jetcdc.internal.model.record.Provenance;
import io.jetcdc.internal.model.record.RowChange;
import io.jetcdc.internal.model.row.Absent;
import io.jetcdc.internal.model.row.Column;
import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.internal.model.row.TableSchema;
import io.jetcdc.internal.model.row.ValueType;
import io.jetcdc.kafka.MessageFormat;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads our JSON and Maxwell's. Thread-safe. */
public final class JsonDecoder {
    private static final int MAX_SCHEMAS = 10_000;

    /** All that a schema is made from. Messages that agree in it share one, and so the work of binding it to a class. */
    private record Shape(TableId table, List<String> names, Object types, Cell key) {}

    private final Map<Shape, TableSchema> schemas = new ConcurrentHashMap<>();

    /** Returns the format of a message with these members, or null if it has neither. */
    public static @Nullable MessageFormat formatOf(Map<String, Cell> members) {
        if (members.containsKey("version") && members.containsKey("op")) {
            return MessageFormat.JSON;
        }
        return members.containsKey("type") && members.containsKey("database") ? MessageFormat.MAXWELL : null;
    }

    /** Returns null for a message of Maxwell that is not about rows. */
    public @Nullable RowChange decode(Map<String, Cell> members) {
        Members message = new Members(members);
        return formatOf(members) == MessageFormat.JSON ? Envelope.checked(ours(message)) : maxwell(message);
    }

    /** Returns the values of a message's key by column, or nothing if it is the key of another table. */
    public static Map<String, @Nullable Object> key(Map<String, Cell> members, TableSchema schema) {
        Members key = new Members(members);
        TableId id = schema.id();
        boolean maxwell = members.keySet().stream().anyMatch(name -> name.startsWith("pk."));
        boolean named = maxwell
                ? key.table().equals(id)
                : !members.containsKey("__table")
                        || (id.table().equals(key.text("__table"))
                                && id.schema().equals(key.text("__schema")));
        Map<String, @Nullable Object> values = new HashMap<>();
        for (int n = 0; named && n < schema.keySize(); n++) {
            Column column = schema.columns().get(schema.keyColumn(n));
            Cell cell = members.get(maxwell ? "pk." + column.name().toLowerCase(Locale.ROOT) : column.name());
            if (cell != null) {
                values.put(column.name(), cell.as(column));
            }
        }
        return values;
    }

    private RowChange ours(Members message) {
        Envelope.checkVersion(message.required("version"), JsonEncoder.VERSION);
        TableId table = message.table();
        Map<String, Cell> before = message.row("before");
        Map<String, Cell> after = message.row("after");
        Map<String, Cell> whole = after != null ? after : before != null ? before : Map.of();
        List<String> names = message.get("columns").isNull()
                ? List.copyOf(whole.keySet())
                : message.get("columns").strings();
        Cell types = message.get("types");
        TableSchema schema = schema(new Shape(table, names, types, message.get("key")), types::strings);
        @Nullable Object[] oldRow = before == null ? null : typed(schema, before);
        @Nullable Object[] newRow = after == null ? null : typed(schema, after);
        Map<String, Cell> listed = message.row("exact");
        if (listed != null) {
            Map<String, @Nullable Cell> exact = new HashMap<>(listed);
            Envelope.restoreExact(schema, Envelope.BEFORE, oldRow, exact);
            Envelope.restoreExact(schema, Envelope.AFTER, newRow, exact);
        }
        List<String> tablet = message.get("tablet").strings();
        Provenance provenance = new Provenance(
                "",
                message.number("source"),
                message.text("transaction"),
                message.text("position"),
                message.text("thread") == null ? null : message.number("thread"),
                message.text("statement"),
                message.text("request"),
                tablet.size() == 3 ? new Tablet(tablet.get(0), tablet.get(1), tablet.get(2)) : null,
                message.number("refresh"));
        return new RowChange(
                Operation.get(message.text("op")),
                schema,
                oldRow,
                newRow,
                message.number("ts"),
                message.number("sequence"),
                message.number("index"),
                provenance,
                null,
                message.isTrue("superseded"));
    }

    private @Nullable RowChange maxwell(Members message) {
        Operation operation = switch (message.required("type")) {
            case "bootstrap-insert" -> Operation.SYNC;
            case "insert" -> Operation.INSERT;
            case "update" -> Operation.UPDATE;
            case "delete" -> Operation.DELETE;
            case "truncate" -> Operation.TRUNCATE;
            // Maxwell's own bootstrap does not mark the rows that it covers, so its end tells nothing.
            case "bootstrap-start" -> message.number("refresh") == 0 ? null : Operation.SYNC_BEGIN;
            case "bootstrap-complete" -> message.number("refresh") == 0 ? null : Operation.SYNC_END;
            default -> null;
        };
        if (operation == null) {
            return null;
        }
        boolean hasRow =
                operation != Operation.TRUNCATE && operation != Operation.SYNC_BEGIN && operation != Operation.SYNC_END;
        Map<String, Cell> data = hasRow ? message.get("data").members() : Map.of();
        Map<String, Cell> old = operation == Operation.UPDATE ? oldOfMaxwell(message, data) : null;
        List<String> names = new ArrayList<>(data.keySet());
        names.addAll(message.get("data_unknown").strings());
        List<String> types = names.stream()
                .map(name -> typeOf(data.getOrDefault(name, Cell.NULL), old == null ? null : old.get(name)))
                .toList();
        TableSchema schema =
                schema(new Shape(message.table(), names, types, message.get("primary_key_columns")), () -> types);
        @Nullable Object[] row = hasRow ? typed(schema, data) : null;
        boolean delete = operation == Operation.DELETE;
        Provenance provenance = new Provenance(
                "",
                message.number("source"),
                message.text("xid"),
                null,
                message.text("thread_id") == null ? null : message.number("thread_id"),
                message.text("query"),
                null,
                null,
                message.number("refresh"));
        return new RowChange(
                operation,
                schema,
                delete ? row : old == null || old.isEmpty() ? null : typed(schema, old),
                delete ? null : row,
                message.number("ts") * 1000,
                message.number("sequence"),
                message.number("xoffset"),
                provenance,
                null,
                message.isTrue("superseded"));
    }

    /** Maxwell lists only the old values that changed. */
    private static Map<String, Cell> oldOfMaxwell(Members message, Map<String, Cell> data) {
        Map<String, Cell> old = new LinkedHashMap<>(data);
        Map<String, Cell> changed = message.row("old");
        old.putAll(changed == null ? Map.of() : changed);
        message.get("old_unknown").strings().forEach(old::remove);
        return old;
    }

    /** Where a message names no types, a column gets the narrowest that holds both of its values. */
    public static String typeOf(Cell value, @Nullable Cell old) {
        String type = typeOf(value.isNull() && old != null ? old : value);
        String other = old == null || old.isNull() ? type : typeOf(old);
        if (type.equals(other)) {
            return type;
        }
        return old != null && old.token().isNumeric() && value.token().isNumeric() ? "decimal" : "string";
    }

    private static String typeOf(Cell cell) {
        return switch (cell.token()) {
            case VALUE_TRUE, VALUE_FALSE -> "boolean";
            case VALUE_NUMBER_INT -> cell.as(ValueType.LONG, 0) instanceof Long ? "long" : "big_integer";
            case VALUE_NUMBER_FLOAT -> "decimal";
            case START_OBJECT, START_ARRAY -> "json";
            default -> "string";
        };
    }

    private TableSchema schema(Shape shape, Supplier<List<String>> types) {
        if (schemas.size() > MAX_SCHEMAS) {
            schemas.clear();
        }
        return schemas.computeIfAbsent(
                shape, first -> ColumnTypes.schema(shape.table, shape.names, types.get(), shape.key.strings()));
    }

    private static @Nullable Object[] typed(TableSchema schema, Map<String, Cell> cells) {
        @Nullable Object[] row = new Object[schema.columns().size()];
        for (int i = 0; i < row.length; i++) {
            Column column = schema.columns().get(i);
            Cell cell = cells.get(column.name());
            row[i] = cell == null ? Absent.VALUE : cell.as(column);
        }
        return row;
    }

    /** The members of a message. One that is missing reads as null or 0. */
    private record Members(Map<String, Cell> all) {

        Cell get(String name) {
            return all.getOrDefault(name, Cell.NULL);
        }

        @Nullable
        String text(String name) {
            return get(name).isNull() ? null : get(name).text();
        }

        String required(String name) {
            String text = text(name);
            if (text == null) {
                throw new ParsingException("it has no member '" + name + "'");
            }
            return text;
        }

        long number(String name) {
            String text = text(name);
            try {
                return text == null ? 0 : Long.parseLong(text);
            } catch (NumberFormatException e) {
                throw new ParsingException("its member '" + name + "' is no whole number", e);
            }
        }

        boolean isTrue(String name) {
            return get(name).token() == JsonToken.VALUE_TRUE;
        }

        @Nullable
        Map<String, Cell> row(String name) {
            return get(name).isNull() ? null : get(name).members();
        }

        TableId table() {
            String database = required("database");
            String schema = text("schema");
            return new TableId(database, schema == null ? database : schema, required("table"));
        }
    }
}
