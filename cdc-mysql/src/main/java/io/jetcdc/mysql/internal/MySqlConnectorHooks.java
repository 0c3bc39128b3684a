package io.jetcdc.mysql.internal;

import com.hazelcast.logging.ILogger;
import io.jetcdc.ChangeRecord;
import io.jetcdc.StartMode;
import io.jetcdc.internal.CdcSources;
import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.internal.spi.Capture;
import io.jetcdc.internal.spi.Finding;
import io.jetcdc.internal.spi.connector.ConnectorGuard;
import io.jetcdc.internal.spi.connector.ConnectorHooks;
import io.jetcdc.internal.spi.connector.SqlTranslation;
import io.jetcdc.mysql.internal.binlog.Resumption;
import io.jetcdc.mysql.internal.server.MySqlServerInfo;
import io.jetcdc.mysql.internal.wire.Connector;
import io.jetcdc.mysql.internal.wire.MySqlTls;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Runs a MySQL source on Debezium's connector for MySQL or for MariaDB, with the direct engine's checks.
 *
 * @param choosesConnector false if the user has named the connector
 */
public record MySqlConnectorHooks(MySqlSettings settings, boolean choosesConnector) implements ConnectorHooks {
    public static final String MYSQL = "io.debezium.connector.mysql.MySqlConnector";
    public static final String MARIADB = "io.debezium.connector.mariadb.MariaDbConnector";
    private static final String SSL_MODE = "database.ssl.mode";

    public static Capture<ChangeRecord> capture(
            MySqlSettings settings, @Nullable String clusterName, Map<String, String> custom) {
        SqlTranslation.refuse(settings.mapping() != null, "setRequestMappingTable");
        MySqlTls tls = settings.tls();
        return new SqlTranslation(settings.sql(), "database")
                .set("topic.prefix", clusterName)
                .set("connect.timeout.ms", settings.sql().login().timeout().toMillis())
                .set(SSL_MODE, tls.mode().name().toLowerCase(Locale.ROOT))
                .set("database.ssl.keystore", tls.keyStore())
                .set("database.ssl.keystore.password", tls.keyStorePassword())
                .set("database.ssl.truststore", tls.trustStore())
                .set("database.ssl.truststore.password", tls.trustStorePassword())
                .set("driver.allowPublicKeyRetrieval", tls.keyRetrieval())
                .capture(MYSQL, custom, new MySqlConnectorHooks(settings, true));
    }

    @Override
    public boolean captures(TableId table) {
        return settings.sql().source().filter().keeps(table);
    }

    @Override
    public Duration silenceLimit() {
        return settings.sql().login().timeout().plusSeconds(2);
    }

    @Override
    public List<Finding> check() {
        return CdcSources.capture(settings.sql(), new MySqlDialect(settings)).check();
    }

    @Override
    public Start prepare(Resumption from, ILogger logger) {
        Connector connector = new Connector(settings.sql().login(), settings.tls());
        try {
            MySqlServerInfo server =
                    new MySqlServerInfo(connector, settings.sql().source().filter(), null);
            Finding.enforce(
                    settings.sql().source().name(),
                    new MySqlStartChecks(server, settings).run(!from.isFirstStart()),
                    logger);
            Map<String, String> properties = new HashMap<>();
            properties.put("database.server.id", String.valueOf(settings.nextServerId()));
            if (choosesConnector && server.isMariaDb()) {
                properties.put(CONNECTOR, MARIADB);
                properties.put(SSL_MODE, mariaDbSslMode(server));
            }
            boolean streams = settings.sql().source().startMode() != StartMode.SNAPSHOT_ONLY;
            return new Start(
                    properties, streams ? new BinlogGuard(settings, from.guard(), logger) : ConnectorGuard.NONE);
        } finally {
            connector.abort();
        }
    }

    /** MariaDB's driver has other names, and none for "if the server can". */
    private String mariaDbSslMode(MySqlServerInfo server) {
        return switch (settings.tls().mode()) {
            case DISABLED -> "disable";
            case PREFERRED -> "YES".equals(server.session().value("SELECT @@have_ssl")) ? "trust" : "disable";
            case REQUIRED -> "trust";
            case VERIFY_CA -> "verify-ca";
            case VERIFY_IDENTITY -> "verify-full";
        };
    }
}
