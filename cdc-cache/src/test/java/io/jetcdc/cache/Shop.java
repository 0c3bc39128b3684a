package io.jetcdc.cache;

import com.fasterxml.jackson.jr.ob.JSON;
import com.hazelcast.core.HazelcastInstance;
import io.jetcdc.SqlSourceBuilder;
import io.jetcdc.mysql.MySqlCdcSources;
import io.jetcdc.postgres.PostgresCdcSources;
import io.jetcdc.testkit.contract.Wait;
import io.jetcdc.testkit.server.DatabaseServer;
import io.jetcdc.testkit.server.MySqlServer;
import io.jetcdc.testkit.server.PostgresServer;
import io.jetcdc.testkit.server.TestDatabase;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Collectors;

/** One test's database, with a source for it and the answers that its maps must equal. */
final class Shop implements AutoCloseable {
    static final Duration PATIENCE = Wait.PATIENCE;
    private static final JSON EXACT = JSON.std.with(JSON.Feature.USE_BIG_DECIMAL_FOR_FLOATS);

    final TestDatabase sql;
    final boolean postgres;
    final String name = "shop_" + UUID.randomUUID().toString().substring(0, 8);

    private Shop(DatabaseServer server, boolean postgres) {
        this.sql = server.createDatabase();
        this.postgres = postgres;
    }

    static Shop on(String product) {
        return switch (product) {
            case "postgres" -> new Shop(PostgresServer.shared(), true);
            case "mariadb" -> new Shop(MySqlServer.sharedMariaDb(), false);
            default -> new Shop(MySqlServer.shared(), false);
        };
    }

    String table(String table) {
        return (postgres ? "public" : sql.name()) + "." + table;
    }

    SqlSourceBuilder<?> builder() {
        SqlSourceBuilder<?> builder = postgres
                ? PostgresCdcSources.postgres(name).setDatabaseName(sql.name())
                : MySqlCdcSources.mysql(name).setDatabaseIncludeList(sql.name());
        return builder.setDatabaseAddress(sql.host())
                .setDatabasePort(sql.port())
                .setDatabaseUser(sql.user())
                .setDatabasePassword(sql.password());
    }

    CdcCache.Builder cache() {
        return CdcCache.builder(name, builder().build());
    }

    /** Returns the rows of a query in the form of {@link #plain}. */
    List<Map<String, Object>> rows(String query) {
        try (Connection connection = sql.connect();
                ResultSet result = connection.createStatement().executeQuery(query)) {
            List<Map<String, Object>> rows = new ArrayList<>();
            while (result.next()) {
                Map<String, Object> row = new TreeMap<>();
                for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
                    row.put(result.getMetaData().getColumnLabel(i), plain(result.getObject(i)));
                }
                rows.add(row);
            }
            return rows;
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Returns the rows of a query by the key that a map has for a column of integers. */
    Map<Object, Object> byKey(String column, List<Map<String, Object>> rows) {
        return rows.stream()
                .collect(Collectors.toMap(
                        row -> row.get(column) instanceof BigDecimal id ? (Object) id.longValue() : "[null]",
                        row -> row));
    }

    static Map<Object, Object> entries(HazelcastInstance instance, String map) {
        return instance.getMap(map).entrySet().stream()
                .collect(Collectors.toMap(Map.Entry::getKey, entry -> parse(entry.getValue())));
    }

    @SuppressWarnings("unchecked")
    static Map<String, Object> parse(Object json) {
        try {
            return (Map<String, Object>) plain(EXACT.anyFrom(json.toString()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Makes all numbers decimals without trailing zeros, and dates text. */
    static Object plain(Object value) {
        if (value instanceof Map<?, ?> map) {
            Map<String, Object> copy = new TreeMap<>();
            map.forEach((key, field) -> copy.put((String) key, plain(field)));
            return copy;
        } else if (value instanceof List<?> list) {
            return list.stream().map(Shop::plain).toList();
        } else if (value instanceof Number number) {
            return new BigDecimal(
                    new BigDecimal(number.toString()).stripTrailingZeros().toPlainString());
        }
        return value == null ? null : value.toString();
    }

    @Override
    public void close() {
        sql.close();
    }
}
