package io.jetcdc.examples.demo;

import com.hazelcast.core.HazelcastInstance;
import io.jetcdc.Verification;
import io.jetcdc.cli.internal.MemberService;
import io.jetcdc.kafka.ChangeLog;
import io.jetcdc.kafka.ChangeLogs;
import io.jetcdc.testkit.server.DatabaseServer;
import io.jetcdc.testkit.server.Ports;
import io.jetcdc.testkit.server.TestCluster;
import io.jetcdc.testkit.server.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Stream;

/** The operator's page, on the change logs of a busy shop. */
public final class ServiceDemo {
    /** Set by {@code ./demo}. Without it the shop is small and closes by itself. */
    private static final boolean ATTENDED = Boolean.getBoolean("demo.attended");

    private static final int ORDERS = ATTENDED ? 100_000 : 1_000;
    private static final int UNATTENDED_ROUNDS = 20;
    private static final Duration PATIENCE = Duration.ofMinutes(5);
    private static final Logger JET_LOG = Logger.getLogger("com.hazelcast.jet");

    private ServiceDemo() {}

    public static void main(String[] args) throws Exception {
        // The page shows why a job has failed.
        JET_LOG.setLevel(Level.OFF);
        Path state = Files.createTempDirectory("jet-cdc-demo");
        try (DatabaseServer server = Databases.start("postgres");
                TestDatabase shop = server.createDatabase("shop");
                TestCluster cluster = TestCluster.start(1);
                MemberService service =
                        new MemberService(state, state.resolve("keys"), Integer.toString(Ports.free()), null)) {
            stock(shop);
            service.start(cluster.member());
            String token = System.getenv().get("JET_CDC_TOKEN");
            System.out.println(
                    "\nAs if by: jet-cdc member --http " + service.uri().getPort());
            System.out.println("Open " + service.uri() + "#token="
                    + (token != null
                            ? token
                            : Files.readString(state.resolve("token")).strip()));
            run(shop, cluster.member());
        } finally {
            delete(state);
        }
    }

    private static void run(TestDatabase shop, HazelcastInstance member) throws Exception {
        String url = "postgres://%s@%s:%d/shop".formatted(shop.user(), shop.host(), shop.port());
        ChangeLogs logs = ChangeLogs.of(member);
        for (ChangeLog changeLog : List.of(
                ChangeLog.of("orders", url, "orders", "order_lines").toMap("orders"),
                ChangeLog.of("stock", url, "products").toMap("stock"))) {
            logs.add(changeLog.withPassword(shop.password()).with("checkpoint-interval-ms", ATTENDED ? "1000" : "100"));
        }
        System.out.println("\nTwo change logs copy the shop to IMaps. Pause, refresh or verify one, or add your own:");
        System.out.println("  database " + url + ", password " + shop.password() + ", table customers");
        AtomicBoolean open = new AtomicBoolean(true);
        if (ATTENDED) {
            System.out.println("Enter closes the shop.");
            closeOnEnter(open);
        }
        trade(shop, open);
        for (var info : logs.list()) {
            if (info.progress() != null) {
                logs.control(info.name()).awaitCaughtUp(PATIENCE);
                Verification result = logs.verify(info.name(), PATIENCE);
                if (!result.isEqual()) {
                    throw new IllegalStateException(info.name() + " differs from the database: " + result);
                }
                System.out.println("The " + info.destination() + " equals the database.");
            }
        }
    }

    private static void stock(TestDatabase shop) {
        shop.execute(
                "CREATE TABLE customers (id int PRIMARY KEY, name text)",
                "CREATE TABLE products (id int PRIMARY KEY, name text, in_stock int)",
                "CREATE TABLE orders (id serial PRIMARY KEY, customer_id int, status text)",
                "CREATE TABLE order_lines (order_id int, line int, product_id int, PRIMARY KEY (order_id, line))",
                "INSERT INTO customers SELECT n, 'Customer ' || n FROM generate_series(1, 1000) n",
                "INSERT INTO products SELECT n, 'Product ' || n, 1000000 FROM generate_series(1, 500) n",
                "INSERT INTO orders (customer_id, status) SELECT 1 + n % 1000, 'shipped' FROM generate_series(1, "
                        + ORDERS + ") n",
                "INSERT INTO order_lines SELECT id, line, 1 + id * line % 500 FROM orders, generate_series(1, 3) line",
                "ANALYZE");
    }

    /** Orders come in waves, and as many old ones go, so that the shop can stay open all day. */
    private static void trade(TestDatabase shop, AtomicBoolean open) throws SQLException, InterruptedException {
        try (Connection connection = shop.connect();
                Statement statement = connection.createStatement()) {
            for (int round = 0; ATTENDED ? open.get() : round < UNATTENDED_ROUNDS; round++) {
                long orders = Math.round(12 + 8 * Math.sin(round / 100.0));
                statement.execute("""
                        WITH placed AS (
                            INSERT INTO orders (customer_id, status)
                            SELECT 1 + floor(random() * 1000), 'new' FROM generate_series(1, %1$d) RETURNING id),
                        lines AS (
                            INSERT INTO order_lines SELECT id, line, 1 + floor(random() * 500)
                            FROM placed, generate_series(1, 3) line RETURNING product_id),
                        archived AS (
                            DELETE FROM orders WHERE id IN (SELECT id FROM orders ORDER BY id LIMIT %1$d) RETURNING id),
                        archived_lines AS (DELETE FROM order_lines WHERE order_id IN (SELECT id FROM archived))
                        UPDATE products SET in_stock = in_stock - 1 WHERE id IN (SELECT product_id FROM lines)""".formatted(orders));
                Thread.sleep(ATTENDED ? 50 : 0);
            }
        }
    }

    private static void closeOnEnter(AtomicBoolean open) {
        Thread reader = new Thread(() -> {
            try {
                System.in.read();
            } catch (IOException ignored) {
                // With no input to wait for, the shop closes.
            }
            open.set(false);
        });
        reader.setDaemon(true);
        reader.start();
    }

    private static void delete(Path folder) throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(file);
            }
        }
    }
}
