package io.jetcdc.changelog.internal;

import static io.jetcdc.testkit.contract.Wait.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.hazelcast.core.HazelcastInstance;
import io.jetcdc.kafka.ChangeLog;
import io.jetcdc.kafka.ChangeLogInfo;
import io.jetcdc.kafka.ChangeLogs;
import io.jetcdc.testkit.contract.Topic;
import io.jetcdc.testkit.contract.Wait;
import io.jetcdc.testkit.server.DatabaseServer;
import io.jetcdc.testkit.server.MySqlServer;
import io.jetcdc.testkit.server.PostgresServer;
import io.jetcdc.testkit.server.TestCluster;
import io.jetcdc.testkit.server.TestDatabase;
import io.jetcdc.testkit.server.TlsMaterial;
import io.jetcdc.testkit.yugabyte.Attribute;
import io.jetcdc.testkit.yugabyte.Simulator;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** After every kind of update, a change log's map holds what the new definition selects of the database, and no more. */
class MapUpdateTest {
    private final HazelcastInstance member = TestCluster.shared().member();
    private final ChangeLogs logs = ChangeLogs.of(member);
    private final String name = Topic.unique("update");
    private TestDatabase db;
    private String url;
    private String schema;

    @AfterEach
    void removeAll() throws Exception {
        for (ChangeLogInfo info : logs.list()) {
            logs.remove(info.name());
        }
        if (db != null) {
            db.close();
        }
    }

    @Test
    void postgres() throws Exception {
        changeTablesAndColumns(PostgresServer.shared());
    }

    @Test
    @Tag("soak")
    void mySql() throws Exception {
        changeTablesAndColumns(MySqlServer.shared());
    }

    @Test
    @Tag("soak")
    void aRefusedOrPausedUpdateLosesNothingAndANewPasswordReadsNothingAgain() throws Exception {
        create(PostgresServer.shared());
        db.execute("CREATE ROLE " + db.name() + " LOGIN SUPERUSER PASSWORD 'first'", "CREATE TABLE keyless (v int)");
        url = url.replace("//" + db.user(), "//" + db.name());
        logs.add(of("a").withPassword("first"));

        assertThatThrownBy(() -> logs.update(of("a").withPassword("wr0ng"))).hasMessageContaining("password");
        assertThatThrownBy(() -> logs.update(of("a", "typo"))).hasMessageContaining("'typo' matches no table");
        assertThatThrownBy(() -> logs.update(of("a").toMap("another")))
                .hasMessageContaining("keeps its database and its map");
        assertThatThrownBy(() -> logs.update(of("a", "keyless")))
                .hasMessageContaining("leave the table out of --table");
        change();
        assertMap(rows("a", "", true));

        db.execute("ALTER ROLE " + db.name() + " PASSWORD 'second'");
        logs.pause(name);
        change();
        logs.update(of("a").withPassword("second"));
        assertThat(logs.info(name).state()).isEqualTo(ChangeLogInfo.State.PAUSED);
        logs.resume(name);
        assertMap(rows("a", "", true));
        Wait.untilAsserted(
                "the counts",
                () -> assertThat(logs.info(name).progress().records()).isPositive());
        assertThat(logs.info(name).progress().snapshotRows()).isZero();
    }

    @Test
    @Tag("soak")
    void aTableThatIsLeftOutGoesFromASharedMapButItsNamesakeStays() throws Exception {
        create(PostgresServer.shared());
        try (TestDatabase shard = PostgresServer.shared().createDatabase()) {
            shard.execute(
                    "CREATE TABLE a (id int PRIMARY KEY)",
                    "CREATE TABLE b (id int PRIMARY KEY)",
                    "INSERT INTO a VALUES (100)");
            logs.add(ChangeLog.of(name + "2", url.replace(db.name(), shard.name()), "a", "b")
                    .withPassword(db.password())
                    .toMap(name));
            logs.control(name + "2").awaitCaughtUp(PATIENCE);
            logs.add(of("a", "b", "c").withPassword(db.password()));
            logs.control(name).awaitCaughtUp(PATIENCE);

            logs.update(of("b", "c"));

            assertMap(rows("b", schema, true), rows("c", schema, true), Map.of("public.a:[100]", "{\"id\":100}"));
            logs.remove(name + "2");
        }
    }

    @Test
    @Tag("soak")
    void yugabyteStartsAnewAndLeavesNoStreamBehind() throws Exception {
        try (Simulator simulator = new Simulator()) {
            url = "yugabyte://" + simulator.masterAddresses() + "/" + Simulator.DATABASE;
            for (String table : new String[] {"a", "b"}) {
                simulator.createTable(table, 2, Attribute.key("id", Attribute.BIGINT));
                simulator
                        .begin()
                        .insert(table, Map.of("id", 1L))
                        .insert(table, Map.of("id", 2L))
                        .commit();
            }
            logs.add(of("a", "b"));
            Wait.until("the rows", () -> entries().size() == 4);
            logs.pause(name);
            simulator.begin().delete("b", Map.of("id", 1L)).commit();

            logs.update(of("b"));
            logs.resume(name);

            Wait.untilAsserted("the map", () -> assertThat(entries()).isEqualTo(Map.of("2", "{\"id\":2}")));
            assertThat(simulator.streams()).hasSize(1);
            logs.remove(name);
        }
    }

    @Test
    @Tag("soak")
    void aPasswordInTheUrlIsSealedAndStillOpensItsStore() throws Exception {
        TlsMaterial tls = TlsMaterial.create();
        try (MySqlServer server = MySqlServer.builder().tls(tls).start()) {
            create(server);
            url += "?sslmode=verify_ca&database.ssl.truststore=" + tls.trustStore()
                    + "&database.ssl.truststore.password=" + TlsMaterial.STORE_PASSWORD;
            logs.add(of("a").withPassword(db.password()));
            logs.update(of("b"));

            assertMap(rows("b", "", true));
            assertThat(new ChangeLogManager(member).export(name))
                    .contains("password=${sealed:")
                    .doesNotContain(TlsMaterial.STORE_PASSWORD);
            logs.remove(name);
            db = null;
        }
    }

    private void changeTablesAndColumns(DatabaseServer server) throws Exception {
        create(server);
        logs.add(of("a").withPassword(db.password()));
        assertMap(rows("a", "", true));

        change();
        assertThat(logs.update(of("a", "b"))).anyMatch(warning -> warning.contains("keys change"));
        assertMap(rows("a", schema, true), rows("b", schema, true));

        change();
        logs.update(of("a", "b", "c"));
        change();
        assertMap(rows("a", schema, true), rows("b", schema, true), rows("c", schema, true));

        change();
        logs.update(of("c").withColumns("id"));
        assertMap(rows("c", "", false));

        logs.update(of("b"));
        change();
        assertMap(rows("b", "", true));
    }

    private void create(DatabaseServer server) {
        db = server.createDatabase();
        boolean postgres = server instanceof PostgresServer;
        schema = postgres ? "public" : db.name();
        url = "%s://%s@%s:%d/%s".formatted(postgres ? "postgres" : "mysql", db.user(), db.host(), db.port(), db.name());
        int first = 0;
        for (String table : new String[] {"a", "b", "c"}) {
            db.execute("CREATE TABLE " + table + " (id int PRIMARY KEY, v int)");
            for (int id = first; id < first + 8; id++) {
                db.execute("INSERT INTO " + table + " VALUES (" + id + ", 0)");
            }
            first += 3;
        }
    }

    private void change() {
        for (String table : new String[] {"a", "b", "c"}) {
            String lowest = db.query("SELECT min(id) FROM " + table).get(0).get(0);
            db.execute("UPDATE " + table + " SET v = v + 1", "DELETE FROM " + table + " WHERE id = " + lowest);
        }
    }

    private ChangeLog of(String... tables) {
        return ChangeLog.of(name, url, tables).toMap(name).with("checkpoint-interval-ms", "100");
    }

    /** Returns a table's entries, under keys that name it if there is a schema. */
    private Map<String, String> rows(String table, String keySchema, boolean withValue) {
        Map<String, String> rows = new TreeMap<>();
        db.query("SELECT id, v FROM " + table)
                .forEach(row -> rows.put(
                        keySchema.isEmpty() ? row.get(0) : keySchema + "." + table + ":[" + row.get(0) + "]",
                        "{\"id\":" + row.get(0) + (withValue ? ",\"v\":" + row.get(1) : "") + "}"));
        return rows;
    }

    private Map<String, String> entries() {
        Map<String, String> entries = new TreeMap<>();
        member.getMap(name)
                .entrySet()
                .forEach(entry ->
                        entries.put(entry.getKey().toString(), entry.getValue().toString()));
        return entries;
    }

    @SafeVarargs
    private void assertMap(Map<String, String>... tables) throws Exception {
        Map<String, String> expected = new TreeMap<>();
        for (Map<String, String> table : tables) {
            expected.putAll(table);
        }
        logs.control(name).awaitCaughtUp(PATIENCE);
        assertThat(entries()).isEqualTo(expected);
    }
}
