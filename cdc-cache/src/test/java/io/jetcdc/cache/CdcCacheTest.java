package io.jetcdc.cache;

import static io.jetcdc.cache.CacheStatus.State.LIVE;
import static io.jetcdc.cache.CacheStatus.State.LOADING;
import static io.jetcdc.cache.CacheStatus.State.STALE;
import static io.jetcdc.cache.CacheStatus.State.STOPPED;
import static io.jetcdc.cache.Shop.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.hazelcast.config.Config;
import com.hazelcast.config.MapConfig;
import com.hazelcast.config.MetadataPolicy;
import com.hazelcast.config.NearCacheConfig;
import com.hazelcast.core.DistributedObject;
import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.core.HazelcastJsonValue;
import com.hazelcast.core.LifecycleEvent;
import com.hazelcast.instance.impl.LifecycleServiceImpl;
import com.hazelcast.jet.core.JobStatus;
import com.hazelcast.map.IMap;
import com.hazelcast.query.Predicates;
import com.hazelcast.sql.SqlResult;
import io.jetcdc.CdcException;
import io.jetcdc.Verification;
import io.jetcdc.cache.internal.CacheJob;
import io.jetcdc.cache.internal.CacheSources;
import io.jetcdc.cache.internal.spec.CacheRegistry;
import io.jetcdc.cache.internal.spec.CacheSpec;
import io.jetcdc.internal.transform.state.SegmentStore;
import io.jetcdc.testkit.contract.Wait;
import io.jetcdc.testkit.server.TestCluster;
import java.io.Serializable;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A cache's life, through a client. */
class CdcCacheTest {
    private static final HazelcastInstance CLIENT = TestCluster.shared().client();

    private final Shop shop = Shop.on("mysql");

    record Customer(long id, String name, short age) implements Serializable {}

    record Line(int id, BigDecimal price) {}

    record Page(long id, List<Line> lines, Owner customer) {}

    record Owner(String name) {}

    record Tiny(byte total) {}

    @BeforeEach
    void createTables() {
        shop.sql.execute(
                "CREATE TABLE customers (id int PRIMARY KEY, name varchar(20), age int)",
                "CREATE TABLE orders (id bigint PRIMARY KEY, customer_id int)",
                "CREATE TABLE items (id int PRIMARY KEY, order_id int, price numeric(22,2))",
                "CREATE TABLE keyless (id int)",
                "INSERT INTO customers VALUES (1, 'Ada', 36), (2, 'Bo', 12)",
                "INSERT INTO orders VALUES (10, 1), (11, NULL)",
                "INSERT INTO items VALUES (101, 10, 12345678901234567890.12), (100, 10, 0.10)");
    }

    @AfterEach
    void destroy() {
        new CacheJob(
                        CLIENT,
                        new CacheSpec(
                                shop.name, List.of(CachedTable.of(shop.table("orders")).spec), List.of(), false, ""),
                        CacheSources.captureOf(shop.builder().build()),
                        config -> {})
                .destroy();
        assertThat(CLIENT.getDistributedObjects())
                .extracting(DistributedObject::getName)
                .noneMatch(name -> name.contains(shop.name));
        shop.close();
    }

    @Test
    void tablesAndViewsHoldObjectsOrJson() throws Exception {
        CdcCache cache = shop.cache()
                .table(shop.table("customers"), Long.class, Customer.class)
                .table(shop.table("orders"))
                .table(CachedTable.of(shop.table("customers"), Integer.class, Customer.class)
                        .where(customer -> customer.age() >= 18)
                        .map(Customer::name)
                        .into("adults"))
                .view(pages().as(Page.class))
                .view(View.aggregate("small", shop.table("items"))
                        .where(row -> (Integer) row.toMap().get("id") < 101)
                        .sum("price", "total")
                        .max("price", "most"))
                .start(CLIENT);
        cache.awaitCaughtUp(PATIENCE);
        assertThat(map("customers"))
                .isEqualTo(Map.of(1L, new Customer(1, "Ada", (short) 36), 2L, new Customer(2, "Bo", (short) 12)));
        assertThat(map("orders").get(11L)).isEqualTo(new HazelcastJsonValue("{\"id\":11,\"customer_id\":null}"));
        assertThat(map("adults")).isEqualTo(Map.of(1, "Ada"));
        assertThat(map("small").get("small")).hasToString("{\"total\":0.10,\"most\":0.10}");
        assertThat(map("pages"))
                .isEqualTo(Map.of(
                        10L,
                                new Page(
                                        10,
                                        List.of(
                                                new Line(100, new BigDecimal("0.10")),
                                                new Line(101, new BigDecimal("12345678901234567890.12"))),
                                        new Owner("Ada")),
                        11L, new Page(11, List.of(), null)));

        shop.sql.execute("UPDATE customers SET age = 48 - age", "DELETE FROM items");
        cache.awaitCaughtUp(PATIENCE);
        assertThat(map("adults")).isEqualTo(Map.of(2, "Bo"));
        assertThat(map("small").get("small")).hasToString("{\"total\":null,\"most\":null}");
    }

    @Test
    void aJsonViewHasNoMetadataUnlessItsMapIsConfigured() throws Exception {
        String plain = shop.name + "_plain";
        String configured = shop.name + "_configured";
        CLIENT.getConfig().addMapConfig(new MapConfig(configured + "*"));
        shop.cache()
                .view(View.document(plain, shop.table("customers")))
                .view(View.document(configured, shop.table("customers")))
                .start(CLIENT)
                .awaitCaughtUp(PATIENCE);

        Config config = TestCluster.shared().member().getConfig();
        assertThat(config.findMapConfig(plain).getMetadataPolicy()).isEqualTo(MetadataPolicy.OFF);
        assertThat(config.findMapConfig(configured).getMetadataPolicy()).isEqualTo(MetadataPolicy.CREATE_ON_UPDATE);
        assertThat(CLIENT.getMap(plain).keySet(Predicates.greaterThan("age", 18)))
                .containsExactly(1L);
    }

    @Test
    void aSmallBatchIsCountedAndLeavesNoNearCacheStale() throws Exception {
        String plain = shop.name + "_plain";
        String near = shop.name + "_near";
        CLIENT.getConfig()
                .addMapConfig(new MapConfig(near)
                        .setNearCacheConfig(
                                new NearCacheConfig().setCacheLocalEntries(true).setInvalidateOnChange(false)));
        CdcCache cache = shop.cache()
                .view(View.aggregate(plain, shop.table("customers")).count("n"))
                .view(View.aggregate(near, shop.table("customers")).count("n"))
                .start(CLIENT);
        cache.awaitCaughtUp(PATIENCE);
        HazelcastInstance member = ownerOf(near);
        assertThat(member.getMap(near).get(near)).hasToString("{\"n\":2}");

        shop.sql.execute("DELETE FROM customers WHERE id = 2");
        cache.awaitCaughtUp(PATIENCE);

        assertThat(member.getMap(near).get(near)).hasToString("{\"n\":1}");
        assertThat(ownerOf(plain).getMap(plain).getLocalMapStats().getPutOperationCount())
                .isEqualTo(2);
    }

    @Test
    void aSecondStartChangesOnlyWhatIsDefinedOtherwise() throws Exception {
        CdcCache cache = withAdultsFrom(18)
                .view(View.aggregate("gone", shop.table("items")).count("n"))
                .start(CLIENT);
        cache.awaitCaughtUp(PATIENCE);
        long first = cache.job().getId();
        withAdultsFrom(18)
                .view(View.aggregate("gone", shop.table("items")).count("n"))
                .start(TestCluster.shared().member());
        assertThat(cache.job().getId()).isEqualTo(first);

        cache.stop();
        assertThat(cache.status().state()).isEqualTo(STOPPED);
        assertThat(cache.status().maps()).containsEntry("pages", STALE);
        long written = CLIENT.getMap("pages").getEntryView(10L).getVersion();
        shop.sql.execute("INSERT INTO orders VALUES (12, 2)");
        // The log does not have this, so it shows whether the table is read again.
        unlogged("UPDATE items SET price = 5 WHERE id = 100");
        withAdultsFrom(10)
                .view(View.aggregate("cheapest", shop.table("items")).min("price", "price"))
                .start(CLIENT)
                .awaitCaughtUp(PATIENCE);

        assertThat(map("adults")).containsOnlyKeys(1L, 2L);
        assertThat(map("orders")).containsOnlyKeys(10L, 11L, 12L);
        assertThat(map("pages")).containsOnlyKeys(10L, 11L, 12L);
        assertThat(map("cheapest").get("cheapest")).hasToString("{\"price\":0.10}");
        assertThat(CLIENT.getMap("pages").getEntryView(10L).getVersion()).isEqualTo(written);
        assertThat(map("gone")).isEmpty();
        assertThat(CdcCache.status(CLIENT, shop.name).maps())
                .containsOnlyKeys("adults", "orders", "pages", "cheapest")
                .containsValue(LIVE);
    }

    @Test
    void verifyFindsAndRepairMendsWhatTheLogNeverHad() throws Exception {
        CdcCache cache = shop.cache().table(shop.table("items")).view(pages()).start(CLIENT);
        cache.awaitCaughtUp(PATIENCE);
        unlogged("UPDATE items SET price = 5 WHERE id = 100");
        CLIENT.getMap("pages").delete(11L);
        CLIENT.getMap("pages").set("stray", 1);

        assertThat(cache.verify(PATIENCE))
                .isEqualTo(Map.of(
                        "items", new Verification(List.of(), List.of(100L), List.of(), true),
                        "pages", new Verification(List.of(11L), List.of(10L), List.of("stray"), true)));
        assertThat(cache.repair(PATIENCE).values()).hasSize(2).allMatch(Verification::isEqual);
        assertThat(map("pages").get(10L).toString()).contains("5.00");
    }

    @Test
    void aRowThatDoesNotFitStopsTheCacheOrIsRejected() throws Exception {
        Supplier<CdcCache.Builder> definition = () -> shop.cache()
                .table(shop.table("customers"), Short.class, Customer.class)
                .view(View.aggregate("ages", shop.table("customers"))
                        .groupBy("name")
                        .max("id", "total")
                        .as(Tiny.class));
        CdcCache cache = definition.get().start(CLIENT);
        cache.awaitCaughtUp(PATIENCE);
        shop.sql.execute("UPDATE customers SET age = 70000 WHERE id = 1");
        assertThatThrownBy(() -> cache.awaitCaughtUp(PATIENCE))
                .isInstanceOf(CdcException.class)
                .hasMessageContaining("keepRejects");
        assertThat(cache.status().state()).isEqualTo(STOPPED);
        assertThat(cache.status().reason())
                .startsWith("The map 'customers' cannot hold a row")
                .contains("age")
                .doesNotContain("\tat ");

        shop.sql.execute("INSERT INTO customers VALUES (70000, 'Cy', 1)");
        definition.get().keepRejects().start(CLIENT).awaitCaughtUp(PATIENCE);
        assertThat(map("customers")).containsOnlyKeys((short) 2);
        assertThat(map("customers.rejects")).containsOnlyKeys(1L, 70000L);
        assertThat(map("customers.rejects").get(1L).toString())
                .contains("\"error\":\"Cannot read", "\"row\":{\"id\":1,");
        assertThat(map("ages")).containsOnlyKeys("Ada", "Bo");
        assertThat(map("ages.rejects")).containsOnlyKeys("Cy");

        shop.sql.execute("UPDATE customers SET age = 7 WHERE id = 1", "UPDATE customers SET id = 3 WHERE id = 70000");
        cache.awaitCaughtUp(PATIENCE);
        assertThat(map("customers")).hasSize(3);
        assertThat(map("ages")).containsEntry("Cy", new Tiny((byte) 3));
        assertThat(map("customers.rejects")).isEmpty();
        assertThat(map("ages.rejects")).isEmpty();
    }

    @Test
    void statusTellsLoadingLiveAndStale() throws Exception {
        assertThat(CdcCache.status(CLIENT, shop.name).state()).isEqualTo(STOPPED);
        CdcCache cache = shop.cache()
                .table(shop.table("orders"))
                .view(pages())
                .jobConfig(config -> config.setSnapshotIntervalMillis(1_000))
                .start(CLIENT);
        assertThat(cache.status().maps()).containsEntry("pages", LOADING);
        cache.awaitCaughtUp(PATIENCE);
        assertThat(cache.status().state()).isEqualTo(LIVE);

        shop.sql.execute(
                "ALTER TABLE items DROP PRIMARY KEY",
                "INSERT INTO items VALUES (102, 12, 1)",
                "INSERT INTO orders VALUES (12, 1)");
        Wait.untilAsserted(
                "the view to be held",
                () -> assertThat(cache.status().maps()).isEqualTo(Map.of("orders", LIVE, "pages", STALE)));
        assertThat(cache.status().reason()).contains(shop.table("items"));
        shop.sql.execute("ALTER TABLE items ADD PRIMARY KEY (id)");
        cache.awaitCaughtUp(PATIENCE);
        assertThat(cache.status().state()).isEqualTo(LIVE);
        assertThat(map("pages").get(12L).toString()).contains("102");
    }

    @Test
    void lostRowsAreReadAgain() throws Exception {
        CdcCache cache = shop.cache()
                .view(View.aggregate("count", shop.table("orders")).count("n"))
                .start(CLIENT);
        shop.sql.execute(IntStream.range(100, 20_100)
                .mapToObj(id -> "(" + id + ", 1)")
                .collect(Collectors.joining(",", "INSERT INTO orders VALUES ", "")));
        cache.awaitCaughtUp(PATIENCE);
        cache.job().suspend();
        Wait.until("the suspension", () -> cache.job().getStatus() == JobStatus.SUSPENDED);
        IMap<String, byte[]> segments = CLIENT.getMap(SegmentStore.PREFIX + "cache." + shop.name);
        segments.delete(segments.keySet().stream()
                .filter(key -> key.contains("/"))
                .findAny()
                .orElseThrow());
        cache.job().resume();
        shop.sql.execute("DELETE FROM orders WHERE id = 10");
        cache.awaitCaughtUp(PATIENCE);
        assertThat(map("count").get("count")).hasToString("{\"n\":20001}");
    }

    /** The event stands in for a real merge, which the map sink's tests have. */
    @Test
    void whatAMergeBringsBackLeavesAView() throws Exception {
        CdcCache cache =
                shop.cache().view(View.document("pages", shop.table("orders"))).start(CLIENT);
        cache.awaitCaughtUp(PATIENCE);
        Map<Object, Object> right = Map.copyOf(map("pages"));
        IMap<String, byte[]> notes = CacheRegistry.notes(CLIENT);
        notes.delete("last-merge");

        CLIENT.getMap("pages").set(9L, new HazelcastJsonValue("{}"));
        ((LifecycleServiceImpl) TestCluster.shared().member().getLifecycleService())
                .fireLifecycleEvent(LifecycleEvent.LifecycleState.MERGED);
        Wait.until("the event", () -> notes.containsKey("last-merge"));
        cache.awaitCaughtUp(PATIENCE);
        assertThat(Map.copyOf(map("pages"))).isEqualTo(right);
    }

    @Test
    void sqlSeesEachMapAlsoAfterDdl() throws Exception {
        shop.sql.execute(
                "SET time_zone = '+00:00'",
                "ALTER TABLE orders ADD placed timestamp(1) DEFAULT '2020-01-02 03:04:05.5', ADD day date DEFAULT '2020-01-02', ADD at datetime DEFAULT '2020-01-02 03:04'");
        CdcCache cache = shop.cache()
                .table(shop.table("orders"))
                .table(shop.table("customers"), Long.class, Customer.class)
                .table(CachedTable.of(shop.table("items"), Long.class, Line.class)
                        .into("my \"lines\""))
                .view(pages())
                .view(View.aggregate("revenue", shop.table("items"))
                        .groupBy("order_id")
                        .count("n")
                        .sum("price", "total"))
                .start(CLIENT);
        cache.awaitCaughtUp(PATIENCE);
        assertThat(
                        query(
                                "SELECT o.placed, o.\"day\", o.\"at\", c.name FROM orders o JOIN customers c ON c.id = o.customer_id"))
                .containsExactly("2020-01-02T03:04:05.500Z 2020-01-02 2020-01-02T03:04 Ada");
        assertThat(query("SELECT price FROM \"my \"\"lines\"\"\" WHERE __key = 100"))
                .containsExactly("0.10");
        assertThat(query("SELECT JSON_VALUE(CAST(this AS VARCHAR), '$.customer.name') FROM pages WHERE id = 10"))
                .containsExactly("Ada");
        assertThat(query("SELECT * FROM pages")).hasSize(2);

        shop.sql.execute("ALTER TABLE orders ADD note text");
        shop.sql.execute(
                "UPDATE orders SET note = 'soon' WHERE id = 11", "UPDATE items SET price = 19.95 WHERE id = 101");
        cache.awaitCaughtUp(PATIENCE);
        assertThat(query("SELECT order_id, n, CAST(total AS DOUBLE) FROM revenue"))
                .containsExactly("10 2 20.05");
        assertThat(query("SELECT __key, note FROM orders ORDER BY 1")).containsExactly("10 null", "11 soon");
        assertThat(query("SELECT note FROM pages WHERE id = 11")).containsExactly("soon");
    }

    @Test
    void aDefinitionThatDoesNotFitIsRefusedAndTheOldOneGoesOn() throws Exception {
        CdcCache cache = shop.cache().table(shop.table("orders")).start(CLIENT);
        long job = cache.job().getId();
        Map.<View, String>of(
                        View.aggregate("v", shop.table("Orders")).count("n"), "no such table",
                        View.aggregate("v", shop.table("keyless")).count("n"), "primary key",
                        View.aggregate("v", shop.table("items")).sum("cost", "n"), "has only [id, order_id, price]",
                        View.aggregate("v", shop.table("customers")).max("name", "n"), "numbers, dates or times",
                        View.document("v", shop.table("orders")).children("c", shop.table("customers"), "name"),
                                "not compared alike",
                        View.document("v", shop.table("orders"))
                                        .lookup("c", shop.table("customers"), "id", "customer_id"),
                                "one column for each")
                .forEach((view, message) -> assertThatThrownBy(
                                () -> shop.cache().view(view).start(CLIENT))
                        .isInstanceOf(CdcException.class)
                        .hasMessageContaining(message));
        assertThatThrownBy(() -> CdcCache.builder("other", shop.builder().build())
                        .table(shop.table("orders"))
                        .start(CLIENT))
                .hasMessageContaining("belongs to the cache");
        assertThatThrownBy(() -> shop.cache()
                        .table(shop.table("orders"))
                        .table("other.orders")
                        .start(CLIENT))
                .hasMessageContaining("would write the map 'orders'");
        assertThatThrownBy(() -> shop.cache()
                        .view(View.aggregate("v", shop.table("items"))
                                .count("n")
                                .where(row -> shop.postgres))
                        .start(CLIENT))
                .hasMessageContaining("serializable");
        assertThatThrownBy(() -> shop.cache().table("orders")).hasMessageContaining("schema.table");
        assertThat(cache.job().getId()).isEqualTo(job);
        assertThat(cache.status().state()).isNotEqualTo(STOPPED);
    }

    private CdcCache.Builder withAdultsFrom(int age) {
        return shop.cache()
                .table(shop.table("orders"))
                .table(CachedTable.of(shop.table("customers"), Long.class, Customer.class)
                        .where(customer -> customer.age() >= age)
                        .into("adults"))
                .view(pages());
    }

    private View.Document pages() {
        return View.document("pages", shop.table("orders"))
                .children("lines", shop.table("items"), "order_id")
                .lookup("customer", View.nested(shop.table("customers")).columns("name"), "customer_id");
    }

    private void unlogged(String statement) {
        shop.sql.execute("SET sql_log_bin = 0", statement);
    }

    private static Map<Object, Object> map(String name) {
        return new HashMap<>(CLIENT.getMap(name));
    }

    private static List<String> query(String sql) {
        List<String> rows = new ArrayList<>();
        try (SqlResult result = CLIENT.getSql().execute(sql)) {
            result.forEach(row -> rows.add(IntStream.range(0, row.getMetadata().getColumnCount())
                    .mapToObj(i -> String.valueOf(row.<Object>getObject(i)))
                    .collect(Collectors.joining(" "))));
        }
        return rows;
    }

    private static HazelcastInstance ownerOf(Object key) {
        return TestCluster.shared().members().stream()
                .filter(member -> member.getPartitionService()
                        .getPartition(key)
                        .getOwner()
                        .localMember())
                .findFirst()
                .orElseThrow();
    }
}
