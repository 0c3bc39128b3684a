package io.jetcdc.internal.spi;

import io.jetcdc.internal.model.row.TableSchema;
import java.time.Duration;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One table as of one {@link ViewPoint}. A key is the values of the key's columns, as they stand in a row. */
public interface TableView<P> extends AutoCloseable {

    /** After so long without progress the server itself ends a view, so that a frozen member holds no lock. */
    Duration IDLE_LIMIT = Duration.ofSeconds(3);

    TableSchema schema();

    ViewPoint<P> point();

    /**
     * Returns a text that describes how the key is ordered (its types and collations) well enough for
     * {@link Database#compareKeys} to need nothing else, and that changes when the key does.
     *
     * @return null if the table has no key, or none that can bound a query exactly; it is then read in one piece
     */
    @Nullable
    String keyOrder();

    /** Returns the {@code n}th key, from 1, after {@code after} or from the start, or null if there are fewer. */
    @Nullable
    Object @Nullable [] nthKey(@Nullable Object @Nullable [] after, long n);

    /**
     * Streams rows in key order, holding few in memory at once however large they are. The consumer may block for long,
     * or throw, after which the view is only closed. Without a key order, it streams the whole table and ignores the
     * other arguments.
     *
     * @param after the key to start after, or null
     * @param upTo the last key to include, or null
     * @param limit the most rows to read
     */
    void read(
            @Nullable Object @Nullable [] after,
            @Nullable Object @Nullable [] upTo,
            int limit,
            Consumer<@Nullable Object[]> rows);

    /** Tells whether the view must end because DDL wants its table, and behind that the application's writes. */
    default boolean isInTheWay() {
        return false;
    }

    /** Ends the view. Never throws, and does not read what is left of an abandoned query. */
    @Override
    void close();
}
