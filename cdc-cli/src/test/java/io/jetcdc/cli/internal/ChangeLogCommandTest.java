package io.jetcdc.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;

import com.hazelcast.core.HazelcastJsonValue;
import com.hazelcast.map.IMap;
import io.jetcdc.testkit.contract.Wait;
import io.jetcdc.testkit.server.PostgresServer;
import io.jetcdc.testkit.server.TestCluster;
import io.jetcdc.testkit.server.TestDatabase;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ChangeLogCommandTest {
    @TempDir
    Path folder;

    @Test
    void aChangeLogToAMapIsAddedVerifiedRefreshedPausedAndRemoved() throws IOException {
        try (TestDatabase db = PostgresServer.shared().createDatabase();
                TestCluster cluster =
                        TestCluster.start(1, config -> config.getMetricsConfig().setCollectionFrequencySeconds(1))) {
            db.execute("CREATE TABLE orders (id int PRIMARY KEY)", "INSERT INTO orders VALUES (1), (2)");
            String url = "postgres://%s@%s:%d/%s".formatted(db.user(), db.host(), db.port(), db.name());
            Path file = Files.writeString(folder.resolve("shop.yaml"), """
                    name: shop
                    checkpoint-interval-ms: 100
                    source: {url: '%s', password: %s, tables: orders}
                    map: {name: cache}
                    """.formatted(url, db.password()));
            String at =
                    "--cluster=" + cluster.name() + "@" + cluster.addresses().get(0);
            IMap<Long, HazelcastJsonValue> map = cluster.member().getMap("cache");

            assertThat(run(0, "changelog add", "--file=" + file, "--dry-run"))
                    .contains("password: '***'")
                    .doesNotContain(db.password());
            assertThat(run(0, "changelog add", "--file=" + file, at))
                    .isEqualTo("shop is running: " + url + " -> map cache\nTables: public.orders");
            assertThat(run(0, "changelog add", "--file=" + file, at)).endsWith("nothing has changed.");
            assertThat(run(1, "changelog add --columns id", "--file=" + file, at))
                    .contains("differs in source.columns", "changelog update");
            Wait.untilAsserted(
                    "the metrics",
                    () -> assertThat(run(0, "changelog list", at))
                            .matches(
                                    "NAME +STATE +PHASE +PROGRESS +LAG +HEARD +DESTINATION\n"
                                            + "shop +running +streaming +2 records +\\d+ ms, \\d+ bytes +\\d+ s ago +map cache"));
            assertThat(run(0, "changelog info shop --json", at))
                    .startsWith("{\"name\":\"shop\",\"state\":\"running\",\"phase\":\"streaming\",\"snapshotRows\":2,")
                    .contains("\"tables\":[\"orders\"]", "\"destination\":\"map cache\",\"problem\":null");

            map.set(9L, map.remove(1L));
            assertThat(run(1, "verify shop", at).lines())
                    .containsExactly(
                            "missing 1",
                            "extra 9",
                            "The destination differs from the database: 1 missing, 0 stale, 1 extra.");
            assertThat(run(0, "verify shop --repair", at)).endsWith("The destination equals the database.");
            map.delete(2L);
            assertThat(run(2, "refresh shop --table ordres", at)).contains("matches no table");
            run(0, "refresh shop --table orders", at);
            assertThat(map.keySet()).containsExactlyInAnyOrder(1L, 2L);

            assertThat(run(0, "changelog pause shop", at)).startsWith("shop is paused");
            assertThat(run(0, "changelog info shop", at)).contains("State:       paused", url);
            assertThat(run(1, "verify shop", at)).contains("resume it first");
            assertThat(run(0, "changelog resume shop", at)).startsWith("shop is running");
            assertThat(run(1, "changelog remove shpo", at)).contains("This cluster has shop");
            run(0, "changelog remove shop", at);
            assertThat(run(0, "changelog list --json", at)).isEqualTo("[]");
        }
    }

    @Test
    void namesAreTakenAsTypedAndAFailureShowsInEveryExitStatus() throws IOException {
        try (TestDatabase db = PostgresServer.shared().createDatabase();
                TestCluster cluster = TestCluster.start(1)) {
            for (String table : List.of("order-lines", "Order Items", "a$b", "c", "d", "other")) {
                db.execute("CREATE TABLE \"" + table + "\" (id int PRIMARY KEY)");
            }
            String url = "jdbc:postgresql://%s:%d/%s/?user=%s&application_name=night-shift&connect_timeout=10"
                    .formatted(db.host(), db.port(), db.name(), db.user());
            Path file = Files.writeString(folder.resolve("typed.yaml"), """
                    name: typed
                    checkpoint-interval-ms: 100
                    source: {url: '%s', password: %s, tables: ordres}
                    map: {name: typed}
                    """.formatted(url, db.password()));
            String at =
                    "--cluster=" + cluster.name() + "@" + cluster.addresses().get(0);
            String slots = " FROM pg_replication_slots WHERE database = current_database()";

            assertThat(run(1, "changelog add", "--file=" + file, at)).contains("'ordres' matches no table");
            assertThat(run(
                            0,
                            "changelog add --table order-lines --table a$b",
                            "--table=Order Items",
                            "--table=\"c\"," + db.name() + ".public.d",
                            "--file=" + file,
                            at))
                    .endsWith("Tables: public.Order Items, public.a$b, public.c, public.d, public.order-lines");
            assertThat(db.query(
                            "SELECT 1 FROM pg_stat_replication WHERE application_name LIKE 'jet-cdc night-shift %'"))
                    .hasSize(1);
            run(0, "refresh typed", "--table=Order Items,a$b", at);
            Path exported = Files.writeString(folder.resolve("exported.yaml"), run(0, "changelog export typed", at));
            assertThat(exported).content().contains("password: ${sealed:").doesNotContain(db.password());
            assertThat(run(0, "changelog update", "--file=" + exported, at)).endsWith("nothing has changed.");

            run(0, "changelog pause typed", at);
            Wait.until(
                    "the slot to be free",
                    () -> db.query("SELECT 1" + slots + " AND active").isEmpty());
            db.execute("SELECT pg_drop_replication_slot(slot_name)" + slots);
            for (String command : List.of("resume typed", "resume typed", "list", "info typed")) {
                assertThat(run(1, "changelog " + command, at))
                        .contains("has lost its position", "--set source.refresh-on-lost-position=true")
                        .doesNotContain("Tasklet", "setRefresh", "StartMode", "Exception");
            }
            assertThat(run(0, "changelog update typed --set source.refresh-on-lost-position=true", at))
                    .startsWith("typed is running");

            run(0, "changelog remove typed --detach", at);
            assertThat(db.query("SELECT 1" + slots)).hasSize(1);
            assertThat(run(1, "changelog remove typed", at)).contains("add --source URL");
            assertThat(run(0, "changelog remove typed", "--file=" + file, at)).doesNotContain("no idle slot");
            assertThat(db.query("SELECT slot_name" + slots + " UNION ALL SELECT pubname FROM pg_publication"))
                    .isEmpty();
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            changelog                                                                     | Missing required subcommand
            changelog add a --source postgres://u@h/d --table t                           | either --kafka or --map
            changelog add a --source postgres://u@h/d --table t --kafka h:1 --map m       | one destination
            changelog add a --source postgres://u@h/d --table t --kafka h                 | host:port
            changelog add a --source postgres://u@h/d --table t --kafka h:1 --format avro | schema registry
            changelog add a.b --source postgres://u@h/d --table t --map m                 | no valid name
            changelog add --file absent.yaml                                              | There is no file absent.yaml
            changelog add a --source postgres://u@h/d --table t --map m --password-secret ../x | A secret's name
            changelog update a --set source.password=x                                    | must not hold a password
            changelog update a --set kafka.properties.client.id=${secret:x}               | where no password belongs
            changelog update --table t                                                    | Give NAME
            changelog remove a --detach --source postgres://u@h/d                         | --detach drops nothing
            refresh a                                                                     | --table
            verify a --timeout 0                                                          | at least 1 second
            """)
    void wrongUsageExitsWithTwoAndSaysWhy(String command, String message) {
        assertThat(run(2, command)).contains(message);
    }

    private static String run(int status, String words, String... more) {
        String[] first = words.split(" ");
        String[] arguments = Arrays.copyOf(first, first.length + more.length);
        System.arraycopy(more, 0, arguments, first.length, more.length);
        StringWriter printed = new StringWriter();
        int actual = Main.run(new PrintWriter(printed), new PrintWriter(printed), arguments);
        assertThat(actual).as("%s", printed).isEqualTo(status);
        return printed.toString().strip();
    }
}
