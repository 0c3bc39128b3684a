package io.jetcdc.debezium.internal;

import io.jetcdc.CdcException;
import io.jetcdc.internal.spi.ConnectionLostException;
import io.jetcdc.internal.spi.connector.DebeziumSettings;
import java.io.EOFException;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.kafka.connect.errors.RetriableException;

/** Decides which of a connector's failures are tried again. */
final class ConnectorFailures {
    private static final int MAX_CAUSES = 16;
    /** A broken connection, a server that is starting or stopping or has no room, a slot that is still in use. */
    private static final Pattern PASSING = Pattern.compile("08(?!004|P01)...|57P0[123]|53300|55006");

    private ConnectorFailures() {}

    static CdcException explain(DebeziumSettings settings, Throwable failure, String detail) {
        List<Throwable> causes = new ArrayList<>();
        for (Throwable cause = failure; cause != null && causes.size() < MAX_CAUSES; cause = cause.getCause()) {
            causes.add(cause);
        }
        String plain = "Debezium failed in source '" + settings.name() + "': "
                + causes.stream()
                        .map(cause -> Objects.requireNonNullElse(cause.getMessage(), cause.toString()))
                        .distinct()
                        .collect(Collectors.joining(" / "))
                + detail;
        String message = settings.redact(plain);
        Throwable shown = message.equals(plain) ? failure : null;
        // The MySQL and PostgreSQL connectors call any SQL error retriable, a missing right included.
        boolean lost = causes.stream().anyMatch(ConnectorFailures::isLostConnection)
                || (failure instanceof RetriableException && OffsetDialect.of(settings) == OffsetDialect.OTHER);
        if (lost) {
            return new ConnectionLostException(message, shown);
        }
        return new CdcException(
                CdcException.Kind.OTHER,
                message,
                OffsetDialect.of(settings) == OffsetDialect.OTHER
                        ? ""
                        : "mend that, or use the MySQL or PostgreSQL builder with Engine.DIRECT.",
                shown);
    }

    private static boolean isLostConnection(Throwable cause) {
        return cause instanceof SocketException
                || cause instanceof SocketTimeoutException
                || cause instanceof EOFException
                || cause instanceof UnknownHostException
                || PASSING.matcher(sqlState(cause)).matches();
    }

    private static String sqlState(Throwable cause) {
        if (cause instanceof SQLException sql) {
            return String.valueOf(sql.getSQLState());
        }
        try {
            // The binlog client's exception, which core cannot name.
            return String.valueOf(cause.getClass().getMethod("getSqlState").invoke(cause));
        } catch (ReflectiveOperationException e) {
            return "";
        }
    }
}
