package io.jetcdc.mysql.internal.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.jetcdc.CdcException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/** A cursor over part of an array. Numbers are little-endian unless named otherwise, and every read is bounded. */
public final class Bytes {
    private static final VarHandle INT = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
    private static final VarHandle LONG = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private final byte[] array;
    private final int end;
    private int position;

    public Bytes(byte[] array) {
        this(array, 0, array.length);
    }

    public Bytes(byte[] array, int start, int end) {
        this.array = array;
        this.position = start;
        this.end = end;
    }

    /** Returns the failure for input that breaks its format. */
    public static CdcException damaged(String what) {
        return new CdcException(
                CdcException.Kind.DATA,
                "The server sent data that cannot be decoded: " + what + ".",
                "check the binlog" + " with mysqlbinlog; if it is damaged, start the job without its saved state.");
    }

    public byte[] array() {
        return array;
    }

    public int position() {
        return position;
    }

    public int remaining() {
        return end - position;
    }

    /** Moves past some bytes and returns the index of the first. */
    public int skip(int length) {
        int start = position;
        if (length < 0 || length > end - start) {
            throw damaged("a field of " + length + " bytes where " + (end - start) + " are left");
        }
        position = start + length;
        return start;
    }

    /** Returns the next byte without moving, or -1 at the end. */
    public int peek() {
        return position < end ? array[position] & 0xFF : -1;
    }

    public int u8() {
        return array[skip(1)] & 0xFF;
    }

    public int u16() {
        int at = skip(2);
        return (array[at] & 0xFF) | (array[at + 1] & 0xFF) << 8;
    }

    public int i32() {
        return (int) INT.get(array, skip(4));
    }

    public long u32() {
        return i32() & 0xFFFFFFFFL;
    }

    public long i64() {
        return (long) LONG.get(array, skip(8));
    }

    public long unsigned(int length) {
        int at = skip(length);
        long value = 0;
        for (int i = length - 1; i >= 0; i--) {
            value = value << 8 | (array[at + i] & 0xFF);
        }
        return value;
    }

    public long bigEndian(int length) {
        int at = skip(length);
        long value = 0;
        for (int i = 0; i < length; i++) {
            value = value << 8 | (array[at + i] & 0xFF);
        }
        return value;
    }

    /** Reads the protocol's integer of 1, 3, 4 or 9 bytes. */
    public long packed() {
        int first = u8();
        return first < 0xFC ? first : unsigned(first == 0xFC ? 2 : first == 0xFD ? 3 : 8);
    }

    /** Reads a packed integer that counts bytes, or things of at least a byte, which follow it. */
    public int length() {
        return bounded(packed());
    }

    /** Returns a count of bytes, or of things of at least a byte, after checking that so many can follow. */
    public int bounded(long count) {
        if (count < 0 || count > remaining()) {
            throw damaged("a length of " + count + " where " + remaining() + " bytes are left");
        }
        return (int) count;
    }

    public byte[] bytes(int length) {
        int at = skip(length);
        return Arrays.copyOfRange(array, at, at + length);
    }

    public String utf8(int length) {
        return new String(array, skip(length), length, UTF_8);
    }

    /** Reads text up to a zero byte or the end. */
    public String terminated() {
        int length = 0;
        while (length < remaining() && array[position + length] != 0) {
            length++;
        }
        String text = utf8(length);
        skip(Math.min(1, remaining()));
        return text;
    }

    /** Moves past some bytes and returns a cursor over them. */
    public Bytes slice(int length) {
        int at = skip(length);
        return new Bytes(array, at, at + length);
    }

    /** Returns a second cursor at the same place. */
    public Bytes fork() {
        return new Bytes(array, position, end);
    }
}
