package io.jetcdc.testkit.server;

import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionTimeoutException;

/** A real database server on loopback. As a {@link Sql} it stands for the superuser outside any test database. */
public abstract class DatabaseServer implements Sql, AutoCloseable {

    static final String PASSWORD = "test-Pa55word";

    private static final Set<DatabaseServer> OPEN = ConcurrentHashMap.newKeySet();

    static {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> OPEN.forEach(DatabaseServer::destroy)));
    }

    private final ServerRuntime runtime;
    private final AtomicInteger databases = new AtomicInteger();
    private volatile boolean shared;

    DatabaseServer(ServerRuntime runtime) {
        this.runtime = runtime;
    }

    public String host() {
        return Ports.HOST;
    }

    public int port() {
        return runtime.port();
    }

    /** The superuser. */
    public abstract String user();

    public String password() {
        return PASSWORD;
    }

    public abstract String jdbcUrl(String database);

    public Connection connect(String database) throws SQLException {
        return DriverManager.getConnection(jdbcUrl(database), user(), password());
    }

    @Override
    public Connection connect() throws SQLException {
        return connect(defaultDatabase());
    }

    public int majorVersion() {
        return Unchecked.get(() -> {
            try (Connection connection = connect()) {
                return connection.getMetaData().getDatabaseMajorVersion();
            }
        });
    }

    /** Creates an empty database under a name not used before on this server. */
    public TestDatabase createDatabase() {
        return createDatabase(String.format("db%04d", databases.incrementAndGet()));
    }

    public TestDatabase createDatabase(String name) {
        execute("CREATE DATABASE " + quote(name));
        return database(name);
    }

    /** A database that exists already, for instance by replication. */
    public TestDatabase database(String name) {
        return new TestDatabase(this, name);
    }

    /** Quotes an identifier. */
    public abstract String quote(String identifier);

    /** Ends the server with SIGKILL; what was committed survives. */
    public void kill() {
        requirePrivate();
        runtime.stop("KILL");
    }

    /** Shuts the server down in order. */
    public void stop() {
        requirePrivate();
        runtime.stop(shutdownSignal());
    }

    /** Starts a stopped server on the same port and data, and waits until it answers. */
    public void start() {
        if (runtime.isRunning()) {
            throw new IllegalStateException("The server is running already");
        }
        OPEN.add(this);
        runtime.start();
        await("answer", this::answers);
    }

    public void restart() {
        stop();
        start();
    }

    /** Waits until this replica has applied all that the primary has committed. */
    public abstract void awaitCaughtUpWith(DatabaseServer primary);

    /** Turns this replica into a primary. */
    public abstract void promote();

    /** What the server has logged so far. */
    public String log() {
        return runtime.log();
    }

    /** Ends a private server and deletes its data. A shared one stays until the JVM ends. */
    @Override
    public void close() {
        if (!shared) {
            destroy();
        }
    }

    abstract String defaultDatabase();

    abstract String shutdownSignal();

    abstract void dropDatabase(String name);

    static String encode(String database) {
        return URLEncoder.encode(database, StandardCharsets.UTF_8).replace("+", "%20");
    }

    void executeIgnoringFailure(String sql) {
        Unchecked.run(() -> {
            try (Connection connection = connect();
                    Statement statement = connection.createStatement()) {
                try {
                    statement.execute(sql);
                } catch (SQLException expected) {
                    // It raced with the session that it was aimed at.
                }
            }
        });
    }

    void markShared() {
        shared = true;
    }

    void await(String what, Callable<Boolean> condition) {
        try {
            Awaitility.await()
                    .dontCatchUncaughtExceptions()
                    .pollInSameThread()
                    .pollDelay(Duration.ZERO)
                    .pollInterval(Duration.ofMillis(100))
                    .atMost(Duration.ofMinutes(3))
                    .until(condition);
        } catch (ConditionTimeoutException e) {
            throw new IllegalStateException("The server did not " + what + " in time:\n" + log(), e);
        }
    }

    private boolean answers() {
        if (!runtime.isRunning()) {
            throw new IllegalStateException("The server did not start:\n" + log());
        }
        try (Connection connection = connect()) {
            return !connection.isClosed();
        } catch (SQLException notYet) {
            return false;
        }
    }

    private void destroy() {
        if (OPEN.remove(this)) {
            runtime.destroy();
        }
    }

    private void requirePrivate() {
        if (shared) {
            throw new IllegalStateException("Other tests use this server: take a private one from builder().start()");
        }
    }
}
