package io.jetcdc.kafka.internal.sink;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.jetcdc.testkit.contract.Topic;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KeySpoolTest {
    @ParameterizedTest
    @ValueSource(longs = {2_000, 100_000, Long.MAX_VALUE})
    void mergesEachKeysValuesInOrderHoweverOftenItSpills(long heapBytes) {
        Random random = new Random(1);
        Map<String, String> expected = new HashMap<>();
        Map<String, String> found = new HashMap<>();
        try (KeySpool spool = new KeySpool(
                (earlier, later) -> (Topic.text(earlier) + Topic.text(later)).getBytes(UTF_8), heapBytes, 0)) {
            for (int i = 0; i < 10_000; i++) {
                String key = "key" + random.nextInt(2_000);
                expected.merge(key, i + ",", String::concat);
                spool.put(key.getBytes(UTF_8), (i + ",").getBytes(UTF_8));
            }
            spool.drain((key, value) ->
                    assertThat(found.put(Topic.text(key), Topic.text(value))).isNull());
        }
        assertThat(found).isEqualTo(expected);
    }
}
