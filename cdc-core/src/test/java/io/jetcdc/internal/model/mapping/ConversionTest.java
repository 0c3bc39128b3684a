package io.jetcdc.internal.model.mapping;

import static io.jetcdc.internal.model.row.ValueType.DATE_TIME;
import static io.jetcdc.internal.model.row.ValueType.JSON;
import static io.jetcdc.internal.model.row.ValueType.STRING;
import static io.jetcdc.internal.model.row.ValueType.TIME;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonValue;
import com.hazelcast.core.HazelcastJsonValue;
import io.jetcdc.ParsingException;
import io.jetcdc.internal.model.record.RowPart;
import io.jetcdc.internal.model.row.Column;
import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.internal.model.row.TableSchema;
import io.jetcdc.internal.model.row.ValueType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URI;
import java.sql.Timestamp;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.Year;
import java.util.Arrays;
import java.util.Date;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class ConversionTest {
    private static final Column ANY = Column.of("v", STRING, "any");
    private static final Column DOCUMENT = Column.of("v", JSON, "json");
    private static final LocalDateTime NOON = LocalDateTime.parse("1970-01-02T12:00:00.123");

    private static <T> T read(Column column, Object value, Class<T> type) {
        TableSchema schema = new TableSchema(new TableId("d", "s", "t"), List.of(column));
        return new RowPart(schema, new Object[] {value}, false).toObject(type);
    }

    enum Stock {
        IN_STOCK,
        @JsonProperty("gone")
        SOLD_OUT
    }

    enum Level {
        LOW,
        HIGH;

        @JsonValue
        int code() {
            return 10 + ordinal();
        }
    }

    enum Letter {
        A,
        B;

        @JsonCreator
        static Letter of(int index) {
            return values()[index];
        }
    }

    static Stream<Arguments> fitting() {
        UUID uuid = new UUID(1, 2);
        return Stream.of(
                arguments(5L, 5),
                arguments(new BigDecimal("5.00"), (short) 5),
                arguments(BigInteger.valueOf(Long.MAX_VALUE), Long.MAX_VALUE),
                arguments(0x1p62, 1L << 62),
                arguments("12", 12),
                arguments(true, 1),
                arguments(1, true),
                arguments("N", false),
                arguments(1.1f, 1.1),
                arguments(1.1f, new BigDecimal("1.1")),
                arguments(new BigDecimal("0.1"), 0.1),
                arguments("NaN", Double.NaN),
                arguments(new BigDecimal("1E-10"), "0.0000000001"),
                arguments("x", 'x'),
                arguments(uuid.toString(), uuid),
                arguments(new byte[] {0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 2}, uuid),
                arguments("a:b", URI.create("a:b")),
                arguments("in-stock", Stock.IN_STOCK),
                arguments("gone", Stock.SOLD_OUT),
                arguments(11, Level.HIGH),
                arguments(1, Letter.B),
                arguments(2024, Year.of(2024)),
                arguments(LocalDate.of(1970, 1, 3), 2),
                arguments(LocalDate.of(1970, 1, 2), new Date(86_400_000)),
                arguments(LocalDate.of(2024, 2, 29), java.sql.Date.valueOf("2024-02-29")),
                arguments(NOON, Timestamp.valueOf(NOON)),
                arguments(NOON, Instant.parse("1970-01-02T12:00:00.123Z")),
                arguments(NOON.withNano(0), "1970-01-02T12:00:00"),
                arguments(Instant.ofEpochMilli(5), 5L),
                arguments(Instant.EPOCH, OffsetDateTime.parse("1970-01-01T00:00Z")),
                arguments(Duration.ofSeconds(-2), -2_000_000L),
                arguments(Duration.ofHours(13), LocalTime.of(13, 0)),
                arguments("2024-01-01 10:00:00", LocalDateTime.of(2024, 1, 1, 10, 0)),
                arguments(List.of(List.of(1), List.of(2)), new long[][] {{1}, {2}}));
    }

    @ParameterizedTest
    @MethodSource
    void fitting(Object value, Object expected) {
        assertThat((Object) read(ANY, value, expected.getClass())).isEqualTo(expected);
    }

    static Stream<Arguments> notFitting() {
        return Stream.of(
                arguments(Integer.MAX_VALUE + 1L, Integer.class),
                arguments(BigInteger.ONE.shiftLeft(63), Long.class),
                arguments(new BigDecimal("1.5"), Long.class),
                arguments("1e999999999", BigInteger.class),
                arguments(Double.NaN, Integer.class),
                arguments("NaN", BigDecimal.class),
                arguments(1e300, Float.class),
                arguments(new BigDecimal("1e400"), Double.class),
                arguments(2, Boolean.class),
                arguments("ab", Character.class),
                arguments("1-1-1-1-1", UUID.class),
                arguments("other", Stock.class),
                arguments(-11, Level.class),
                arguments("0000-00-00", LocalDate.class),
                arguments("infinity", Instant.class),
                arguments(NOON, LocalDate.class),
                arguments(Duration.ofHours(24), LocalTime.class),
                arguments(Arrays.asList(1, null), int[].class));
    }

    @ParameterizedTest
    @MethodSource
    void notFitting(Object value, Class<?> type) {
        assertThatThrownBy(() -> read(ANY, value, type))
                .isInstanceOf(ParsingException.class)
                .hasMessageContainingAll("s.t", "v does not fit");
    }

    private static long number(ValueType type, String sqlType, int digits, Object value) {
        return read(new Column("v", type, false, sqlType, -1, digits), value, Long.class);
    }

    @Test
    void theUnitOfANumberFollowsTheDigitsOfTheColumn() {
        assertThat(number(DATE_TIME, "datetime", 3, NOON)).isEqualTo(129_600_123L);
        assertThat(number(DATE_TIME, "datetime", -1, NOON)).isEqualTo(129_600_123L);
        assertThat(number(DATE_TIME, "datetime", 6, NOON)).isEqualTo(129_600_123_000L);
        assertThat(number(DATE_TIME, "timestamp", -1, NOON)).isEqualTo(129_600_123_000L);
        assertThat(number(TIME, "time", 3, LocalTime.of(0, 0, 1))).isEqualTo(1000);
        assertThat(number(TIME, "time", -1, LocalTime.of(0, 0, 1))).isEqualTo(1_000_000);
    }

    record Holder(Node v) {}

    record Node(BigDecimal unitPrice, Optional<LocalDate> since, List<Node> children, Map<Integer, Stock> stock) {}

    @Test
    void readsJsonIntoNestedObjectsAlsoFromATextColumn() {
        String json = """
                {"unit_price": 0.10, "other": 1, "stock": {"4": "gone"}, "children": [{"since": "2024-02-29"}, null]}""";
        Node child = new Node(null, Optional.of(LocalDate.of(2024, 2, 29)), null, null);
        Holder expected = new Holder(new Node(
                new BigDecimal("0.10"), Optional.empty(), Arrays.asList(child, null), Map.of(4, Stock.SOLD_OUT)));
        assertThat(read(DOCUMENT, json, Holder.class)).isEqualTo(expected);
        assertThat(read(ANY, json, Holder.class)).isEqualTo(expected);
        assertThat(read(DOCUMENT, "null", Holder.class)).isEqualTo(new Holder(null));
        assertThat(read(DOCUMENT, json, String.class)).isEqualTo(json);
    }

    @Test
    void badJsonNamesThePathAndDepthIsLimited() {
        assertThatThrownBy(() -> read(DOCUMENT, "{\"children\":[{\"unitPrice\":\"x\"}]}", Holder.class))
                .hasMessageContainingAll("Holder.v", "Node.children", "Node.unitPrice", "'x'");
        assertThatThrownBy(() -> read(DOCUMENT, "{\"children\":[".repeat(5000), Holder.class))
                .hasMessageContaining("more than 200 deep");
        assertThatThrownBy(() -> read(ANY, "{broken", Holder.class)).hasMessageContaining("not JSON");
    }

    record Flags(EnumSet<Stock> v) {}

    record Id(long value) {}

    record Wrapped(Id v) {}

    record Raw(HazelcastJsonValue v) {}

    record Documents(List<Map<String, Integer>> v) {}

    @Test
    void readsSetsWrappersAndArraysOfDocuments() {
        Column set = Column.of("v", STRING, "set('in stock','gone')");
        assertThat(read(set, "in stock,gone", Flags.class).v).isEqualTo(EnumSet.allOf(Stock.class));
        assertThat(read(set, "", Flags.class).v).isEmpty();
        assertThat(read(ANY, 4, Wrapped.class).v).isEqualTo(new Id(4));
        assertThat(read(DOCUMENT, "{\"a\": 1}", Raw.class).v.getValue()).isEqualTo("{\"a\": 1}");
        Column array = new Column("v", JSON, true, "jsonb[]", -1, -1);
        assertThat(read(array, List.of("{\"a\":1}"), Documents.class).v).containsExactly(Map.of("a", 1));
    }
}
