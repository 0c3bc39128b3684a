package io.jetcdc.mysql;

import static io.jetcdc.internal.spi.properties.CustomProperties.parseBoolean;
import static io.jetcdc.internal.spi.properties.CustomProperties.parseInt;

import com.hazelcast.jet.pipeline.StreamSource;
import io.jetcdc.ChangeRecord;
import io.jetcdc.Engine;
import io.jetcdc.SqlSourceBuilder;
import io.jetcdc.internal.CdcSources;
import io.jetcdc.internal.spi.Flag;
import io.jetcdc.internal.spi.SqlSettings;
import io.jetcdc.internal.spi.options.Require;
import io.jetcdc.internal.spi.options.SourceOptions;
import io.jetcdc.internal.spi.options.SqlOptions;
import io.jetcdc.internal.spi.properties.CustomProperties;
import io.jetcdc.mysql.internal.MySqlConnectorHooks;
import io.jetcdc.mysql.internal.MySqlDialect;
import io.jetcdc.mysql.internal.MySqlSettings;
import io.jetcdc.mysql.internal.position.StartPosition;
import io.jetcdc.mysql.internal.schema.MappingTable;
import io.jetcdc.mysql.internal.wire.MySqlTls;
import java.time.Duration;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Sources of the changes in a MySQL or MariaDB database. */
public final class MySqlCdcSources {
    private static final int DEFAULT_PORT = 3306;

    private MySqlCdcSources() {}

    /**
     * Starts a source that delivers the existing rows of the captured tables and then follows the binlog.
     *
     * @param name names the source in the job's graph, logs and metrics
     */
    public static Builder mysql(String name) {
        return new Builder(new SqlOptions(new SourceOptions(name, "database"), DEFAULT_PORT));
    }

    /** The settings of a MySQL or MariaDB source. The address, the user and the password are required. */
    public static final class Builder extends SqlSourceBuilder<Builder> {
        private static final long MAX_SERVER_ID = 0xFFFFFFFFL;
        private static final Map<String, String> MARIADB_SSL_MODES =
                Map.of("disable", "disabled", "trust", "required", "verify_full", "verify_identity");

        private final SqlOptions options;
        private @Nullable String clusterName;
        private @Nullable Long serverId;
        private MySqlTls.Mode sslMode = MySqlTls.Mode.PREFERRED;
        private @Nullable String keyStore;
        private @Nullable String keyStorePassword;
        private @Nullable String trustStore;
        private @Nullable String trustStorePassword;
        private boolean keyRetrieval = true;
        private @Nullable MappingTable mapping;

        private Builder(SqlOptions options) {
            super(options);
            this.options = options;
        }

        /** Sets Debezium's logical name for the server. Optional, and without effect on the direct engine. */
        public Builder setClusterName(String name) {
            clusterName = Require.text("The cluster name", name);
            return this;
        }

        /** Sets the server id under which the binlog is read. By default each connection takes a random one. */
        public Builder setDatabaseClientId(int id) {
            return serverId(id);
        }

        /**
         * Sets whether {@link ChangeRecord#transactionId()} is the server's XID, as in Maxwell's format, in place of the GTID
         * or the position. The XID is logged last, so a transaction is read whole before its first row is delivered. A
         * transaction without one, such as a TRUNCATE, keeps its other id. The default is false.
         */
        public Builder setUseXids(boolean xids) {
            options.set(Flag.XIDS, xids);
            return this;
        }

        /** Captures only the databases that match. The server's own databases are never captured. */
        public Builder setDatabaseIncludeList(String... patterns) {
            options.source.schemas.include(patterns);
            return this;
        }

        /** Captures all databases but those that match. */
        public Builder setDatabaseExcludeList(String... patterns) {
            options.source.schemas.exclude(patterns);
            return this;
        }

        /** The older name of {@link #setDatabaseIncludeList}. */
        public Builder setDatabaseWhitelist(String... patterns) {
            return setDatabaseIncludeList(patterns);
        }

        /** The older name of {@link #setDatabaseExcludeList}. */
        public Builder setDatabaseBlacklist(String... patterns) {
            return setDatabaseExcludeList(patterns);
        }

        /**
         * Sets how connections use TLS: {@code disabled}, {@code preferred} (the default), {@code required},
         * {@code verify_ca} or {@code verify_identity}. Only the last two check who the server is.
         */
        public Builder setSslMode(String mode) {
            String given =
                    Require.text("The SSL mode", mode).strip().replace('-', '_').toLowerCase(Locale.ROOT);
            String name = MARIADB_SSL_MODES.getOrDefault(given, given);
            sslMode = Arrays.stream(MySqlTls.Mode.values())
                    .filter(known -> known.name().equalsIgnoreCase(name))
                    .findFirst()
                    .orElseThrow(() -> new IllegalArgumentException("The SSL mode must be disabled, preferred,"
                            + " required, verify_ca or verify_identity, not '" + mode + "'"));
            return this;
        }

        /** Sets the PKCS12 or JKS file, on each member, with the client's certificate and key. */
        public Builder setSslKeystoreFile(String file) {
            keyStore = Require.text("The key store's file", file);
            return this;
        }

        /** Sets the password of the key store and its key. */
        public Builder setSslKeystorePassword(String password) {
            keyStorePassword = Objects.requireNonNull(password, "password");
            return this;
        }

        /**
         * Sets the PKCS12 or JKS file, on each member, with the trusted authorities. The default is the JVM's. With one,
         * the modes {@code preferred} and {@code required} count as {@code verify_ca}.
         */
        public Builder setSslTruststoreFile(String file) {
            trustStore = Require.text("The trust store's file", file);
            return this;
        }

        /** Sets the password of the trust store. */
        public Builder setSslTruststorePassword(String password) {
            trustStorePassword = Objects.requireNonNull(password, "password");
            return this;
        }

        /**
         * Takes {@link ChangeRecord#requestId()} from a table that the application already writes, on MySQL only. Each
         * row there gives its request to all later changes of its thread, until the thread's next row or a restart of
         * the server. The table itself is not captured. New applications are better served by
         * {@link io.jetcdc.RequestContext}, whose tags need no setting and end with their transaction.
         *
         * @param table as {@code database.table}
         * @param threadIdColumn the column that holds {@code CONNECTION_ID()}
         */
        public Builder setRequestMappingTable(String table, String threadIdColumn, String requestIdColumn) {
            String[] names = Require.text("The request mapping table", table).split("\\.", 2);
            if (names.length < 2 || names[0].isEmpty() || names[1].isEmpty()) {
                throw new IllegalArgumentException(
                        "The request mapping table must be given as database.table, not '" + table + "'");
            }
            mapping = new MappingTable(
                    names[0],
                    names[1],
                    Require.text("The thread id's column", threadIdColumn),
                    Require.text("The request id's column", requestIdColumn));
            return this;
        }

        @Override
        public StreamSource<ChangeRecord> build() {
            CustomProperties.apply(this, options, this::applyProperty);
            SqlSettings sql = options.settings();
            MySqlSettings settings = new MySqlSettings(sql, tls(), serverId, mapping);
            if (options.engine == Engine.DEBEZIUM) {
                return CdcSources.of(
                        sql.source().name(),
                        MySqlConnectorHooks.capture(settings, clusterName, options.customProperties));
            }
            if (sql.startPosition() != null) {
                StartPosition.parse(sql.startPosition());
            }
            return CdcSources.of(sql, new MySqlDialect(settings));
        }

        private MySqlTls tls() {
            if ((keyStore == null && keyStorePassword != null) || (trustStore == null && trustStorePassword != null)) {
                throw new IllegalStateException(
                        "A store's password is set without its file: call setSslKeystoreFile or setSslTruststoreFile");
            }
            boolean unverified = sslMode == MySqlTls.Mode.PREFERRED || sslMode == MySqlTls.Mode.REQUIRED;
            return new MySqlTls(
                    trustStore != null && unverified ? MySqlTls.Mode.VERIFY_CA : sslMode,
                    keyStore,
                    keyStorePassword,
                    trustStore,
                    trustStorePassword,
                    keyRetrieval);
        }

        private Builder serverId(long id) {
            serverId = Require.range("The database client id", id, 1, MAX_SERVER_ID);
            return this;
        }

        private boolean applyProperty(String key, String value) {
            switch (key) {
                case "database.include.list", "database.whitelist" -> setDatabaseIncludeList(value);
                case "database.exclude.list", "database.blacklist" -> setDatabaseExcludeList(value);
                case "database.server.name", "topic.prefix" -> setClusterName(value);
                case "database.server.id" ->
                    serverId(value.strip().matches("\\d{10}") ? Long.parseLong(value.strip()) : parseInt(key, value));
                case "database.ssl.mode" -> setSslMode(value);
                case "database.ssl.keystore" -> setSslKeystoreFile(value);
                case "database.ssl.keystore.password" -> setSslKeystorePassword(value);
                case "database.ssl.truststore" -> setSslTruststoreFile(value);
                case "database.ssl.truststore.password" -> setSslTruststorePassword(value);
                case "connect.timeout.ms" -> setConnectionTimeout(Duration.ofMillis(parseInt(key, value)));
                default -> {
                    String driverKey = CustomProperties.driverKey(key);
                    return driverKey != null && applyDriverProperty(driverKey, key, value);
                }
            }
            return true;
        }

        /** The direct engine has its own client, which honours these of Connector/J's properties. */
        private boolean applyDriverProperty(String driverKey, String key, String value) {
            switch (driverKey) {
                case "allowPublicKeyRetrieval" -> keyRetrieval = parseBoolean(key, value);
                case "sslMode" -> setSslMode(value);
                case "useSSL" -> {
                    if (!parseBoolean(key, value)) {
                        sslMode = MySqlTls.Mode.DISABLED;
                    }
                }
                case "connectTimeout", "socketTimeout" -> setConnectionTimeout(Duration.ofMillis(parseInt(key, value)));
                case "serverTimezone", "connectionTimeZone", "characterEncoding", "useUnicode" -> {
                    // What these are set to achieve always holds: values depend on no zone and no client encoding.
                }
                default -> {
                    return false;
                }
            }
            return true;
        }
    }
}
