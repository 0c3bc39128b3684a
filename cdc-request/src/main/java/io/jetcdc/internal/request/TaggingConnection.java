package io.jetcdc.internal.request;

import io.jetcdc.internal.request.Forwarder.Call;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Objects;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Tags a connection's transactions before they write, and again whenever the tag may have been lost or has changed. */
public final class TaggingConnection {
    private final Connection connection;
    private final Supplier<@Nullable String> requestIds;
    /** Whether the open transaction may hold a tag. */
    private boolean tagged;
    /** Whether that tag is certainly {@link #current}. */
    private boolean certain;

    private @Nullable String current;
    /** Whether SQL has begun a transaction, which the driver's auto-commit flag does not show. */
    private boolean begunBySql;

    private TaggingConnection(Connection connection, Supplier<@Nullable String> requestIds) {
        this.connection = connection;
        this.requestIds = requestIds;
    }

    public static DataSource wrap(DataSource dataSource, Supplier<@Nullable String> requestIds) {
        return Forwarder.proxy(DataSource.class, dataSource, (proxy, method, arguments, call) -> {
            Object result = call.proceed();
            return method.getName().equals("getConnection") && result instanceof Connection connection
                    ? Forwarder.proxy(
                            Connection.class, connection, new TaggingConnection(connection, requestIds)::onConnection)
                    : result;
        });
    }

    private @Nullable Object onConnection(Object proxy, Method method, @Nullable Object[] arguments, Call call)
            throws Throwable {
        switch (method.getName()) {
            case "commit", "rollback", "setAutoCommit" -> certain = false;
            default -> {}
        }
        Object result = call.proceed();
        if (endsTransaction(method.getName(), arguments)) {
            tagged = false;
            begunBySql = false;
        }
        if (result instanceof Statement statement && !method.getName().equals("unwrap")) {
            SqlKind prepared = arguments.length > 0 && arguments[0] instanceof String sql ? SqlKind.of(sql) : null;
            return Forwarder.proxy(method.getReturnType(), statement, new Statements(proxy, statement, prepared)::on);
        }
        return result;
    }

    private boolean endsTransaction(String method, @Nullable Object[] arguments) {
        return switch (method) {
            case "commit", "rollback" -> arguments.length == 0;
            case "setAutoCommit" -> Boolean.TRUE.equals(arguments[0]) && !begunBySql;
            default -> false;
        };
    }

    private @Nullable Object execute(Statement statement, SqlKind kind, Call call) throws Throwable {
        String requestId = requestIds.get();
        if (connection.getAutoCommit() && !begunBySql) {
            tagged = false;
            if (kind == SqlKind.WRITE && requestId != null) {
                return executeAlone(statement, requestId, call);
            }
        } else if (kind == SqlKind.WRITE || kind == SqlKind.OTHER_WRITE || (kind == SqlKind.READ && tagged)) {
            // A query can write through a function, which must not get another request's tag.
            ensureTag(requestId);
        }
        boolean wasCertain = certain;
        certain = false;
        Object result = call.proceed();
        certain = wasCertain && (kind == SqlKind.READ || kind == SqlKind.WRITE);
        begunBySql = kind == SqlKind.BEGIN || (begunBySql && kind != SqlKind.END);
        tagged &= kind != SqlKind.END;
        return result;
    }

    private void ensureTag(@Nullable String requestId) throws SQLException {
        if (tagged ? !certain || !Objects.equals(current, requestId) : requestId != null) {
            tagged = true;
            certain = false;
            Tagger.tag(connection, requestId);
            current = requestId;
            certain = true;
        }
    }

    private @Nullable Object executeAlone(Statement statement, String requestId, Call call) throws Throwable {
        // With a fetch size, the rows of a RETURNING clause would be a cursor that the commit closes.
        int fetchSize = statement.getFetchSize();
        connection.setAutoCommit(false);
        try (AutoCloseable restore = () -> {
            connection.setAutoCommit(true);
            statement.setFetchSize(fetchSize);
        }) {
            try {
                statement.setFetchSize(0);
                Tagger.tag(connection, requestId);
                Object result = call.proceed();
                connection.commit();
                return result;
            } catch (Throwable failure) {
                try (AutoCloseable rollback = connection::rollback) {
                    throw failure;
                }
            }
        }
    }

    /** Follows what one statement is about to run. */
    private final class Statements {
        private final Object connectionProxy;
        private final Statement statement;
        private final @Nullable SqlKind prepared;
        private @Nullable SqlKind batch;

        Statements(Object connectionProxy, Statement statement, @Nullable SqlKind prepared) {
            this.connectionProxy = connectionProxy;
            this.statement = statement;
            this.prepared = prepared;
        }

        @Nullable
        Object on(Object proxy, Method method, @Nullable Object[] arguments, Call call) throws Throwable {
            String name = method.getName();
            if (name.equals("getConnection")) {
                return connectionProxy;
            }
            if (name.equals("clearBatch")) {
                batch = null;
            }
            if (!name.equals("addBatch") && !name.startsWith("execute")) {
                return call.proceed();
            }
            SqlKind kind = arguments.length > 0 && arguments[0] instanceof String sql ? SqlKind.of(sql) : prepared;
            if (name.equals("addBatch")) {
                batch = batch == null || batch == kind ? kind : SqlKind.OTHER_WRITE;
                return call.proceed();
            }
            if (name.endsWith("Batch")) {
                kind = batch;
                batch = null;
            }
            return execute(statement, kind == null ? SqlKind.OTHER : kind, call);
        }
    }
}
