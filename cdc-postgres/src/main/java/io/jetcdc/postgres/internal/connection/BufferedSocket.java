package io.jetcdc.postgres.internal.connection;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.util.Objects;
import javax.net.SocketFactory;
import org.jspecify.annotations.Nullable;
import org.postgresql.Driver;

/**
 * A slot's socket, below the driver and below TLS. It reads in large pieces, where TLS would make two system calls for each change. And it
 * can be looked at without waiting, where the driver waits for a millisecond.
 */
public final class BufferedSocket extends Socket {
    private static final int BUFFER_BYTES = 128 << 10;

    private @Nullable Input input;
    private boolean waits = true;

    /** Sets whether a read that finds nothing waits, or times out at once. */
    public void setWaits(boolean waits) {
        this.waits = waits;
    }

    @Override
    public InputStream getInputStream() throws IOException {
        if (input == null) {
            input = new Input(super.getInputStream());
        }
        return input;
    }

    /** Unlike the JDK's buffer, it leaves the socket alone while it has bytes. */
    private final class Input extends BufferedInputStream {
        Input(InputStream socket) {
            super(socket, BUFFER_BYTES);
        }

        @Override
        public synchronized int available() throws IOException {
            return pos < count ? count - pos : super.available();
        }

        @Override
        public synchronized int read(byte[] into, int offset, int length) throws IOException {
            if (!waits && available() == 0) {
                throw new NothingYet();
            }
            if (length > 0 && pos == count) {
                if (read() < 0) {
                    return -1;
                }
                pos--;
            }
            return super.read(into, offset, Math.min(length, count - pos));
        }
    }

    private static final class NothingYet extends SocketTimeoutException {
        private static final long serialVersionUID = 1L;

        @Override
        public synchronized Throwable fillInStackTrace() {
            return this;
        }
    }

    /** The driver makes one for each connection, by its name, and connects the socket itself. */
    public static final class Factory extends SocketFactory {
        private volatile @Nullable BufferedSocket last;

        /** Tells whether the driver can find this class, which it cannot from a parent class loader. */
        static boolean isVisible() {
            return Objects.equals(Factory.class.getClassLoader(), Driver.class.getClassLoader());
        }

        /** Returns the socket of the attempt to connect that succeeded. */
        public BufferedSocket socket() {
            return Objects.requireNonNull(last);
        }

        @Override
        public Socket createSocket() {
            BufferedSocket socket = new BufferedSocket();
            last = socket;
            return socket;
        }

        @Override
        public Socket createSocket(String host, int port) {
            throw new UnsupportedOperationException();
        }

        @Override
        public Socket createSocket(String host, int port, InetAddress localHost, int localPort) {
            throw new UnsupportedOperationException();
        }

        @Override
        public Socket createSocket(InetAddress host, int port) {
            throw new UnsupportedOperationException();
        }

        @Override
        public Socket createSocket(InetAddress host, int port, InetAddress localHost, int localPort) {
            throw new UnsupportedOperationException();
        }
    }
}
