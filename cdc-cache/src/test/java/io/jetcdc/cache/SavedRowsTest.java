package io.jetcdc.cache;

import static org.assertj.core.api.Assertions.assertThat;

import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.map.IMap;
import io.jetcdc.ChangeRecord;
import io.jetcdc.ChangeRecords;
import io.jetcdc.Operation;
import io.jetcdc.cache.internal.spec.CacheRegistry;
import io.jetcdc.internal.model.record.RowChange;
import io.jetcdc.internal.transform.state.RowMemory;
import io.jetcdc.internal.transform.state.RowShard;
import io.jetcdc.internal.transform.state.SegmentStore;
import io.jetcdc.internal.transform.state.ValueKeys;
import io.jetcdc.testkit.server.Golden;
import io.jetcdc.testkit.server.TestCluster;
import java.io.IOException;
import java.io.StringReader;
import java.util.Base64;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** What a checkpoint and the registry hold, across executions and releases. */
class SavedRowsTest {
    private static final ChangeRecords TABLE = ChangeRecords.of("shop", "orders", "id");
    private static final RowShard.Listener NOBODY = (key, before, after) -> {};

    private final HazelcastInstance member = TestCluster.shared().member();
    private final String owner = UUID.randomUUID().toString();
    private final IMap<String, byte[]> segments = member.getMap(SegmentStore.PREFIX + owner);

    @Test
    void aRestartFindsTheRowsOfItsCheckpointAndTheJournalStaysSmall() {
        Random random = new Random(21);
        Map<Long, String> rows = new HashMap<>();
        Set<Long> unseen = new HashSet<>();
        RowMemory memory = open(null, "");
        for (int round = 0; round < 60; round++) {
            for (int step = 0; step < 1_500; step++) {
                long id = random.nextInt(400);
                int dice = random.nextInt(3_000);
                String text = "x".repeat(100) + random.nextInt(2);
                if (dice < 2) {
                    mark(memory, Operation.SYNC_BEGIN);
                    unseen.addAll(rows.keySet());
                } else if (dice < 20) {
                    mark(memory, Operation.SYNC_END);
                    rows.keySet().removeAll(unseen);
                    unseen.clear();
                } else {
                    apply(memory, id, dice < 500 ? null : text);
                    rows.compute(id, (same, old) -> dice < 500 ? null : text);
                    unseen.remove(id);
                }
            }
            if (random.nextBoolean()) {
                mark(memory, Operation.SYNC_BEGIN);
                unseen.addAll(rows.keySet());
                rows.keySet().stream().limit(50).forEach(unseen::remove);
                for (Long id : rows.keySet().stream().limit(50).toList()) {
                    apply(memory, id, rows.get(id));
                }
            }
            byte[] checkpoint = checkpoint(memory);
            memory.committed();
            if (random.nextBoolean()) {
                // This is lost with its checkpoint.
                mark(memory, Operation.TRUNCATE);
                checkpoint(memory);
                memory = open(checkpoint, "");
            }
            assertThat(rowsOf(memory)).isEqualTo(rows);
        }
        assertThat(segments.values().stream()
                        .mapToLong(segment -> segment.length)
                        .sum())
                .isBetween(1L, 400 * 120 * 4L);
    }

    @Test
    void opensWhatThisReleaseKept() throws IOException {
        Properties golden = new Properties();
        golden.load(new StringReader(Golden.text("saved-rows-v1.properties")));
        golden.forEach(
                (key, value) -> segments.set((String) key, Base64.getDecoder().decode((String) value)));
        RowMemory memory = open(null, "earlier");
        assertThat(rowsOf(memory)).isEqualTo(Map.of(1L, "a".repeat(600), 2L, "b"));
        mark(memory, Operation.SYNC_END);
        assertThat(rowsOf(memory)).containsOnlyKeys(2L);

        assertThat(CacheRegistry.decode(Golden.bytes("cache-maps-v1.bin")))
                .isEqualTo(Map.of(
                        "orders",
                        new CacheRegistry.Listing("shop.orders", "ab", true),
                        "pages",
                        new CacheRegistry.Listing("", "cd", false)));
        assertThat(List.of(RowShard.of(7L << 6), RowShard.of(ValueKeys.of(new Object[] {"a", 1}))))
                .containsExactly(83, 11);
    }

    private RowMemory open(byte[] checkpoint, String predecessor) {
        RowMemory memory = new RowMemory(shard -> shard == 0, new SegmentStore(member, owner), "this", true);
        Optional.ofNullable(checkpoint).ifPresent(memory::restore);
        assertThat(memory.load(predecessor)).isTrue();
        return memory;
    }

    private static byte[] checkpoint(RowMemory memory) {
        return memory.checkpoint().next().getValue();
    }

    private static void apply(RowMemory memory, long id, String text) {
        ChangeRecord record = text == null
                ? TABLE.delete(Map.of("id", id))
                : TABLE.sync(new TreeMap<>(Map.of("id", id, "text", text)));
        memory.shard(0).apply(id, (RowChange) record, NOBODY);
    }

    private static void mark(RowMemory memory, Operation marker) {
        memory.shard(0).mark((RowChange) TABLE.marker(marker), NOBODY);
    }

    private static Map<Object, Object> rowsOf(RowMemory memory) {
        return memory.shard(0).tables().stream()
                .flatMap(table -> table.rows())
                .collect(Collectors.toMap(
                        Map.Entry::getKey, row -> row.getValue().values()[1]));
    }
}
