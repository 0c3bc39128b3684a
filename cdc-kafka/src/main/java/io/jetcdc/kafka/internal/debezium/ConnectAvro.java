package io.jetcdc.kafka.internal.debezium;

import io.jetcdc.CdcException;
import io.jetcdc.ParsingException;
import io.jetcdc.kafka.internal.avro.AvroFrame;
import io.jetcdc.kafka.internal.avro.Registry;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.IndexedRecord;
import org.apache.avro.io.BinaryEncoder;
import org.apache.avro.io.Encoder;
import org.apache.avro.io.EncoderFactory;
import org.jspecify.annotations.Nullable;

/** The bytes of Confluent's {@code AvroConverter}, whose schemas carry Connect's in properties. */
public final class ConnectAvro implements ConnectWriter {
    public static final String NAME = "connect.name";
    private static final String TYPE = "connect.type";
    private static final String PARAMETERS = "connect.parameters";
    private static final int DEFAULT_PRECISION = 64;
    private static final int MAX_DEPTH = 16;

    private final ConnectSchema schema;
    private final Registry registry;
    private final ToIntFunction<Schema> register;
    private byte @Nullable [] header;
    private @Nullable BinaryEncoder encoder;

    /** The schema is registered with the first message, unless another has been adopted by then. */
    ConnectAvro(ConnectSchema schema, Registry registry, ToIntFunction<Schema> register) {
        this.schema = schema;
        this.registry = registry;
        this.register = register;
    }

    /** Reads messages, and works out each schema's layout once. Thread-safe. */
    public static final class Reader {
        private final Registry registry;
        private final Map<Integer, Layout> layouts = new ConcurrentHashMap<>();

        private record Layout(ConnectSchema schema, GenericDatumReader<Object> values) {}

        public Reader(Registry registry) {
            this.registry = registry;
        }

        public ConnectValue read(byte[] message) {
            int id = AvroFrame.schemaId(message);
            Schema written = registry.schema(id);
            Layout layout = layouts.computeIfAbsent(
                    id, first -> new Layout(fromAvro(written, 0), new GenericDatumReader<>(written)));
            return AvroFrame.read(message, in -> new ConnectValue(layout.schema, plain(layout.values.read(null, in))));
        }
    }

    /** Returns the message that deletes the row of another. */
    public static byte[] deletionOf(byte[] message, Registry registry) {
        int id = AvroFrame.schemaId(message);
        Schema written = registry.schema(id);
        return AvroFrame.read(message, in -> {
            GenericRecord envelope = new GenericDatumReader<GenericRecord>(written).read(null, in);
            envelope.put("before", envelope.get("after"));
            envelope.put("after", null);
            envelope.put("op", "d");
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            bytes.write(AvroFrame.header(id));
            new GenericDatumWriter<>(written)
                    .write(envelope, EncoderFactory.get().directBinaryEncoder(bytes, null));
            return bytes.toByteArray();
        });
    }

    @Override
    public byte[] write(@Nullable Object[] struct) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream(0);
        BinaryEncoder out = EncoderFactory.get().binaryEncoder(bytes, encoder);
        encoder = out;
        try {
            out.writeFixed(header());
            write(out, schema, struct);
            out.flush();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    @Override
    public String form() {
        return "schema " + AvroFrame.schemaId(header());
    }

    @Override
    public boolean adopt(byte[] message) {
        boolean like = AvroFrame.isOne(message)
                && fromAvro(registry.schema(AvroFrame.schemaId(message)), 0).isLike(fromAvro(toAvro(), 0));
        header = like ? AvroFrame.header(AvroFrame.schemaId(message)) : header;
        return like;
    }

    private byte[] header() {
        if (header == null) {
            header = AvroFrame.header(register.applyAsInt(toAvro()));
        }
        return header;
    }

    private Schema toAvro() {
        try {
            return toAvro(schema, new HashMap<>());
        } catch (AvroRuntimeException e) {
            throw new CdcException(
                    CdcException.Kind.DATA,
                    "Avro cannot hold the columns of " + schema.name() + ": " + e.getMessage(),
                    "rename one, or leave it out.",
                    e);
        }
    }

    private static void write(Encoder out, ConnectSchema schema, @Nullable Object value) throws IOException {
        if (schema.optional()) {
            // A union's default is of its first type.
            out.writeIndex((value == null) == (schema.defaultText() == null) ? 0 : 1);
        }
        if (value instanceof Object[] fields) {
            for (int i = 0; i < fields.length; i++) {
                write(out, schema.fields().get(i).schema(), fields[i]);
            }
        } else if (value instanceof String text) {
            out.writeString(text);
        } else if (value instanceof Long number) {
            out.writeLong(number);
        } else if (value instanceof Integer number) {
            out.writeInt(number);
        } else if (value instanceof byte[] bytes) {
            out.writeBytes(bytes);
        } else if (value instanceof Boolean flag) {
            out.writeBoolean(flag);
        } else if (value instanceof Double number) {
            out.writeDouble(number);
        } else if (value instanceof Float number) {
            out.writeFloat(number);
        } else if (value instanceof List<?> list) {
            out.writeArrayStart();
            out.setItemCount(list.size());
            for (Object element : list) {
                out.startItem();
                write(out, schema.element(), element);
            }
            out.writeArrayEnd();
        }
    }

    private static Schema toAvro(ConnectSchema schema, Map<String, Schema> records) {
        Schema avro = records.get(schema.name());
        if (avro == null) {
            avro = switch (schema.type()) {
                case ConnectSchema.STRUCT -> record(schema, records);
                case ConnectSchema.ARRAY -> Schema.createArray(toAvro(schema.element(), records));
                case "int8", "int16", "int32" -> Schema.create(Schema.Type.INT);
                case "int64" -> Schema.create(Schema.Type.LONG);
                default -> Schema.create(Schema.Type.valueOf(schema.type().toUpperCase(Locale.ROOT)));
            };
            describe(schema, avro);
        }
        Schema nothing = Schema.create(Schema.Type.NULL);
        return !schema.optional()
                ? avro
                : schema.defaultText() == null ? Schema.createUnion(nothing, avro) : Schema.createUnion(avro, nothing);
    }

    private static Schema record(ConnectSchema schema, Map<String, Schema> records) {
        List<Schema.Field> fields = schema.fields().stream()
                .map(field -> new Schema.Field(
                        legal(field.name()),
                        toAvro(field.schema(), records),
                        null,
                        field.schema().optional()
                                ? Objects.requireNonNullElse(
                                        field.schema().defaultText(), Schema.Field.NULL_DEFAULT_VALUE)
                                : null))
                .toList();
        Schema record = Schema.createRecord(legalPath(schema.name()), null, null, false, fields);
        records.put(schema.name(), record);
        return record;
    }

    private static void describe(ConnectSchema schema, Schema avro) {
        if (schema.name().equals(ConnectSchema.DECIMAL)) {
            int scale = Integer.parseInt(schema.parameters().getOrDefault("scale", "0"));
            int precision =
                    Integer.parseInt(schema.parameters().getOrDefault(ConnectSchema.PRECISION, "" + DEFAULT_PRECISION));
            if (scale >= 0 && scale <= precision) {
                LogicalTypes.decimal(precision, scale).addToSchema(avro);
            }
        }
        if (schema.type().matches("int8|int16")) {
            avro.addProp(TYPE, schema.type());
        }
        if (schema.version() > 0) {
            avro.addProp("connect.version", schema.version());
        }
        if (!schema.parameters().isEmpty()) {
            avro.addProp(PARAMETERS, schema.parameters());
        }
        if (schema.defaultText() != null) {
            avro.addProp("connect.default", schema.defaultText());
        }
        if (!schema.name().isEmpty()) {
            avro.addProp(NAME, legalPath(schema.name()));
        }
    }

    private static ConnectSchema fromAvro(Schema written, int depth) {
        if (depth > MAX_DEPTH) {
            throw new ParsingException("its schema is nested deeper than " + MAX_DEPTH + " levels");
        }
        Schema avro = written.isUnion()
                ? written.getTypes().stream()
                        .filter(type -> !type.isNullable())
                        .findFirst()
                        .orElse(written)
                : written;
        ConnectSchema schema = switch (avro.getType()) {
            case RECORD ->
                ConnectSchema.struct(avro.getFields().stream()
                        .map(field -> fromAvro(field.schema(), depth + 1).as(field.name()))
                        .toList());
            case ARRAY -> ConnectSchema.array(fromAvro(avro.getElementType(), depth + 1));
            case INT -> ConnectSchema.of("int32");
            case LONG -> ConnectSchema.of("int64");
            default -> ConnectSchema.of(avro.getType().getName());
        };
        if (avro.getObjectProp(PARAMETERS) instanceof Map<?, ?> parameters) {
            for (Map.Entry<?, ?> parameter : parameters.entrySet()) {
                schema = schema.with(parameter.getKey().toString(), parameter.getValue());
            }
        }
        schema = schema.named(Objects.requireNonNullElse(avro.getProp(NAME), ""), 0);
        return written.isUnion() ? schema : schema.required();
    }

    private static @Nullable Object plain(@Nullable Object datum) {
        if (datum instanceof IndexedRecord record) {
            return record.getSchema().getFields().stream()
                    .map(field -> plain(record.get(field.pos())))
                    .toArray();
        } else if (datum instanceof ByteBuffer buffer) {
            byte[] bytes = new byte[buffer.remaining()];
            buffer.get(bytes);
            return bytes;
        } else if (datum instanceof List<?> list) {
            return list.stream().map(ConnectAvro::plain).toList();
        }
        return datum instanceof CharSequence ? datum.toString() : datum;
    }

    private static String legalPath(String name) {
        return Stream.of(name.split("\\.", -1)).map(ConnectAvro::legal).collect(Collectors.joining("."));
    }

    /** As Debezium's adjustment mode {@code avro}. */
    private static String legal(String name) {
        return name.replaceFirst("^(?=\\d|$)", "_").replaceAll("\\W", "_");
    }
}
