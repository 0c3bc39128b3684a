package io.jetcdc.internal.spi;

/** A hash map of longs that only grows, at 16 bytes a slot. Boxed entries would take five times as much. */
public final class LongMap {
    /** Stands for a key that is not there. It cannot be a value. */
    public static final long NONE = Long.MIN_VALUE;

    /** Keys and values in turns. A value is stored with its sign bit flipped, so that a free slot is 0. */
    private long[] slots = new long[32];

    private int size;

    public interface Visitor {
        void visit(long key, long value);
    }

    public long get(long key) {
        return slots[slotOf(key) + 1] ^ NONE;
    }

    public void put(long key, long value) {
        int slot = slotOf(key);
        size += slots[slot + 1] == 0 ? 1 : 0;
        slots[slot] = key;
        slots[slot + 1] = value ^ NONE;
        if (size > slots.length * 0.3) {
            long[] old = slots;
            slots = new long[old.length * 2];
            size = 0;
            forEach(old, this::put);
        }
    }

    public int size() {
        return size;
    }

    public void forEach(Visitor visitor) {
        forEach(slots, visitor);
    }

    private static void forEach(long[] slots, Visitor visitor) {
        for (int slot = 0; slot < slots.length; slot += 2) {
            if (slots[slot + 1] != 0) {
                visitor.visit(slots[slot], slots[slot + 1] ^ NONE);
            }
        }
    }

    private int slotOf(long key) {
        int mask = slots.length - 2;
        // The length takes part, or copying a large map into a small one would fill one run of slots.
        int slot = (int) (((key ^ key >>> 29) + mask) * 0x9E37_79B9_7F4A_7C15L * (mask + 1) >>> 32) & mask;
        while (slots[slot + 1] != 0 && slots[slot] != key) {
            slot = (slot + 2) & mask;
        }
        return slot;
    }
}
