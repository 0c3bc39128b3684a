package io.jetcdc.internal.model.record;

import static io.jetcdc.internal.model.record.Samples.SERIALIZATION;
import static java.nio.charset.StandardCharsets.UTF_8;
import static net.jqwik.api.Arbitraries.bigDecimals;
import static net.jqwik.api.Arbitraries.bigIntegers;
import static net.jqwik.api.Arbitraries.bytes;
import static net.jqwik.api.Arbitraries.integers;
import static net.jqwik.api.Arbitraries.longs;
import static org.assertj.core.api.Assertions.assertThat;

import io.jetcdc.internal.model.json.JsonDocuments;
import io.jetcdc.internal.model.row.Column;
import io.jetcdc.internal.model.row.ValueType;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class RecordPropertiesTest {

    @Provide
    Arbitrary<String> texts() {
        return Arbitraries.oneOf(integers().between(0, 0x7F), integers().between(0xD7F0, 0xE010))
                .list()
                .ofMaxSize(12)
                .map(codes -> new String(codes.stream().mapToInt(c -> c).toArray(), 0, codes.size()));
    }

    @Provide
    Arbitrary<Object> times() {
        Arbitrary<Instant> instants = Combinators.combine(
                        longs().between(-400_000_000_000L, 9_000_000_000_000L),
                        integers().between(0, 999_999_999))
                .as(Instant::ofEpochSecond);
        Arbitrary<Function<Instant, Object>> forms = Arbitraries.of(List.of(
                instant -> instant,
                instant -> LocalDateTime.ofInstant(instant, ZoneOffset.UTC),
                instant -> instant.atOffset(ZoneOffset.UTC).toLocalDate(),
                instant -> instant.atOffset(ZoneOffset.UTC).toLocalTime(),
                instant -> instant.atOffset(ZoneOffset.ofTotalSeconds(-4321)).toOffsetTime(),
                instant -> Duration.ofSeconds(instant.getEpochSecond(), instant.getNano())));
        return Combinators.combine(forms, instants).as(Function::apply);
    }

    @Provide
    Arbitrary<Object> values() {
        BigInteger huge = BigInteger.TEN.pow(40);
        Arbitrary<Object> scalars = Arbitraries.<Object>oneOf(List.of(
                        texts(),
                        times(),
                        integers(),
                        longs(),
                        Arbitraries.of(true, false),
                        bigIntegers().between(huge.negate(), huge),
                        bigDecimals().ofScale(12),
                        integers().map(Float::intBitsToFloat),
                        longs().map(Double::longBitsToDouble),
                        longs().map(bits -> new UUID(bits, ~bits)),
                        bytes().array(byte[].class).ofMaxSize(9)))
                .injectNull(0.05);
        return Arbitraries.oneOf(
                List.of(scalars, scalars.list().ofMaxSize(3).list().ofMaxSize(3)));
    }

    private static RowChange change(String name, ValueType type, Object value) {
        return Samples.insert(name, List.of(Column.of(name, type, "any")), new Object[] {value});
    }

    private static Object throughJson(RowChange change) {
        String json = change.value().toJson();
        assertThat(json).doesNotContain("\n", "\r");
        Map<?, ?> object = (Map<?, ?>) JsonDocuments.parse(new String(json.getBytes(UTF_8), UTF_8));
        return object.get(change.table());
    }

    @Property(seed = "1", tries = 500)
    void anyValueCrossesMembersAndIsValidJson(@ForAll("texts") String name, @ForAll("values") Object value) {
        RowChange change = change(name, ValueType.STRING, value);
        assertThat((Object) SERIALIZATION.toObject(SERIALIZATION.toData(change)))
                .isEqualTo(change);
        assertThat(JsonDocuments.isValid(change.toJson())).isTrue();
    }

    @Property(seed = "2", tries = 300)
    void anyTextSurvivesJsonAndUtf8(@ForAll("texts") String name, @ForAll("texts") String text) {
        assertThat(throughJson(change(name, ValueType.STRING, text))).isEqualTo(text);
        assertThat(JsonDocuments.isValid(
                        change(name, ValueType.JSON, '"' + text + '"').toJson()))
                .isTrue();
    }

    @Property(seed = "3", tries = 300)
    void theJdkReadsBackAnyTime(@ForAll("times") Object time) throws Exception {
        Object text = throughJson(change("v", ValueType.STRING, time));
        assertThat(time.getClass().getMethod("parse", CharSequence.class).invoke(null, text))
                .isEqualTo(time);
    }

    @Example
    void aLongTextCrossesMembers() {
        RowChange change = change("v", ValueType.STRING, "é".repeat(700_001));
        assertThat(change.equals(SERIALIZATION.toObject(SERIALIZATION.toData(change))))
                .isTrue();
    }
}
