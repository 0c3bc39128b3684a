package io.jetcdc.kafka.internal.source;

import static org.assertj.core.api.Assertions.assertThat;

import io.jetcdc.internal.model.row.Column;
import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.internal.model.row.TableSchema;
import io.jetcdc.internal.model.row.ValueType;
import io.jetcdc.testkit.server.Golden;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

class OffsetsTest {
    @Test
    void theGoldenStateIsReadAndWinsOverAnOlderOne() {
        Offsets offsets = new Offsets(
                Map.of(new TopicPartition("t", 2), 90L), 41, Map.of("t t s.t", "1:2"), Map.of(), Map.of(), 0);
        byte[] older = new Offsets(Map.of(), 40, Map.of(), Map.of(), Map.of(), 0).encode();

        assertThat(Offsets.restore(List.of(older, Golden.bytes("source-state-v1.bin"))))
                .isEqualTo(offsets);
    }

    @Test
    void theGoldenStateOfFormat2IsWrittenAndRead() {
        TopicPartition partition = new TopicPartition("t", 2);
        TableSchema table =
                new TableSchema(new TableId("d", "s", "t"), List.of(Column.of("id", ValueType.INT, "int")), 0);
        Offsets offsets = new Offsets(
                Map.of(partition, 90L),
                41,
                Map.of("t t s.t", "1:2"),
                Map.of(partition, -3L),
                Map.of("t", List.of(table)),
                17);
        assertThat(HexFormat.of().formatHex(offsets.encode()))
                .isEqualTo(Golden.text("source-state-v2.hex").strip());
        assertThat(Offsets.restore(List.of(offsets.encode()))).isEqualTo(offsets);
    }
}
