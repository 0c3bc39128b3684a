package io.jetcdc.postgres.internal.pgoutput;

import io.jetcdc.CdcException;
import java.nio.charset.StandardCharsets;

/** A cursor over one message of the replication stream, which refuses to read past its end. */
public final class PgOutputMessage {
    private static final long MILLIS_TO_2000 = 946_684_800_000L;

    final byte[] bytes;
    private int at;

    public PgOutputMessage(byte[] bytes) {
        this.bytes = bytes;
    }

    public static CdcException damaged(String what) {
        return new CdcException(
                CdcException.Kind.DATA,
                "The replication stream is damaged: " + what + ".",
                "restart the job; if this"
                        + " comes again, check what lies between it and the server, such as a proxy.");
    }

    /** Passes over some bytes and returns where they start. */
    public int skip(int length) {
        if (length < 0 || length > bytes.length - at) {
            throw damaged("a message ends too soon");
        }
        at += length;
        return at - length;
    }

    int position() {
        return at;
    }

    public byte int8() {
        return bytes[skip(1)];
    }

    int int16() {
        int from = skip(2);
        return (bytes[from] & 0xff) << 8 | bytes[from + 1] & 0xff;
    }

    int int32() {
        int from = skip(4);
        return bytes[from] << 24
                | (bytes[from + 1] & 0xff) << 16
                | (bytes[from + 2] & 0xff) << 8
                | bytes[from + 3] & 0xff;
    }

    public long int64() {
        return (long) int32() << 32 | int32() & 0xffffffffL;
    }

    public long peekInt64() {
        long value = int64();
        at -= Long.BYTES;
        return value;
    }

    /** Reads a time as epoch milliseconds. */
    public long time() {
        return Math.floorDiv(int64(), 1000) + MILLIS_TO_2000;
    }

    /** Just after the kind of a Begin, returns how long after the commit it was sent, both by the server's clock. */
    public long beginLagMillis() {
        int start = at;
        at -= Long.BYTES + 1;
        long sent = time();
        skip(1 + Long.BYTES);
        long committed = time();
        at = start;
        return sent - committed;
    }

    /** Reads a text that ends with a zero byte. */
    public String name() {
        int from = at;
        byte last;
        do {
            last = int8();
        } while (last != 0);
        return new String(bytes, from, at - 1 - from, StandardCharsets.UTF_8);
    }

    /** Reads a text that starts with its length. */
    public String text() {
        int length = int32();
        return new String(bytes, skip(length), length, StandardCharsets.UTF_8);
    }
}
