package io.jetcdc.postgres.internal.connection;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class BufferedSocketTest {
    private final BufferedSocket socket = new BufferedSocket();
    private Socket server;

    @BeforeEach
    void connect() throws IOException {
        try (ServerSocket listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            socket.connect(listener.getLocalSocketAddress());
            server = listener.accept();
        }
    }

    @AfterEach
    void close() throws IOException {
        socket.close();
        server.close();
    }

    @Test
    void readThatMustNotWaitGivesWhatHasComeAndLosesNothing() throws IOException {
        InputStream input = socket.getInputStream();
        server.getOutputStream().write(new byte[] {1, 2, 3});
        assertThat(input.readNBytes(1)).containsExactly(1);

        socket.setWaits(false);
        byte[] rest = new byte[8];
        assertThat(input.read(rest)).isEqualTo(2);
        assertThat(rest).startsWith(2, 3);
        assertThatThrownBy(() -> input.read(rest)).isInstanceOf(SocketTimeoutException.class);

        socket.setWaits(true);
        server.getOutputStream().write(4);
        server.close();
        assertThat(input.readAllBytes()).containsExactly(4);
    }

    @Test
    void bytesArriveInOrderWhateverTheSizeOfTheReads() throws IOException {
        Random random = new Random(22);
        byte[] sent = new byte[3 << 20];
        random.nextBytes(sent);
        CompletableFuture<Void> sending = CompletableFuture.runAsync(() -> {
            try {
                server.getOutputStream().write(sent);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });

        byte[] received = new byte[sent.length];
        for (int at = 0; at < sent.length; ) {
            int most = 1 + random.nextInt(1 << random.nextInt(19));
            at += socket.getInputStream().read(received, at, Math.min(most, sent.length - at));
        }

        sending.join();
        assertThat(received).isEqualTo(sent);
    }
}
