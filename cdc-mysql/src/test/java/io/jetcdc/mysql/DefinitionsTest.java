package io.jetcdc.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.hazelcast.logging.Logger;
import io.jetcdc.internal.CdcSources;
import io.jetcdc.internal.capture.SqlCapture;
import io.jetcdc.internal.spi.Database;
import io.jetcdc.internal.spi.LogListener;
import io.jetcdc.internal.spi.LogReader;
import io.jetcdc.internal.spi.ViewPoint;
import io.jetcdc.mysql.internal.position.BinlogPosition;
import io.jetcdc.mysql.internal.server.MySqlServerInfo;
import io.jetcdc.testkit.contract.Wait;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The definitions that follow from the binlog's DDL equal those that the server then shows. */
class DefinitionsTest {
    private static final int ALTERATIONS = Integer.getInteger("jetcdc.alterations", 60);
    private static final List<String> TYPES = List.of(
            "INT",
            "BIGINT UNSIGNED",
            "VARCHAR(9)",
            "CHAR(2) CHARSET latin1",
            "TINYTEXT",
            "DECIMAL(6,2)",
            "ENUM('a','b')");

    private final Random random = new Random(Long.getLong("jetcdc.seed", 1));

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "MARIADB"})
    void listedStatements(Flavor flavor) throws IOException, SQLException {
        String own = flavor == Flavor.MARIADB ? "mariadb: " : "mysql: ";
        try (Bench bench = new Bench(flavor);
                Follower follower = new Follower(bench);
                InputStream file = getClass().getResourceAsStream("/ddl/statements.sql")) {
            for (String line : new String(file.readAllBytes(), UTF_8).split("\n")) {
                String sql = line.replaceFirst("^" + own, "");
                if (sql.matches("[A-Z].*")) {
                    follower.run(sql);
                }
            }
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "MARIADB"})
    void randomAlterations(Flavor flavor) throws SQLException {
        try (Bench bench = new Bench(flavor);
                Follower follower = new Follower(bench)) {
            follower.run("CREATE TABLE t (a INT PRIMARY KEY, b TEXT, c INT)");
            for (int accepted = 0; accepted < ALTERATIONS; ) {
                try {
                    follower.run(IntStream.range(0, 1 + random.nextInt(4))
                            .mapToObj(n -> clause())
                            .collect(Collectors.joining(", ", "ALTER TABLE t ", "")));
                    accepted++;
                } catch (SQLException refused) {
                    assertThat(refused.getSQLState()).doesNotStartWith("08");
                }
            }
        }
    }

    private String clause() {
        String column = name() + " " + pick(TYPES) + pick(List.of("", "", " FIRST", " AFTER " + name()));
        return pick(List.of(
                "ADD " + column,
                "ADD COLUMN " + column,
                "MODIFY " + column,
                "CHANGE " + name() + " " + column,
                "DROP " + name(),
                "RENAME COLUMN " + name() + " TO " + name(),
                pick(List.of("DROP PRIMARY KEY", "ADD PRIMARY KEY (" + name() + ", " + name() + ")")),
                pick(List.of("", "CONVERT TO ")) + "CHARACTER SET " + pick(List.of("latin2", "utf8mb4"))));
    }

    private String name() {
        return pick(List.of("a", "b", "c", "d", "e", "A", "`B`"));
    }

    private String pick(List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private static final class Follower implements AutoCloseable {
        private final Connection connection;
        private final Database<BinlogPosition> database;
        private final LogReader<BinlogPosition> reader;
        private final LogListener<BinlogPosition> listener;
        private BinlogPosition position;

        @SuppressWarnings("unchecked")
        Follower(Bench bench) throws SQLException {
            connection = bench.db.connect();
            database = ((SqlCapture<BinlogPosition>)
                            CdcSources.captureOf(bench.source().build()))
                    .dialect()
                    .open(Logger.getLogger(MySqlServerInfo.class));
            position = database.begin(false).position();
            reader = database.openLog(position);
            listener = (LogListener<BinlogPosition>) Proxy.newProxyInstance(
                    getClass().getClassLoader(), new Class<?>[] {LogListener.class}, (self, method, arguments) -> {
                        position = arguments[0] instanceof BinlogPosition next ? next : position;
                        return null;
                    });
        }

        void run(String sql) throws SQLException {
            Map<String, String> before = describe(position);
            try (Statement statement = connection.createStatement()) {
                statement.setEscapeProcessing(false);
                statement.execute(sql);
            }
            ViewPoint<BinlogPosition> end = database.now();
            Wait.until(sql, () -> {
                boolean more = true;
                while (more && !end.isBehind(position)) {
                    more = reader.poll(listener, 5);
                }
                return more;
            });
            Map<String, String> followed = describe(position);
            Map<String, String> shown = describe(database.begin(false).position());
            assertThat(followed.keySet()).as(sql).isEqualTo(shown.keySet());
            shown.forEach((name, definition) -> assertThat(followed.get(name))
                    .as("%s, on %s", sql, before.get(name))
                    .isEqualTo(definition));
        }

        private static Map<String, String> describe(BinlogPosition position) {
            Map<String, String> described = new TreeMap<>(position.catalog().databases());
            position.catalog().tables().forEach((id, table) -> {
                if (table.isKnown()) {

                    described.put(
                            id.toString(),
                            table.columns().stream()
                                    .map(column -> column.name() + " " + column.sqlType() + " " + column.charset())
                                    .collect(Collectors.joining(", ", "", "; " + table.key() + " " + table.charset())));
                }
            });
            return described;
        }

        @Override
        public void close() throws SQLException {
            database.close();
            connection.close();
        }
    }
}
