package io.jetcdc.internal.transform.state;

import java.util.Arrays;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;

/**
 * A hash map from bytes to bytes, for one thread. It has no object for an entry: with millions of those, each change
 * lengthens the garbage collector's next pause. An entry has a small number, its slot, for as long as it is in the map.
 */
public final class PackedMap {
    /** The slot of no entry. */
    public static final int NONE = -1;

    /** Random, so that no choice of keys makes them collide. */
    private static final long MULTIPLIER = ThreadLocalRandom.current().nextLong() | 1;

    private final Pages pages = new Pages();
    private int[] buckets = {NONE};

    /** The next slot of a slot's bucket, or of the unused slots. */
    private int[] next = {};

    private int[] hashes = {};
    private int unused = NONE;
    private int slots;
    private int size;

    public int size() {
        return size;
    }

    /** Returns the slots in use. The entry that the stream has reached may be removed. */
    public IntStream slots() {
        return IntStream.range(0, slots).filter(pages::has);
    }

    /** Returns the slot of a key, or {@link #NONE}. */
    public int find(byte[] key) {
        int hash = hash(key);
        int slot = buckets[bucketOf(hash)];
        while (slot != NONE && !(hashes[slot] == hash && pages.hasKey(slot, key))) {
            slot = next[slot];
        }
        return slot;
    }

    /** Adds an entry whose key is not in the map, and returns its slot. */
    public int add(byte[] key, byte[] value) {
        if (size == buckets.length) {
            buckets = new int[Math.multiplyExact(size, 2)];
            Arrays.fill(buckets, NONE);
            slots().forEach(this::link);
        }
        int slot = takeSlot();
        hashes[slot] = hash(key);
        link(slot);
        pages.write(slot, key, value);
        size++;
        return slot;
    }

    public byte[] key(int slot) {
        return pages.key(slot);
    }

    public byte[] value(int slot) {
        return pages.value(slot);
    }

    public void setValue(int slot, byte[] value) {
        pages.setValue(slot, value);
    }

    public void remove(int slot) {
        int bucket = bucketOf(hashes[slot]);
        if (buckets[bucket] == slot) {
            buckets[bucket] = next[slot];
        } else {
            int before = buckets[bucket];
            while (next[before] != slot) {
                before = next[before];
            }
            next[before] = next[slot];
        }
        next[slot] = unused;
        unused = slot;
        pages.erase(slot);
        size--;
    }

    /** Returns the bytes that it has allocated for keys and values. */
    long pageBytes() {
        return pages.capacity();
    }

    private int takeSlot() {
        if (unused != NONE) {
            int slot = unused;
            unused = next[slot];
            return slot;
        }
        if (slots == next.length) {
            next = Arrays.copyOf(next, slots + slots / 2 + 4);
            hashes = Arrays.copyOf(hashes, next.length);
        }
        return slots++;
    }

    private void link(int slot) {
        int bucket = bucketOf(hashes[slot]);
        next[slot] = buckets[bucket];
        buckets[bucket] = slot;
    }

    private int bucketOf(int hash) {
        return hash & (buckets.length - 1);
    }

    private static int hash(byte[] key) {
        long hash = key.length;
        for (byte part : key) {
            hash = (hash + part) * MULTIPLIER;
            hash ^= hash >>> 32;
        }
        return (int) ((hash * 0x9E37_79B9_7F4A_7C15L) >>> 32);
    }
}
