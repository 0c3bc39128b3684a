package io.jetcdc.internal.capture;

import io.jetcdc.internal.spi.CaptureContext;
import io.jetcdc.internal.spi.ConnectionLostException;
import io.jetcdc.internal.spi.Database;
import io.jetcdc.internal.spi.Dialect;
import io.jetcdc.internal.spi.Reconnects;
import io.jetcdc.internal.spi.SqlSettings;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A processor's connections to the database, replaced whenever they are lost. */
final class ReconnectingDatabase<P> implements AutoCloseable {
    private final Dialect<P> dialect;
    private final CaptureContext<?> context;
    private final Reconnects reconnects;
    private volatile @Nullable Database<P> database;
    private long losses;

    ReconnectingDatabase(SqlSettings settings, Dialect<P> dialect, CaptureContext<?> context) {
        this.dialect = dialect;
        this.context = context;
        this.reconnects = new Reconnects(settings.source().reconnect(), context);
        context.onCancel(() -> {
            Database<P> current = database;
            if (current != null) {
                current.abort();
            }
        });
    }

    /** Runs work that is safe to repeat until it ends without losing the connection. */
    <T> T get(Function<Database<P>, T> work) {
        return reconnects.retry(() -> {
            try {
                Database<P> current = database;
                if (current == null) {
                    current = dialect.open(context.logger());
                    database = current;
                }
                context.checkCancelled();
                T result = work.apply(current);
                context.heard();
                return result;
            } catch (ConnectionLostException e) {
                close();
                losses++;
                throw e;
            }
        });
    }

    void run(Consumer<Database<P>> work) {
        get(current -> {
            work.accept(current);
            return true;
        });
    }

    /** Notes that the server has answered, in the middle of long work. */
    void reached() {
        reconnects.succeeded();
    }

    long losses() {
        return losses;
    }

    @Override
    public void close() {
        Database<P> current = database;
        if (current != null) {
            current.close();
            database = null;
        }
    }
}
