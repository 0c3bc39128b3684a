package io.jetcdc.mysql.internal;

import com.hazelcast.logging.ILogger;
import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.internal.spi.Database;
import io.jetcdc.internal.spi.Dialect;
import io.jetcdc.internal.spi.SqlSettings;
import io.jetcdc.internal.spi.ViewPoint;
import io.jetcdc.mysql.internal.position.Bindings;
import io.jetcdc.mysql.internal.position.BinlogPosition;
import io.jetcdc.mysql.internal.position.Point;
import io.jetcdc.mysql.internal.position.PositionCodec;
import io.jetcdc.mysql.internal.schema.MySqlCatalog;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/** MySQL and MariaDB, which are told apart on connecting. */
public record MySqlDialect(MySqlSettings settings) implements Dialect<BinlogPosition> {
    @Override
    public Database<BinlogPosition> open(ILogger logger) {
        return new MySqlDatabase(settings, logger);
    }

    @Override
    public Dialect<BinlogPosition> with(SqlSettings sql) {
        return new MySqlDialect(new MySqlSettings(sql, settings.tls(), settings.serverId(), settings.mapping()));
    }

    @Override
    public byte[] encode(BinlogPosition position) {
        return PositionCodec.encode(position);
    }

    @Override
    public BinlogPosition decode(byte[] position) {
        return PositionCodec.decode(position);
    }

    @Override
    public BinlogPosition narrow(BinlogPosition position, TableId table) {
        MySqlCatalog catalog = position.catalog();
        MySqlCatalog one = new MySqlCatalog(catalog.databases(), Map.of())
                .with(Collections.singletonMap(table, catalog.tables().get(table)));
        return new BinlogPosition(position.point(), one, List.of(), Bindings.NONE);
    }

    @Override
    public ViewPoint<BinlogPosition> parseViewPoint(String text) {
        return Point.parse(text);
    }

    @Override
    public String product() {
        return "mysql";
    }
}
