package io.jetcdc.mysql.internal;

import com.hazelcast.logging.ILogger;
import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.internal.model.row.TableSchema;
import io.jetcdc.internal.spi.ConnectionLostException;
import io.jetcdc.internal.spi.Database;
import io.jetcdc.internal.spi.Flag;
import io.jetcdc.internal.spi.LogListener;
import io.jetcdc.internal.spi.LogReader;
import io.jetcdc.internal.spi.RefreshCause;
import io.jetcdc.internal.spi.SavedState;
import io.jetcdc.internal.spi.Transaction;
import io.jetcdc.internal.spi.connector.ConnectorGuard;
import io.jetcdc.mysql.internal.position.BinlogPosition;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Follows the binlog with the direct engine's reader, only to learn what that would read again or work out. */
final class BinlogGuard implements ConnectorGuard, LogListener<BinlogPosition> {

    private static final long TURN_NANOS = TimeUnit.MILLISECONDS.toNanos(20);
    private static final long RETRY_NANOS = TimeUnit.SECONDS.toNanos(1);

    private static final Pattern CODED_LABEL =
            Pattern.compile("(?is)\\b(enum|set)\\s*\\((?:'(?:[^']|'')*+'|[^')])*?\\b(0[xb]|[xb]')");

    private final MySqlDialect dialect;
    private final ILogger logger;
    private final boolean stops;
    private volatile Database<BinlogPosition> database;
    private @Nullable LogReader<BinlogPosition> log;
    private BinlogPosition position;
    private long retryAt = System.nanoTime();

    /** Throws if the server does not have the log after the saved state. */
    BinlogGuard(MySqlSettings settings, SavedState saved, ILogger logger) {
        // The server ends a connection when another comes with the same id, and Debezium has the user's.
        this.dialect = new MySqlDialect(new MySqlSettings(settings.sql(), settings.tls(), null, null));
        this.logger = logger;
        this.stops = settings.sql().is(Flag.REFRESH_ON_SCHEMA_CHANGE);
        this.database = dialect.open(logger);
        try {
            position = saved == SavedState.NONE ? database.begin(false).position() : dialect.decode(saved.encode());
            log = database.openLog(position);
            log.poll(this, 5);
        } catch (RuntimeException e) {
            database.close();
            throw e;
        }
    }

    @Override
    public void poll() {
        long start = System.nanoTime();
        try {
            if (log == null && start - retryAt >= 0) {
                log = database.openLog(position);
            }
            boolean more = log != null;
            while (more && System.nanoTime() - start < TURN_NANOS) {
                more = Objects.requireNonNull(log).poll(this, 0);
            }
        } catch (ConnectionLostException e) {
            logger.fine("The guard of the binlog reconnects", e);
            database.close();
            database = dialect.open(logger);
            log = null;
            retryAt = System.nanoTime() + RETRY_NANOS;
        }
    }

    @Override
    public SavedState state() {
        BinlogPosition reached = position;
        return () -> dialect.encode(reached);
    }

    @Override
    public void abort() {
        database.abort();
    }

    @Override
    public void close() {
        database.close();
    }

    @Override
    public void needsRefresh(TableId table, RefreshCause cause) {
        if (stops) {
            throw ConnectorGuard.cannotDeliver(table, cause);
        }
    }

    @Override
    public void cascaded(TableSchema schema, @Nullable Object[] before, @Nullable Object @Nullable [] after) {
        needsRefresh(schema.id(), RefreshCause.LOG_GAP);
    }

    @Override
    public void commit(BinlogPosition next) {
        position = next;
    }

    @Override
    public void progress(BinlogPosition next, long time) {
        position = next;
    }

    /** Debezium takes its labels from {@code SHOW CREATE TABLE}, which shows a character above U+FFFF as "?". */
    @Override
    public void insert(TableSchema schema, @Nullable Object[] row) {
        for (int index : labelledColumns(schema)) {
            if (stops
                    && row[index] instanceof String label
                    && label.codePoints().count() != label.length()) {
                throw ConnectorGuard.cannotRead("the label " + label + " of " + schema.id() + "."
                        + schema.columns().get(index).name());
            }
        }
    }

    @Override
    public void update(TableSchema schema, @Nullable Object @Nullable [] before, @Nullable Object[] after) {
        insert(schema, after);
    }

    @Override
    public void schemaChange(@Nullable TableSchema before, @Nullable TableSchema after, @Nullable String ddl) {
        if (stops && after != null && ddl != null && CODED_LABEL.matcher(ddl).find()) {
            throw ConnectorGuard.cannotRead("the labels of " + after.id() + " that are written as bytes");
        }
    }

    // The connector delivers all the rest.

    @Override
    public void begin(Transaction<BinlogPosition> transaction) {}

    @Override
    public void statement(@Nullable String sql) {}

    @Override
    public void request(@Nullable String requestId) {}

    @Override
    public void delete(TableSchema schema, @Nullable Object[] row) {}

    @Override
    public void truncate(TableSchema schema) {}

    private static int[] labelledColumns(TableSchema schema) {
        return schema.derived(
                BinlogGuard.class,
                (table, name) -> IntStream.range(0, table.columns().size())
                        .filter(index -> table.columns().get(index).sqlType().matches("(?s)(enum|set)\\(.*"))
                        .toArray());
    }
}
