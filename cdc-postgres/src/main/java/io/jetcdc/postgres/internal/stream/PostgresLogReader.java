package io.jetcdc.postgres.internal.stream;

import io.jetcdc.CdcException;
import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.internal.spi.ConnectionLostException;
import io.jetcdc.internal.spi.LogListener;
import io.jetcdc.internal.spi.LogReader;
import io.jetcdc.internal.spi.PositionLostException;
import io.jetcdc.postgres.internal.catalog.PostgresCatalog;
import io.jetcdc.postgres.internal.connection.PostgresSettings;
import io.jetcdc.postgres.internal.connection.Sessions;
import io.jetcdc.postgres.internal.connection.SqlFailure;
import io.jetcdc.postgres.internal.pgoutput.ChangeDecoder;
import io.jetcdc.postgres.internal.pgoutput.PgOutputMessage;
import io.jetcdc.postgres.internal.position.WalPosition;
import io.jetcdc.postgres.internal.server.PostgresServerInfo;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Reads a slot, answers the server and keeps an eye on the catalog. */
public final class PostgresLogReader implements LogReader<WalPosition> {

    private static final long REPORT_INTERVAL = TimeUnit.MILLISECONDS.toNanos(250);
    private static final long PROGRESS_INTERVAL = TimeUnit.MILLISECONDS.toNanos(2);

    private final PostgresSettings settings;
    private final Sessions sessions;
    private final ReplicationStream stream;
    private final ReadAhead messages = new ReadAhead(this::read);
    private final ChangeDecoder decoder;
    private final CatalogWatch watch;
    private final SynchronousCommits commits;

    private long confirmable;
    private long confirmed;
    private long lastConfirmation = System.nanoTime();
    private long lastReport = System.nanoTime() - REPORT_INTERVAL;
    private long lastProgress = System.nanoTime();
    private boolean progressDue;
    private boolean asked;
    private long askedAt;

    public PostgresLogReader(
            PostgresSettings settings,
            Sessions sessions,
            ReplicationStream stream,
            WalPosition position,
            PostgresCatalog catalog,
            CatalogWatch watch) {
        this.settings = settings;
        this.sessions = sessions;
        this.stream = stream;
        this.watch = watch;
        this.commits = new SynchronousCommits(sessions);
        Rereads rereads = new Rereads(
                sessions, catalog.types(), messages, this::keepAlive, () -> report(System.nanoTime(), true));
        this.decoder = new ChangeDecoder(position, settings.filter(), new ServerLookups(sessions, catalog, rereads));
    }

    @Override
    public boolean poll(LogListener<WalPosition> listener, int waitMillis) {
        // The rest of a transaction is on its way, so a short wait for it makes larger batches at no cost in latency.
        byte[] bytes = messages.next(decoder.inTransaction() ? Math.max(1, waitMillis) : waitMillis);
        long now = System.nanoTime();
        if (bytes != null) {
            handle(new PgOutputMessage(bytes), listener, now);
        }
        if (now - lastReport >= REPORT_INTERVAL) {
            report(now, true);
        }
        if (!decoder.inTransaction()) {
            if (bytes == null) {
                watch.run(decoder, listener, now);
            }
            if (progressDue && now - lastProgress >= PROGRESS_INTERVAL) {
                progressDue = false;
                lastProgress = now;
                listener.progress(decoder.position(), watch.time());
            }
        }
        return bytes != null;
    }

    @Override
    public Map<TableId, String> waiting() {
        return watch.waiting();
    }

    @Override
    public void confirm(WalPosition position) {
        confirmable = position.lsn();
    }

    @Override
    public void keepAlive() {
        long now = System.nanoTime();
        if (now - lastReport >= REPORT_INTERVAL) {
            report(now, false);
        }
    }

    @Override
    public long bytesAfter(WalPosition position) {
        return Math.max(0, PostgresServerInfo.now(sessions.shared()).lsn() - position.lsn());
    }

    @Override
    public void close() {
        try {
            if (confirmable > confirmed) {
                send(commits.limit(confirmable), false);
            }
        } catch (CdcException ignored) {
            // The server keeps a little more log until the next reader confirms it.
        }
        stream.close();
    }

    public WalPosition position() {
        return decoder.position();
    }

    public boolean isOpen() {
        return stream.isOpen();
    }

    private byte @Nullable [] read(int waitMillis) {
        try {
            byte[] message = stream.read(waitMillis);
            if (message != null) {
                asked = false;
            } else if (asked
                    && System.nanoTime() - askedAt > settings.login().timeout().toNanos()) {
                throw new ConnectionLostException(
                        "PostgreSQL at " + settings + " has been silent for "
                                + settings.login().timeout().toMillis() + " ms.",
                        null);
            }
            return message;
        } catch (SqlFailure e) {
            if (e.is(SqlFailure.UNDEFINED_OBJECT, "58P01")) {
                throw new PositionLostException(
                        "The log after " + decoder.position() + " cannot be read. " + e.getMessage(), e);
            }
            throw e;
        }
    }

    private void handle(PgOutputMessage message, LogListener<WalPosition> listener, long now) {
        byte kind = message.int8();
        if (kind == 'k') {
            if (!decoder.inTransaction()) {
                decoder.reached(message.int64());
                progressDue = true;
                watch.run(decoder, listener, now);
            }
        } else if (kind == 'w') {
            message.skip(ReadAhead.DATA_HEADER_BYTES);
            byte change = message.int8();
            if (change == 'B' && !decoder.inTransaction()) {
                // What the catalog showed before this commit comes before this transaction.
                decoder.reached(message.peekInt64());
                stream.lagsBy(message.beginLagMillis());
                progressDue = true;
                watch.run(decoder, listener, now);
            }
            decoder.decode(change, message, listener);
        } else {
            throw PgOutputMessage.damaged("a message is of the unknown kind " + kind);
        }
    }

    @Override
    public void abort() {
        stream.close();
    }

    private void send(long position, boolean askForReply) {
        if (commits.anyReaderCounts()) {
            stream.reportInPassing(decoder.position().lsn(), position > confirmed ? position : 0, askForReply);
        } else {
            stream.report(decoder.position().lsn(), position, askForReply);
        }
        confirmed = position;
    }

    private void report(long now, boolean askForReply) {
        commits.follow(now, confirmable);
        long position = confirmed;
        if (now - lastConfirmation >= TimeUnit.MILLISECONDS.toNanos(settings.confirmMillis())) {
            lastConfirmation = now;
            position = Math.max(confirmed, commits.limit(confirmable));
        }
        lastReport = now;
        send(position, askForReply);
        if (askForReply && !asked) {
            asked = true;
            askedAt = now;
        }
    }
}
