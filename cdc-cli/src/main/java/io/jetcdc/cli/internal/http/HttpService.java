package io.jetcdc.cli.internal.http;

import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.logging.ILogger;
import io.jetcdc.CdcException;
import io.jetcdc.changelog.internal.ChangeLogManager;
import io.jetcdc.internal.runtime.cluster.Loopback;
import io.jetcdc.internal.spi.url.SourceUrl;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.Objects;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.jspecify.annotations.Nullable;

/** A member's HTTP server. */
public final class HttpService implements AutoCloseable {
    private static final int THREADS = 40;

    private final InetSocketAddress address;
    private final ApiToken token;
    private final Server server;
    private final ServerConnector connector;
    private @Nullable StatusMonitor monitor;

    /** Takes the port, but answers nothing yet. */
    public HttpService(InetSocketAddress address, ApiToken token) {
        this.address = address;
        this.token = token;
        QueuedThreadPool threads = new QueuedThreadPool(THREADS, 4);
        threads.setName("jet-cdc-http");
        threads.setDaemon(true);
        server = new Server(threads);
        HttpConfiguration http = new HttpConfiguration();
        http.setSendServerVersion(false);
        connector = new ServerConnector(server, 1, 1, new HttpConnectionFactory(http));
        connector.setHost(address.getAddress().getHostAddress());
        connector.setPort(address.getPort());
        server.addConnector(connector);
        try {
            connector.open();
        } catch (IOException e) {
            throw new CdcException(
                    CdcException.Kind.SET_UP,
                    "Cannot listen on " + address.getHostString() + ":" + address.getPort() + ": "
                            + Objects.requireNonNullElse(e.getCause(), e).getMessage() + ".",
                    "give --http a free port, and an address of this machine.");
        }
    }

    /** Reads {@code [HOST:]PORT}, or throws {@link IllegalArgumentException}. */
    public static InetSocketAddress parseAddress(String text) {
        String usage = "--http takes PORT or HOST:PORT, with a port from 1 to 65535, not '" + text + "'";
        SourceUrl.Address parsed;
        try {
            parsed = SourceUrl.Address.parse(text.strip().replaceFirst("^:?(?=\\d+$)", Loopback.ADDRESS + ":"));
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(usage, e);
        }
        Integer port = parsed.port();
        if (port == null) {
            throw new IllegalArgumentException(usage);
        }
        InetSocketAddress address = new InetSocketAddress(parsed.host(), port);
        if (address.isUnresolved()) {
            throw new IllegalArgumentException("--http: the host " + parsed.host() + " is not known");
        }
        return address;
    }

    public void start(HazelcastInstance member) {
        ILogger logger = member.getLoggingService().getLogger(HttpService.class);
        ChangeLogManager manager = new ChangeLogManager(member);
        StatusMonitor statuses = new StatusMonitor(manager, logger);
        monitor = statuses;
        server.setHandler(new RequestRouter(member, token, statuses, new ChangeLogApi(manager, statuses), logger));
        try {
            server.start();
        } catch (Exception e) {
            throw new CdcException("The HTTP server does not start: " + e, e);
        }
        logger.info("The page is at " + uri() + " and its token in " + token.origin());
        if (!address.getAddress().isLoopbackAddress()) {
            logger.warning(
                    "HTTP is not encrypted, and carries the token and passwords. Put a proxy with TLS before it");
        }
    }

    public URI uri() {
        String host = connector.getHost();
        return URI.create("http://" + (host.contains(":") ? "[" + host + "]" : host) + ":" + address.getPort() + "/");
    }

    @Override
    public void close() {
        if (monitor != null) {
            monitor.close();
        }
        try {
            server.stop();
        } catch (Exception e) {
            throw new CdcException("The HTTP server does not stop: " + e, e);
        } finally {
            connector.close();
        }
    }
}
