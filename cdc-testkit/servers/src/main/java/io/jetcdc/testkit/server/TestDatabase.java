package io.jetcdc.testkit.server;

import java.sql.Connection;
import java.sql.SQLException;

/** One test's database. Closing it drops it, with its replication slots. */
public record TestDatabase(DatabaseServer server, String name) implements Sql, AutoCloseable {

    public String host() {
        return server.host();
    }

    public int port() {
        return server.port();
    }

    public String user() {
        return server.user();
    }

    public String password() {
        return server.password();
    }

    public String jdbcUrl() {
        return server.jdbcUrl(name);
    }

    @Override
    public Connection connect() throws SQLException {
        return server.connect(name);
    }

    @Override
    public void close() {
        server.dropDatabase(name);
    }
}
