package io.jetcdc.yugabyte.internal.rpc;

import com.google.protobuf.Message;
import com.google.protobuf.Parser;
import io.jetcdc.internal.spi.ConnectionLostException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import javax.net.ssl.SSLSocketFactory;
import org.jspecify.annotations.Nullable;

/** One connection to each server, opened when needed. For one thread, except {@link #close}. */
final class Connections {
    private final Network network;
    private final @Nullable SSLSocketFactory tls;
    private final Map<Endpoint, Connection> open = new ConcurrentHashMap<>();
    private volatile boolean closed;

    Connections(Network network) {
        this.network = network;
        this.tls = network.tls() == null ? null : network.tls().socketFactory();
    }

    void close() {
        closed = true;
        open.values().forEach(Connection::close);
    }

    /** Prefers a server to which there is a connection already. */
    Endpoint firstReachable(List<Endpoint> candidates) {
        for (Endpoint candidate : candidates) {
            Connection known = open.get(candidate);
            if (known != null && known.isUsable()) {
                return candidate;
            }
        }
        List<String> reasons = new ArrayList<>();
        for (Endpoint candidate : candidates) {
            try {
                connect(candidate);
                return candidate;
            } catch (IOException e) {
                reasons.add(candidate + " (" + e + ")");
            }
        }
        throw new ConnectionLostException(
                "No YugabyteDB tablet server can be reached: " + reasons + ". If they have other addresses from here,"
                        + " give those to setTabletServerAddresses.",
                null);
    }

    <R extends Message> R call(Endpoint server, String service, Message request, Parser<R> parser) {
        try {
            return connect(server).call(service, request, parser);
        } catch (IOException e) {
            disconnect(server);
            throw new ConnectionLostException(Frames.methodOf(request) + " to " + server + " failed: " + e + ".", e);
        }
    }

    private Connection connect(Endpoint server) throws IOException {
        Connection connection = open.get(server);
        if (connection != null && connection.isUsable()) {
            return connection;
        }
        disconnect(server);
        connection = new Connection(server, (int) network.timeout().toMillis());
        open.put(server, connection);
        if (closed) {
            connection.close();
        }
        try {
            connection.open(tls, network.tls() != null && network.tls().verifyHost());
        } catch (IOException e) {
            disconnect(server);
            throw e;
        }
        return connection;
    }

    private void disconnect(Endpoint server) {
        Connection connection = open.remove(server);
        if (connection != null) {
            connection.close();
        }
    }
}
