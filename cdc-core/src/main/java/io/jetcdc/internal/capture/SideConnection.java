package io.jetcdc.internal.capture;

import io.jetcdc.internal.spi.ConnectionLostException;
import io.jetcdc.internal.spi.Database;
import io.jetcdc.internal.spi.Reconnects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A connection beside a source's own, for a thread that may block. It opens when first used, and again when lost. */
public final class SideConnection implements AutoCloseable {
    private final SqlCapture<?> capture;
    private final Reconnects reconnects;
    private @Nullable Database<?> database;

    public SideConnection(SqlCapture<?> capture, Reconnects reconnects) {
        this.capture = capture;
        this.reconnects = reconnects;
    }

    /** Returns the connection, with one attempt to open it. */
    public Database<?> get() {
        if (database == null) {
            database = capture.open();
        }
        return database;
    }

    /** Runs work that is safe to repeat until it ends without losing the connection. */
    public <T extends @Nullable Object> T retry(Function<Database<?>, T> work) {
        while (true) {
            try {
                T result = work.apply(get());
                reconnects.succeeded();
                return result;
            } catch (ConnectionLostException e) {
                close();
                LockSupport.parkNanos(reconnects.pauseAfter(e).toNanos());
                if (Thread.currentThread().isInterrupted()) {
                    throw new CancellationException("Interrupted while waiting for the database");
                }
            }
        }
    }

    @Override
    public void close() {
        if (database != null) {
            database.close();
            database = null;
        }
    }
}
