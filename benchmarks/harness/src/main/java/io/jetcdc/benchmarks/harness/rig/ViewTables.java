package io.jetcdc.benchmarks.harness.rig;

import io.jetcdc.benchmarks.workload.Lags;
import io.jetcdc.benchmarks.workload.Shape;
import io.jetcdc.benchmarks.workload.Task;
import io.jetcdc.benchmarks.workload.Trial;
import io.jetcdc.benchmarks.workload.ViewShop;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/** Fills the tables of a {@link ViewShop}, and changes its prices. */
public final class ViewTables {
    private static final int WRITERS = 8;

    private final Database database;
    private final ViewShop shop;

    public ViewTables(Database database, int rows) {
        if (rows % 12_500 != 0) {
            throw new IllegalArgumentException("The views need a multiple of 12,500 rows");
        }
        this.database = database;
        this.shop = new ViewShop(rows);
        fill("customers", "name varchar(40)", "concat('customer ', n)", shop.customers());
        fill(
                "orders",
                "customer_id bigint, status varchar(10)",
                "n * 7919 % " + shop.customers() + ", 'shipped'",
                shop.orders());
        fill(
                "items",
                "order_id bigint, product bigint, price decimal(10,2), stamp bigint",
                "floor(n / " + ViewShop.ITEMS_EACH + "), n % " + ViewShop.PRODUCTS + ", 1 + n % 9973 * 0.01, 0",
                shop.items());
    }

    /** Returns the workload of building the views over the tables as they are now. */
    public Workload workload() {
        long checksum = sum("SELECT sum(id + order_id + product + 200 * price + 1) FROM " + shop.table("items"))
                + sum("SELECT sum(id + 3 * customer_id) FROM " + shop.table("orders"))
                + sum("SELECT sum(DISTINCT product) FROM " + shop.table("items"));
        return new Workload(
                database,
                database.trial(Task.VIEWS, Shape.ORDERS, shop.table("items")).with(Trial.Key.ROWS, shop.rows()),
                ViewShop.scaled(checksum));
    }

    /** Starts transactions at a fixed rate, each of which changes the price of a random item and stamps it. */
    public Load write(int perSecond) {
        return new Load(perSecond);
    }

    public final class Load implements AutoCloseable {
        private final long start = System.nanoTime();
        private final AtomicLong transactions = new AtomicLong();
        private final List<CompletableFuture<Void>> threads = new ArrayList<>();
        private final int perSecond;
        private volatile boolean closed;

        private Load(int perSecond) {
            this.perSecond = perSecond;
            for (int i = 0; i < WRITERS; i++) {
                threads.add(CompletableFuture.runAsync(this::write, task -> new Thread(task, "writer").start()));
            }
        }

        public void requireKeptPace() {
            double rate = transactions.get() * 1e9 / (System.nanoTime() - start);
            if (rate < 0.97 * perSecond) {
                throw new IllegalStateException("The writers made only " + Math.round(rate) + " transactions a second");
            }
        }

        @Override
        public void close() {
            closed = true;
            threads.forEach(CompletableFuture::join);
        }

        private void write() {
            try (Connection connection = database.connect();
                    PreparedStatement update = connection.prepareStatement(
                            "UPDATE " + shop.table("items") + " SET price = price + 0.01, stamp = ? WHERE id = ?")) {
                while (!closed) {
                    LockSupport.parkNanos(
                            start + transactions.getAndIncrement() * 1_000_000_000 / perSecond - System.nanoTime());
                    update.setLong(1, Lags.nowMicros());
                    update.setLong(2, ThreadLocalRandom.current().nextLong(shop.items()));
                    update.execute();
                }
            } catch (SQLException e) {
                throw new IllegalStateException("A writer failed", e);
            }
        }
    }

    private void fill(String name, String columns, String values, long count) {
        String table = shop.table(name);
        boolean mySql = database.product() == Product.MYSQL;
        String series = mySql
                ? "(WITH RECURSIVE s(n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM s WHERE n + 1 < " + count
                        + ") SELECT n FROM s) series"
                : "generate_series(0::bigint, " + (count - 1) + ") n";
        database.sql()
                .execute(
                        "CREATE TABLE " + table + " (id bigint PRIMARY KEY, " + columns + ")",
                        mySql
                                ? "SET sql_log_bin = 0, cte_max_recursion_depth = " + count
                                : "SET synchronous_commit = off",
                        "INSERT INTO " + table + " SELECT n, " + values + " FROM " + series);
        database.settle(table);
    }

    private long sum(String query) {
        return new BigDecimal(database.sql().queryValue(query)).longValueExact();
    }
}
