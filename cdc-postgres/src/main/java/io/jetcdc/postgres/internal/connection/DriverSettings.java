package io.jetcdc.postgres.internal.connection;

import io.jetcdc.CdcException;
import io.jetcdc.internal.spi.Login;
import io.jetcdc.internal.spi.TableView;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import org.postgresql.PGProperty;

/** The driver's properties and the session's settings, which make values the same whatever the server's defaults. */
public final class DriverSettings {
    private static final Set<String> RESERVED = Set.of(
            "replication",
            "preferQueryMode",
            "ApplicationName",
            "socketTimeout",
            "binaryTransfer",
            "readOnly",
            "autosave",
            "PGHOST",
            "PGPORT",
            "PGDBNAME");
    private static final long LONGEST_LOCK_WAIT_MILLIS = 1_500;

    /** A server that is shutting down waits for a frozen reader for so long. */
    private static final long LONGEST_SENDER_WAIT_MILLIS = 10_000;

    private DriverSettings() {}

    /** Refuses the properties that the driver would ignore in silence, and those that we depend on. */
    public static void check(Map<String, String> properties) {
        boolean pluggedIn = properties.keySet().stream().anyMatch(key -> key.matches("(?i).*(factory|classname)"));
        List<String> refused = properties.keySet().stream()
                .filter(key -> RESERVED.contains(key) || (!pluggedIn && PGProperty.forName(key) == null))
                .sorted()
                .toList();
        if (!refused.isEmpty()) {
            throw new IllegalStateException(
                    "The driver properties " + refused + " are unknown to PostgreSQL's driver or"
                            + " set by the direct engine itself. Remove them, or use setEngine(Engine.DEBEZIUM)");
        }
    }

    static String url(PostgresSettings settings) {
        String host = settings.login().host();
        if (!host.matches("[\\w.:%\\[\\]-]+")) {
            throw new CdcException(
                    CdcException.Kind.SET_UP,
                    "'" + host + "' is no host name or address.",
                    "correct setDatabaseAddress.");
        }
        return "jdbc:postgresql://" + (host.contains(":") && !host.startsWith("[") ? "[" + host + "]" : host) + ":"
                + settings.login().port() + "/" + URLEncoder.encode(settings.database(), StandardCharsets.UTF_8);
    }

    static Properties properties(PostgresSettings settings, boolean replication) {
        Login login = settings.login();
        int seconds = (int) ((login.timeout().toMillis() + 999) / 1000);
        Properties properties = new Properties();
        PGProperty.CONNECT_TIMEOUT.set(properties, seconds);
        PGProperty.TCP_KEEP_ALIVE.set(properties, true);
        PGProperty.PREPARE_THRESHOLD.set(properties, 1);
        PGProperty.ASSUME_MIN_SERVER_VERSION.set(properties, "10");
        if (replication && BufferedSocket.Factory.isVisible()) {
            PGProperty.SOCKET_FACTORY.set(properties, BufferedSocket.Factory.class.getName());
        }
        properties.putAll(settings.tls());
        login.driverProperties().forEach((key, value) -> properties.setProperty(key, login.resolve(key, value)));
        PGProperty.USER.set(properties, login.user());
        PGProperty.PASSWORD.set(properties, login.password());
        PGProperty.SOCKET_TIMEOUT.set(properties, seconds);
        PGProperty.APPLICATION_NAME.set(properties, settings.applicationName());
        PGProperty.BINARY_TRANSFER.set(properties, false);
        if (replication) {
            PGProperty.REPLICATION.set(properties, "database");
            PGProperty.PREFER_QUERY_MODE.set(properties, "simple");
        }
        return properties;
    }

    static String sessionSql(PostgresSettings settings, boolean replication) {
        // The server ends a session that holds a lock while we are stalled or frozen.
        long stalled = replication ? 0 : TableView.IDLE_LIMIT.toMillis();
        long timeout = settings.login().timeout().toMillis();
        // A lock is waited for long enough to make autovacuum yield, but the server must never seem silent.
        // Without enable_sort a range comes from the key's index, whose first row is there at once.
        return """
                SET search_path = pg_catalog; SET standard_conforming_strings = on; SET client_min_messages = error;
                SET DateStyle = 'ISO, YMD'; SET IntervalStyle = iso_8601; SET TimeZone = 'UTC'; SET bytea_output = hex;
                SET extra_float_digits = 3; SET lc_monetary = 'C'; SET array_nulls = on; SET xmloption = content;
                SET quote_all_identifiers = off; SET row_security = off; SET default_transaction_read_only = off;
                SET default_transaction_isolation = 'read committed'; SET synchronous_commit = local;
                SET enable_sort = off; SET jit = off; SET max_parallel_workers_per_gather = 0;
                SET plan_cache_mode = force_generic_plan; SET statement_timeout = 0;
                SET idle_in_transaction_session_timeout = %s; SET tcp_user_timeout = %s; SET lock_timeout = %s; SET wal_sender_timeout = %s;
                SELECT set_config(name, '0', false) FROM unnest('{idle_session_timeout,transaction_timeout}'::text[]) name
                WHERE current_setting(name, true) IS NOT NULL""".formatted(
                        stalled,
                        stalled,
                        Math.min(LONGEST_LOCK_WAIT_MILLIS, timeout / 2),
                        Math.min(LONGEST_SENDER_WAIT_MILLIS, timeout));
    }
}
