package io.jetcdc.testkit.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.http.HttpResponse;
import java.util.Base64;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** A proxy in front of the {@link SchemaRegistry} that can ask for a login, or fail. */
public final class RegistryGateway implements AutoCloseable {
    private final Rest registry;
    private final HttpServer server;
    private final AtomicInteger failures = new AtomicInteger();
    private volatile @Nullable String authorization;

    RegistryGateway(Rest registry) throws IOException {
        this.registry = registry;
        server = HttpServer.create(new InetSocketAddress(Ports.HOST, 0), 0);
        server.createContext("/", exchange -> Unchecked.run(() -> handle(exchange)));
        server.start();
    }

    public String url() {
        return "http://" + Ports.HOST + ":" + server.getAddress().getPort();
    }

    /** Takes {@code user:password}. */
    public void requireLogin(String userInfo) {
        authorization = "Basic " + Base64.getEncoder().encodeToString(userInfo.getBytes(UTF_8));
    }

    /** Answers so many requests with HTTP 502. */
    public void failNext(int requests) {
        failures.set(requests);
    }

    @Override
    public void close() {
        server.stop(0);
    }

    private void handle(HttpExchange exchange) throws IOException, InterruptedException {
        try (exchange) {
            String wanted = authorization;
            String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
            if (wanted != null && !wanted.equals(exchange.getRequestHeaders().getFirst("Authorization"))) {
                exchange.sendResponseHeaders(401, -1);
            } else if (failures.getAndDecrement() > 0) {
                exchange.sendResponseHeaders(502, -1);
            } else {
                HttpResponse<String> answer = registry.send(
                        exchange.getRequestMethod(), exchange.getRequestURI().toString(), body);
                exchange.sendResponseHeaders(answer.statusCode(), 0);
                exchange.getResponseBody().write(answer.body().getBytes(UTF_8));
            }
        }
    }
}
