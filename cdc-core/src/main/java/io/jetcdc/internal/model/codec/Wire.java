package io.jetcdc.internal.model.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.DataInput;
import java.io.DataInputStream;
import java.io.DataOutput;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Numbers, bytes and text of variable length, independent of the stream's byte order. A length that was read is never
 * trusted: memory grows only as data arrives.
 */
public final class Wire {
    private static final int FIRST_CHUNK = 1 << 16;
    private static final int MAX_LENGTH = Integer.MAX_VALUE - 8;

    private Wire() {}

    /** Returns the exception for input that no writer can have produced. */
    public static IOException damaged(String why) {
        return new IOException("The stored data is damaged: " + why);
    }

    /** Returns what {@code writer} writes. */
    public static byte[] toBytes(Writer writer) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try {
            writer.write(new DataOutputStream(bytes));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    /** Returns what {@code reader} makes of some bytes. */
    public static <T> T fromBytes(byte[] bytes, Reader<T> reader) {
        try {
            return reader.read(input(bytes));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static DataInput input(byte[] bytes) {
        return new DataInputStream(new ByteSource(bytes));
    }

    /** Reads the byte that starts a format, and refuses one that a later release wrote. */
    public static int readVersion(DataInput in, int newest, String what) throws IOException {
        int version = in.readByte() & 0xFF;
        if (version < 1 || version > newest) {
            throw new IOException(what + " has format version " + version + ", and this Jet CDC reads up to " + newest
                    + ". Remedy: use the release that wrote it, or a later one, on every member and client.");
        }
        return version;
    }

    /** Writes a signed number in 1 to 10 bytes, the fewer the nearer it is to zero. */
    public static void writeLong(DataOutput out, long value) throws IOException {
        writeUnsigned(out, (value << 1) ^ (value >> 63));
    }

    public static long readLong(DataInput in) throws IOException {
        long zigzag = readUnsigned(in);
        return (zigzag >>> 1) ^ -(zigzag & 1);
    }

    /** Reads what {@link #writeLong} wrote for an {@code int}. */
    public static int readInt(DataInput in) throws IOException {
        long value = readLong(in);
        if (value != (int) value) {
            throw damaged(value + " is no 32-bit number");
        }
        return (int) value;
    }

    public static void writeCount(DataOutput out, int count) throws IOException {
        writeUnsigned(out, count);
    }

    public static int readCount(DataInput in) throws IOException {
        return checkedLength(readUnsigned(in));
    }

    public static void writeBytes(DataOutput out, byte[] bytes) throws IOException {
        writeCount(out, bytes.length);
        out.write(bytes);
    }

    public static byte[] readBytes(DataInput in) throws IOException {
        return readFully(in, readCount(in));
    }

    public static void writeAllBytes(DataOutput out, List<byte[]> all) throws IOException {
        writeCount(out, all.size());
        for (byte[] bytes : all) {
            writeBytes(out, bytes);
        }
    }

    public static List<byte[]> readAllBytes(DataInput in) throws IOException {
        List<byte[]> all = new ArrayList<>();
        for (int left = readCount(in); left > 0; left--) {
            all.add(readBytes(in));
        }
        return all;
    }

    /** Writes text of any length. The length's lowest bit marks UTF-16, used where UTF-8 would lose a lone surrogate. */
    public static void writeString(DataOutput out, String text) throws IOException {
        boolean wide = hasLoneSurrogate(text);
        byte[] bytes;
        if (wide) {
            bytes = new byte[Math.multiplyExact(text.length(), 2)];
            ByteBuffer.wrap(bytes).asCharBuffer().put(text);
        } else {
            bytes = text.getBytes(UTF_8);
        }
        writeUnsigned(out, (long) bytes.length << 1 | (wide ? 1 : 0));
        out.write(bytes);
    }

    public static String readString(DataInput in) throws IOException {
        long header = readUnsigned(in);
        byte[] bytes = readFully(in, checkedLength(header >>> 1));
        return (header & 1) == 0
                ? new String(bytes, UTF_8)
                : ByteBuffer.wrap(bytes).asCharBuffer().toString();
    }

    public static void writeNullableString(DataOutput out, @Nullable String text) throws IOException {
        out.writeBoolean(text != null);
        if (text != null) {
            writeString(out, text);
        }
    }

    public static @Nullable String readNullableString(DataInput in) throws IOException {
        return in.readBoolean() ? readString(in) : null;
    }

    public static void writeStrings(DataOutput out, Map<String, String> map) throws IOException {
        writeCount(out, map.size());
        for (Map.Entry<String, String> entry : map.entrySet()) {
            writeString(out, entry.getKey());
            writeString(out, entry.getValue());
        }
    }

    /** Returns an unmodifiable map in the order in which it was written. */
    public static Map<String, String> readStrings(DataInput in) throws IOException {
        Map<String, String> map = new LinkedHashMap<>();
        for (int left = readCount(in); left > 0; left--) {
            map.put(readString(in), readString(in));
        }
        return Collections.unmodifiableMap(map);
    }

    /** Writes the lowest {@code bytes} bytes of {@code bits}, for numbers whose every bit is in use. */
    public static void writeFixed(DataOutput out, long bits, int bytes) throws IOException {
        for (int shift = (bytes - 1) * 8; shift >= 0; shift -= 8) {
            out.writeByte((int) (bits >>> shift));
        }
    }

    public static long readFixed(DataInput in, int bytes) throws IOException {
        long bits = 0;
        for (int i = 0; i < bytes; i++) {
            bits = bits << 8 | (in.readByte() & 0xFF);
        }
        return bits;
    }

    private static void writeUnsigned(DataOutput out, long value) throws IOException {
        long rest = value;
        while ((rest & ~0x7FL) != 0) {
            out.writeByte((int) rest | 0x80);
            rest >>>= 7;
        }
        out.writeByte((int) rest);
    }

    private static long readUnsigned(DataInput in) throws IOException {
        long value = 0;
        for (int shift = 0; shift < 64; shift += 7) {
            byte next = in.readByte();
            value |= (long) (next & 0x7F) << shift;
            if (next >= 0) {
                return value;
            }
        }
        throw damaged("a number has more than 64 bits");
    }

    private static int checkedLength(long length) throws IOException {
        if (length < 0 || length > MAX_LENGTH) {
            throw damaged("a length of " + Long.toUnsignedString(length));
        }
        return (int) length;
    }

    private static byte[] readFully(DataInput in, int length) throws IOException {
        byte[] bytes = new byte[Math.min(length, FIRST_CHUNK)];
        int filled = 0;
        while (filled < length) {
            if (filled == bytes.length) {
                bytes = Arrays.copyOf(bytes, (int) Math.min(length, filled * 4L));
            }
            // Hazelcast's readFully accepts a short read, so the last byte is read on its own.
            if (bytes.length - filled > 1) {
                in.readFully(bytes, filled, bytes.length - filled - 1);
            }
            bytes[bytes.length - 1] = in.readByte();
            filled = bytes.length;
        }
        return bytes;
    }

    private static boolean hasLoneSurrogate(String text) {
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (Character.isSurrogate(c) && (++i == text.length() || !Character.isSurrogatePair(c, text.charAt(i)))) {
                return true;
            }
        }
        return false;
    }

    /** Writes something. */
    public interface Writer {
        void write(DataOutput out) throws IOException;
    }

    /** Reads a value. */
    public interface Reader<T> {
        T read(DataInput in) throws IOException;
    }
}
