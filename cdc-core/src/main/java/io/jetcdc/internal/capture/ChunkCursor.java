package io.jetcdc.internal.capture;

import io.jetcdc.internal.model.row.Rows;
import io.jetcdc.internal.model.row.TableSchema;
import io.jetcdc.internal.spi.TableView;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads a range of one view a chunk at a time, each behind the last. It serves the snapshot, refresh and verify. */
public final class ChunkCursor {
    private final TableView<?> view;
    private final TableSchema schema;
    private final boolean ordered;
    private final @Nullable Object @Nullable [] after;
    private final @Nullable Object @Nullable [] upTo;
    private @Nullable Object @Nullable [] lastRow;
    private long rows;

    /** Takes the key to start after and the last one to include, or null for the table's ends. */
    public ChunkCursor(TableView<?> view, @Nullable Object @Nullable [] after, @Nullable Object @Nullable [] upTo) {
        this.view = view;
        this.schema = view.schema();
        this.ordered = view.keyOrder() != null;
        this.after = after;
        this.upTo = upTo;
    }

    /** Reads up to {@code limit} rows, or all of a table with no key order, and tells whether more may follow. */
    public boolean read(int limit, Consumer<@Nullable Object[]> consumer) {
        long before = rows;
        view.read(position(), upTo, limit, row -> {
            lastRow = row;
            rows++;
            consumer.accept(row);
        });
        return ordered && rows - before == limit && !Rows.sameValue(position(), upTo);
    }

    /** Returns the key to go on after, which includes the row that the consumer has in hand. */
    public @Nullable Object @Nullable [] position() {
        return lastRow == null || !ordered ? after : schema.keyOf(lastRow);
    }

    public long rows() {
        return rows;
    }
}
