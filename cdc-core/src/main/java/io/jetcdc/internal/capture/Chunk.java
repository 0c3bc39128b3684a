package io.jetcdc.internal.capture;

import io.jetcdc.internal.model.row.TableSchema;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The answer to a {@link ChunkRequest}.
 *
 * @param schema null if the table does not exist
 * @param point the text of a view point that includes all that the rows show
 * @param rows the rows or the sampled keys, in order
 * @param more whether the requested range may hold more
 */
record Chunk(
        @Nullable TableSchema schema,
        @Nullable String keyOrder,
        String point,
        List<@Nullable Object[]> rows,
        long heapBytes,
        boolean more) {}
