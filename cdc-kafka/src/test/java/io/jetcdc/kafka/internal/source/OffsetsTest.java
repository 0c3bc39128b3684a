package io.jetcdc.kafka.internal.source;

import static org.assertj.core.api.Assertions.assertThat;

import io.jetcdc.testkit.server.Golden;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

class OffsetsTest {
    @Test
    void theGoldenStateIsReadAndWinsOverAnOlderOne() {
        Offsets offsets = new Offsets(Map.of(new TopicPartition("t", 2), 90L), 41, Map.of("t t s.t", "1:2"));
        byte[] older = new Offsets(Map.of(), 40, Map.of()).encode();

        assertThat(Offsets.restore(List.of(older, Golden.bytes("source-state-v1.bin"))))
                .isEqualTo(offsets);
    }
}
