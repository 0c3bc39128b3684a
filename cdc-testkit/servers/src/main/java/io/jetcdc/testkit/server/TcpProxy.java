package io.jetcdc.testkit.server;

import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** A network that fails on demand, in front of a loopback port. */
public final class TcpProxy implements AutoCloseable {

    private enum Mode {
        OPEN,
        CUT,
        STALLED
    }

    private record Trap(long atByte, Runnable fault) {}

    private final ServerSocket listener;
    private final Set<Link> links = ConcurrentHashMap.newKeySet();
    private final AtomicInteger accepted = new AtomicInteger();
    private final AtomicLong toClients = new AtomicLong();
    private volatile int targetPort;
    private final AtomicReference<@Nullable Trap> trap = new AtomicReference<>();
    private Mode mode = Mode.OPEN;

    private TcpProxy(int targetPort) throws IOException {
        this.targetPort = targetPort;
        this.listener = new ServerSocket(0, 128, InetAddress.getByName(Ports.HOST));
    }

    public static TcpProxy to(int port) {
        TcpProxy proxy = Unchecked.get(() -> new TcpProxy(port));
        daemon(proxy::accept);
        return proxy;
    }

    public String host() {
        return Ports.HOST;
    }

    public int port() {
        return listener.getLocalPort();
    }

    /** Closes the open connections; new ones work. */
    public void disconnect() {
        links.forEach(Link::close);
    }

    /** Disconnects once, after this many more bytes have gone to clients. */
    public void disconnectAfter(long bytes) {
        trap.set(new Trap(toClients.get() + bytes, this::disconnect));
    }

    /** Stalls after this many more bytes have gone to clients. */
    public void stallAfter(long bytes) {
        trap.set(new Trap(toClients.get() + bytes, this::stall));
    }

    /** Closes the open connections, and every new one until {@link #restore}. */
    public void cut() {
        set(Mode.CUT);
        disconnect();
    }

    /** Passes nothing, not even a close, until {@link #restore}. No byte is lost. */
    public void stall() {
        set(Mode.STALLED);
    }

    /** Ends a cut or a stall, and calls off one that has not happened yet. */
    public void restore() {
        trap.set(null);
        set(Mode.OPEN);
    }

    /** Sends new connections to another loopback port and closes the open ones, as a fail-over does. */
    public void pointTo(int port) {
        targetPort = port;
        disconnect();
    }

    /** How many connections clients have attempted. */
    public int connectionAttempts() {
        return accepted.get();
    }

    public int openConnections() {
        return links.size();
    }

    public long bytesToClients() {
        return toClients.get();
    }

    @Override
    public void close() {
        Unchecked.run(listener::close);
        cut();
    }

    private synchronized void set(Mode next) {
        mode = next;
        notifyAll();
    }

    /** Waits out a stall, and returns whether bytes may pass. */
    private synchronized boolean passable() {
        while (mode == Mode.STALLED) {
            Unchecked.run(this::wait);
        }
        return mode == Mode.OPEN;
    }

    private void accept() {
        try {
            while (true) {
                Link link = new Link(listener.accept());
                accepted.incrementAndGet();
                links.add(link);
                daemon(link::open);
            }
        } catch (IOException expected) {
            // The proxy was closed.
        }
    }

    private static void daemon(Runnable task) {
        Thread thread = new Thread(task, "tcp-proxy");
        thread.setDaemon(true);
        thread.start();
    }

    private final class Link {
        private final Socket client;
        private final Socket server = new Socket();

        Link(Socket client) {
            this.client = client;
        }

        void open() {
            try {
                if (passable()) {
                    server.connect(new InetSocketAddress(Ports.HOST, targetPort));
                    server.setTcpNoDelay(true);
                    client.setTcpNoDelay(true);
                    daemon(() -> pump(client, server));
                    pump(server, client);
                }
            } catch (IOException expected) {
                // The target is down; the client sees its connection closed.
            } finally {
                close();
            }
        }

        private void pump(Socket from, Socket to) {
            byte[] buffer = new byte[32 * 1024];
            try {
                InputStream in = from.getInputStream();
                for (int n = in.read(buffer); n >= 0 && passable(); n = in.read(buffer)) {
                    int sent = to == client ? sendUpToTrap(buffer, n) : 0;
                    if (sent < n && passable()) {
                        to.getOutputStream().write(buffer, sent, n - sent);
                    }
                }
            } catch (IOException expected) {
                // One side went away.
            } finally {
                passable();
                close();
            }
        }

        private int sendUpToTrap(byte[] buffer, int length) throws IOException {
            long before = toClients.getAndAdd(length);
            Trap armed = trap.get();
            if (armed == null || before + length < armed.atByte() || !trap.compareAndSet(armed, null)) {
                return 0;
            }
            int allowed = (int) Math.max(0, armed.atByte() - before);
            client.getOutputStream().write(buffer, 0, allowed);
            armed.fault().run();
            return allowed;
        }

        void close() {
            links.remove(this);
            Unchecked.run(client::close);
            Unchecked.run(server::close);
        }
    }
}
