package io.jetcdc.mysql.internal.wire;

import io.jetcdc.internal.spi.ConnectionLostException;
import io.jetcdc.internal.spi.HeapLimit;
import io.jetcdc.internal.spi.Login;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The protocol's framing over one socket. A packet that was read is valid until the next read. */
public final class Packets {
    /** A packet of this length is continued by the next. */
    private static final int FULL = 0xFFFFFF;
    /** The server's own limit for a row or an event, with room for headers. */
    public static final int MAX_MESSAGE = (1 << 30) + (1 << 20);

    private static final int HEADER = 4;

    private final Socket plain;
    private final Login login;
    private final byte[] buffer = new byte[128 * 1024];
    private Socket socket;
    private InputStream in;
    private int start;
    private int end;
    private int sequence;
    private boolean continued;

    Packets(Socket socket, Login login) throws IOException {
        this.plain = socket;
        this.socket = socket;
        this.login = login;
        this.in = socket.getInputStream();
    }

    static ConnectionLostException lost(Login login, IOException cause) {
        String why = cause instanceof SocketTimeoutException
                ? "no answer within " + login.timeout().toMillis() + " ms"
                : cause.toString();
        return new ConnectionLostException("No connection to " + login + ": " + why + ".", cause);
    }

    void startTls(MySqlTls tls) throws IOException {
        socket = tls.handshake(plain, login);
        in = socket.getInputStream();
        // Whatever came before the handshake was not protected by it.
        start = end;
    }

    boolean isEncrypted() {
        return socket != plain;
    }

    /** Sends the first message of an exchange. */
    public void command(ClientMessage message) {
        sequence = 0;
        reply(message);
    }

    void reply(ClientMessage message) {
        byte[] bytes = message.toBytes();
        try {
            int length = FULL;
            for (int at = 0; length == FULL; at += length) {
                length = Math.min(FULL, bytes.length - at);
                ClientMessage packet = new ClientMessage().number(length, 3).number(sequence++, 1);
                socket.getOutputStream()
                        .write(packet.bytes(Arrays.copyOfRange(bytes, at, at + length))
                                .toBytes());
            }
        } catch (IOException e) {
            throw lost(login, e);
        }
    }

    /** Tells whether a packet has begun to arrive, waiting for up to the given time. */
    public boolean ready(int millis) {
        if (start < end) {
            return true;
        }
        try {
            if (millis == 0) {
                return in.available() > 0 || plain.getInputStream().available() > 0;
            }
            socket.setSoTimeout(millis);
            try {
                fill(1);
                return true;
            } catch (SocketTimeoutException expected) {
                return false;
            } finally {
                socket.setSoTimeout((int) login.timeout().toMillis());
            }
        } catch (IOException e) {
            throw lost(login, e);
        }
    }

    /** Reads one packet, which is only part of a message if {@link #isContinued()}. */
    public Bytes part() {
        try {
            fill(HEADER);
            int length = (buffer[start] & 0xFF) | (buffer[start + 1] & 0xFF) << 8 | (buffer[start + 2] & 0xFF) << 16;
            sequence = buffer[start + 3] + 1;
            start += HEADER;
            continued = length == FULL;
            if (length <= buffer.length) {
                fill(length);
                start += length;
                return new Bytes(buffer, start - length, start);
            }
            byte[] large = new byte[length];
            int buffered = end - start;
            System.arraycopy(buffer, start, large, 0, buffered);
            start = end;
            if (in.readNBytes(large, buffered, length - buffered) < length - buffered) {
                throw closed();
            }
            return new Bytes(large);
        } catch (IOException e) {
            throw lost(login, e);
        }
    }

    public boolean isContinued() {
        return continued;
    }

    /** Returns the message whose first packet was just read, from that cursor's position on. */
    public Bytes complete(Bytes first) {
        if (!continued) {
            return first;
        }
        List<Bytes> parts = new ArrayList<>(List.of(first));
        int total = first.remaining();
        while (continued) {
            Bytes part = part();
            parts.add(part);
            total += part.remaining();
            HeapLimit.require(total);
            if (total > MAX_MESSAGE) {
                throw Bytes.damaged("a message of more than 1 GB");
            }
        }
        ByteBuffer whole = ByteBuffer.allocate(total);
        parts.forEach(part -> whole.put(part.array(), part.position(), part.remaining()));
        return new Bytes(whole.array());
    }

    /** Reads a message, and throws it if it is an error. */
    Bytes read() {
        return complete(checked(part()));
    }

    /** Returns the first packet of a message, or throws it if it is an error. */
    public Bytes checked(Bytes packet) {
        if (packet.peek() == 0xFF) {
            throw ServerError.parse(packet, login);
        }
        return packet;
    }

    /** Tells whether a packet marks the end of a sequence of them. */
    public static boolean isEnd(Bytes packet) {
        return packet.peek() == 0xFE && packet.remaining() < 9;
    }

    private void fill(int length) throws IOException {
        if (end - start >= length) {
            return;
        }
        System.arraycopy(buffer, start, buffer, 0, end - start);
        end -= start;
        start = 0;
        while (end < length) {
            int count = in.read(buffer, end, buffer.length - end);
            if (count < 0) {
                throw closed();
            }
            end += count;
        }
    }

    private static EOFException closed() {
        return new EOFException("the server closed the connection");
    }
}
