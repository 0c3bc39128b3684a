package io.jetcdc.testkit.contract;

import io.jetcdc.CdcSourceBuilder;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** One test's empty database, as the contract and fault suites see it. Thread-safe. Closing it drops it. */
public interface Subject extends AutoCloseable {

    /** What not every database can do. The suites expect the rest of all. */
    enum Feature {
        /** Tables of {@link Table.Key#NONE}. */
        KEYLESS_TABLES,
        /** {@link Subject#truncate} is captured. */
        TRUNCATE,
        /** A table made while streaming is captured. */
        NEW_TABLES
    }

    boolean has(Feature feature);

    /** What records give as their database. */
    String database();

    /** What records give as their schema. */
    String schema();

    void create(Table table);

    /** Commits one transaction. After an exception it may or may not have been committed. */
    void commit(List<Write> writes);

    default void commit(Write... writes) {
        commit(List.of(writes));
    }

    /** Makes the writes in a transaction and rolls it back. */
    void rollBack(List<Write> writes);

    /** Returns the truth: the table's rows by id. */
    Map<Long, Row> read(Table table);

    void truncate(Table table);

    /** Adds a nullable integer column with no default. May wait for a snapshot's reader. */
    void addColumn(Table table, String column);

    /**
     * Returns a builder that is ready to capture every table, over the network that this subject can break. Each call
     * gives an independent source.
     *
     * @param chunkRows how many rows one request of the snapshot should read
     * @param timeout after how long a silent connection should count as lost
     */
    CdcSourceBuilder<?> source(int chunkRows, Duration timeout);

    default CdcSourceBuilder<?> source() {
        return source(1_000, Duration.ofSeconds(30));
    }

    /** Closes the sources' connections; new ones work. */
    void disconnect();

    /** Lets nothing pass between sources and database, and closes nothing, until {@link #restoreNetwork}. */
    void stall();

    /** Stalls after so many more bytes have gone to sources. Needed only where the server sends without being asked. */
    default void stallAfter(long bytes) {}

    void restoreNetwork();

    /** Kills the database without warning, and starts it again. */
    void crash();

    /** Kills the primary and puts a replica that has caught up in its place. Nothing is written meanwhile. */
    default void failOver() {
        throw new UnsupportedOperationException("This database has no replica");
    }

    @Override
    void close();
}
