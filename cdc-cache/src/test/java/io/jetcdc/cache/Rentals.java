package io.jetcdc.cache;

import static org.assertj.core.api.Assertions.assertThat;

import com.hazelcast.core.HazelcastInstance;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.LocalDate;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A schema after Sakila's with a bank beside it, its views, their queries, and random work on it. */
final class Rentals {
    static final int ACCOUNTS = 40;
    static final int TOTAL = ACCOUNTS * 1_000;
    static final List<String> TABLES =
            List.of("customer", "rental", "payment", "inventory", "film", "film_actor", "bank", "account");
    private static final int IDS = 60;

    private final Shop shop;
    private final Set<String> extended = new HashSet<>();
    private int precision = 10;

    /** No foreign keys, so that a child can come before its parent and outlive it. */
    Rentals(Shop shop) {
        this.shop = shop;
        shop.sql.execute(
                "CREATE TABLE customer (id int PRIMARY KEY, name varchar(40))",
                "CREATE TABLE rental (id bigint PRIMARY KEY, customer_id int, inventory_id int)",
                "CREATE TABLE payment (id int PRIMARY KEY, rental_id int, store_id int, amount decimal(10,2), paid date, method varchar(20))",
                "CREATE TABLE inventory (id int PRIMARY KEY, film_id int)",
                "CREATE TABLE film (id int PRIMARY KEY, title varchar(40))",
                "CREATE TABLE film_actor (actor_id int, film_id int, PRIMARY KEY (actor_id, film_id))",
                "CREATE TABLE bank (id int PRIMARY KEY, transfers int)",
                "CREATE TABLE account (id int PRIMARY KEY, bank_id int, balance decimal(12,2), moves int)",
                "INSERT INTO bank VALUES (1, 0)",
                IntStream.range(0, ACCOUNTS)
                        .mapToObj(id -> "(" + id + ", 1, 1000, 0)")
                        .collect(Collectors.joining(",", "INSERT INTO account VALUES ", "")));
    }

    CdcCache.Builder cache() {
        View.Nested film = View.nested(shop.table("film")).children("actors", shop.table("film_actor"), "film_id");
        View.Nested rental = View.nested(shop.table("rental"))
                .lookup("item", View.nested(shop.table("inventory")).lookup("film", film, "film_id"), "inventory_id")
                .children("payments", shop.table("payment"), "rental_id");
        // Small chunks give the snapshot many views, which see different transfers.
        return CdcCache.builder(
                        shop.name, shop.builder().setSnapshotChunkSize(7).build())
                .table(shop.table("payment"))
                .view(View.aggregate("revenue", shop.table("payment"))
                        .groupBy("store_id")
                        .count("n")
                        .count("amount", "priced")
                        .sum("amount", "total")
                        .min("amount", "lowest")
                        .max("paid", "latest")
                        .average("amount", "mean"))
                .view(View.aggregate("methods", shop.table("payment"))
                        .groupBy("method")
                        .count("n"))
                .view(View.aggregate("money", shop.table("account")).count("n").sum("balance", "total"))
                .view(View.document("banks", shop.table("bank")).children("accounts", shop.table("account"), "bank_id"))
                .view(View.document("pages", shop.table("customer")).children("rentals", rental, "customer_id"))
                .view(View.document("receipts", shop.table("rental"))
                        .children("payments", shop.table("payment"), "rental_id")
                        .lookup("customer", shop.table("customer"), "customer_id"));
    }

    List<String> transfer(Random random) {
        String amount = BigDecimal.valueOf(random.nextInt(50_000), 2).toString();
        return List.of(
                "UPDATE bank SET transfers = transfers + 1",
                "UPDATE account SET moves = moves + 1, balance = balance - " + amount + " WHERE id = "
                        + random.nextInt(ACCOUNTS),
                "UPDATE account SET moves = moves + 1, balance = balance + " + amount + " WHERE id = "
                        + random.nextInt(ACCOUNTS));
    }

    List<String> transaction(Random random) {
        return Stream.generate(() -> statement(random))
                .limit(1 + random.nextInt(6))
                .toList();
    }

    String migration(Random random) {
        String table = TABLES.get(random.nextInt(TABLES.size()));
        return switch (random.nextInt(4)) {
            case 0 ->
                "TRUNCATE TABLE "
                        + List.of("payment", "film_actor", "inventory").get(random.nextInt(3));
            case 1 ->
                "ALTER TABLE payment " + (shop.postgres ? "ALTER amount TYPE" : "MODIFY amount") + " decimal("
                        + ++precision + "," + (1 + random.nextInt(3)) + ")";
            default ->
                extended.remove(table) || !extended.add(table)
                        ? "ALTER TABLE " + table + " DROP COLUMN extra"
                        : "ALTER TABLE " + table + " ADD COLUMN extra int" + (random.nextBoolean() ? " DEFAULT 7" : "");
        };
    }

    void assertEqualIn(HazelcastInstance instance) {
        assertThat(Shop.entries(instance, "payment")).isEqualTo(shop.byKey("id", all("payment")));
        assertThat(Shop.entries(instance, "money"))
                .isEqualTo(Map.of(
                        "money",
                        shop.rows("SELECT count(*) n, sum(balance) total FROM account")
                                .get(0)));
        assertRevenue(Shop.entries(instance, "revenue"));
        assertMethods(Shop.entries(instance, "methods"));
        assertThat(Shop.entries(instance, "banks"))
                .isEqualTo(shop.byKey("id", children(all("bank"), "accounts", all("account"), "bank_id")));
        List<Map<String, Object>> films =
                children(all("film"), "actors", shop.rows("SELECT * FROM film_actor ORDER BY 1, 2"), "film_id");
        List<Map<String, Object>> rentals =
                lookup(all("rental"), "item", lookup(all("inventory"), "film", films, "film_id"), "inventory_id");
        assertThat(Shop.entries(instance, "pages"))
                .isEqualTo(shop.byKey(
                        "id",
                        children(
                                all("customer"),
                                "rentals",
                                children(rentals, "payments", all("payment"), "rental_id"),
                                "customer_id")));
        assertThat(Shop.entries(instance, "receipts"))
                .isEqualTo(shop.byKey(
                        "id",
                        lookup(
                                children(all("rental"), "payments", all("payment"), "rental_id"),
                                "customer",
                                all("customer"),
                                "customer_id")));
    }

    /** Each server rounds a mean in its own way. */
    private void assertRevenue(Map<Object, Object> entries) {
        List<Map<String, Object>> expected = shop.rows(
                "SELECT store_id, count(*) n, count(amount) priced, sum(amount) total, min(amount) lowest, max(paid) latest, avg(amount) mean FROM payment GROUP BY store_id");
        for (Map<String, Object> row : expected) {
            if (row.get("mean") instanceof BigDecimal mean) {
                BigDecimal exact =
                        ((BigDecimal) row.get("total")).divide((BigDecimal) row.get("priced"), MathContext.DECIMAL128);
                assertThat(exact.subtract(mean).abs()).isLessThan(new BigDecimal("0.0001"));
                row.put("mean", Shop.plain(exact));
            }
        }
        assertThat(entries).isEqualTo(shop.byKey("store_id", expected));
    }

    /** Which spelling stands for a group is the server's choice too, so each entry is looked up there. */
    private void assertMethods(Map<Object, Object> entries) {
        assertThat(entries).hasSameSizeAs(shop.rows("SELECT method FROM payment GROUP BY method"));
        entries.forEach((key, entry) -> assertThat(((Map<?, ?>) entry).get("n"))
                .isEqualTo(shop.rows("SELECT count(*) n FROM payment WHERE method "
                                + (key.equals("[null]") ? "IS NULL" : "= '" + key + "'"))
                        .get(0)
                        .get("n")));
    }

    private List<Map<String, Object>> all(String table) {
        return shop.rows("SELECT * FROM " + table + " ORDER BY id");
    }

    private static List<Map<String, Object>> children(
            List<Map<String, Object>> rows, String field, List<Map<String, Object>> others, String column) {
        rows.forEach(row -> row.put(
                field,
                others.stream()
                        .filter(other -> row.get("id").equals(other.get(column)))
                        .toList()));
        return rows;
    }

    private static List<Map<String, Object>> lookup(
            List<Map<String, Object>> rows, String field, List<Map<String, Object>> others, String column) {
        rows.forEach(row -> row.put(
                field,
                others.stream()
                        .filter(other -> other.get("id").equals(row.get(column)))
                        .findAny()
                        .orElse(null)));
        return rows;
    }

    private String statement(Random random) {
        Supplier<String> reference = () -> random.nextInt(10) == 0 ? "NULL" : Integer.toString(random.nextInt(IDS));
        String table = TABLES.get(random.nextInt(6));
        Map<String, String> row = new LinkedHashMap<>();
        String key = table.equals("film_actor") ? "actor_id" : "id";
        row.put(key, Integer.toString(random.nextInt(IDS)));
        switch (table) {
            case "customer" -> row.put("name", "'Zoë \"" + random.nextInt(100) + "\"'");
            case "rental" -> {
                row.put("customer_id", reference.get());
                row.put("inventory_id", reference.get());
            }
            case "payment" -> {
                row.put("rental_id", reference.get());
                row.put("store_id", random.nextInt(8) == 0 ? "NULL" : Integer.toString(random.nextInt(20)));
                row.put(
                        "amount",
                        random.nextInt(4) == 0
                                ? "NULL"
                                : BigDecimal.valueOf(random.nextInt(20_000) - 5_000, 2)
                                        .toString());
                row.put("paid", "'" + LocalDate.of(2020, 1, 1).plusDays(random.nextInt(400)) + "'");
                row.put(
                        "method",
                        List.of("'card'", "'CARD'", "'cárd'", "'cash'", "'cash '", "NULL")
                                .get(random.nextInt(6)));
            }
            case "film" -> row.put("title", "'film " + random.nextInt(100) + "'");
            default -> row.put("film_id", Integer.toString(random.nextInt(IDS)));
        }
        int from = random.nextInt(IDS);
        String where =
                " WHERE " + key + (random.nextInt(10) == 0 ? " BETWEEN " + from + " AND " + (from + 5) : " = " + from);
        String column = List.copyOf(row.keySet()).get(random.nextInt(row.size()));
        return switch (random.nextInt(8)) {
            case 0 -> "DELETE FROM " + table + where;
            case 1, 2, 3 -> "UPDATE " + table + " SET " + column + " = " + row.get(column) + where;
            default ->
                (shop.postgres ? "INSERT INTO " : "INSERT IGNORE INTO ") + table + " (" + String.join(",", row.keySet())
                        + ") VALUES (" + String.join(",", row.values()) + ")"
                        + (shop.postgres ? " ON CONFLICT DO NOTHING" : "");
        };
    }
}
