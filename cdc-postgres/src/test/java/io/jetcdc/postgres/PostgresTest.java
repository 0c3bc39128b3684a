package io.jetcdc.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import io.jetcdc.internal.CdcSources;
import io.jetcdc.internal.spi.Finding;
import io.jetcdc.testkit.server.PostgresServer;
import io.jetcdc.testkit.server.Sql;
import io.jetcdc.testkit.server.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Assumptions;

/** Gives each test a database of its own on the shared server. */
abstract class PostgresTest {
    private static final Pattern STATEMENT = Pattern.compile("(?<!or )(ALTER|GRANT|CREATE|SELECT) [^;]*;");

    final PostgresServer server = PostgresServer.shared();
    final TestDatabase db = server.createDatabase();

    @AfterEach
    void dropDatabase() {
        db.close();
    }

    PostgresCdcSources.Builder source() {
        return Pipe.source(db);
    }

    void createTable() {
        createTable(db);
    }

    /** Creates {@code t (id, v)} with the row (1, 'a'). */
    static void createTable(Sql db) {
        db.execute("CREATE TABLE t (id int PRIMARY KEY, v text)", "INSERT INTO t VALUES (1, 'a')");
    }

    /** Creates a role, named after the database since roles belong to the server. */
    String createUser(String options) {
        String user = "user_" + db.name();
        db.execute("CREATE ROLE " + user + " LOGIN PASSWORD '" + db.password() + "' " + options);
        return user;
    }

    void needsVersion(int version) {
        Assumptions.assumeTrue(server.majorVersion() >= version);
    }

    List<String> column(String query) {
        return db.query(query).stream().map(row -> row.get(0)).toList();
    }

    List<String> slots() {
        return column("SELECT slot_name FROM pg_replication_slots WHERE database = current_database()");
    }

    List<String> published() {
        return column("SELECT tablename FROM pg_publication_tables ORDER BY 1");
    }

    /** Runs a statement in a transaction that stays open. */
    Connection begin(String sql) throws SQLException {
        return begin(db, sql);
    }

    static Connection begin(Sql db, String sql) throws SQLException {
        Connection connection = db.connect();
        connection.setAutoCommit(false);
        run(connection, sql);
        return connection;
    }

    static void run(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    static List<Finding> check(PostgresCdcSources.Builder source) {
        return CdcSources.captureOf(source.build()).check();
    }

    static List<Finding> errors(PostgresCdcSources.Builder source) {
        return check(source).stream().filter(Finding::fatal).toList();
    }

    /** Asserts the start checks' errors, runs the SQL of their remedies as it stands, and asserts that it helped. */
    static void assertRemedied(Sql db, PostgresCdcSources.Builder source, String... problems) {
        applyRemedies(db, source, problems);
        assertThat(errors(source)).isEmpty();
    }

    static void applyRemedies(Sql db, PostgresCdcSources.Builder source, String... problems) {
        List<Finding> errors = errors(source);
        assertThat(errors).hasSameSizeAs(problems);
        for (int i = 0; i < problems.length; i++) {
            assertThat(errors.get(i).problem()).contains(problems[i]);
            String remedy = errors.get(i).remedy();
            List<String> sql =
                    STATEMENT.matcher(remedy).results().map(MatchResult::group).toList();
            db.execute(
                    sql.isEmpty()
                            ? new String[] {remedy.replaceAll(".*?(ALTER [^;]*).*", "$1")}
                            : sql.toArray(String[]::new));
        }
    }
}
