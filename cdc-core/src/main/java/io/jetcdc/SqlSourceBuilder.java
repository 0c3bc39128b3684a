package io.jetcdc;

import com.hazelcast.function.SupplierEx;
import io.jetcdc.internal.runtime.hazelcast.JetInternals;
import io.jetcdc.internal.spi.Flag;
import io.jetcdc.internal.spi.Login;
import io.jetcdc.internal.spi.options.Require;
import io.jetcdc.internal.spi.options.SqlOptions;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;

/**
 * The settings that the MySQL and PostgreSQL sources share. Not for extension outside Jet CDC.
 *
 * @param <B> the builder's own class
 */
public abstract class SqlSourceBuilder<B extends SqlSourceBuilder<B>> extends CdcSourceBuilder<B> {
    private final SqlOptions options;

    /** For Jet CDC's own builders. */
    protected SqlSourceBuilder(SqlOptions options) {
        super(options.source);
        this.options = options;
    }

    /** Sets the server's host name or address. Required. */
    public B setDatabaseAddress(String address) {
        options.host = Require.text("The database address", address);
        return self();
    }

    /** Sets the server's port, if it is not the database's usual one. */
    public B setDatabasePort(int port) {
        options.port = (int) Require.range("The database port", port, 1, 65_535);
        return self();
    }

    /** Sets the user to log in as. Required. */
    public B setDatabaseUser(String user) {
        options.user = Require.text("The database user", user);
        return self();
    }

    /** Sets the user's password, which may be empty. Required. */
    public B setDatabasePassword(String password) {
        options.password = new Login.Fixed(Objects.requireNonNull(password, "password"));
        return self();
    }

    /**
     * Sets where the password comes from, as for a vault or a token that expires. The supplier is called on a member for
     * each new connection, and the job's definition holds the supplier alone. For {@link Engine#DIRECT}.
     */
    public B setDatabasePassword(SupplierEx<String> password) {
        JetInternals.requireSerializable(password, "password");
        options.password = password;
        return self();
    }

    /** Sets how long a server may stay silent before the connection counts as lost: 1 s to 1 h, by default 30 s. */
    public B setConnectionTimeout(Duration timeout) {
        Require.range("The connection timeout in milliseconds", timeout.toMillis(), 1_000, 3_600_000);
        options.timeout = timeout;
        return self();
    }

    /** The older name of {@link #setTableIncludeList}. */
    public B setTableWhitelist(String... patterns) {
        return setTableIncludeList(patterns);
    }

    /** The older name of {@link #setTableExcludeList}. */
    public B setTableBlacklist(String... patterns) {
        return setTableExcludeList(patterns);
    }

    /** The older name of {@link #setColumnExcludeList}. */
    public B setColumnBlacklist(String... patterns) {
        return setColumnExcludeList(patterns);
    }

    /** Sets the engine. The default is {@link Engine#DIRECT}. */
    public B setEngine(Engine engine) {
        options.engine = Objects.requireNonNull(engine, "engine");
        return self();
    }

    /** Starts without a snapshot at a position of the log, such as one from {@link ChangeRecord#position()}. */
    public B setStartPosition(String position) {
        options.startPosition = Require.text("The start position", position).strip();
        return self();
    }

    /** Starts without a snapshot at the first transaction committed at or after a time that the log still holds. */
    public B setStartTime(Instant time) {
        options.startTime = Objects.requireNonNull(time, "time");
        return self();
    }

    /** Sets the most connections that read the snapshot at once, in the whole cluster: 1 to 256, by default 4. */
    public B setSnapshotConnections(int connections) {
        options.snapshotConnections = (int) Require.range("The number of snapshot connections", connections, 1, 256);
        return self();
    }

    /** Sets the most rows that one query of a snapshot or a refresh reads. The default is 100,000. */
    public B setSnapshotChunkSize(int rows) {
        options.chunkSize = (int) Require.range("The snapshot chunk size", rows, 1, Integer.MAX_VALUE);
        return self();
    }

    /** Sets whether {@link ChangeRecord#statement()} is filled, on a database that logs statements. */
    public B setIncludeStatements(boolean include) {
        options.set(Flag.STATEMENTS, include);
        return self();
    }

    /** Sets whether a record of {@link Operation#COMMIT} follows each transaction. The default is false. */
    public B setIncludeTransactionEnds(boolean include) {
        options.set(Flag.TRANSACTION_ENDS, include);
        return self();
    }

    /** Sets whether an update is left out if its old row shows that no captured column changed. The default is false. */
    public B setSkipUnchangedUpdates(boolean skip) {
        options.set(Flag.SKIP_UNCHANGED_UPDATES, skip);
        return self();
    }

    /**
     * Sets whether a position that is gone, as after a purged binlog or a dropped slot, leads to a refresh of every
     * table instead of stopping the job. The changes in the gap are never delivered. The default is false.
     */
    public B setRefreshOnLostPosition(boolean refresh) {
        options.set(Flag.REFRESH_ON_LOST_POSITION, refresh);
        return self();
    }

    /**
     * Sets whether a table is read again after DDL that may have changed its rows. The default is true. Without it the
     * pipeline gets only what the log holds, and its older rows can differ from the table's.
     */
    public B setRefreshOnSchemaChange(boolean refresh) {
        options.set(Flag.REFRESH_ON_SCHEMA_CHANGE, refresh);
        return self();
    }

    /**
     * Sets whether each table of the first snapshot comes between a {@link Operation#SYNC_BEGIN} and a
     * {@link Operation#SYNC_END}, as every later reading does. The default is false.
     */
    public B setIncludeSyncMarkers(boolean include) {
        options.set(Flag.SYNC_MARKERS, include);
        return self();
    }

    /**
     * Sets whether a job starts although some tables cannot be captured yet, as for lack of a key. They wait, as they
     * would under a running job, and are read once they can be. By default the job is refused.
     */
    public B setSkipUnreadyTables(boolean skip) {
        options.set(Flag.SKIP_UNREADY_TABLES, skip);
        return self();
    }

    /** Sets whether every table is refreshed after each reconnect. Implies {@link #setRefreshOnLostPosition}. */
    public B setShouldStateBeResetOnReconnect(boolean reset) {
        options.set(Flag.REFRESH_ON_RECONNECT, reset);
        return self();
    }

    /**
     * Sets a Debezium property, which wins over the setter of the same meaning. The direct engine honours the keys for
     * what it can do and gives {@code database.*} and {@code driver.*} to the JDBC driver; any other key fails at
     * {@link #build()}.
     */
    public B setCustomProperty(String key, String value) {
        options.customProperties.put(Require.text("A property's key", key), Objects.requireNonNull(value, "value"));
        return self();
    }
}
