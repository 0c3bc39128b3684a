package io.jetcdc.mysql.internal.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;

/** A message to the server, being built. */
public final class ClientMessage {
    private final ByteArrayOutputStream out = new ByteArrayOutputStream();

    public ClientMessage number(long value, int length) {
        for (int i = 0; i < length; i++) {
            out.write((int) (value >>> 8 * i));
        }
        return this;
    }

    public ClientMessage bytes(byte[] bytes) {
        out.writeBytes(bytes);
        return this;
    }

    public ClientMessage text(String text) {
        return bytes(text.getBytes(UTF_8));
    }

    ClientMessage terminated(String text) {
        return text(text).number(0, 1);
    }

    public byte[] toBytes() {
        return out.toByteArray();
    }
}
