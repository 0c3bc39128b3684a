package io.jetcdc.internal.capture;

import io.jetcdc.internal.model.row.Rows;
import io.jetcdc.internal.spi.Database;
import io.jetcdc.internal.spi.TableView;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Answers {@link ChunkRequest}s over one processor's connections. It gives up its view as soon as they pause. */
final class ChunkReader<P> {
    /** A chunk is cut short here, which only rows far larger than those before them lead to. */
    private static final long MAX_BYTES = 4 << 20;

    private static final long VIEW_IDLE_NANOS = TimeUnit.MILLISECONDS.toNanos(200);
    private static final long CONNECTION_IDLE_NANOS = TimeUnit.SECONDS.toNanos(3);

    private final ReconnectingDatabase<P> connection;
    private @Nullable TableView<P> view;
    private long window;
    private long openedAt;
    private long usedAt = System.nanoTime() - CONNECTION_IDLE_NANOS;
    private long bytes;

    ChunkReader(ReconnectingDatabase<P> connection) {
        this.connection = connection;
        connection.reached();
    }

    Chunk read(ChunkRequest<P> request) {
        Chunk chunk = connection.get(database -> {
            try {
                return read(database, request);
            } catch (RuntimeException e) {
                // The connection closes it with the connection.
                view = null;
                throw e;
            }
        });
        usedAt = System.nanoTime();
        return chunk;
    }

    /** Gives up what has been idle for long enough. */
    void rest() {
        long idle = System.nanoTime() - usedAt;
        if (idle > VIEW_IDLE_NANOS) {
            closeView();
        }
        if (idle > CONNECTION_IDLE_NANOS) {
            connection.close();
        }
    }

    private Chunk read(Database<P> database, ChunkRequest<P> request) {
        if (view == null || window != request.window() || System.nanoTime() - openedAt > ShortViews.MAX_AGE_NANOS) {
            closeView();
            openedAt = System.nanoTime();
            view = database.openLooseView(request.table(), request.known());
            window = request.window();
        }
        TableView<P> open = view;
        if (open == null) {
            return new Chunk(null, null, database.now().text(), List.of(), 0, false);
        }
        List<@Nullable Object[]> rows = new ArrayList<>();
        bytes = 0;
        boolean readable =
                request.rows() > 0 && open.keyOrder() != null && Objects.equals(open.keyOrder(), request.keyOrder());
        boolean more = readable && (request.bounds() > 0 ? sample(open, request, rows) : collect(open, request, rows));
        return new Chunk(open.schema(), open.keyOrder(), open.point().text(), rows, bytes, more);
    }

    private static boolean sample(TableView<?> view, ChunkRequest<?> request, List<@Nullable Object[]> keys) {
        @Nullable Object[] key = request.after();
        while (keys.size() < request.bounds()) {
            key = view.nthKey(key, request.rows());
            if (key == null) {
                return false;
            }
            keys.add(key);
        }
        return true;
    }

    private boolean collect(TableView<P> view, ChunkRequest<P> request, List<@Nullable Object[]> rows) {
        ChunkCursor cursor = new ChunkCursor(view, request.after(), request.upTo());
        boolean more = cursor.read(request.rows(), row -> {
            if (bytes < MAX_BYTES) {
                bytes += Rows.heapBytes(row);
                rows.add(row);
            }
        });
        return more || rows.size() < cursor.rows();
    }

    private void closeView() {
        if (view != null) {
            view.close();
            view = null;
        }
    }
}
