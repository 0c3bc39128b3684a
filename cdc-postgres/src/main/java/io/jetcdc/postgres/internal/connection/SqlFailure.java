package io.jetcdc.postgres.internal.connection;

import io.jetcdc.CdcException;
import io.jetcdc.internal.spi.ConnectionLostException;
import java.io.EOFException;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Objects;

/** The server refused something, and connecting again will not change its mind. */
public final class SqlFailure extends CdcException {
    static final String LOCK_TIMEOUT = "55P03";
    static final String DEADLOCK = "40P01";
    public static final String OBJECT_IN_USE = "55006";
    public static final String UNDEFINED_OBJECT = "42704";
    static final String UNDEFINED_TABLE = "42P01";
    public static final String UNDEFINED_SCHEMA = "3F000";
    public static final String NOT_ALLOWED = "42501";
    public static final String READ_ONLY = "25006";

    private static final long serialVersionUID = 1L;
    private static final String TOO_MANY_CONNECTIONS = "53300";
    private static final String IDLE_IN_TRANSACTION = "25P03";

    private final String state;

    private SqlFailure(String message, SQLException cause) {
        this(message, "", cause);
    }

    private SqlFailure(String problem, String remedy, SQLException cause) {
        super(Kind.SET_UP, problem, remedy, cause);
        this.state = stateOf(cause);
    }

    /** Sorts a failure on an open connection into the retried kind and this one. */
    public static CdcException of(PostgresSettings server, SQLException failure) {
        String state = stateOf(failure);
        if (state.startsWith("08")
                || state.startsWith("57")
                || state.equals("40001")
                || state.equals(IDLE_IN_TRANSACTION)
                || isNetwork(failure)) {
            return lost(server, failure);
        }
        String remedy = state.equals(NOT_ALLOWED)
                ? "GRANT the right to " + Quote.name(server.login().user())
                        + "; where row-level security applies, give that role BYPASSRLS."
                : "";
        return new SqlFailure(
                "PostgreSQL at " + server + " answered (SQLSTATE " + state + "): " + failure.getMessage(),
                remedy,
                failure);
    }

    /** Sorts a failure to connect. The driver gives a bad certificate the same state as a broken network. */
    static CdcException ofConnecting(PostgresSettings server, SQLException failure) {
        String state = stateOf(failure);
        if (state.startsWith("57") || state.equals(TOO_MANY_CONNECTIONS) || isNetwork(failure)) {
            return new ConnectionLostException(
                    "Cannot connect to PostgreSQL at " + server + ": " + failure.getMessage(), failure);
        }
        return new SqlFailure("The login to PostgreSQL at " + server + " failed: " + failure.getMessage(), failure);
    }

    public static ConnectionLostException lost(PostgresSettings server, Exception failure) {
        return new ConnectionLostException(
                "Lost the connection to PostgreSQL at " + server + ": "
                        + Objects.requireNonNullElse(failure.getMessage(), "it was closed."),
                failure);
    }

    public boolean is(String... states) {
        return Arrays.stream(states).anyMatch(state::startsWith);
    }

    public boolean isLockWait() {
        return is(LOCK_TIMEOUT, DEADLOCK);
    }

    public boolean isMissingTable() {
        return is(UNDEFINED_TABLE, UNDEFINED_SCHEMA);
    }

    private static String stateOf(SQLException failure) {
        return Objects.requireNonNullElse(failure.getSQLState(), "");
    }

    private static boolean isNetwork(Throwable failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof SocketException
                    || cause instanceof SocketTimeoutException
                    || cause instanceof EOFException
                    || cause instanceof UnknownHostException) {
                return true;
            }
        }
        return false;
    }
}
