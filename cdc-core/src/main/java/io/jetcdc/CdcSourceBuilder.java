package io.jetcdc;

import com.hazelcast.jet.pipeline.StreamSource;
import com.hazelcast.jet.retry.RetryStrategy;
import io.jetcdc.internal.spi.options.SourceOptions;
import java.util.Objects;

/**
 * The settings that every source has. Not for extension outside Jet CDC.
 *
 * <p>Lists hold regular expressions, each matched against a whole name whatever its case. Of an include list and its
 * exclude list, one at most may be set. A setter throws {@link IllegalArgumentException} for a bad value, and
 * {@link #build()} throws {@link IllegalStateException} for a setting that is missing or that contradicts another.
 *
 * @param <B> the builder's own class
 */
public abstract class CdcSourceBuilder<B extends CdcSourceBuilder<B>> {
    private final SourceOptions options;

    /** For Jet CDC's own builders. */
    protected CdcSourceBuilder(SourceOptions options) {
        this.options = options;
    }

    /** Captures only the tables that match, as {@code schema.table}, or {@code database.table} on MySQL. */
    public B setTableIncludeList(String... patterns) {
        options.tables.include(patterns);
        return self();
    }

    /** Captures all tables but those that match. */
    public B setTableExcludeList(String... patterns) {
        options.tables.exclude(patterns);
        return self();
    }

    /** Captures only the key and the columns that match, as {@code schema.table.column}. */
    public B setColumnIncludeList(String... patterns) {
        options.columns.include(patterns);
        return self();
    }

    /** Leaves out the columns that match, unless they belong to the key. */
    public B setColumnExcludeList(String... patterns) {
        options.columns.exclude(patterns);
        return self();
    }

    /** Sets what a job without saved state delivers. The default is {@link StartMode#SNAPSHOT_THEN_STREAM}. */
    public B setStartMode(StartMode mode) {
        options.startMode = Objects.requireNonNull(mode, "mode");
        return self();
    }

    /**
     * Sets how a lost connection is retried. By default it is retried for ever, with pauses that grow from 0.1 to 5
     * seconds, but a server that a new job has never reached fails the job at once.
     */
    public B setReconnectBehavior(RetryStrategy strategy) {
        options.reconnect = Objects.requireNonNull(strategy, "strategy");
        return self();
    }

    /** Sets whether records of {@link Operation#SCHEMA_CHANGE} are delivered. The default is false. */
    public B setIncludeSchemaChanges(boolean include) {
        options.schemaChanges = include;
        return self();
    }

    /** Returns the source. Later changes to this builder do not affect it. */
    public abstract StreamSource<ChangeRecord> build();

    @SuppressWarnings("unchecked")
    final B self() {
        return (B) this;
    }
}
