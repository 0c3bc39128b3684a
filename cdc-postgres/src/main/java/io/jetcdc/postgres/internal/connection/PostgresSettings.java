package io.jetcdc.postgres.internal.connection;

import io.jetcdc.StartMode;
import io.jetcdc.internal.spi.Login;
import io.jetcdc.internal.spi.SqlSettings;
import io.jetcdc.internal.spi.TableFilter;
import java.io.Serializable;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The settings of a PostgreSQL source.
 *
 * @param createsPublication whether a missing publication is created
 * @param tls the driver's TLS properties, which the login's own override
 * @param failover whether a slot that we create is a failover slot; null for "if the server has them"
 * @param confirmMillis the least time between two confirmations of a position
 * @param applicationName the same for all connections of one built source, which tells ours from those of others
 */
public record PostgresSettings(
        SqlSettings sql,
        String database,
        String slot,
        String publication,
        boolean createsPublication,
        Map<String, String> tls,
        @Nullable Boolean failover,
        long confirmMillis,
        String applicationName,
        boolean temporary)
        implements Serializable {

    /** Returns these settings with a slot that ends with its connection. */
    public PostgresSettings withTemporarySlot() {
        return new PostgresSettings(
                sql,
                database,
                slot,
                publication,
                createsPublication,
                tls,
                failover,
                confirmMillis,
                applicationName,
                true);
    }

    public PostgresSettings withPublication(String name) {
        return new PostgresSettings(
                sql,
                database,
                slot,
                name,
                createsPublication,
                tls,
                failover,
                confirmMillis,
                applicationName,
                temporary);
    }

    public PostgresSettings with(SqlSettings other, String application) {
        return new PostgresSettings(
                other,
                database,
                slot,
                publication,
                createsPublication,
                tls,
                failover,
                confirmMillis,
                application,
                temporary);
    }

    public Login login() {
        return sql.login();
    }

    public TableFilter filter() {
        return sql.source().filter();
    }

    public boolean streams() {
        return sql.source().startMode() != StartMode.SNAPSHOT_ONLY;
    }

    public boolean snapshots() {
        return sql.source().startMode() != StartMode.STREAM_ONLY;
    }

    public boolean hasDefaultSlot() {
        return slot.equals(ObjectNames.defaultFor(sql.source().name(), database));
    }

    @Override
    public String toString() {
        return login() + "/" + database;
    }
}
