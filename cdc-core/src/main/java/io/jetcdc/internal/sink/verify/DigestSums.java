package io.jetcdc.internal.sink.verify;

import io.jetcdc.internal.runtime.hazelcast.Serialized;
import io.jetcdc.internal.spi.LongMap;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Digests of entries, 16 bytes each, in which a row and an equal entry of the map cancel out. */
final class DigestSums implements Serializable {
    private static final long serialVersionUID = 1L;

    private long[] pairs = new long[16];
    private int size;

    /** One entry's share. It never leaves its member. */
    record Digest(long keyHash, long amount) {

        /** Spreads the keys over the cluster, in groups that are small enough to be summed in the processor's cache. */
        int group() {
            return (int) (keyHash & 0xFF);
        }
    }

    /** Digests the entries whose key has at least the given hash. */
    record From(long lowestHash) implements EntryProjection<Digest> {
        @Override
        public boolean wants(long keyHash) {
            return keyHash >= lowestHash;
        }

        @Override
        public Digest see(boolean expected, Object key, Object value) {
            // The hash leaves out the type, and an amount of 0 would hide an entry that has no counterpart.
            long amount = (Serialized.hash(value) + 2L * Serialized.type(value)) | 1;
            return new Digest(Serialized.hash(key), expected ? amount : -amount);
        }
    }

    void add(Digest digest) {
        reserve(2);
        pairs[size++] = digest.keyHash();
        pairs[size++] = digest.amount();
    }

    void addAll(DigestSums other) {
        reserve(other.size);
        System.arraycopy(other.pairs, 0, pairs, size, other.size);
        size += other.size;
    }

    /** Returns the hashes of the keys whose two sides differ. */
    List<Long> unbalanced() {
        LongMap sums = new LongMap();
        for (int i = 0; i < size; i += 2) {
            // A key that is not there yet reads as NONE, which is 0 but for the sign bit that is dropped here.
            sums.put(pairs[i], (sums.get(pairs[i]) + pairs[i + 1]) & Long.MAX_VALUE);
        }
        List<Long> differing = new ArrayList<>();
        sums.forEach((hash, sum) -> {
            if (sum != 0) {
                differing.add(hash);
            }
        });
        return differing;
    }

    private void reserve(int more) {
        if (size + more > pairs.length) {
            pairs = Arrays.copyOf(pairs, size + more + size / 2);
        }
    }
}
