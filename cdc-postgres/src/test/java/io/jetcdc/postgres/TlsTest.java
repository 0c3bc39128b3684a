package io.jetcdc.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import io.jetcdc.Operation;
import io.jetcdc.testkit.server.PostgresServer;
import io.jetcdc.testkit.server.TestDatabase;
import io.jetcdc.testkit.server.TlsMaterial;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;

class TlsTest {
    private static TlsMaterial tls;
    private static TlsMaterial.Identity alice;
    private static PostgresServer server;
    private static TestDatabase db;

    @BeforeAll
    static void startServer() {
        tls = TlsMaterial.create();
        alice = tls.client("alice");
        server = PostgresServer.builder().tls(tls).start();
        server.execute("CREATE ROLE alice LOGIN SUPERUSER");
        server.addHbaRule("hostssl all alice 127.0.0.1/32 cert");
        db = server.createDatabase();
        PostgresTest.createTable(db);
    }

    @AfterAll
    static void stopServer() {
        if (server != null) {
            server.close();
        }
    }

    @ParallelTest
    void aClientCertificateLogsInForSnapshotAndLog() {
        try (Pipe pipe = Pipe.streaming(withKey(alice.keyDer()))) {
            db.execute("INSERT INTO t SELECT n, repeat('x', 200) FROM generate_series(2, 5001) n");
            pipe.awaitEqual(db);
            assertThat(pipe.of(Operation.INSERT)).hasSize(5000);
            assertThat(db.queryValue("SELECT client_dn FROM pg_stat_ssl JOIN pg_stat_replication USING (pid)"))
                    .isEqualTo("/CN=alice");
        }
    }

    @ParallelTest
    void theKeyMayBePemOrAStore() {
        // The default slot and publication are those of a source that runs beside this test.
        assertThat(PostgresTest.check(
                        withKey(alice.keyPem()).setReplicationSlotName("pem").setPublicationName("pem")))
                .isEmpty();
        assertThat(PostgresTest.check(withKey(alice.keyStore())
                        .setSslKeyFilePassword(TlsMaterial.STORE_PASSWORD)
                        .setReplicationSlotName("store")
                        .setPublicationName("store")))
                .isEmpty();
    }

    @ParallelTest
    void aBadCertificateOrKeyStopsTheSourceAtOnce() {
        assertThat(Pipe.failureOf(asAlice())).contains("client certificate");
        assertThat(Pipe.failureOf(withKey(alice.keyDer())
                        .setSslRootCertificateFile(
                                TlsMaterial.create().caCertificate().toString())))
                .contains("login to PostgreSQL", "setSslMode");
        assertThat(Pipe.failureOf(withKey(alice.keyStore()).setSslKeyFilePassword("wrong-Pa55word")))
                .contains("login to PostgreSQL")
                .doesNotContain("Pa55word");
    }

    private static PostgresCdcSources.Builder withKey(Path key) {
        return asAlice().setSslCertificateFile(alice.certificate().toString()).setSslKeyFile(key.toString());
    }

    private static PostgresCdcSources.Builder asAlice() {
        return Pipe.source(db)
                .setDatabaseUser("alice")
                .setDatabasePassword("")
                .setSslMode("verify-full")
                .setSslRootCertificateFile(tls.caCertificate().toString());
    }
}
