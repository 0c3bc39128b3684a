package io.jetcdc.postgres.internal.url;

import io.jetcdc.CdcSourceBuilder;
import io.jetcdc.internal.CdcSources;
import io.jetcdc.internal.spi.connector.ConnectorHooks;
import io.jetcdc.internal.spi.connector.DebeziumSettings;
import io.jetcdc.internal.spi.connector.SqlTranslation;
import io.jetcdc.internal.spi.url.SourceProvider;
import io.jetcdc.internal.spi.url.SourceUrl;
import io.jetcdc.internal.spi.url.UrlSources;
import io.jetcdc.postgres.PostgresCdcSources;
import io.jetcdc.postgres.internal.PostgresConnectorHooks;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Reads {@code postgres://user@host:port/database}. A parameter is a custom property, or without a dot the driver's. */
public final class PostgresProvider implements SourceProvider, ConnectorHooks.Provider {
    /** The parameters of libpq and of JDBC that have another name here. */
    private static final Map<String, String> ALIASES = Map.of(
            "application_name", "application.name",
            "fallback_application_name", "application.name",
            "ApplicationName", "application.name",
            "connect_timeout", UrlSources.CONNECT_TIMEOUT,
            "channel_binding", "database.channelBinding",
            "gssencmode", "database.gssEncMode",
            "sslnegotiation", "database.sslNegotiation");

    /** Those of libpq that change nothing here: a source reads UTF-8, and notices a dead server by its silence. */
    private static final Set<String> IGNORED =
            Set.of("client_encoding", "keepalives", "keepalives_idle", "keepalives_interval", "keepalives_count");

    @Override
    public List<String> schemes() {
        return List.of("postgres", "postgresql");
    }

    @Override
    public CdcSourceBuilder<?> builder(String name, SourceUrl url, String password) {
        Map<String, String> properties = new LinkedHashMap<>();
        url.parameters().forEach((key, value) -> {
            if (!IGNORED.contains(key)) {
                properties.put(ALIASES.getOrDefault(key, key.contains(".") ? key : "database." + key), value);
            }
        });
        return UrlSources.logIn(
                PostgresCdcSources.postgres(name).setDatabaseName(url.requireDatabase()),
                new SourceUrl(url.scheme(), url.user(), url.addresses(), url.database(), properties),
                password);
    }

    @Override
    public Set<String> connectors() {
        return Set.of(PostgresConnectorHooks.POSTGRES);
    }

    @Override
    public ConnectorHooks hooks(DebeziumSettings connector) {
        String slot = connector.properties().getOrDefault("slot.name", "debezium");
        var builder = PostgresCdcSources.postgres(connector.name())
                .setCustomProperty("slot.name", slot)
                .setCustomProperty("publication.name", slot);
        var engine = (PostgresConnectorHooks) SqlTranslation.hooksOf(builder, connector, CdcSources::captureOf);
        return new PostgresConnectorHooks(
                engine.settings(),
                connector.properties().containsKey(PostgresConnectorHooks.SNAPSHOT_TABLES),
                engine.pgoutput(),
                !connector.properties().containsKey("publication.name"));
    }
}
