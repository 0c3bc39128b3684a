package io.jetcdc.testkit.contract.request;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import io.jetcdc.RequestContext;
import io.jetcdc.testkit.contract.Wait;
import io.jetcdc.testkit.server.TestDatabase;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** A web application on a small pool. Each row that it writes names, in its note, the request that it should get. */
final class Application implements AutoCloseable {
    /** The note of a row that belongs to no request. */
    static final String NONE = "none";

    private static final int POOL_SIZE = 4;

    private final ThreadLocal<@Nullable String> request = new ThreadLocal<>();
    private final AtomicLong ids = new AtomicLong();
    private final HikariDataSource pool;
    private final DataSource tagging;

    /** The ways in which a request uses its connection. */
    enum Style {
        TAG_BY_HAND,
        TRANSACTION,
        AUTO_COMMIT,
        SEVERAL_TRANSACTIONS,
        SAVEPOINT,
        ROLLBACK_THEN_COMMIT,
        FAILED_STATEMENT
    }

    Application(TestDatabase database) {
        HikariConfig config = new HikariConfig();
        config.setJdbcUrl(database.jdbcUrl());
        config.setUsername(database.user());
        config.setPassword(database.password());
        config.setMaximumPoolSize(POOL_SIZE);
        config.setConnectionTimeout(Wait.PATIENCE.toMillis());
        pool = new HikariDataSource(config);
        tagging = RequestContext.tagging(pool, request::get);
    }

    /** Serves a request, which commits at least one row, and now and then does some work outside any. */
    void serve(String id, Random random) throws SQLException {
        Style style = Style.values()[random.nextInt(Style.values().length)];
        request.set(id);
        try (Connection connection = (style == Style.TAG_BY_HAND ? pool : tagging).getConnection()) {
            connection.setAutoCommit(style == Style.AUTO_COMMIT || style == Style.FAILED_STATEMENT);
            write(connection, style, id);
            if (!connection.getAutoCommit()) {
                connection.commit();
            }
        } finally {
            request.remove();
        }
        if (random.nextInt(4) == 0) {
            writeUntagged(random);
        }
    }

    @Override
    public void close() {
        pool.close();
    }

    private void write(Connection connection, Style style, String id) throws SQLException {
        switch (style) {
            case TAG_BY_HAND -> RequestContext.tag(connection, id);
            case SEVERAL_TRANSACTIONS -> {
                insert(connection, ids.incrementAndGet(), id);
                connection.commit();
            }
            case SAVEPOINT -> {
                Savepoint beforeTheTag = connection.setSavepoint();
                insert(connection, ids.incrementAndGet(), "rolled back");
                connection.rollback(beforeTheTag);
            }
            case ROLLBACK_THEN_COMMIT -> {
                insert(connection, ids.incrementAndGet(), "rolled back");
                connection.rollback();
            }
            case FAILED_STATEMENT -> {
                long taken = ids.incrementAndGet();
                insert(connection, taken, id);
                assertThatThrownBy(() -> insert(connection, taken, "refused")).isInstanceOf(SQLException.class);
            }
            case TRANSACTION, AUTO_COMMIT -> {}
        }
        insert(connection, ids.incrementAndGet(), id);
    }

    /** Writes on a connection that has just served a request, perhaps after a tag that was rolled back. */
    private void writeUntagged(Random random) throws SQLException {
        try (Connection connection = (random.nextBoolean() ? pool : tagging).getConnection()) {
            if (random.nextBoolean()) {
                connection.setAutoCommit(false);
                RequestContext.tag(connection, "abandoned");
                connection.rollback();
                connection.setAutoCommit(true);
            }
            insert(connection, ids.incrementAndGet(), NONE);
        }
    }

    static void insert(Connection connection, long id, String note) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement("INSERT INTO items VALUES (?, 1, ?)")) {
            statement.setLong(1, id);
            statement.setString(2, note);
            statement.executeUpdate();
        }
    }
}
