package io.jetcdc.benchmarks.flink;

import io.jetcdc.benchmarks.workload.Figure;
import io.jetcdc.benchmarks.workload.Meter;
import io.jetcdc.benchmarks.workload.Trial;
import io.jetcdc.benchmarks.workload.ViewShop;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;

/**
 * The views of {@link ViewShop} in Flink SQL on Flink CDC, with mini-batches and state in the heap. Entries go to plain hash
 * maps, and the clock starts only with the first of them.
 */
final class SqlViews {
    private static final Map<Long, String> SALES = new ConcurrentHashMap<>();
    private static final Map<Long, String> PAGES = new ConcurrentHashMap<>();
    private static final CompletableFuture<Long> FIRST = new CompletableFuture<>();

    private SqlViews() {}

    static void run(Trial trial, Configuration configuration, long checkpointMillis) throws Exception {
        ViewShop shop = new ViewShop(trial.rows());
        configuration.setString(
                "execution.checkpointing.dir",
                Path.of("benchmarks", "target", "flink").toUri().toString());
        configuration.setString("table.exec.mini-batch.enabled", "true");
        configuration.setString("table.exec.mini-batch.allow-latency", "200 ms");
        configuration.setString("table.exec.mini-batch.size", "20000");
        configuration.setString("table.exec.sink.upsert-materialize", "NONE");
        StreamExecutionEnvironment flink = StreamExecutionEnvironment.createLocalEnvironment(
                Runtime.getRuntime().availableProcessors(), configuration);
        flink.enableCheckpointing(checkpointMillis);
        flink.getConfig().enableObjectReuse();
        StreamTableEnvironment sql = StreamTableEnvironment.create(flink);
        sql.getConfig().addConfiguration(configuration);
        create(sql, trial, shop, "customers", "name STRING", 100);
        create(sql, trial, shop, "orders", "customer_id BIGINT, status STRING", 200);
        create(sql, trial, shop, "items", "order_id BIGINT, product BIGINT, price DECIMAL(10, 2), stamp BIGINT", 300);
        // Through a stream, so that both views share one reading of the table.
        sql.createTemporaryView(
                "shared_items",
                sql.fromChangelogStream(
                        sql.toChangelogStream(sql.from("items")),
                        Schema.newBuilder().primaryKey("id").build()));
        String sales = """
                SELECT product, '{"product":' || CAST(product AS STRING) || ',"n":' || CAST(COUNT(*) AS STRING)
                    || ',"total":' || CAST(SUM(price) AS STRING) || '}', COUNT(*) = %d
                FROM shared_items GROUP BY product""".formatted(shop.items() / ViewShop.PRODUCTS);
        String pages = """
                SELECT o.id, '{"id":' || CAST(o.id AS STRING) || ',"customer_id":' || CAST(o.customer_id AS STRING)
                    || ',"status":"' || o.status || '","items":[' || COALESCE(i.items, '') || '],"customer":'
                    || COALESCE('{"id":' || CAST(c.id AS STRING) || ',"name":"' || c.name || '"}', 'null') || '}',
                    i.n = %d AND c.id IS NOT NULL
                FROM orders o
                LEFT JOIN customers c ON c.id = o.customer_id
                LEFT JOIN (
                    SELECT order_id, COUNT(*) n, LISTAGG('{"id":' || CAST(id AS STRING) || ',"order_id":' || CAST(order_id AS STRING)
                        || ',"product":' || CAST(product AS STRING) || ',"price":' || CAST(price AS STRING)
                        || ',"stamp":' || CAST(stamp AS STRING) || '}') items
                    FROM shared_items GROUP BY order_id) i ON i.order_id = o.id""".formatted(ViewShop.ITEMS_EACH);
        sql.toChangelogStream(sql.sqlQuery(sales))
                .filter(row -> keep(SALES, row))
                .sinkTo(new DiscardingSink<>());
        sql.toChangelogStream(sql.sqlQuery(pages))
                .filter(row -> keep(PAGES, row))
                .sinkTo(new DiscardingSink<>());
        double emptyHeap = ViewShop.heapMegabytes();
        CompletableFuture<?> job = flink.executeAsync().getJobExecutionResult();
        while (PAGES.size() < shop.orders() || SALES.size() < ViewShop.PRODUCTS) {
            job.getNow(null);
            Thread.sleep(50);
        }
        Figure.ROWS_PER_SECOND.report(shop.rows() / Meter.secondsSince(FIRST.join()));
        Figure.HEAP_MEGABYTES.report(ViewShop.heapMegabytes() - emptyHeap);
        long checksum = Stream.concat(SALES.values().stream(), PAGES.values().stream())
                .mapToLong(ViewShop::checksum)
                .sum();
        Figure.CHECKSUM.report(Figure.checksum(ViewShop.scaled(checksum)));
    }

    /** Keeps an entry only once it has all its rows, which is how the end is told. */
    private static boolean keep(Map<Long, String> map, Row row) {
        if (!FIRST.isDone()) {
            FIRST.complete(System.nanoTime());
        }
        if (Boolean.TRUE.equals(row.getField(2))
                && (row.getKind() == RowKind.INSERT || row.getKind() == RowKind.UPDATE_AFTER)) {
            map.put(row.getFieldAs(0), row.getFieldAs(1));
        }
        return false;
    }

    private static void create(
            StreamTableEnvironment sql, Trial trial, ViewShop shop, String table, String columns, int serverId) {
        sql.executeSql("""
                CREATE TABLE %s (id BIGINT, %s, PRIMARY KEY (id) NOT ENFORCED) WITH (
                    'connector' = 'mysql-cdc', 'hostname' = '%s', 'port' = '%d', 'username' = '%s', 'password' = '%s',
                    'database-name' = '%s', 'table-name' = '%s', 'server-time-zone' = 'UTC', 'server-id' = '%d-%d',
                    'scan.incremental.snapshot.chunk.size' = '50000')""".formatted(
                        table,
                        columns,
                        Trial.HOST,
                        trial.port(),
                        trial.user(),
                        trial.password(),
                        Trial.DATABASE,
                        shop.table(table),
                        serverId,
                        serverId + 99));
    }
}
