package io.jetcdc.mysql.internal.url;

import io.jetcdc.CdcSourceBuilder;
import io.jetcdc.internal.CdcSources;
import io.jetcdc.internal.spi.connector.ConnectorHooks;
import io.jetcdc.internal.spi.connector.DebeziumSettings;
import io.jetcdc.internal.spi.connector.SqlTranslation;
import io.jetcdc.internal.spi.url.SourceProvider;
import io.jetcdc.internal.spi.url.SourceUrl;
import io.jetcdc.internal.spi.url.UrlSources;
import io.jetcdc.mysql.MySqlCdcSources;
import io.jetcdc.mysql.internal.MySqlConnectorHooks;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** Makes a builder from {@code mysql://user@host:port/database}. Without a database, it captures them all. */
public final class MySqlProvider implements SourceProvider, ConnectorHooks.Provider {
    @Override
    public List<String> schemes() {
        return List.of("mysql", "mariadb");
    }

    @Override
    public CdcSourceBuilder<?> builder(String name, SourceUrl url, String password) {
        MySqlCdcSources.Builder builder = MySqlCdcSources.mysql(name);
        String database = url.database();
        if (database != null) {
            // Patterns ignore case, but a server can have databases that differ in nothing else.
            builder.setDatabaseIncludeList("(?-i)" + Pattern.quote(database));
        }
        Map<String, String> properties = new LinkedHashMap<>();
        url.parameters().forEach((key, value) -> properties.put(propertyOf(key), value));
        return UrlSources.logIn(
                builder, new SourceUrl(url.scheme(), url.user(), url.addresses(), database, properties), password);
    }

    /** A key without a dot is Connector/J's, as in a JDBC URL, or that of MySQL's own clients. */
    private static String propertyOf(String key) {
        return switch (key) {
            case "sslmode", "ssl-mode", "ssl_mode" -> "database.ssl.mode";
            case "charset" -> "database.characterEncoding";
            case UrlSources.CONNECT_TIMEOUT -> key;
            default -> key.contains(".") ? key : "database." + key;
        };
    }

    @Override
    public Set<String> connectors() {
        return Set.of(MySqlConnectorHooks.MYSQL, MySqlConnectorHooks.MARIADB);
    }

    @Override
    public ConnectorHooks hooks(DebeziumSettings connector) {
        var engine = (MySqlConnectorHooks)
                SqlTranslation.hooksOf(MySqlCdcSources.mysql(connector.name()), connector, CdcSources::captureOf);
        return new MySqlConnectorHooks(engine.settings(), false);
    }
}
