package io.jetcdc.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jetcdc.ChangeRecord;
import io.jetcdc.ColumnChange;
import io.jetcdc.Operation;
import io.jetcdc.Tablet;
import io.jetcdc.internal.model.record.Provenance;
import io.jetcdc.internal.model.record.RowChange;
import io.jetcdc.internal.model.row.Absent;
import io.jetcdc.internal.model.row.Column;
import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.internal.model.row.TableSchema;
import io.jetcdc.internal.model.row.ValueType;
import io.jetcdc.kafka.internal.avro.AvroEncoder;
import io.jetcdc.kafka.internal.avro.Registry;
import io.jetcdc.kafka.internal.debezium.DebeziumEncoder;
import io.jetcdc.kafka.internal.debezium.DebeziumModes;
import io.jetcdc.kafka.internal.format.JsonEncoder;
import io.jetcdc.kafka.internal.format.MaxwellEncoder;
import io.jetcdc.kafka.internal.format.TableEncoder;
import io.jetcdc.kafka.internal.message.Formats;
import io.jetcdc.kafka.internal.message.MessageDecoder;
import io.jetcdc.testkit.contract.Topic;
import io.jetcdc.testkit.server.Golden;
import io.jetcdc.testkit.server.SchemaRegistry;
import java.io.File;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.function.Function;
import org.apache.avro.Conversions;
import org.apache.avro.Schema;
import org.apache.avro.data.TimeConversions;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.io.DecoderFactory;
import org.apache.kafka.common.errors.SerializationException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class FormatTest {
    private static final TableSchema SCHEMA = schema();
    private static final Object[] USUAL = {
        true,
        -1,
        Long.MAX_VALUE,
        BigInteger.TWO.pow(63),
        new BigDecimal("1.50"),
        1.1f,
        0.1,
        "é\"\n😀",
        "{\"a\": [1.0]}",
        new byte[] {0, -1},
        new UUID(1, 2),
        LocalDate.of(2024, 2, 29),
        LocalTime.of(4, 5),
        OffsetTime.parse("04:05:06.007+02:00"),
        Duration.ofMinutes(-90),
        LocalDateTime.parse("2024-02-29T10:00:00.000001"),
        Instant.parse("1969-12-31T23:59:59.5Z"),
        Arrays.asList(new BigDecimal("123456789012345678901234.00"), null)
    };
    private static final Object[] AWKWARD = {
        Absent.VALUE,
        -1,
        Long.MAX_VALUE,
        null,
        "NaN",
        Float.NEGATIVE_INFINITY,
        Double.NaN,
        "",
        "null",
        new byte[0],
        null,
        "0000-00-00",
        "24:00:00",
        null,
        Duration.ZERO,
        LocalDateTime.parse("+294276-12-31T23:59:59.999999"),
        "infinity",
        List.of(List.of(new BigDecimal("1.00")), List.of("NaN"))
    };
    private static final Provenance PROVENANCE =
            new Provenance("", -9, "771", "0/16B3748", 8L, "UPDATE all", "request", new Tablet("t", "", "80"), 2);
    private static final RowChange UPDATE =
            new RowChange(Operation.UPDATE, SCHEMA, AWKWARD, USUAL, 1_700_000_000_000L, 42, 3, PROVENANCE, null, false);

    private final SchemaRegistry registry = SchemaRegistry.shared();
    private final Map<String, String> properties = Map.of(Registry.URL, registry.url());
    private final ChangeRecordDeserializer deserializer = new ChangeRecordDeserializer();

    @BeforeEach
    void configure() {
        deserializer.configure(properties, false);
    }

    @ParameterizedTest
    @CsvSource({"JSON, json-v1.json", "MAXWELL, maxwell-v1.json", "AVRO, avro-v1.bin"})
    void messagesAreWrittenAsTheGoldenFileAndItIsRead(MessageFormat format, String file) {
        byte[] golden = Golden.bytes(file);
        if (format == MessageFormat.AVRO) {
            ByteBuffer.wrap(golden).putInt(1, registry.register("AVRO-value", Golden.text("avro-v1.avsc")));
        }
        assertThat(encoder(format).value(UPDATE)).isEqualTo(golden);
        ChangeRecord read = deserializer.deserialize("t", golden);
        assertThat(read.operation()).isEqualTo(Operation.UPDATE);
        assertThat(read.timestamp()).isEqualTo(UPDATE.timestamp());
        assertThat(read.key().toJson()).isEqualTo(UPDATE.key().toJson());
        assertThat(read.oldValue().missingColumns()).containsExactly("boolean");
        assertThat(read.changedColumns())
                .extracting(ColumnChange::column)
                .isEqualTo(UPDATE.changedColumns().stream()
                        .map(ColumnChange::column)
                        .toList());
    }

    @Test
    void avroSchemasAreTheGoldenOnes() {
        encoder(MessageFormat.AVRO);

        assertThat(registry.versions("AVRO-value"))
                .map(text -> new Schema.Parser().parse(text))
                .containsExactly(new Schema.Parser().parse(Golden.text("avro-v1.avsc")));
    }

    @ParameterizedTest
    @CsvSource({"DEBEZIUM, debezium-v1.json", "DEBEZIUM_SCHEMALESS, debezium-schemaless-v1.json"})
    void debeziumsMessagesAreTheGoldenOnes(MessageFormat format, String file) {
        TableEncoder encoder = encoder(format);
        String written = Topic.text(encoder.key(USUAL)) + "\n"
                + Topic.text(encoder.value(sample(format))).replaceAll("(\"op\":\"u\"),.*?}", "$1}") + "\n";
        assertThat(written).isEqualTo(Golden.text(file));
    }

    @ParameterizedTest
    @EnumSource(names = {"DEBEZIUM", "DEBEZIUM_AVRO"})
    void debeziumsLogicalTypesComeBackAsJavas(MessageFormat format) {
        TableEncoder encoder = encoder(format);
        RowChange read =
                new MessageDecoder(Registry.of(properties)).decode(encoder.key(USUAL), encoder.value(sample(format)));
        Object[] expected = USUAL.clone();
        expected[ValueType.BIG_INTEGER.ordinal()] = new BigDecimal(BigInteger.TWO.pow(63));
        expected[ValueType.TIME.ordinal()] = Duration.parse("PT4H5M");
        expected[ValueType.OFFSET_TIME.ordinal()] = OffsetTime.parse("02:05:06.007Z");
        assertThat(read.after()).isEqualTo(expected);
        assertThat(read.key()).isEqualTo(UPDATE.key());
    }

    @Test
    void aValueThatDebeziumWouldFalsifyIsRefusedWithItsRemedy() {
        assertThatThrownBy(() -> encoder(MessageFormat.DEBEZIUM).value(UPDATE))
                .hasMessageContainingAll("the column 'decimal'", "decimal.handling.mode")
                .hasMessageNotContaining("NaN");
    }

    @ParameterizedTest
    @EnumSource
    void aKeyIsReadBackWithTheSchemaOfItsValue(MessageFormat format) {
        TableEncoder encoder = encoder(format);
        MessageDecoder decoder = new MessageDecoder(Registry.of(properties));
        RowChange read = decoder.decode(encoder.key(USUAL), encoder.value(sample(format)));
        assertThat(read.tableSchema().keyOf(decoder.rowOf(encoder.key(USUAL), read.tableSchema())))
                .isEqualTo(read.tableSchema().keyOf(read.after()))
                .hasSize(2);
        if (Formats.hasMarkers(format)) {
            assertThat(decoder.rowOf(encoder.markerKey(Operation.TRUNCATE), read.tableSchema()))
                    .isNull();
        }
    }

    @Test
    void aWrongUrlOrASettingThatWouldBeIgnoredIsRefused() {
        assertThatThrownBy(() ->
                        new Registry(Map.of(Registry.URL, registry.url().replace("/apis/ccompat/v6", ""))).check())
                .hasMessageContaining("does not answer like a schema registry");
        KafkaCdcSinks.Builder sink =
                KafkaCdcSinks.kafka("n", "h:1").setProperty("basic.auth.credentials.source", "USER_INFO");
        Map.of(
                        "auto.register.schemas",
                        "false",
                        "value.subject.name.strategy",
                        "Record",
                        "basic.auth.credentials.source",
                        "SASL_INHERIT",
                        "schema.registry.basic.auth.user.info",
                        "u:s3cret",
                        "bearer.auth.client.id",
                        "x",
                        "time.precision.mode",
                        "connect")
                .forEach((key, value) -> assertThatThrownBy(() -> sink.setProperty(key, value))
                        .hasMessageContaining(key)
                        .hasMessageNotContaining("s3cret"));
    }

    private static RowChange sample(MessageFormat format) {
        return Formats.isDebezium(format) ? change(Operation.UPDATE, null, USUAL) : UPDATE;
    }

    @ParameterizedTest
    @EnumSource(names = {"JSON", "AVRO"})
    void everyValueAndEveryOperationComesBackExactly(MessageFormat format) {
        TableEncoder encoder = encoder(format);
        for (RowChange written : List.of(
                UPDATE,
                change(Operation.UPDATE, null, USUAL),
                change(Operation.SYNC, null, USUAL),
                change(Operation.INSERT, null, AWKWARD),
                change(Operation.DELETE, AWKWARD, null),
                change(Operation.TRUNCATE, null, null),
                change(Operation.SYNC_END, null, null))) {
            RowChange read = (RowChange) deserializer.deserialize("t", encoder.value(written));

            assertThat(read.before()).isEqualTo(written.before());
            assertThat(read.after()).isEqualTo(written.after());
            assertThat(read.toJson()).isEqualTo(written.toJson());
            assertThat(read.key()).isEqualTo(written.key());
            assertThat(read.provenance()).isEqualTo(PROVENANCE);
            assertThat(read.sequenceValue()).isEqualTo(42);
        }
    }

    @Test
    void plainAvroReadsKeysAndValuesWithTheirLogicalTypes() throws Exception {
        TableEncoder encoder = encoder(MessageFormat.AVRO);
        GenericRecord value = plainAvro(encoder.value(UPDATE));
        GenericRecord after = (GenericRecord) value.get("after");

        assertThat(value.get("op")).hasToString("u");
        assertThat(value.get("ts")).isEqualTo(Instant.ofEpochMilli(UPDATE.timestamp()));
        for (String column :
                List.of("boolean", "int", "long", "decimal", "uuid", "date", "time", "date_time", "instant")) {
            assertThat(after.get(column)).isEqualTo(UPDATE.value().toMap().get(column));
        }
        assertThat(new ArrayList<>((List<?>) after.get(USUAL.length - 1))).isEqualTo(USUAL[USUAL.length - 1]);
        assertThat(((GenericRecord) value.get("before")).get("date")).isNull();
        assertThat(value.get("exact").toString()).contains("before.date=\"0000-00-00\"", "before.boolean=null");
        assertThat(plainAvro(encoder.key(USUAL)))
                .hasToString("{\"long\": 9223372036854775807, \"int\": -1, \"__extra\": null}");
    }

    @Test
    void aMessageOfMaxwellItselfIsRead() {
        ChangeRecord read = read("""
                {"database":"zoo","table":"pets","type":"update","ts":1477053234,"xid":9,"commit":true,
                 "data":{"id":1,"kg":5.444,"tricks":["sit"]},"old":{"tricks":[]}}""");

        assertThat(read.oldValue().toJson()).isEqualTo("{\"id\":1,\"kg\":5.444,\"tricks\":[]}");
        assertThat(read.changedColumns()).containsExactly(new ColumnChange("tricks", "[]", "[\"sit\"]", true));
        assertThat(read("{\"type\":\"table-create\",\"database\":\"zoo\"}")).isNull();
        assertThat(deserializer.deserialize("t", null)).isNull();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            hello                              | not JSON
            [1]                                | an object
            {"id":1}                           | none of the formats
            {"version":2,"op":"c"}             | Use a newer release
            {"version":1,"op":"c"}             | no member 'database'
            """)
    void aForeignMessageSaysWhatIsWrong(String message, String reason) {
        assertThatThrownBy(() -> read(message))
                .isInstanceOf(SerializationException.class)
                .hasMessageContaining(reason);
    }

    @ParameterizedTest
    @EnumSource
    void aDamagedMessageIsReadOrRefusedButNeverCrashes(MessageFormat format) {
        byte[] whole = encoder(format).value(sample(format));
        Random random = new Random(1);
        int refused = 0;
        for (int i = 0; i < 3_000; i++) {
            byte[] damaged = Arrays.copyOf(whole, i % 4 == 0 ? 6 + random.nextInt(whole.length - 6) : whole.length);
            // Avro's header stays, or each round would ask the registry.
            damaged[Math.min(damaged.length - 1, 5 + random.nextInt(whole.length))] = (byte) random.nextInt(256);
            try {
                deserializer.deserialize("t", damaged);
            } catch (SerializationException expected) {
                refused++;
            }
        }
        assertThat(refused).isGreaterThan(700);
    }

    @ParameterizedTest
    @EnumSource(names = {"JSON", "MAXWELL", "AVRO"})
    @SuppressWarnings("unchecked")
    void aConsumerNeedsNoHazelcast(MessageFormat format) throws Exception {
        List<URL> urls = new ArrayList<>();
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator)) {
            if (!new File(entry).getName().startsWith("hazelcast")) {
                urls.add(new File(entry).toURI().toURL());
            }
        }
        try (URLClassLoader loader =
                new URLClassLoader(urls.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
            var consumer = (Function<Object[], String>) loader.loadClass(PlainConsumer.class.getName())
                    .getConstructor()
                    .newInstance();

            assertThat(loader.getResource("com/hazelcast/core/Hazelcast.class")).isNull();
            assertThat(consumer.apply(new Object[] {properties, encoder(format).value(UPDATE)}))
                    .isEqualTo("Row[decimal=1.50, uuid=" + new UUID(1, 2) + ", unknown=null] 16 u");
        }
    }

    public static final class PlainConsumer implements Function<Object[], String> {
        public record Row(BigDecimal decimal, UUID uuid, String unknown) {}

        @Override
        @SuppressWarnings("unchecked")
        public String apply(Object[] input) {
            ChangeRecordDeserializer deserializer = new ChangeRecordDeserializer();
            deserializer.configure((Map<String, ?>) input[0], false);
            ChangeRecord record = deserializer.deserialize("t", (byte[]) input[1]);
            return record.value().toObject(Row.class) + " "
                    + record.changedColumns().size() + " " + record.toJson().replaceFirst(".*\"__op\":\"(.).*", "$1");
        }
    }

    private ChangeRecord read(String message) {
        return deserializer.deserialize("t", message.getBytes(UTF_8));
    }

    private GenericRecord plainAvro(byte[] message) throws Exception {
        GenericData data = new GenericData();
        List.of(
                        new Conversions.DecimalConversion(),
                        new Conversions.UUIDConversion(),
                        new TimeConversions.DateConversion(),
                        new TimeConversions.TimeMicrosConversion(),
                        new TimeConversions.TimestampMillisConversion(),
                        new TimeConversions.TimestampMicrosConversion(),
                        new TimeConversions.LocalTimestampMicrosConversion())
                .forEach(data::addLogicalTypeConversion);
        assertThat(message[0]).isZero();
        Schema schema = new Schema.Parser()
                .parse(registry.schema(ByteBuffer.wrap(message).getInt(1)));
        return new GenericDatumReader<GenericRecord>(schema, schema, data)
                .read(null, DecoderFactory.get().binaryDecoder(message, 5, message.length - 5, null));
    }

    private TableEncoder encoder(MessageFormat format) {

        return switch (format) {
            case JSON -> new JsonEncoder(SCHEMA, false);
            case MAXWELL -> new MaxwellEncoder(SCHEMA);
            case AVRO -> new AvroEncoder(SCHEMA, format.name(), false, new Registry(properties));
            default ->
                new DebeziumEncoder(
                        SCHEMA,
                        new DebeziumEncoder.Target(
                                "shop",
                                format.name(),
                                false,
                                format == MessageFormat.DEBEZIUM,
                                DebeziumModes.of(Map.of()),
                                Formats.isAvro(format) ? new Registry(properties) : null));
        };
    }

    private static RowChange change(Operation operation, Object[] before, Object[] after) {
        return RowChange.of(operation, SCHEMA, before, after, 5, 42, PROVENANCE);
    }

    private static TableSchema schema() {
        List<Column> columns = new ArrayList<>();
        for (ValueType type : Arrays.copyOf(ValueType.values(), 17)) {
            boolean decimal = type == ValueType.DECIMAL;
            columns.add(new Column(
                    type.name().toLowerCase(Locale.ROOT), type, false, "sql", decimal ? 8 : -1, decimal ? 2 : -1));
        }
        columns.add(new Column("1 price €", ValueType.DECIMAL, true, "numeric[]", 30, 2));
        return new TableSchema(new TableId("shop", "public", "all"), columns, 2, 1);
    }
}
