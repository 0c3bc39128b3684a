package io.jetcdc.examples.demo;

import com.hazelcast.core.HazelcastInstance;
import io.jetcdc.Verification;
import io.jetcdc.cache.CdcCache;
import io.jetcdc.cache.View;
import io.jetcdc.testkit.server.DatabaseServer;
import io.jetcdc.testkit.server.TestCluster;
import io.jetcdc.testkit.server.TestDatabase;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.Statement;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Orders with their lines and customer, revenue by store, and a total that transfers never move. */
public final class ViewsDemo {
    private static final Duration PATIENCE = Duration.ofMinutes(2);
    private static final int TRANSFERS = 300;

    record Total(BigDecimal total) {}

    private ViewsDemo() {}

    public static void main(String[] args) throws Exception {
        try (DatabaseServer server = Databases.start("postgres");
                TestDatabase database = server.createDatabase("shop");
                TestCluster cluster = TestCluster.start(1)) {
            database.execute(
                    "CREATE TABLE customers (id int PRIMARY KEY, name text, credit numeric(8,2))",
                    "CREATE TABLE orders (id int PRIMARY KEY, customer_id int)",
                    "CREATE TABLE lines (id int PRIMARY KEY, order_id int, store text, price numeric(8,2))",
                    "INSERT INTO customers VALUES (1, 'Ada', 500), (2, 'Bruno', 500)",
                    "INSERT INTO orders VALUES (10, 1), (11, 2)",
                    "INSERT INTO lines VALUES (1, 10, 'north', 19.90), (2, 10, 'south', 5.00), (3, 11, 'north', 7.25)");
            HazelcastInstance hz = cluster.member();
            CdcCache cache = CdcCache.builder("shop", Databases.source(database).build())
                    .view(View.aggregate("revenue", "public.lines")
                            .groupBy("store")
                            .count("n")
                            .sum("price", "total"))
                    .view(View.aggregate("credit", "public.customers")
                            .sum("credit", "total")
                            .as(Total.class))
                    .view(View.document("order_pages", "public.orders")
                            .children("lines", View.nested("public.lines").columns("store", "price"), "order_id")
                            .lookup("customer", View.nested("public.customers").columns("name"), "customer_id"))
                    .start(hz);
            show("At the start:", cache, hz);

            database.execute(
                    "BEGIN; UPDATE lines SET order_id = 11, store = 'north' WHERE id = 2; UPDATE customers SET name = 'Bruna' WHERE id = 2; COMMIT");
            show("One transaction moves a line to another order and store, and renames a customer:", cache, hz);

            transfer(database, cache, hz);

            Map<String, Verification> results = cache.verify(PATIENCE);
            if (!results.values().stream().allMatch(Verification::isEqual)) {
                throw new IllegalStateException("The views differ from the database: " + results);
            }
            System.out.println(
                    "\nThe cache is " + cache.status().state() + ", and " + results.keySet() + " equal the database.");
            cache.destroy();
        }
    }

    private static void show(String title, CdcCache cache, HazelcastInstance hz) throws Exception {
        cache.awaitCaughtUp(PATIENCE);
        System.out.println("\n" + title);
        for (String view : List.of("order_pages", "revenue")) {
            new TreeMap<>(hz.getMap(view))
                    .forEach((key, entry) -> System.out.printf("  %-11s %-5s %s%n", view, key, entry));
        }
    }

    private static void transfer(TestDatabase database, CdcCache cache, HazelcastInstance hz) throws Exception {
        Set<Object> seen = new HashSet<>();
        try (Connection connection = database.connect();
                Statement statement = connection.createStatement()) {
            for (int i = 0; i < TRANSFERS; i++) {
                statement.execute(
                        "BEGIN; UPDATE customers SET credit = credit - 1.25 WHERE id = 1; UPDATE customers SET credit = credit + 1.25 WHERE id = 2; COMMIT");
                seen.add(hz.getMap("credit").get("credit"));
            }
        }
        cache.awaitCaughtUp(PATIENCE);
        System.out.println("\nAll that a reader saw of the total credit during " + TRANSFERS + " transfers: " + seen);
        if (seen.size() != 1) {
            throw new IllegalStateException("The total has moved");
        }
    }
}
