package io.jetcdc.internal.model.record;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import io.jetcdc.internal.model.codec.Wire;
import io.jetcdc.internal.model.json.JsonDocuments;
import java.io.IOException;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

@Tag("fuzz")
class RecordFuzzTest {

    static Stream<Arguments> seeds() {
        return Stream.of(
                Arguments.of((Object) Wire.toBytes(out -> RecordCodec.writeChange(out, Samples.everything()))));
    }

    @MethodSource("seeds")
    @FuzzTest(maxDuration = "60s")
    void anyBytesAreRefusedOrGiveASoundRecord(byte[] bytes) throws IOException {
        RowChange change;
        try {
            change = RecordCodec.readChange(Wire.input(bytes == null ? new byte[0] : bytes));
        } catch (IOException refused) {
            return;
        }
        assertThat(JsonDocuments.isValid(change.toJson())).isTrue();
        assertThat(RecordCodec.readChange(Wire.input(Wire.toBytes(out -> RecordCodec.writeChange(out, change)))))
                .isEqualTo(change);
    }
}
