package io.jetcdc.postgres.internal.connection;

import io.jetcdc.CdcException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.postgresql.Driver;

/** The connections of one processor. It opens a second plain one only while a view has the first. */
public final class Sessions {
    private final PostgresSettings settings;
    private final Deque<PostgresSession> idle = new ArrayDeque<>();
    private final Set<PostgresSession> open = ConcurrentHashMap.newKeySet();
    private final CompletableFuture<Connection> aborted = new CompletableFuture<>();
    private @Nullable PostgresSession slotOwner;

    public Sessions(PostgresSettings settings) {
        this.settings = settings;
    }

    /** Returns a session outside any transaction, for use at once. */
    public PostgresSession shared() {
        idle.removeIf(PostgresSession::isClosed);
        if (idle.isEmpty()) {
            idle.add(connect(false));
        }
        return idle.getFirst();
    }

    /** Returns a session for the caller alone, until it is given back. */
    public PostgresSession take() {
        shared();
        return idle.removeLast();
    }

    /** Closes the sessions that nobody has taken. */
    public void closeIdle() {
        idle.forEach(PostgresSession::close);
    }

    /** Keeps the session that owns a temporary slot for the next call of {@link #replication}. */
    public void keep(PostgresSession replication) {
        slotOwner = replication;
    }

    public void giveBack(PostgresSession session) {

        idle.addLast(session);
    }

    /** Opens a session that speaks the replication protocol. The caller closes it. */
    public PostgresSession replication() {
        PostgresSession kept = slotOwner;
        slotOwner = null;
        return kept == null ? connect(true) : kept;
    }

    /** Waits a moment between two looks at the server. */
    public void pause() {
        try {
            Thread.sleep(50);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw SqlFailure.lost(settings, e);
        }
    }

    public void abort() {
        aborted.completeExceptionally(new SQLException("the source is stopping", "57000"));
        open.forEach(PostgresSession::abort);
    }

    public void close() {
        closeIdle();
        abort();
    }

    static void inBackground(Runnable task) {
        Thread thread = new Thread(task, "jet-cdc-postgres-connection");
        thread.setDaemon(true);
        thread.start();
    }

    // The driver cannot be stopped while it connects, so it does that on a thread that we can walk away from.
    private PostgresSession connect(boolean replication) {
        String url = DriverSettings.url(settings);
        CompletableFuture<Connection> attempt = new CompletableFuture<>();
        if (!aborted.isDone()) {
            inBackground(() -> {
                try {
                    attempt.complete(new Driver().connect(url, DriverSettings.properties(settings, replication)));
                } catch (SQLException | RuntimeException | LinkageError e) {
                    attempt.completeExceptionally(e);
                }
            });
        }
        PostgresSession session;
        try {
            session = new PostgresSession(
                    attempt.applyToEither(aborted, Function.identity()).join(), settings, open::remove);
        } catch (CompletionException e) {
            attempt.thenAccept(PostgresSession::closeQuietly);
            throw e.getCause() instanceof SQLException cause
                    ? SqlFailure.ofConnecting(settings, cause)
                    : e.getCause() instanceof CdcException own ? own : e;
        }
        open.add(session);
        if (aborted.isDone()) {
            session.abort();
        }
        session.execute(DriverSettings.sessionSql(settings, replication));
        return session;
    }
}
