package io.jetcdc.internal.model.codec;

import java.io.DataOutput;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;

/** A growing array of bytes for one thread. The JDK's takes a lock for each byte. */
public final class ByteSink extends OutputStream {
    private static final int FIRST_SIZE = 64;

    private final DataOutput data = new DataOutputStream(this);
    private byte[] bytes = new byte[FIRST_SIZE];
    private int size;

    /** Appends what {@code writer} writes. */
    public ByteSink append(Wire.Writer writer) {
        try {
            writer.write(data);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return this;
    }

    @Override
    public void write(int value) {
        reserve(1);
        bytes[size++] = (byte) value;
    }

    @Override
    public void write(byte[] more, int offset, int length) {
        reserve(length);
        System.arraycopy(more, offset, bytes, size, length);
        size += length;
    }

    public int size() {
        return size;
    }

    public byte[] copy() {
        return Arrays.copyOf(bytes, size);
    }

    /** Returns the bytes, and starts anew. */
    public byte[] take() {
        byte[] taken = copy();
        size = 0;
        if (bytes.length > FIRST_SIZE << 6) {
            bytes = new byte[FIRST_SIZE];
        }
        return taken;
    }

    private void reserve(int more) {
        if (size + more > bytes.length) {
            bytes = Arrays.copyOf(bytes, Math.max(Math.addExact(size, more), 2 * bytes.length));
        }
    }
}
