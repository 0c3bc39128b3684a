package io.jetcdc.testkit.yugabyte;

import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;
import org.jspecify.annotations.Nullable;

/** One server's port. It sends heartbeats, checksums and sidecars at random, and cuts frames into pieces. */
final class RpcServer implements Closeable {
    private static final byte[] PREAMBLE = {0x59, 0x42, 0x01};

    /** Answers a call, or returns null if there is no such method. */
    interface Service {
        @Nullable
        Message call(String method, Message request);
    }

    private final Map<String, Service> services;
    private final Faults faults;
    private final @Nullable SSLSocketFactory tls;
    private final ServerSocket listener;
    private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
    private volatile boolean down;

    RpcServer(Map<String, Service> services, Faults faults, @Nullable SSLSocketFactory tls) {
        this.services = services;
        this.faults = faults;
        this.tls = tls;
        try {
            listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        spawn(this::accept);
    }

    String host() {
        return listener.getInetAddress().getHostAddress();
    }

    int port() {
        return listener.getLocalPort();
    }

    boolean isDown() {
        return down;
    }

    /** A server that is down keeps its port, so that nothing else gets it, and hangs up on everyone. */
    void setDown(boolean isDown) {
        down = isDown;
        disconnect();
    }

    void disconnect() {
        sockets.forEach(RpcServer::closeQuietly);
    }

    @Override
    public void close() {
        closeQuietly(listener);
        setDown(true);
    }

    private void accept() {
        try {
            while (true) {
                Socket socket = listener.accept();
                sockets.add(socket);
                spawn(() -> serve(socket));
            }
        } catch (IOException expected) {
            // The listener is closed.
        }
    }

    private void serve(Socket plain) {
        try (plain) {
            plain.setTcpNoDelay(true);
            Socket socket = plain;
            if (tls != null) {
                SSLSocket secure = (SSLSocket) tls.createSocket(plain, null, true);
                secure.setNeedClientAuth(true);
                socket = secure;
            }
            DataInputStream in = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
            Random random = new Random(plain.getPort());
            boolean open = !down && Arrays.equals(in.readNBytes(PREAMBLE.length), PREAMBLE);
            while (open) {
                byte[] frame = new byte[in.readInt()];
                in.readFully(frame);
                while (faults.isStalled() && !plain.isClosed()) {
                    LockSupport.parkNanos(10_000_000);
                }
                open = !plain.isClosed() && answer(ByteBuffer.wrap(frame), socket.getOutputStream(), random);
            }
        } catch (IOException expected) {
            // Either side has hung up.
        } finally {
            sockets.remove(plain);
        }
    }

    private boolean answer(ByteBuffer frame, OutputStream out, Random random) throws IOException {
        long callId = 0;
        try {
            Message header = Message.parse(Message.readSized(frame)).require(1, 2, 3);
            callId = header.numberOr(1, 0);
            Message remote = header.message(2).require(1, 2);
            Message request = Message.parse(Message.readSized(frame));
            if (frame.hasRemaining() || callId < 0) {
                throw new IllegalArgumentException("Bytes follow the body, or the call id is negative");
            }
            Service service = services.get(remote.text(1));
            if (service == null) {
                send(out, callId, true, transportError(3, "Service " + remote.text(1) + " not registered"), random);
                return true;
            }
            Object script = faults.next(remote.text(2));
            if (script instanceof byte[] raw) {
                out.write(raw);
                return true;
            }
            Message answer = script instanceof Message given ? given : call(service, remote.text(2), request);
            if (script == Faults.LOST) {
                return false;
            }
            send(
                    out,
                    callId,
                    answer == null,
                    answer == null ? transportError(2, "Invalid method name") : answer,
                    random);
            return true;
        } catch (RuntimeException e) {
            faults.violation(e + " at " + e.getStackTrace()[0]);
            send(out, callId, true, transportError(5, e.toString()), random);
            return false;
        }
    }

    private static @Nullable Message call(Service service, String method, Message request) {
        try {
            return service.call(method, request);
        } catch (Refused refused) {
            return refused.addTo(new Message());
        }
    }

    private static Message transportError(int code, String message) {
        return new Message().text(1, message).number(2, code);
    }

    private static void send(OutputStream out, long callId, boolean isError, Message answer, Random random)
            throws IOException {
        // Field 99 is one that a later server might add.
        byte[] body = new Message().number(99, 1).toBytes();
        byte[] known = answer.toBytes();
        body = ByteBuffer.allocate(known.length + body.length)
                .put(known)
                .put(body)
                .array();
        Message header = new Message().number(1, callId).flag(2, isError).fixed32(15, random.nextInt());
        if (random.nextInt(8) == 0) {
            header.number(3, body.length);
            body = Arrays.copyOf(body, body.length + 5);
        }
        ByteArrayOutputStream parts = new ByteArrayOutputStream();
        Message.writeSized(parts, header.toBytes());
        Message.writeSized(parts, body);
        int heartbeats = random.nextInt(6) == 0 ? 1 + random.nextInt(2) : 0;
        byte[] bytes = ByteBuffer.allocate(4 * heartbeats + 4 + parts.size())
                .position(4 * heartbeats)
                .putInt(parts.size())
                .put(parts.toByteArray())
                .array();
        int cut = random.nextInt(4) == 0 ? random.nextInt(random.nextBoolean() ? 8 : bytes.length) : 0;
        if (cut > 0) {
            out.write(bytes, 0, cut);
            Thread.yield();
        }
        out.write(bytes, cut, bytes.length - cut);
    }

    private static void spawn(Runnable task) {
        Thread thread = new Thread(task, "yugabyte-simulator");
        thread.setDaemon(true);
        thread.start();
    }

    private static void closeQuietly(Closeable closeable) {
        try {
            closeable.close();
        } catch (IOException ignored) {
            // It is of no more use either way.
        }
    }
}
