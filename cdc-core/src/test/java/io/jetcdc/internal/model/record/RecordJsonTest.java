package io.jetcdc.internal.model.record;

import static org.assertj.core.api.Assertions.assertThat;

import io.jetcdc.Operation;
import io.jetcdc.internal.model.row.Column;
import io.jetcdc.internal.model.row.ValueType;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RecordJsonTest {
    private final RowChange everything = Samples.everything();

    @Test
    void showsEveryType() {
        assertThat(everything.toJson()).isEqualTo("""
                {"boolean":true,"int":-1,"long":9223372036854775807,"big_integer":18446744073709551616,\
                "decimal":1.50,"float":1.1,"double":"NaN","string":"é\\"\\n\\ud800😀","json":{"a": [1]},\
                "bytes":"AP8=","uuid":"00000000-0000-0001-0000-000000000002","date":"0001-02-03","time":"04:05:00",\
                "offset_time":"04:05:06.007+02:00","duration":"-PT1H30M","date_time":"2024-02-29T10:00:00.000001",\
                "instant":"1970-01-01T00:00:00Z","prices":[[123456789012345678901234.00,null]],\
                "__op":"u","__db":"shop","__schema":"public","__table":"all","__ts_ms":1700000000000}""");
    }

    @Test
    void aKeyIsInItsOwnOrderAndWhatWasNotSentIsLeftOut() {
        assertThat(everything.key().toJson()).isEqualTo("{\"long\":9223372036854775807,\"int\":-1}");
        assertThat(everything.oldValue().toJson()).isEqualTo("{\"boolean\":false}");
    }

    @Test
    void aRecordWithNoRowHasOnlyItsDescription() {
        RowChange truncate =
                RowChange.of(Operation.TRUNCATE, everything.tableSchema(), null, null, 1, 2, Provenance.of("", 3));
        assertThat(truncate.value().toJson()).isEqualTo("{}");
        assertThat(truncate.toJson())
                .isEqualTo(
                        "{\"__op\":\"t\",\"__db\":\"shop\",\"__schema\":\"public\",\"__table\":\"all\",\"__ts_ms\":1}");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "{", "1 2", "1,2", "[1]]", "NaN", "01", "nul"})
    void aDocumentThatIsNotJsonStaysText(String text) {
        RowChange change = Samples.insert("t", List.of(Column.of("v", ValueType.JSON, "json")), text);
        assertThat(change.value().toJson()).isEqualTo("{\"v\":\"" + text + "\"}");
    }
}
