package io.jetcdc.internal.sink;

import io.jetcdc.internal.spi.LongMap;
import java.util.Arrays;
import java.util.stream.Stream;

/** Sequence values by fingerprint, in shards, so that growing to millions never stops the sink for long. */
final class SequenceTable {
    static final long NONE = LongMap.NONE;

    private static final int SHARD_BITS = 5;

    private final LongMap[] shards = new LongMap[1 << SHARD_BITS];

    SequenceTable() {
        Arrays.setAll(shards, shard -> new LongMap());
    }

    long get(long fingerprint) {
        return shardOf(fingerprint).get(fingerprint);
    }

    void put(long fingerprint, long sequence) {
        shardOf(fingerprint).put(fingerprint, sequence);
    }

    int size() {
        return Stream.of(shards).mapToInt(LongMap::size).sum();
    }

    void forEach(LongMap.Visitor pairs) {
        for (LongMap shard : shards) {
            shard.forEach(pairs);
        }
    }

    private LongMap shardOf(long fingerprint) {
        return shards[(int) (fingerprint >>> (Long.SIZE - SHARD_BITS))];
    }
}
