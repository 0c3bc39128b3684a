package io.jetcdc.mysql.internal;

import io.jetcdc.internal.spi.SqlSettings;
import io.jetcdc.mysql.internal.schema.MappingTable;
import io.jetcdc.mysql.internal.wire.MySqlTls;
import java.io.Serializable;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * All settings of a MySQL or MariaDB source.
 *
 * @param serverId the id under which the binlog is read, or null for a random one
 */
public record MySqlSettings(
        SqlSettings sql,
        MySqlTls tls,
        @Nullable Long serverId,
        @Nullable MappingTable mapping) implements Serializable {

    /** Returns the server id for one connection. A random one lies far above those that people give their servers. */
    long nextServerId() {
        return serverId != null ? serverId : ThreadLocalRandom.current().nextLong(1L << 30, 1L << 31);
    }
}
