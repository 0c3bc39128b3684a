package io.jetcdc.kafka.internal.avro;

import static io.jetcdc.kafka.internal.avro.AvroType.nullable;

import io.jetcdc.internal.model.row.Column;
import io.jetcdc.internal.model.row.TableSchema;
import io.jetcdc.kafka.internal.format.ColumnTypes;
import io.jetcdc.kafka.internal.format.LegalNames;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.Schema.Field;
import org.apache.avro.Schema.Type;

/** The Avro schemas of a table. Every column has the default null, so that adding or dropping one is compatible. */
final class AvroSchemas {
    static final int VERSION = 1;
    static final String VERSION_PROPERTY = "jetcdc.version";
    static final String KEY_PROPERTY = "jetcdc.key";
    static final String TYPE_PROPERTY = "jetcdc.type";

    private static final String NAME_PROPERTY = "jetcdc.column";
    private static final Pattern ILLEGAL = Pattern.compile("^[0-9]|[^A-Za-z0-9_]");

    private AvroSchemas() {}

    /** The order of the fields is that in which {@link AvroEncoder} writes and {@link AvroDecoder} reads. */
    static Schema value(TableSchema table) {
        Schema row = record(
                "Row", table, table.columns().stream().map(AvroSchemas::field).toList());
        row.addProp(KEY_PROPERTY, ColumnTypes.keyNames(table));
        Schema text = Schema.create(Type.STRING);
        Schema number = Schema.create(Type.LONG);
        Schema change = record(
                "Change",
                table,
                List.of(
                        optional("op", text),
                        new Field("database", text),
                        new Field("schema", text),
                        new Field("table", text),
                        new Field("ts", AvroType.logical(LogicalTypes.timestampMillis(), Type.LONG)),
                        new Field("sequence", number),
                        new Field("index", number),
                        new Field("superseded", Schema.create(Type.BOOLEAN)),
                        new Field("source", number),
                        optional("transaction", text),
                        optional("position", text),
                        optional("thread", number),
                        optional("statement", text),
                        optional("request", text),
                        new Field("refresh", number),
                        optional("tablet", Schema.createArray(text)),
                        optional("before", row),
                        optional("after", row),
                        new Field("exact", Schema.createMap(nullable(text)))));
        change.addProp(VERSION_PROPERTY, Integer.toString(VERSION));
        return change;
    }

    /** Its last field tells apart the keys that the others cannot: a marker's, and one with a value that does not fit. */
    static Schema key(TableSchema table) {
        List<Field> fields = new ArrayList<>();
        for (int n = 0; n < table.keySize(); n++) {
            fields.add(field(table.columns().get(table.keyColumn(n))));
        }
        String extra = "__extra";
        while (ColumnTypes.keyNames(table).contains(extra)) {
            extra += "_";
        }
        fields.add(optional(extra, Schema.create(Type.STRING)));
        return record("Key", table, fields);
    }

    /** Returns the fields that stand for columns, by the column's name, of a key's or a value's schema. */
    static Map<String, Field> columns(Schema schema) {
        Map<String, Field> columns = new LinkedHashMap<>();
        Schema row = rowOf(schema);
        boolean ours = schema.getNamespace() != null && schema.getNamespace().startsWith("jetcdc.");
        for (Field field : row.getFields()) {
            if (!ours || field.getProp(TYPE_PROPERTY) != null) {
                String name = field.getProp(NAME_PROPERTY);
                columns.put(name == null ? field.name() : name, field);
            }
        }
        return columns;
    }

    static Schema rowOf(Schema schema) {
        Field after = schema.getField("after");
        return after != null
                        && after.schema().isUnion()
                        && after.schema().getTypes().get(1).getType() == Type.RECORD
                ? after.schema().getTypes().get(1)
                : schema;
    }

    private static Field field(Column column) {
        String name = LegalNames.legal(column.name(), ILLEGAL);
        Field field = new Field(name, AvroType.of(column).schema(), null, Field.NULL_DEFAULT_VALUE);
        field.addProp(TYPE_PROPERTY, ColumnTypes.nameOf(column));
        if (!name.equals(column.name())) {
            field.addProp(NAME_PROPERTY, column.name());
        }
        return field;
    }

    private static Field optional(String name, Schema type) {
        return new Field(name, nullable(type), null, Field.NULL_DEFAULT_VALUE);
    }

    private static Schema record(String name, TableSchema table, List<Field> fields) {
        String schema = table.id().schema();
        String namespace = "jetcdc." + (schema.isEmpty() ? "" : LegalNames.legal(schema, ILLEGAL) + ".")
                + LegalNames.legal(table.id().table(), ILLEGAL);
        return Schema.createRecord(name, null, namespace, false, fields);
    }
}
