package io.jetcdc.testkit.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class DatabaseServerTest {

    static Stream<Named<ServerBuilder<?>>> servers() {
        return Stream.of(
                Named.of("MySQL", MySqlServer.builder().gtid()),
                Named.of("MariaDB", MySqlServer.mariaDbBuilder()),
                Named.of("PostgreSQL", PostgresServer.builder()));
    }

    @ParameterizedTest
    @MethodSource("servers")
    void commitsSurviveAKillAndAFailOver(ServerBuilder<?> builder) {
        try (DatabaseServer primary = builder.start()) {
            TestDatabase database = primary.createDatabase();
            database.execute("CREATE TABLE t (id INT PRIMARY KEY)", "INSERT INTO t VALUES (1)");
            primary.kill();
            assertThatThrownBy(database::connect).isInstanceOf(SQLException.class);
            primary.start();
            database.execute("INSERT INTO t VALUES (2)");
            primary.restart();

            try (DatabaseServer replica = primary instanceof MySqlServer mysql
                    ? mysql.startReplica()
                    : ((PostgresServer) primary).startStandby()) {
                database.execute("INSERT INTO t VALUES (3)");
                replica.awaitCaughtUpWith(primary);
                primary.kill();
                replica.promote();
                TestDatabase copy = replica.database(database.name());
                copy.execute("INSERT INTO t VALUES (4)");
                assertThat(copy.queryValue("SELECT SUM(id) FROM t")).isEqualTo("10");
            }
        }
    }

    @Test
    void sakilaLoadsUnderAnyName() {
        try (TestDatabase database = MySqlServer.shared().createDatabase()) {
            Sample.SAKILA.load(database);
            assertThat(database.queryValue("SELECT COUNT(*) FROM rental")).isEqualTo("16044");
            assertThat(database.queryValue("SELECT COUNT(*) FROM film_text")).isEqualTo("1000");
        }
    }

    @Test
    void pagilaAndNorthwindLoad() {
        try (TestDatabase pagila = PostgresServer.shared().createDatabase();
                TestDatabase northwind = PostgresServer.shared().createDatabase()) {
            Sample.PAGILA.load(pagila);
            Sample.NORTHWIND.load(northwind);
            assertThat(pagila.queryValue("SELECT COUNT(*) FROM rental")).isEqualTo("16044");
            assertThat(northwind.queryValue("SELECT COUNT(*) FROM orders")).isEqualTo("830");
        }
    }

    @Test
    void aScriptIsNotSplitInsideQuotesOrComments() {
        try (TestDatabase database = PostgresServer.shared().createDatabase()) {
            database.runScript("""
                    CREATE TABLE t (v text); -- it's; a comment
                    INSERT INTO t VALUES ('a\\'), (E'b''\\';'), /* ; */ ($x$c;$$$x$);
                    COPY t FROM stdin;
                    d;
                    \\.
                    """);
            assertThat(database.query("SELECT v FROM t ORDER BY v"))
                    .containsExactly(List.of("a\\"), List.of("b'';"), List.of("c;$$"), List.of("d;"));
        }
    }

    @Test
    void aDatabaseIsDroppedWithItsSlots() {
        PostgresServer server = PostgresServer.shared();
        try (TestDatabase database = server.createDatabase()) {
            database.execute("SELECT pg_create_logical_replication_slot('s', 'pgoutput')");
        }
        assertThat(server.query("SELECT slot_name FROM pg_replication_slots")).isEmpty();
    }

    @Test
    void postgresAcceptsAClientCertificate() throws SQLException {
        TlsMaterial tls = TlsMaterial.create();
        try (PostgresServer server = PostgresServer.builder().tls(tls).start()) {
            server.execute("CREATE USER alice");
            server.addHbaRule("hostssl all alice 127.0.0.1/32 cert");
            TlsMaterial.Identity alice = tls.client("alice");
            String url = server.jdbcUrl("postgres") + "?user=alice&sslmode=verify-full&sslrootcert="
                    + tls.caCertificate() + "&sslcert=" + alice.certificate() + "&sslkey=" + alice.keyDer();
            try (Connection connection = DriverManager.getConnection(url)) {
                assertThat(connection.getMetaData().getUserName()).isEqualTo("alice");
            }
        }
    }

    @Test
    void mysqlOffersTheGivenCertificate() throws SQLException {
        TlsMaterial tls = TlsMaterial.create();
        try (MySqlServer server =
                MySqlServer.builder().tls(tls).option("log_bin", "OFF").start()) {
            String url = server.jdbcUrl("") + "&sslMode=VERIFY_IDENTITY&trustCertificateKeyStoreUrl="
                    + tls.trustStore().toUri() + "&trustCertificateKeyStorePassword=" + TlsMaterial.STORE_PASSWORD;
            try (Connection connection = DriverManager.getConnection(url, server.user(), server.password())) {
                assertThat(connection.isValid(60)).isTrue();
            }
            assertThat(server.queryValue("SELECT @@log_bin")).isEqualTo("0");
        }
    }

    @Test
    void aServerThatCannotStartShowsItsLog() {
        Skip.unless(PostgresServer.builder().isAvailable(), "No PostgreSQL");
        assertThatThrownBy(() ->
                        PostgresServer.builder().option("wal_level", "loud").start())
                .hasMessageContaining("invalid value for parameter \"wal_level\"");
    }
}
