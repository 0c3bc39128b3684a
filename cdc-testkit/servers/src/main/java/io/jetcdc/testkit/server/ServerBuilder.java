package io.jetcdc.testkit.server;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Describes a server, then starts a private one or finds a shared one. */
public final class ServerBuilder<S extends DatabaseServer> {

    private static final Map<ServerSpec, DatabaseServer> SHARED = new HashMap<>();

    private final Product product;
    private final Class<S> type;
    private final Function<ServerSpec, S> factory;
    private final Map<String, String> options = new LinkedHashMap<>();
    private String version;
    private @Nullable TlsMaterial tls;

    ServerBuilder(Product product, Class<S> type, Function<ServerSpec, S> factory) {
        this.product = product;
        this.type = type;
        this.factory = factory;
        this.version = product.defaultVersion();
    }

    /** A version as conda-forge names it, such as {@code 8.0.33}, {@code 9.6} or {@code 14}. */
    public ServerBuilder<S> version(String version) {
        this.version = version;
        return this;
    }

    /** Sets a server variable, such as {@code binlog_format} or {@code wal_level}. */
    public ServerBuilder<S> option(String name, String value) {
        options.put(name, value);
        return this;
    }

    /** Switches on MySQL's GTIDs, which a replica needs. MariaDB always has its own. */
    public ServerBuilder<S> gtid() {
        return product == Product.MYSQL ? option("gtid_mode", "ON").option("enforce_gtid_consistency", "ON") : this;
    }

    /** Offers TLS with these certificates, and trusts clients signed by their authority. */
    public ServerBuilder<S> tls(TlsMaterial tls) {
        this.tls = tls;
        return this;
    }

    /** Whether such a server can be had on this machine. Without one, starting it {@linkplain Skip skips}. */
    public boolean isAvailable() {
        return ServerSpec.inContainers() || Binaries.find(product, version).isPresent();
    }

    /** Starts a server that the caller may stop and must close. */
    public S start() {
        return launch(factory.apply(spec()));
    }

    /** Returns this JVM's one server of this description, started at first use. */
    public S shared() {
        synchronized (SHARED) {
            DatabaseServer server = SHARED.computeIfAbsent(spec(), spec -> start());
            server.markShared();
            return type.cast(server);
        }
    }

    static <S extends DatabaseServer> S launch(S server) {
        try {
            server.start();
            return server;
        } catch (RuntimeException e) {
            server.close();
            throw e;
        }
    }

    private ServerSpec spec() {
        return new ServerSpec(product, version, Map.copyOf(options), tls);
    }
}
