package io.jetcdc.internal.spi;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class LongMapTest {
    @Test
    void holdsWhatAHashMapHolds() {
        Random random = new Random(7);
        LongMap map = new LongMap();
        Map<Long, Long> expected = new HashMap<>();
        for (int i = 0; i < 200_000; i++) {
            long key = i % 3 == 0 ? random.nextLong() : i % 3 == 1 ? random.nextInt(50_000) : (long) i << 40;
            long value = random.nextInt(3) - 1;
            assertThat(map.get(key)).isEqualTo(expected.getOrDefault(key, LongMap.NONE));
            map.put(key, value);
            expected.put(key, value);
        }

        Map<Long, Long> visited = new HashMap<>();
        map.forEach(visited::put);
        assertThat(visited.equals(expected)).isTrue();
        assertThat(map.size()).isEqualTo(expected.size());
    }
}
