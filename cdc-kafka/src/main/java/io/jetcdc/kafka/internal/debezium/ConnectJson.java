package io.jetcdc.kafka.internal.debezium;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonToken;
import io.jetcdc.ParsingException;
import io.jetcdc.internal.model.json.JsonValues;
import io.jetcdc.internal.model.row.ValueType;
import io.jetcdc.kafka.internal.format.Cell;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The bytes of Connect's {@code JsonConverter}. Keys must equal Debezium's byte for byte, so Jackson writes them here too. */
public final class ConnectJson implements ConnectWriter {
    private static final JsonFactory FACTORY = new JsonFactory();
    private static final int MAX_DEPTH = 16;
    private static final int MAX_SCHEMAS = 1_000;
    private static final Map<String, ConnectSchema> SCHEMAS = new ConcurrentHashMap<>();

    private final ConnectSchema schema;
    private byte[] head;

    ConnectJson(ConnectSchema schema, boolean withSchema) {
        this.schema = schema;
        this.head = withSchema ? head(JsonValues.toJson(describe(schema))) : new byte[0];
    }

    public static boolean hasSchema(Map<String, Cell> members) {
        return members.size() == 2
                && members.containsKey("schema")
                && members.containsKey("payload")
                && members.get("schema").token() == JsonToken.START_OBJECT;
    }

    public static ConnectValue read(Map<String, Cell> members) {
        if (!hasSchema(members)) {
            ConnectSchema guessed = guess(members, 0);
            return new ConnectValue(guessed, readStruct(guessed, members));
        }
        if (SCHEMAS.size() > MAX_SCHEMAS) {
            SCHEMAS.clear();
        }
        ConnectSchema schema =
                SCHEMAS.computeIfAbsent(member(members, "schema").text(), text -> parse(Cell.object(text), 0));
        return new ConnectValue(schema, readValue(schema, member(members, "payload")));
    }

    /** Returns the message that deletes the row of another. */
    public static byte[] deletionOf(Map<String, Cell> members) {
        Map<String, Cell> payload = new LinkedHashMap<>(
                hasSchema(members) ? member(members, "payload").members() : members);
        payload.put("before", member(payload, "after"));
        payload.put("after", Cell.NULL);
        payload.put("op", new Cell(JsonToken.VALUE_STRING, "d"));
        String text = payload.entrySet().stream()
                .map(field -> JsonValues.toJson(field.getKey()) + ":"
                        + field.getValue().json())
                .collect(Collectors.joining(",", "{", "}"));
        return (hasSchema(members) ? new String(head(member(members, "schema").text()), UTF_8) + text + "}" : text)
                .getBytes(UTF_8);
    }

    @Override
    public byte[] write(@Nullable Object[] struct) {
        ByteArrayOutputStream payload = new ByteArrayOutputStream(0);
        try (JsonGenerator out = FACTORY.createGenerator(payload)) {
            write(out, schema, struct);
            out.writeRaw(head.length == 0 ? "" : "}");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return ByteBuffer.allocate(head.length + payload.size())
                .put(head)
                .put(payload.toByteArray())
                .array();
    }

    @Override
    public String form() {
        return head.length > 0
                ? new String(head, UTF_8)
                : schema.fields().stream()
                        .map(field -> field.name() + " " + field.schema().type().replaceFirst("\\d+", "") + " "
                                + field.schema().name() + " "
                                + field.schema().parameters().get("scale"))
                        .collect(Collectors.joining(","));
    }

    @Override
    public boolean adopt(byte[] message) {
        if (head.length == 0) {
            return Cell.haveSameNames(message, write(new Object[schema.fields().size()]));
        }
        try {
            Map<String, Cell> members = Cell.object(new String(message, UTF_8));
            boolean like = hasSchema(members) && read(members).schema.isLike(schema);
            head = like ? head(member(members, "schema").text()) : head;
            return like;
        } catch (ParsingException notJson) {
            return false;
        }
    }

    private static byte[] head(String schema) {
        return ("{\"schema\":" + schema + ",\"payload\":").getBytes(UTF_8);
    }

    private static void write(JsonGenerator out, ConnectSchema schema, @Nullable Object value) throws IOException {
        if (value instanceof Object[] fields) {
            out.writeStartObject();
            for (int i = 0; i < fields.length; i++) {
                ConnectSchema.Member field = schema.fields().get(i);
                out.writeFieldName(field.name());
                write(out, field.schema(), fields[i]);
            }
            out.writeEndObject();
        } else if (value instanceof List<?> list) {
            out.writeStartArray();
            for (Object element : list) {
                write(out, schema.element(), element);
            }
            out.writeEndArray();
        } else {
            out.writeObject(value);
        }
    }

    private static Map<String, Object> describe(ConnectSchema schema) {
        Map<String, Object> members = new LinkedHashMap<>();
        members.put("type", schema.type());
        if (schema.type().equals(ConnectSchema.STRUCT)) {
            members.put(
                    "fields",
                    schema.fields().stream()
                            .map(field -> {
                                Map<String, Object> described = describe(field.schema());
                                described.put("field", field.name());
                                return described;
                            })
                            .toList());
        } else if (schema.type().equals(ConnectSchema.ARRAY)) {
            members.put("items", describe(schema.element()));
        }
        members.put("optional", schema.optional());
        if (!schema.name().isEmpty()) {
            members.put("name", schema.name());
        }
        if (schema.version() > 0) {
            members.put("version", schema.version());
        }
        if (!schema.parameters().isEmpty()) {
            members.put("parameters", schema.parameters());
        }
        if (schema.defaultText() != null) {
            members.put("default", schema.defaultText());
        }
        return members;
    }

    private static ConnectSchema parse(Map<String, Cell> members, int depth) {
        requireShallow(depth);
        String type = member(members, "type").text();
        ConnectSchema schema = switch (type) {
            case ConnectSchema.STRUCT ->
                ConnectSchema.struct(member(members, "fields").elements().stream()
                        .map(Cell::members)
                        .map(field -> parse(field, depth + 1)
                                .as(member(field, "field").text()))
                        .toList());
            case ConnectSchema.ARRAY ->
                ConnectSchema.array(parse(member(members, "items").members(), depth + 1));
            default -> ConnectSchema.of(type);
        };
        if (!member(members, "parameters").isNull()) {
            for (Map.Entry<String, Cell> parameter :
                    member(members, "parameters").members().entrySet()) {
                schema = schema.with(parameter.getKey(), parameter.getValue().text());
            }
        }
        schema = member(members, "name").isNull()
                ? schema
                : schema.named(member(members, "name").text(), 0);
        return member(members, "optional").token() == JsonToken.VALUE_TRUE ? schema : schema.required();
    }

    /** Makes a schema for a message that has none. An array stays JSON. */
    private static ConnectSchema guess(Map<String, Cell> members, int depth) {
        requireShallow(depth);
        List<ConnectSchema.Member> fields = new ArrayList<>();
        members.forEach((name, cell) -> fields.add((switch (cell.token()) {
                    case START_OBJECT -> guess(cell.members(), depth + 1);
                    case VALUE_TRUE, VALUE_FALSE -> ConnectSchema.of("boolean");
                    case VALUE_NUMBER_INT -> ConnectSchema.of("int64");
                    case VALUE_NUMBER_FLOAT -> ConnectSchema.of("double");
                    default -> ConnectSchema.of("string");
                })
                .as(name)));
        return ConnectSchema.struct(fields);
    }

    private static @Nullable Object readValue(ConnectSchema schema, Cell cell) {
        return cell.isNull()
                ? null
                : switch (schema.type()) {
                    case ConnectSchema.STRUCT -> readStruct(schema, cell.members());
                    case ConnectSchema.ARRAY ->
                        cell.elements().stream()
                                .map(element -> readValue(schema.element(), element))
                                .toList();
                    case "int8", "int16", "int32" -> cell.as(ValueType.INT, 0);
                    case "int64" -> cell.as(ValueType.LONG, 0);
                    case "float" -> cell.as(ValueType.FLOAT, 0);
                    case "double" -> cell.as(ValueType.DOUBLE, 0);
                    case "boolean" -> cell.as(ValueType.BOOLEAN, 0);
                    case "bytes" -> cell.as(cell.token().isNumeric() ? ValueType.DECIMAL : ValueType.BYTES, 0);
                    default -> cell.text();
                };
    }

    private static @Nullable Object[] readStruct(ConnectSchema schema, Map<String, Cell> members) {
        return schema.fields().stream()
                .map(field -> readValue(field.schema(), member(members, field.name())))
                .toArray();
    }

    private static Cell member(Map<String, Cell> members, String name) {
        return members.getOrDefault(name, Cell.NULL);
    }

    private static void requireShallow(int depth) {
        if (depth > MAX_DEPTH) {
            throw new ParsingException("it is nested deeper than " + MAX_DEPTH + " levels");
        }
    }
}
