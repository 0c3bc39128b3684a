package io.jetcdc.internal.capture;

import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.internal.spi.Dialect;
import org.jspecify.annotations.Nullable;

/**
 * One query of a refresh, for any reader.
 *
 * @param known a position before the view, {@linkplain Dialect#narrow narrowed} to the table
 * @param window requests with the same number may share a view, which is opened after the first of them was made
 * @param after the key to start after, or null
 * @param upTo the last key to include, or null
 * @param keyOrder the order of those keys; a view with another reads nothing
 * @param rows the most rows to read, or the distance between two bounds; 0 asks only for the table's description
 * @param bounds how many keys to sample in place of reading rows, or 0
 */
@SuppressWarnings("ArrayRecordComponent") // Keys are never changed, and requests are not compared.
record ChunkRequest<P>(
        TableId table,
        P known,
        long window,
        @Nullable Object @Nullable [] after,
        @Nullable Object @Nullable [] upTo,
        @Nullable String keyOrder,
        int rows,
        int bounds) {}
