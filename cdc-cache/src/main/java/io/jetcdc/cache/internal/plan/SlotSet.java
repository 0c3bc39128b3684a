package io.jetcdc.cache.internal.plan;

import java.util.Arrays;
import java.util.stream.IntStream;

/** A set of small numbers that is listed and emptied in a time that depends on how many were added, unlike a BitSet. */
final class SlotSet {
    private static final int FIRST_SIZE = 64;

    private long[] bits = {};
    private int[] added = new int[FIRST_SIZE];
    private int size;

    boolean contains(int slot) {
        return slot >>> 6 < bits.length && (bits[slot >>> 6] & 1L << slot) != 0;
    }

    void add(int slot) {
        if (contains(slot)) {
            return;
        }
        if (slot >>> 6 >= bits.length) {
            bits = Arrays.copyOf(bits, (slot >>> 5) + 1);
        }
        if (size == added.length) {
            added = Arrays.copyOf(added, 2 * size);
        }
        bits[slot >>> 6] |= 1L << slot;
        added[size++] = slot;
    }

    IntStream stream() {
        return Arrays.stream(added, 0, size);
    }

    void clear() {
        while (size > 0) {
            bits[added[--size] >>> 6] = 0;
        }
        if (added.length > FIRST_SIZE) {
            added = new int[FIRST_SIZE];
        }
    }
}
