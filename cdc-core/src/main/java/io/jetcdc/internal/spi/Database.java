package io.jetcdc.internal.spi;

import io.jetcdc.internal.model.row.TableId;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One processor's connections to a server, used by one thread. At most one view and one log reader are open at a time;
 * the other methods may be called while they are. After a {@link ConnectionLostException} it is closed and replaced.
 */
public interface Database<P> extends AutoCloseable {

    /** Runs every start check and changes nothing. A refused login is a finding; an unreachable server is thrown. */
    List<Finding> check(boolean resuming);

    /** Returns the tables that the filter keeps and that can be captured now. */
    List<TableId> tables();

    /**
     * Fixes where the log starts, creating what that needs, such as a slot. Every view opened afterwards sees all
     * that is logged before it. Honours the start position or time, and creates nothing for a snapshot-only source.
     *
     * @param afterLoss the old position is gone: replace what is broken and start from now, whatever the settings
     */
    Start<P> begin(boolean afterLoss);

    /**
     * Makes the log carry tables that it did not so far, and returns the position to read on from. Their changes must
     * be delivered from a moment no later than this call's return; earlier ones may be left out, since the tables are
     * read through views afterwards. Safe to repeat.
     */
    P adopt(P position, List<TableId> tables);

    /** Returns a quick estimate of a table's rows, or 0. */
    long estimateRows(TableId table);

    /**
     * Opens a consistent view of one table, which DDL cannot change until it is closed. The application's writes never
     * wait a second for it.
     *
     * @param known a position before the view, which tells the names that excluded columns had there; or null
     * @return null if the table does not exist
     */
    @Nullable
    TableView<P> openView(TableId table, @Nullable P known);

    /**
     * Opens a view that may cost the server less, and whose point answers only {@link ViewPoint#isBehind}: for the rows
     * read so far. It sees at least what an earlier {@link #now} saw.
     */
    default @Nullable TableView<P> openLooseView(TableId table, @Nullable P known) {
        return openView(table, known);
    }

    /** Tells whether an exact view of a table holds up its writers, so that it is best read through loose ones. */
    default boolean blocksWriters(TableId table) {
        return false;
    }

    /** Returns the point that sees everything committed so far. Takes no lock. */
    ViewPoint<P> now();

    /**
     * Tells whether the open log reader has reported what was committed by a {@link System#nanoTime} without being
     * logged, such as a new table. It is asked again until it has.
     */
    default boolean hasReportedUnlogged(long nanoTime) {
        return true;
    }

    /** Compares two keys as the server orders them, given their {@link TableView#keyOrder()}. */
    int compareKeys(String keyOrder, @Nullable Object[] a, @Nullable Object[] b);

    /** Returns how the server compares each of a table's columns of text. One that is missing cannot be compared here. */
    default Map<String, Collation> collations(TableId table) {
        return Map.of();
    }

    /** Returns, for each text, one that is equal to another exactly if the two are equal in a collation of the server. */
    default List<String> weights(Collation collation, List<String> texts) {
        throw new UnsupportedOperationException("The server has no collation " + collation.name());
    }

    /** Starts reading at a position, or throws {@link PositionLostException}; the first poll may throw it instead. */
    LogReader<P> openLog(P position);

    /**
     * Throws {@link PositionLostException} if a view that was read on the way to a position saw transactions that this
     * server lacks, as after the promotion of a replica that lagged.
     */
    default void requireHistoryOf(Collection<ViewPoint<P>> views, P position) {}

    /**
     * Takes back whatever of ours would make the application's writes fail. Called about twice a second, on a handle
     * of its own, while the log is not being read.
     */
    default void protectWriters() {}

    /** Returns a warning for each thing that ended sources have left on the server and that costs it something. */
    default List<Finding> leftovers() {
        return List.of();
    }

    /** Drops what {@link #begin} created. */
    void dropServerObjects();

    /** Breaks all connections at once, also those of views and readers. Called from another thread; never blocks. */
    void abort();

    /** Closes all connections, also those of views and readers, without waiting on a silent server. Never throws. */
    @Override
    void close();

    /** Where the log starts, and a time in epoch milliseconds that is no later than any commit after it. */
    record Start<P>(P position, long time) {}
}
