package io.jetcdc.testkit.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;
import org.junit.jupiter.api.Test;

class TcpProxyTest {

    @Test
    void aStallHoldsBytesBackAndLosesNone() throws IOException {
        try (ServerSocket target = listen();
                TcpProxy proxy = TcpProxy.to(target.getLocalPort());
                Socket client = new Socket(proxy.host(), proxy.port());
                Socket server = target.accept()) {
            proxy.stallAfter(1);
            server.getOutputStream().write(new byte[] {6, 7});
            assertThat(client.getInputStream().read()).isEqualTo(6);
            client.setSoTimeout(200);
            assertThatThrownBy(() -> client.getInputStream().read()).isInstanceOf(SocketTimeoutException.class);
            proxy.restore();
            client.setSoTimeout(0);
            assertThat(client.getInputStream().read()).isEqualTo(7);
        }
    }

    @Test
    void disconnectsAtAnExactByte() throws IOException {
        try (ServerSocket target = listen();
                TcpProxy proxy = TcpProxy.to(target.getLocalPort());
                Socket client = new Socket(proxy.host(), proxy.port());
                Socket server = target.accept()) {
            proxy.disconnectAfter(2);
            server.getOutputStream().write(new byte[] {1, 2, 3});
            assertThat(client.getInputStream().readAllBytes()).containsExactly(1, 2);
        }
    }

    @Test
    void aCutRefusesUntilRestoredAndPointedElsewhere() throws IOException {
        try (ServerSocket first = listen();
                ServerSocket second = listen();
                TcpProxy proxy = TcpProxy.to(first.getLocalPort())) {
            proxy.cut();
            try (Socket refused = new Socket(proxy.host(), proxy.port())) {
                assertThat(refused.getInputStream().read()).isEqualTo(-1);
            }
            proxy.pointTo(second.getLocalPort());
            proxy.restore();
            try (Socket client = new Socket(proxy.host(), proxy.port());
                    Socket server = second.accept()) {
                client.getOutputStream().write(9);
                assertThat(server.getInputStream().read()).isEqualTo(9);
            }
        }
    }

    private static ServerSocket listen() throws IOException {
        return new ServerSocket(0, 5, InetAddress.getByName(Ports.HOST));
    }
}
