package io.jetcdc.postgres.internal.connection;

import static io.jetcdc.postgres.internal.connection.DriverSocket.nextData;

import java.sql.Array;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyOut;
import org.postgresql.core.PGStream;

/** One connection, whose failures are sorted by {@link SqlFailure}. */
public final class PostgresSession implements AutoCloseable {
    private final Connection connection;
    private final PostgresSettings settings;
    private final Consumer<PostgresSession> onClose;
    private volatile boolean closed;

    PostgresSession(Connection connection, PostgresSettings settings, Consumer<PostgresSession> onClose) {
        this.connection = connection;
        this.settings = settings;
        this.onClose = onClose;
    }

    public void execute(String sql) {
        call(connection -> {
            try (Statement statement = connection.createStatement()) {
                statement.setEscapeProcessing(false);
                return statement.execute(sql);
            }
        });
    }

    /** Runs a fixed query, which the server plans once. */
    public <T> List<T> query(String sql, Call<ResultSet, T> mapper, Object... parameters) {
        return call(connection -> {
            try (PreparedStatement statement = connection.prepareStatement(sql)) {
                for (int i = 0; i < parameters.length; i++) {
                    statement.setObject(i + 1, parameters[i]);
                }
                return rows(statement.executeQuery(), mapper);
            }
        });
    }

    public <T> @Nullable T first(String sql, Call<ResultSet, T> mapper, Object... parameters) {
        List<T> rows = query(sql, mapper, parameters);
        return rows.isEmpty() ? null : rows.get(0);
    }

    public <T> T one(String sql, Call<ResultSet, T> mapper, Object... parameters) {
        return query(sql, mapper, parameters).get(0);
    }

    /** Runs a command of the replication protocol, or a query that is made for one use. */
    public <T> T command(String sql, Call<ResultSet, T> mapper) {
        return call(connection -> {
            try (Statement statement = connection.createStatement()) {
                statement.setEscapeProcessing(false);
                return rows(statement.executeQuery(sql), mapper).get(0);
            }
        });
    }

    /** Streams a query's rows in COPY's text form. If the consumer throws, the session is of no more use and ends. */
    public void copy(String select, Consumer<byte[]> lines) {
        call(connection -> {
            PGStream socket = DriverSocket.of(connection);
            CopyOut copy =
                    connection.unwrap(PGConnection.class).getCopyAPI().copyOut("COPY (" + select + ") TO STDOUT");
            try {
                for (byte[] line = nextData(socket, copy); line != null; line = nextData(socket, copy)) {
                    lines.accept(line);
                }
            } finally {
                if (copy.isActive()) {
                    abort();
                }
            }
            return copy;
        });
    }

    public <T> T call(Call<Connection, T> call) {
        try {
            return call.apply(connection);
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    /** Returns the next message of a started slot, or null at its end; without a socket, also if none is ready. */
    public byte @Nullable [] nextMessage(@Nullable PGStream socket, CopyOut copy) {
        try {
            return socket == null ? copy.readFromCopy(false) : nextData(socket, copy);
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    private RuntimeException failure(SQLException e) {
        return closed ? SqlFailure.lost(settings, e) : SqlFailure.of(settings, e);
    }

    public boolean isClosed() {
        return closed;
    }

    /** Breaks the connection without waiting: closing a TLS socket can block. */
    public void abort() {
        closed = true;
        onClose.accept(this);
        try {
            connection.abort(Sessions::inBackground);
        } catch (SQLException ignored) {
            // It is closed already.
        }
    }

    @Override
    public void close() {
        if (!closed) {
            closed = true;
            onClose.accept(this);
            Sessions.inBackground(() -> closeQuietly(connection));
        }
    }

    static void closeQuietly(Connection connection) {
        try {
            connection.close();
        } catch (SQLException ignored) {
            // The server notices by itself.
        }
    }

    /** Returns OIDs as a parameter for {@code ?::text::oid[]}. */
    public static String oids(Collection<Integer> oids) {
        return oids.stream().map(Integer::toUnsignedString).collect(Collectors.joining(",", "{", "}"));
    }

    public static int oid(ResultSet row, String column) throws SQLException {
        return (int) row.getLong(column);
    }

    public static List<String> texts(ResultSet row, String column) throws SQLException {
        Array array = row.getArray(column);
        return array == null ? List.of() : List.of((String[]) array.getArray());
    }

    private static <T> List<T> rows(ResultSet result, Call<ResultSet, T> mapper) throws SQLException {
        List<T> rows = new ArrayList<>();
        while (result.next()) {
            rows.add(mapper.apply(result));
        }
        return rows;
    }

    /** A function over JDBC. */
    public interface Call<A, R> {
        R apply(A argument) throws SQLException;
    }
}
