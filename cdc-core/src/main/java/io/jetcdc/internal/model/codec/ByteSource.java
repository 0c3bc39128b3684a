package io.jetcdc.internal.model.codec;

import java.io.InputStream;

/** Reads an array of bytes on one thread. The JDK's stream takes a lock for each byte. */
public final class ByteSource extends InputStream {
    private byte[] bytes;
    private int position;

    public ByteSource(byte[] bytes) {
        this.bytes = bytes;
    }

    /** Starts on other bytes. That saves a new {@code DataInputStream}, which is larger than most rows. */
    public void restart(byte[] other) {
        bytes = other;
        position = 0;
    }

    @Override
    public int read() {
        return position < bytes.length ? bytes[position++] & 0xFF : -1;
    }

    @Override
    public int read(byte[] into, int offset, int length) {
        int count = Math.min(length, available());
        System.arraycopy(bytes, position, into, offset, count);
        position += count;
        return count == 0 && length > 0 ? -1 : count;
    }

    @Override
    public int available() {
        return bytes.length - position;
    }
}
