package io.jetcdc.internal.model.record;

import static io.jetcdc.internal.model.record.Samples.SERIALIZATION;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.hazelcast.internal.serialization.impl.HeapData;
import com.hazelcast.nio.serialization.HazelcastSerializationException;
import io.jetcdc.Operation;
import io.jetcdc.RecordPart;
import io.jetcdc.internal.model.row.Column;
import io.jetcdc.internal.model.row.ValueType;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class RecordSerializersTest {
    private static final int HEADER = 8;
    private final RowChange everything = Samples.everything();

    private static byte[] bytes(Object value) {
        return SERIALIZATION.toData(value).toByteArray();
    }

    private static <T> T read(byte[] bytes) {
        return SERIALIZATION.toObject(new HeapData(bytes));
    }

    @ParameterizedTest
    @CsvSource({"1, ''", "2, shop"})
    void opensTheGoldenFiles(int version, String source) throws IOException {
        try (InputStream file = getClass().getResourceAsStream("change-v" + version + ".bin")) {
            byte[] golden = file.readAllBytes();
            RowChange read = read(golden);

            assertThat(read).isEqualTo(everything);
            assertThat(read.provenance())
                    .usingRecursiveComparison()
                    .ignoringFields("source")
                    .isEqualTo(everything.provenance());
            assertThat(read.source()).isEqualTo(source);
            assertThat(read.superseded()).isTrue();
            assertThat(Arrays.equals(bytes(everything), golden)).isEqualTo(version == RecordCodec.CHANGE_VERSION);
        }
    }

    @ParameterizedTest
    @EnumSource
    void everyOperationCrosses(Operation operation) {
        RowChange change = RowChange.of(operation, everything.tableSchema(), null, null, 1, 2, Provenance.of("", 3));
        assertThat(List.of(change, change.key(), change.value()))
                .allSatisfy(value -> assertThat((Object) read(bytes(value))).isEqualTo(value));
    }

    @Test
    void everythingThatARecordHandsOutCrosses() {
        List<Object> values = List.of(
                everything.key(),
                everything.value(),
                everything.oldValue(),
                everything.changedColumns().get(0),
                everything.schemaChange(),
                everything.tablet());
        for (Object value : values) {
            assertThat(SERIALIZATION.toData(value).getType()).isPositive();
            assertThat((Object) read(bytes(value))).isEqualTo(value).hasSameHashCodeAs(value);
        }
    }

    @Test
    void equalKeysHaveEqualBytesWhateverElseChanged() {
        Column id = Column.of("id", ValueType.BYTES, "varbinary(4)");
        Column widened = Column.of("id", ValueType.BYTES, "varbinary(8)");
        RecordPart key =
                Samples.insert("a", List.of(id), (Object) new byte[] {1}).key();
        RecordPart same = Samples.insert("b", List.of(widened, Column.of("n", ValueType.INT, "int")), new byte[] {1}, 2)
                .key();
        assertThat(same).isEqualTo(key).hasSameHashCodeAs(key);
        assertThat(bytes(same)).isEqualTo(bytes(key)).isEqualTo(bytes(read(bytes(key))));
        assertThat(Samples.insert("a", List.of(id), (Object) new byte[] {2}).key())
                .isNotEqualTo(key);
    }

    @Test
    void recordsOfOneTableShareTheirSchemaWhenRead() {
        RowChange first = read(bytes(everything));
        RowChange second = read(bytes(Samples.everything()));
        assertThat(second.tableSchema()).isSameAs(first.tableSchema());
    }

    @Test
    void aRecordCutShortAnywhereIsRefused() {
        byte[] whole = bytes(everything);
        for (int length = HEADER + 1; length < whole.length; length++) {
            byte[] cut = Arrays.copyOf(whole, length);
            assertThatThrownBy(() -> read(cut))
                    .isInstanceOf(HazelcastSerializationException.class)
                    .hasCauseInstanceOf(IOException.class);
        }
    }

    @Test
    void aLaterVersionIsRefusedWithTheRemedy() {
        byte[] later = bytes(everything);
        later[HEADER] = 3;
        assertThatThrownBy(() -> read(later)).hasMessageContainingAll("format version 3", "Remedy");
    }
}
