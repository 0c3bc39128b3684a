package io.jetcdc.yugabyte;

import com.hazelcast.jet.pipeline.StreamSource;
import io.jetcdc.CdcSourceBuilder;
import io.jetcdc.ChangeRecord;
import io.jetcdc.StartMode;
import io.jetcdc.internal.CdcSources;
import io.jetcdc.internal.spi.NameFilter;
import io.jetcdc.internal.spi.SourceSettings;
import io.jetcdc.internal.spi.options.Require;
import io.jetcdc.internal.spi.options.SourceOptions;
import io.jetcdc.yugabyte.internal.Settings;
import io.jetcdc.yugabyte.internal.YugabyteCapture;
import io.jetcdc.yugabyte.internal.rpc.Endpoint;
import io.jetcdc.yugabyte.internal.rpc.Network;
import io.jetcdc.yugabyte.internal.rpc.RpcTls;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Sources that capture the YSQL tables of a YugabyteDB database, reading its tablets in parallel on all members. The
 * changes of one key keep their order; different tablets have none between them.
 *
 * <p><b>This source has been tested against a simulator only, and has not yet met a live cluster.</b>
 */
public final class YugabyteCdcSources {
    private YugabyteCdcSources() {}

    /** Starts building a source with the given name. */
    public static Builder yugabyte(String name) {
        return new Builder(new SourceOptions(name, "schema"));
    }

    /** Returns the ids of all streams of a source's database, whoever created them. */
    public static List<String> listStreams(StreamSource<ChangeRecord> source) {
        return captureOf(source).streamIds();
    }

    /**
     * Drops a stream from a source's cluster, once no job will read it again. Does nothing if it is already gone. A
     * source logs the id of the stream that it creates.
     */
    public static void dropStream(StreamSource<ChangeRecord> source, String streamId) {
        captureOf(source).drop(List.of(requireStreamId(streamId)));
    }

    private static YugabyteCapture captureOf(StreamSource<ChangeRecord> source) {
        if (CdcSources.captureOf(source) instanceof YugabyteCapture capture) {
            return capture;
        }
        throw new IllegalArgumentException("The source '" + source.name() + "' is not a YugabyteDB source");
    }

    private static String requireStreamId(@Nullable String id) {
        if (id == null || !id.matches("[0-9a-f]{32}")) {
            throw new IllegalArgumentException("A stream id is 32 hexadecimal digits in lower case, not '" + id + "'");
        }
        return id;
    }

    /** Builds a YugabyteDB source. The master addresses and the database's name are required. */
    public static final class Builder extends CdcSourceBuilder<Builder> {
        private static final int MASTER_PORT = 7100;
        private static final int TABLET_SERVER_PORT = 9100;
        private static final long HOUR_MILLIS = 3_600_000;

        private final SourceOptions options;
        private List<Endpoint> masters = List.of();
        private List<Endpoint> tabletServers = List.of();
        private @Nullable String database;
        private @Nullable String streamId;
        private @Nullable String rootCertificateFile;
        private @Nullable String certificateFile;
        private @Nullable String keyFile;
        private boolean verifyHost = true;
        private boolean partialUpdates;
        private boolean exactOldRows;
        private boolean legacy;
        private boolean noSavepoints;
        private List<Pattern> unpartitioned = List.of();
        private Duration timeout = Duration.ofSeconds(60);
        private Duration pollInterval = Duration.ofMillis(100);
        private int readers = 2;

        private Builder(SourceOptions options) {
            super(options);
            this.options = options;
        }

        /** Sets all masters, as {@code host} or {@code host:port}, singly or with commas. The default port is 7100. */
        public Builder setMasterAddresses(String... addresses) {
            masters = Endpoint.parse(MASTER_PORT, addresses);
            return this;
        }

        /**
         * Sets tablet servers to use in place of those that the masters name, as from outside Docker or Kubernetes. One
         * is enough, since it forwards each call to the tablet's leader. The default port is 9100.
         */
        public Builder setTabletServerAddresses(String... addresses) {
            tabletServers = Endpoint.parse(TABLET_SERVER_PORT, addresses);
            return this;
        }

        /** Sets the YSQL database. */
        public Builder setDatabaseName(String name) {
            database = Require.text("The database's name", name);
            return this;
        }

        /** Captures only the schemas that match. */
        public Builder setSchemaIncludeList(String... patterns) {
            options.schemas.include(patterns);
            return this;
        }

        /** Captures all schemas but those that match. */
        public Builder setSchemaExcludeList(String... patterns) {
            options.schemas.exclude(patterns);
            return this;
        }

        /**
         * Reads an existing stream, which must have explicit checkpoints and no other reader. Without this, a job creates
         * one stream and keeps it through its restarts; see {@link YugabyteCdcSources#dropStream}.
         */
        public Builder setStreamId(String id) {
            streamId = requireStreamId(id);
            return this;
        }

        /**
         * Sets whether an update may hold only the key and the written columns, the others being
         * {@linkplain io.jetcdc.RecordPart#missingColumns() missing}. That is cheaper for the server, but cannot keep a
         * map. If true, the source creates a stream of record type {@code CHANGE}. If false, the default, it creates one
         * of {@code PG_FULL}, and refuses at the start a given stream whose updates are partial.
         */
        public Builder setPartialUpdates(boolean partial) {
            partialUpdates = partial;
            return this;
        }

        /**
         * States that every tablet server runs with {@code cdc_enable_intra_transactional_before_image=true}, which the
         * source cannot see. It then takes rows as they come, and does not remember a transaction's writes to correct
         * them, so transactions of any size stay whole. Without that flag, rows would be wrong. The default is false.
         */
        public Builder setExactOldRows(boolean exact) {
            exactOldRows = exact;
            return this;
        }

        /**
         * Sets whether to read the per-table streams of servers from early 2022. They have no snapshot, and do not tell
         * an insert from an update: every write is an {@link io.jetcdc.Operation#UPDATE} with the written columns and no
         * old row. Needs {@link #setPartialUpdates}. The default is false.
         */
        public Builder setLegacyStreams(boolean legacyStreams) {
            legacy = legacyStreams;
            return this;
        }

        /**
         * States that the application never rolls back to a savepoint, as nested transactions and {@code EXCEPTION}
         * blocks do too. Servers before 2024.2.8 and 2025.2.2 stream such writes as committed, and are refused without
         * this.
         */
        public Builder setNoSavepoints(boolean none) {
            noSavepoints = none;
            return this;
        }

        /**
         * States that the tables which match are not partitioned. The source cannot see that, so it refuses an empty
         * table that has the columns of one which the include list leaves out.
         */
        public Builder setUnpartitionedTables(String... patterns) {
            unpartitioned = NameFilter.compile("The list of unpartitioned tables", patterns);
            return this;
        }

        /** Switches TLS on, trusting the PEM file at this path on each member: the cluster's node-to-node CA. */
        public Builder setSslRootCertificateFile(String file) {
            rootCertificateFile = Require.text("The root certificate file", file);
            return this;
        }

        /** Sets the PEM file of the client's certificate, for servers that ask for one. */
        public Builder setSslCertificateFile(String file) {
            certificateFile = Require.text("The certificate file", file);
            return this;
        }

        /** Sets the PEM file of the client's key, in unencrypted PKCS#8. */
        public Builder setSslKeyFile(String file) {
            keyFile = Require.text("The key file", file);
            return this;
        }

        /** Sets whether a server's certificate must name the host that it is reached by. The default is true. */
        public Builder setSslVerifyHost(boolean verify) {
            verifyHost = verify;
            return this;
        }

        /** Sets how long to wait for a connection or an answer before trying again. The default is 60 seconds. */
        public Builder setConnectionTimeout(Duration time) {
            timeout =
                    Duration.ofMillis(Require.range("The timeout in milliseconds", time.toMillis(), 100, HOUR_MILLIS));
            return this;
        }

        /**
         * Sets the pause after a tablet had no changes. The default is 100 ms. New tables are looked for once in 20 such
         * pauses.
         */
        public Builder setPollInterval(Duration time) {
            pollInterval =
                    Duration.ofMillis(Require.range("The poll interval in milliseconds", time.toMillis(), 1, 60_000));
            return this;
        }

        /** Sets how many tablets each member reads at once. The default is 2. */
        public Builder setReadersPerMember(int count) {
            readers = (int) Require.range("The number of readers", count, 1, 256);
            return this;
        }

        @Override
        public StreamSource<ChangeRecord> build() {
            if (masters.isEmpty() || database == null) {
                throw new IllegalStateException("A YugabyteDB source needs setMasterAddresses and setDatabaseName");
            }
            SourceSettings source = legacy ? legacySettings() : options.settings(StartMode.SNAPSHOT_THEN_STREAM);
            Network network = new Network(masters, tabletServers, tls(), timeout);
            Settings settings = new Settings(
                    source,
                    network,
                    database,
                    streamId,
                    partialUpdates,
                    exactOldRows,
                    legacy,
                    noSavepoints,
                    unpartitioned,
                    pollInterval,
                    readers);
            return CdcSources.of(source.name(), new YugabyteCapture(settings));
        }

        private SourceSettings legacySettings() {
            SourceSettings source = options.settings(StartMode.STREAM_ONLY);
            if (source.startMode() != StartMode.STREAM_ONLY) {
                throw new IllegalStateException("Legacy streams have no snapshot: use StartMode.STREAM_ONLY");
            }
            if (!partialUpdates) {
                throw new IllegalStateException("Legacy streams send only the written columns, and a map cannot be kept"
                        + " from those: that takes a newer server and record type PG_FULL. If the pipeline handles such"
                        + " updates itself, use setPartialUpdates(true)");
            }
            return source;
        }

        private @Nullable RpcTls tls() {
            if ((certificateFile == null) != (keyFile == null)) {
                throw new IllegalStateException("setSslCertificateFile and setSslKeyFile go together: set both");
            }
            if (rootCertificateFile == null && certificateFile != null) {
                throw new IllegalStateException("A client certificate needs TLS: add setSslRootCertificateFile");
            }
            return rootCertificateFile == null
                    ? null
                    : new RpcTls(rootCertificateFile, certificateFile, keyFile, verifyHost);
        }
    }
}
