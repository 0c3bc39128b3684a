package io.jetcdc.cache;

import static io.jetcdc.cache.Shop.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.core.HazelcastJsonValue;
import io.jetcdc.testkit.server.TestCluster;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Values whose equality, order or sum only the database's rules tell. */
class ViewValuesTest {
    private final HazelcastInstance member = TestCluster.shared().member();

    @Test
    void textIsJoinedAndGroupedAsMySqlsCollationSaysAlsoWhenThatChanges() throws Exception {
        try (Shop shop = Shop.on("mysql")) {
            shop.sql.execute(
                    "CREATE TABLE countries (code varchar(5) PRIMARY KEY) COLLATE utf8mb4_general_ci",
                    "CREATE TABLE cities (name varchar(9) PRIMARY KEY, code varchar(5), size varchar(9)) COLLATE utf8mb4_general_ci",
                    "INSERT INTO countries VALUES ('de')",
                    "INSERT INTO cities VALUES ('Ulm', 'DE ', 'big'), ('Bonn', 'dé', 'BIG'), ('Bern', 'ch', '[null]'), ('Zug', NULL, NULL)");
            CdcCache cache = shop.cache()
                    .view(View.document("lands", shop.table("countries"))
                            .children(
                                    "cities", View.nested(shop.table("cities")).columns("name"), "code"))
                    .view(View.aggregate("sizes", shop.table("cities"))
                            .groupBy("size")
                            .count("n"))
                    .start(member);
            cache.awaitCaughtUp(PATIENCE);
            assertThat(member.getMap("lands").get("de"))
                    .hasToString("{\"code\":\"de\",\"cities\":[{\"name\":\"Bonn\"},{\"name\":\"Ulm\"}]}");
            assertThat(member.getMap("sizes").keySet()).containsExactlyInAnyOrder("BIG", "[null]", "[\"[null]\"]");

            shop.sql.execute("ALTER TABLE cities MODIFY size varchar(9) COLLATE utf8mb4_bin");
            cache.awaitCaughtUp(PATIENCE);
            assertThat(member.getMap("sizes").keySet()).hasSize(4).contains("big", "BIG");

            shop.sql.execute("ALTER TABLE cities DROP COLUMN size");
            assertThatThrownBy(() -> cache.awaitCaughtUp(PATIENCE)).hasMessageContaining("needs the column 'size'");
            cache.destroy();
        }
    }

    @Test
    void oddNumbersAndLargeValuesComeOutAsPostgresHasThem() throws Exception {
        try (Shop shop = Shop.on("postgres")) {
            shop.sql.execute(
                    "CREATE TABLE t (id int PRIMARY KEY, k numeric, n numeric, f float8, d date, span interval, body text)",
                    "ALTER TABLE t ALTER body SET STORAGE EXTERNAL",
                    "INSERT INTO t VALUES (1, 1.0, 1.5, 0.1, '2020-01-01', NULL, repeat('x', 9000)), (2, 1.00, 2.12345, 1e300, 'infinity', NULL, ''),"
                            + " (3, 1, 'NaN', 'Infinity', '-infinity', NULL, '')");
            assertThatThrownBy(() -> shop.cache()
                            .view(View.aggregate("spans", "public.t").groupBy("span"))
                            .start(member))
                    .hasMessageContaining("only the database can tell");
            CdcCache cache = shop.cache()
                    .view(View.aggregate("odd", "public.t")
                            .groupBy("k")
                            .sum("n", "n")
                            .max("n", "most")
                            .sum("f", "f")
                            .min("d", "first")
                            .max("d", "last"))
                    .view(View.document("bodies", "public.t").columns("n", "body"))
                    .start(member);
            cache.awaitCaughtUp(PATIENCE);
            assertThat(member.getMap("odd").values())
                    .singleElement()
                    .asString()
                    .endsWith(
                            "\"n\":\"NaN\",\"most\":\"NaN\",\"f\":\"Infinity\",\"first\":\"-infinity\",\"last\":\"infinity\"}");

            shop.sql.execute("DELETE FROM t WHERE id > 1", "UPDATE t SET n = 2.5");
            cache.awaitCaughtUp(PATIENCE);
            assertThat(Map.copyOf(member.getMap("odd")))
                    .isEqualTo(
                            Map.of(
                                    "[1.0]",
                                    new HazelcastJsonValue(
                                            "{\"k\":1.0,\"n\":2.5,\"most\":2.5,\"f\":0.1,\"first\":\"2020-01-01\",\"last\":\"2020-01-01\"}")));
            assertThat(member.getMap("bodies").get(1L))
                    .hasToString("{\"n\":2.5,\"body\":\"" + "x".repeat(9000) + "\"}");
            cache.destroy();
            assertThat(shop.sql.query("SELECT 1 FROM pg_replication_slots WHERE database = current_database()"))
                    .isEmpty();
        }
    }

    @Test
    void aDocumentHasAStatedLimit() {
        View.Nested rows = View.nested("a.t");
        for (int depth = 0; depth < 64; depth++) {
            rows = View.nested("a.t").children("below", rows, "parent");
        }
        View.Nested deepest = rows;
        assertThatThrownBy(() -> View.document("v", "a.t").children("below", deepest, "parent"))
                .hasMessageContaining("64 children and lookups at most");
    }
}
