package io.jetcdc.internal.transform.state;

import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;

/**
 * The keys and values of a {@link PackedMap}, by slot. Entries are appended to arrays. Once less than half of a page is in
 * use, the rest is moved out and the page is dropped, so no change has to move more than a few pages.
 */
final class Pages {
    private static final int PAGE_BYTES = 32 << 10;

    /** An entry that is larger has a page to itself. */
    private static final int SHARED_BYTES = PAGE_BYTES / 8;

    // An entry is its slot, the lengths of its key and its value, the key and the value.
    private static final int KEY_LENGTH = 4;
    private static final int VALUE_LENGTH = 8;
    private static final int KEY = 12;

    /** Has the number 0, so that no entry has the address 0. It also takes the place of a dropped page. */
    private static final Page NO_PAGE = new Page(0, 0);

    private final List<Page> pages = new ArrayList<>(List.of(NO_PAGE));
    private final Deque<Integer> dropped = new ArrayDeque<>(0);

    /** For each slot, the number of a page and an offset in it. */
    private long[] addresses = {};

    private Page open = NO_PAGE;
    private long capacity;

    private static final class Page {
        final int number;
        final ByteBuffer bytes;
        int end;
        int live;

        Page(int number, int size) {
            this.number = number;
            this.bytes = ByteBuffer.allocate(size);
        }
    }

    long capacity() {
        return capacity;
    }

    boolean has(int slot) {
        return addresses[slot] != 0;
    }

    boolean hasKey(int slot, byte[] key) {
        ByteBuffer bytes = pageOf(slot).bytes;
        int at = (int) addresses[slot];
        return Arrays.equals(bytes.array(), at + KEY, valueAt(bytes, at), key, 0, key.length);
    }

    byte[] key(int slot) {
        ByteBuffer bytes = pageOf(slot).bytes;
        int at = (int) addresses[slot];
        return Arrays.copyOfRange(bytes.array(), at + KEY, valueAt(bytes, at));
    }

    byte[] value(int slot) {
        ByteBuffer bytes = pageOf(slot).bytes;
        int at = (int) addresses[slot];
        return Arrays.copyOfRange(bytes.array(), valueAt(bytes, at), at + lengthAt(bytes, at));
    }

    /** Gives an entry to a slot that has none. */
    void write(int slot, byte[] key, byte[] value) {
        if (slot >= addresses.length) {
            addresses = Arrays.copyOf(addresses, slot + slot / 2 + 4);
        }
        Page earlier = open;
        int length = Math.addExact(KEY + key.length, value.length);
        ByteBuffer bytes = place(slot, length);
        int at = (int) addresses[slot];
        bytes.putInt(at, slot)
                .putInt(at + KEY_LENGTH, key.length)
                .putInt(at + VALUE_LENGTH, value.length)
                .put(at + KEY, key)
                .put(at + KEY + key.length, value);
        tidy(earlier);
    }

    void setValue(int slot, byte[] value) {
        ByteBuffer bytes = pageOf(slot).bytes;
        int at = (int) addresses[slot];
        if (bytes.getInt(at + VALUE_LENGTH) == value.length) {
            bytes.put(valueAt(bytes, at), value);
        } else {
            byte[] key = key(slot);
            erase(slot);
            write(slot, key, value);
        }
    }

    void erase(int slot) {
        Page page = pageOf(slot);
        page.live -= lengthAt(page.bytes, (int) addresses[slot]);
        addresses[slot] = 0;
        tidy(page);
    }

    /** Drops a page if it is closed and mostly dead. Moving its entries can close another. */
    private void tidy(Page page) {
        if (page == open || 2L * page.live >= page.end) {
            return;
        }
        Page earlier = open;
        for (int at = 0; at < page.end; at += lengthAt(page.bytes, at)) {
            int slot = page.bytes.getInt(at);
            if (addresses[slot] == address(page, at)) {
                int length = lengthAt(page.bytes, at);
                place(slot, length).put((int) addresses[slot], page.bytes, at, length);
            }
        }
        pages.set(page.number, NO_PAGE);
        dropped.push(page.number);
        capacity -= page.bytes.capacity();
        tidy(earlier);
    }

    /** Points a slot at free room, and returns the bytes of its page. */
    private ByteBuffer place(int slot, int length) {
        if (length <= SHARED_BYTES && open.end + length > open.bytes.capacity()) {
            // Most maps are small, since each table has one for each shard.
            open = newPage((int) Math.min(PAGE_BYTES, 2L * length + capacity / 8));
        }
        Page page = length <= SHARED_BYTES ? open : newPage(length);
        addresses[slot] = address(page, page.end);
        page.end += length;
        page.live += length;
        return page.bytes;
    }

    private Page newPage(int size) {
        if (dropped.isEmpty()) {
            dropped.push(pages.size());
            pages.add(NO_PAGE);
        }
        Page page = new Page(dropped.pop(), size);
        pages.set(page.number, page);
        capacity += size;
        return page;
    }

    private Page pageOf(int slot) {
        return pages.get((int) (addresses[slot] >>> 32));
    }

    private static long address(Page page, int offset) {
        return (long) page.number << 32 | offset;
    }

    private static int valueAt(ByteBuffer bytes, int entry) {
        return entry + KEY + bytes.getInt(entry + KEY_LENGTH);
    }

    private static int lengthAt(ByteBuffer bytes, int entry) {
        return KEY + bytes.getInt(entry + KEY_LENGTH) + bytes.getInt(entry + VALUE_LENGTH);
    }
}
