package io.jetcdc.postgres.internal;

import com.hazelcast.logging.ILogger;
import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.internal.spi.Database;
import io.jetcdc.internal.spi.Dialect;
import io.jetcdc.internal.spi.SqlSettings;
import io.jetcdc.internal.spi.ViewPoint;
import io.jetcdc.postgres.internal.connection.PostgresSettings;
import io.jetcdc.postgres.internal.position.KnownTable;
import io.jetcdc.postgres.internal.position.PositionFormat;
import io.jetcdc.postgres.internal.position.WalPosition;
import io.jetcdc.postgres.internal.position.XidSnapshot;
import java.util.HashMap;
import java.util.Map;

/** PostgreSQL 14 and later. */
public record PostgresDialect(PostgresSettings settings) implements Dialect<WalPosition> {

    public static Dialect<?> of(PostgresSettings settings) {
        return new PostgresDialect(settings);
    }

    @Override
    public Database<WalPosition> open(ILogger logger) {
        return new PostgresDatabase(settings, logger);
    }

    @Override
    public byte[] encode(WalPosition position) {
        return PositionFormat.encode(position);
    }

    @Override
    public WalPosition decode(byte[] position) {
        return PositionFormat.decode(position);
    }

    @Override
    public WalPosition narrow(WalPosition position, TableId table) {
        // A table that has taken this name brings the exclusions of its former one.
        Map<Integer, KnownTable> needed = new HashMap<>(position.tables());
        needed.values()
                .removeIf(known -> !known.id().equals(table)
                        && known.definition().exclusions().isEmpty());
        return position.withTables(needed);
    }

    @Override
    public ViewPoint<WalPosition> parseViewPoint(String text) {
        return XidSnapshot.parse(text);
    }

    @Override
    public Dialect<WalPosition> temporary() {
        return new PostgresDialect(settings.withTemporarySlot());
    }

    @Override
    public Dialect<WalPosition> with(SqlSettings sql) {
        return new PostgresDialect(settings.with(sql, settings.applicationName()));
    }

    @Override
    public Dialect<WalPosition> canonical() {
        return new PostgresDialect(settings.with(settings.sql(), ""));
    }

    @Override
    public boolean needsGuard() {
        return true;
    }

    @Override
    public String product() {
        return "postgresql";
    }
}
