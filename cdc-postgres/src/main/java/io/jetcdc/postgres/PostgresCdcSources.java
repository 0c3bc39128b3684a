package io.jetcdc.postgres;

import static io.jetcdc.internal.spi.properties.CustomProperties.parseBoolean;

import com.hazelcast.jet.pipeline.StreamSource;
import io.jetcdc.ChangeRecord;
import io.jetcdc.Engine;
import io.jetcdc.SqlSourceBuilder;
import io.jetcdc.StartMode;
import io.jetcdc.internal.CdcSources;
import io.jetcdc.internal.spi.Flag;
import io.jetcdc.internal.spi.SqlSettings;
import io.jetcdc.internal.spi.options.Require;
import io.jetcdc.internal.spi.options.SourceOptions;
import io.jetcdc.internal.spi.options.SqlOptions;
import io.jetcdc.internal.spi.properties.CustomProperties;
import io.jetcdc.postgres.internal.PostgresConnectorHooks;
import io.jetcdc.postgres.internal.PostgresDialect;
import io.jetcdc.postgres.internal.connection.DriverSettings;
import io.jetcdc.postgres.internal.connection.ObjectNames;
import io.jetcdc.postgres.internal.connection.PostgresSettings;
import io.jetcdc.postgres.internal.position.Lsn;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Sources of the changes of a PostgreSQL database, version 14 or later, with {@code wal_level = logical}.
 *
 * <p>A source keeps a replication slot and a publication on the server. The slot holds the server's log for as long as
 * it exists, also when no job reads it: {@link #dropServerObjects} removes both.
 */
public final class PostgresCdcSources {
    private static final int DEFAULT_PORT = 5432;

    private PostgresCdcSources() {}

    /** Starts a source. Its name, with the database's, also names its slot and its publication. */
    public static Builder postgres(String name) {
        return new Builder(new SqlOptions(new SourceOptions(name, "schema"), DEFAULT_PORT));
    }

    /**
     * Drops the slot and the publication that a source created, after its job has ended. Supplied
     * ones stay. The source may be built anew with the same settings. Saved state of the job is of no use afterwards.
     *
     * @throws io.jetcdc.CdcException if the server cannot be reached, or the slot is still being read
     */
    public static void dropServerObjects(StreamSource<ChangeRecord> source) {
        CdcSources.captureOf(source).dropServerObjects();
    }

    /** When existing rows are read; {@link StartMode} says the same for every database. */
    public enum PostgresSnapshotMode {
        /** At every start and restart. For {@link Engine#DEBEZIUM} only. */
        ALWAYS,
        /** When the job has no saved state. */
        INITIAL,
        /** Never. */
        NEVER,
        /** Once, with no changes afterwards. */
        INITIAL_ONLY
    }

    /** The settings of a PostgreSQL source. The address, the user, the password and the database are required. */
    public static final class Builder extends SqlSourceBuilder<Builder> {
        private static final String PLUG_IN = "pgoutput";
        private static final List<String> SSL_MODES =
                List.of("disable", "allow", "prefer", "require", "verify-ca", "verify-full");

        private final SqlOptions options;
        private final Map<String, String> tls = new HashMap<>();
        private @Nullable String database;
        private @Nullable String slot;
        private @Nullable String publication;
        private @Nullable Boolean failover;
        private boolean createsPublication = true;
        private long commitPeriod;
        private String plugIn = PLUG_IN;
        private String applicationLabel = "";
        private boolean dropOnStop;
        private boolean alwaysSnapshot;
        private @Nullable Class<?> snapshotter;

        private Builder(SqlOptions options) {
            super(options);
            this.options = options;
        }

        /** Sets the database to capture. Required. */
        public Builder setDatabaseName(String name) {
            database = Require.text("The database name", name);
            return this;
        }

        /** Captures only the schemas that match. */
        public Builder setSchemaIncludeList(String... patterns) {
            options.source.schemas.include(patterns);
            return this;
        }

        /** Captures all schemas but those that match, and the system's. */
        public Builder setSchemaExcludeList(String... patterns) {
            options.source.schemas.exclude(patterns);
            return this;
        }

        /** The older name of {@link #setSchemaIncludeList}. */
        public Builder setSchemaWhitelist(String... patterns) {
            return setSchemaIncludeList(patterns);
        }

        /** The older name of {@link #setSchemaExcludeList}. */
        public Builder setSchemaBlacklist(String... patterns) {
            return setSchemaExcludeList(patterns);
        }

        /** The older form of {@link #setStartMode}. */
        public Builder setSnapshotMode(PostgresSnapshotMode mode) {
            alwaysSnapshot = mode == PostgresSnapshotMode.ALWAYS;
            return setStartMode(
                    switch (mode) {
                        case ALWAYS, INITIAL -> StartMode.SNAPSHOT_THEN_STREAM;
                        case NEVER -> StartMode.STREAM_ONLY;
                        case INITIAL_ONLY -> StartMode.SNAPSHOT_ONLY;
                    });
        }

        /** Sets a class that decides about snapshots. For {@link Engine#DEBEZIUM} only. */
        public Builder setCustomSnapshotter(Class<?> snapshotterClass) {
            snapshotter = Objects.requireNonNull(snapshotterClass, "snapshotterClass");
            return this;
        }

        /** Sets the slot's plug-in. The default, and the only one of the direct engine, is {@code pgoutput}. */
        public Builder setLogicalDecodingPlugIn(String plugIn) {
            this.plugIn = Require.text("The plug-in", plugIn);
            return this;
        }

        /** Sets the slot, which is created unless it exists. The default is {@code jet_cdc_<source>_<database>}. */
        public Builder setReplicationSlotName(String name) {
            slot = ObjectNames.requireSlot(name);
            return this;
        }

        /**
         * Sets whether the slot is dropped whenever the source stops. For {@link Engine#DEBEZIUM} only: a source cannot
         * tell the end of its job from a restart, which would lose changes. Use {@link #dropServerObjects}.
         */
        public Builder setReplicationSlotDropOnStop(boolean drop) {
            dropOnStop = drop;
            return this;
        }

        /** Sets whether a slot that the source creates is copied to standbys. By default it is, from version 17. */
        public Builder setFailoverSlot(boolean failover) {
            this.failover = failover;
            return this;
        }

        /**
         * Sets the publication, by default named like the default slot. If it does not exist, the source creates it and
         * keeps it to the captured tables. One that someone else created is checked and never changed.
         */
        public Builder setPublicationName(String name) {
            publication = ObjectNames.requirePublication(name);
            return this;
        }

        /** Sets the least time in milliseconds between two advances of the slot. By default it follows each checkpoint. */
        public Builder setCommitPeriod(long milliseconds) {
            commitPeriod = Require.range("The commit period", milliseconds, 0, Integer.MAX_VALUE);
            return this;
        }

        /** Sets the use of TLS: disable, allow, prefer (the default), require, verify-ca or verify-full. */
        public Builder setSslMode(String mode) {
            if (!SSL_MODES.contains(mode)) {
                throw new IllegalArgumentException("The SSL mode must be one of " + SSL_MODES + ", not '" + mode + "'");
            }
            return tls("sslmode", mode);
        }

        /** Sets the path, on every member, of the client's certificate. */
        public Builder setSslCertificateFile(String file) {
            return tls("sslcert", Require.text("The certificate file", file));
        }

        /** Sets the path, on every member, of the client's key: PKCS#8 as DER or PEM, or a PKCS#12 store. */
        public Builder setSslKeyFile(String file) {
            return tls("sslkey", Require.text("The key file", file));
        }

        /** Sets the password of the client's key. */
        public Builder setSslKeyFilePassword(String password) {
            return tls("sslpassword", Objects.requireNonNull(password, "password"));
        }

        /**
         * Sets the path, on every member, of the certificates that the server's is checked against. With it, the modes
         * {@code allow}, {@code prefer} and {@code require} count as {@code verify-ca}.
         */
        public Builder setSslRootCertificateFile(String file) {
            return tls("sslrootcert", Require.text("The root certificate file", file));
        }

        @Override
        public StreamSource<ChangeRecord> build() {
            CustomProperties.apply(this, options, this::applyProperty);
            SqlSettings sql = options.settings();
            if (database == null) {
                throw new IllegalStateException("The source is missing required settings. Call: setDatabaseName");
            }
            if (sql.is(Flag.STATEMENTS)) {
                throw new IllegalStateException("PostgreSQL does not log statements: remove setIncludeStatements");
            }
            String name = ObjectNames.defaultFor(sql.source().name(), database);
            PostgresSettings settings = new PostgresSettings(
                    sql,
                    database,
                    slot == null ? name : slot,
                    publication == null ? name : publication,
                    createsPublication,
                    verifiedTls(),
                    failover,
                    commitPeriod,
                    ObjectNames.newApplicationName(applicationLabel),
                    false);
            if (options.engine == Engine.DEBEZIUM) {
                var extras = new PostgresConnectorHooks.Extras(plugIn, dropOnStop, alwaysSnapshot, snapshotter);
                return CdcSources.of(
                        sql.source().name(),
                        PostgresConnectorHooks.capture(settings, extras, options.customProperties));
            }
            checkDirect(sql);
            return CdcSources.of(sql, PostgresDialect.of(settings));
        }

        private boolean applyProperty(String key, String value) {
            switch (key) {
                case "database.dbname" -> setDatabaseName(value);
                case "database.sslmode" -> setSslMode(value);
                case "schema.include.list", "schema.whitelist" -> setSchemaIncludeList(value);
                case "schema.exclude.list", "schema.blacklist" -> setSchemaExcludeList(value);
                case "plugin.name" -> setLogicalDecodingPlugIn(value);
                case "application.name" -> applicationLabel = value;
                case "slot.name" -> setReplicationSlotName(value);
                case "slot.drop.on.stop" -> setReplicationSlotDropOnStop(parseBoolean(key, value));
                case "slot.failover" -> setFailoverSlot(parseBoolean(key, value));
                case "publication.name" -> setPublicationName(value);
                case "publication.autocreate.mode" -> {
                    createsPublication = !value.equals("disabled");
                    return !createsPublication || value.equals("filtered");
                }
                case "publish.via.partition.root" -> {
                    return parseBoolean(key, value);
                }
                default -> {
                    String driverKey = CustomProperties.driverKey(key);
                    if (driverKey == null) {
                        return false;
                    }
                    options.driverProperties.put(driverKey, value);
                }
            }
            return true;
        }

        /** The driver would ignore a root certificate in the modes that do not verify. */
        private Map<String, String> verifiedTls() {
            Map<String, String> all = new HashMap<>(tls);
            if ((tls.containsKey("sslrootcert") || options.driverProperties.containsKey("sslrootcert"))
                    && List.of("allow", "prefer", "require").contains(tls.getOrDefault("sslmode", "prefer"))) {
                all.put("sslmode", "verify-ca");
            }
            return Map.copyOf(all);
        }

        private Builder tls(String property, String value) {
            tls.put(property, value);
            return this;
        }

        private void checkDirect(SqlSettings sql) {
            refuse(!plugIn.equals(PLUG_IN), "the plug-in " + plugIn, "Use pgoutput, which every server has");
            refuse(snapshotter != null, "setCustomSnapshotter", "Use setStartMode");
            refuse(alwaysSnapshot, "PostgresSnapshotMode.ALWAYS", "A restart loses nothing, so use INITIAL");
            refuse(
                    dropOnStop,
                    "setReplicationSlotDropOnStop(true), which would lose changes at every restart",
                    "Call PostgresCdcSources.dropServerObjects when the job has ended");
            if (sql.startPosition() != null) {
                Lsn.parse(sql.startPosition());
            }
            DriverSettings.check(sql.login().driverProperties());
        }

        private static void refuse(boolean used, String setting, String instead) {
            if (used) {
                throw new IllegalStateException("The direct engine does not support " + setting + ". " + instead
                        + ", or use setEngine(Engine.DEBEZIUM)");
            }
        }
    }
}
