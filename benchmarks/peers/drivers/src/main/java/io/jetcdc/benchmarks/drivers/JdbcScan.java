package io.jetcdc.benchmarks.drivers;

import io.jetcdc.benchmarks.workload.Order;
import io.jetcdc.benchmarks.workload.Trial;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.function.Consumer;

/** A streamed {@code SELECT} in the binary protocol. */
final class JdbcScan {
    private JdbcScan() {}

    static void read(Trial trial, Consumer<Order> orders) throws SQLException {
        try (Connection connection =
                        trial.connect(trial.isMySql() ? "useServerPrepStmts=true" : "prepareThreshold=-1");
                PreparedStatement select = connection.prepareStatement("SELECT * FROM " + trial.table())) {
            connection.setAutoCommit(false);
            select.setFetchSize(trial.isMySql() ? Integer.MIN_VALUE : 10_000);
            ResultSet rows = select.executeQuery();
            while (rows.next()) {
                orders.accept(order(rows));
            }
        }
    }

    static long micros(LocalDateTime time) {
        return time.toEpochSecond(ZoneOffset.UTC) * 1_000_000 + time.getNano() / 1_000;
    }

    private static Order order(ResultSet row) throws SQLException {
        Order order = new Order();
        order.id = row.getLong(1);
        order.quantity = row.getInt(2);
        order.customer = row.getString(3);
        order.status = row.getString(4);
        order.amount = row.getBigDecimal(5);
        order.created = micros(row.getObject(6, LocalDateTime.class));
        order.paid = row.getBoolean(7);
        order.note = row.getString(8);
        return order;
    }
}
