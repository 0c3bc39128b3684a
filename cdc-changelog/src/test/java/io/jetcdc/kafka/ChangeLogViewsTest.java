package io.jetcdc.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.hazelcast.core.HazelcastInstance;
import io.jetcdc.changelog.internal.ChangeLogManager;
import io.jetcdc.changelog.internal.definition.ChangeLogDefinition;
import io.jetcdc.changelog.internal.definition.DefinitionFile;
import io.jetcdc.changelog.internal.definition.Setting;
import io.jetcdc.testkit.contract.Wait;
import io.jetcdc.testkit.server.Golden;
import io.jetcdc.testkit.server.PostgresServer;
import io.jetcdc.testkit.server.TestDatabase;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

/** Views that a change log declares in its YAML. */
class ChangeLogViewsTest {
    private final HazelcastInstance member = Fixtures.cluster().member();
    private final ChangeLogManager logs = new ChangeLogManager(member);

    @Test
    void viewsFollowTheTablesAlsoAfterAnUpdateAndAreVerified() throws Exception {
        try (TestDatabase db = PostgresServer.shared().createDatabase()) {
            db.execute(
                    "CREATE TABLE customers (id int PRIMARY KEY, name text, card text)",
                    "CREATE TABLE orders (id int PRIMARY KEY, customer_id int)",
                    "CREATE TABLE lines (id int PRIMARY KEY, order_id int, price numeric(8,2))",
                    "INSERT INTO customers VALUES (1, 'Ada', '4111')",
                    "INSERT INTO orders VALUES (10, 1)",
                    "INSERT INTO lines VALUES (100, 10, 1.50), (101, 10, 2.50)");
            String yaml = Golden.text("changelog-views-v1.yaml")
                    .replace("cdc@db:5432/shop", "%s@%s:%d/%s".formatted(db.user(), db.host(), db.port(), db.name()));
            Function<String, ChangeLogDefinition> definition =
                    text -> DefinitionFile.parse(text).with(Setting.PASSWORD, db.password());
            assertThatThrownBy(() -> logs.add(definition.apply(yaml.replace("sum(price)", "sum(cost)"))))
                    .hasMessageContaining("needs the column 'cost'");

            logs.add(definition.apply(yaml));
            logs.control("views").awaitCaughtUp(Wait.PATIENCE);
            assertThat(member.getMap("order_pages").get(10L))
                    .hasToString(
                            "{\"id\":10,\"customer_id\":1,\"lines\":[{\"price\":1.50},{\"price\":2.50}],\"customer\":{\"name\":\"Ada\"}}");
            assertThat(member.getMap("revenue").get(10L)).hasToString("{\"order_id\":10,\"n\":2,\"total\":4.00}");
            assertThat(member.getMap("view_rows").size()).isEqualTo(4);

            db.execute("DELETE FROM lines WHERE id = 100");
            logs.update("views", old -> definition.apply(yaml.replace("sum(price)", "avg(price)")));
            db.execute("INSERT INTO lines VALUES (102, 10, 3)");
            logs.control("views").awaitCaughtUp(Wait.PATIENCE);
            assertThat(member.getMap("revenue").get(10L)).hasToString("{\"order_id\":10,\"n\":2,\"total\":2.75}");

            member.getMap("revenue").clear();
            assertThat(logs.verify("views", false, Wait.PATIENCE).missing()).containsExactly("revenue:10");
            assertThat(logs.verify("views", true, Wait.PATIENCE).isEqual()).isTrue();
            logs.remove("views", false);
            Wait.until(
                    "the saved rows to go",
                    () -> member.getDistributedObjects().stream()
                            .noneMatch(object -> object.getName().contains("segments")));
        }
    }

    @Test
    void theSectionIsWrittenAsItWasReadAndMistakesAreNamed() {
        String yaml = Golden.text("changelog-views-v1.yaml");
        assertThat(DefinitionFile.write(DefinitionFile.parse(yaml))).isEqualTo(yaml);
        Map.of(
                        yaml.replace("group-by", "groupby"),
                        "'views.revenue.groupby' is unknown",
                        yaml.replace("sum(price)", "median(price)"),
                        "views.revenue.fields.total takes",
                        yaml.replace("        by: order_id\n", ""),
                        "views.order_pages.children.lines needs 'by'",
                        yaml.replace("revenue:", "view_rows:"),
                        "the name of the change log's map",
                        yaml.replace("  name: view_rows", "  name: rows\n  cluster: other@localhost:5701"),
                        "in the same cluster",
                        yaml + "  loop: &loop\n    children: *loop\n",
                        "nested deeper")
                .forEach((text, message) -> assertThatThrownBy(() -> DefinitionFile.parse(text))
                        .isInstanceOf(IllegalArgumentException.class)
                        .hasMessageContaining(message));
    }
}
