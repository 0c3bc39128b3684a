package io.jetcdc.internal.transform.state;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PackedMapTest {
    private record Entry(int slot, byte[] value) {}

    private final PackedMap map = new PackedMap();
    private final Map<String, Entry> expected = new HashMap<>();

    @ParameterizedTest
    @CsvSource({"1, 3, 2", "2, 50, 40", "3, 5000, 100", "4, 300, 6000", "5, 40, 70000"})
    void isLikeAHashMapAndGivesBackItsRoom(long seed, int keys, int longest) {
        Random random = new Random(seed);
        for (int round = 0; round < 10; round++) {
            // The map grows and shrinks by turns.
            double removals = round % 2 == 0 ? 0.1 : 0.9;
            for (int step = 0; step < 200 + 2 * keys; step++) {
                String key = "k".repeat(random.nextInt(2)) + Integer.toString(random.nextInt(keys), 36);
                byte[] value = new byte[random.nextInt(1 + random.nextInt(longest))];
                random.nextBytes(value);
                change(key, random.nextDouble() < removals ? null : value);
            }

            assertThat(map.size()).isEqualTo(expected.size());
            assertThat(map.slots()).hasSize(expected.size()).allSatisfy(slot -> {
                Entry entry = expected.get(new String(map.key(slot), UTF_8));
                assertThat(slot).isEqualTo(entry.slot());
                assertThat(map.value(slot)).isEqualTo(entry.value());
            });
            long live = expected.entrySet().stream()
                    .mapToLong(entry ->
                            12L + entry.getKey().length() + entry.getValue().value().length)
                    .sum();
            assertThat(map.pageBytes()).isLessThan(3 * live + (32 << 10));
        }
    }

    private void change(String key, byte[] value) {
        byte[] bytes = key.getBytes(UTF_8);
        Entry old = expected.remove(key);
        assertThat(map.find(bytes)).isEqualTo(old == null ? PackedMap.NONE : old.slot());
        if (old == null && value != null) {
            expected.put(key, new Entry(map.add(bytes, value), value));
        } else if (value != null) {
            map.setValue(old.slot(), value);
            expected.put(key, new Entry(old.slot(), value));
        } else if (old != null) {
            map.remove(old.slot());
        }
    }
}
