package io.jetcdc.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jetcdc.CdcException;
import io.jetcdc.internal.CdcSources;
import io.jetcdc.internal.spi.url.SourceUrl;
import io.jetcdc.internal.spi.url.UrlSources;

/** What a source creates on the server, and what it leaves alone. */
class PublicationTest extends PostgresTest {

    @ParallelTest
    void publishesTheCapturedTablesOnlyAndDropsWhatItMade() {
        createTable();
        db.execute("CREATE TABLE bystander (n int)", "INSERT INTO bystander VALUES (1)");
        PostgresCdcSources.Builder source = source().setTableIncludeList("public.t");
        try (Pipe pipe = Pipe.streaming(source)) {
            db.execute("UPDATE bystander SET n = 2", "UPDATE t SET v = 'b'");
            pipe.awaitEvent("UPDATE t {id=1, v=b}");
            assertThat(published()).containsExactly("t");
            assertThat(slots()).containsExactly("jet_cdc_test_" + db.name());
            assertThatThrownBy(() -> PostgresCdcSources.dropServerObjects(source.build()))
                    .isInstanceOf(CdcException.class)
                    .hasMessageContaining("cancel the job");
        }
        PostgresCdcSources.dropServerObjects(source.build());
        PostgresCdcSources.dropServerObjects(source.build());
        assertThat(slots()).isEmpty();
        assertThat(column("SELECT pubname FROM pg_publication")).isEmpty();
    }

    @ParallelTest
    void aUserWhoOwnsNothingReadsASuppliedSlotAndPublicationWhichStay() {
        createTable();
        String user = createUser("REPLICATION");
        String slot = "given_" + db.name();
        db.execute(
                "GRANT SELECT ON t TO " + user,
                "ALTER ROLE " + user + " SET default_transaction_read_only = on",
                "CREATE PUBLICATION given FOR TABLE t",
                "SELECT pg_create_logical_replication_slot('" + slot + "', 'pgoutput')",
                "INSERT INTO t VALUES (2, 'b')");
        PostgresCdcSources.Builder source = source().setDatabaseUser(user)
                .setPublicationName("given")
                .setReplicationSlotName(slot)
                .setCustomProperty("publication.autocreate.mode", "disabled");
        try (Pipe pipe = Pipe.streaming(source)) {
            db.execute("DELETE FROM t WHERE id = 1");
            pipe.awaitEvent("DELETE t {id=1}");
            assertThat(pipe.events()).containsExactly("SYNC t {id=1, v=a}", "SYNC t {id=2, v=b}", "DELETE t {id=1}");
        }
        PostgresCdcSources.dropServerObjects(source.build());
        assertThat(slots()).containsExactly(slot);
        assertThat(published()).containsExactly("t");
    }

    @ParallelTest
    void aSuppliedPublicationOfAllTablesCarriesNewOnes() {
        createTable();
        db.execute("CREATE PUBLICATION given FOR ALL TABLES");
        try (Pipe pipe = Pipe.streaming(source().setPublicationName("given"))) {
            db.execute("CREATE TABLE u (id int PRIMARY KEY)", "INSERT INTO u VALUES (1)");
            pipe.awaitEqual(db);
        }
        PostgresCdcSources.dropServerObjects(
                source().setPublicationName("given").build());
        assertThat(slots()).isEmpty();
        assertThat(published()).containsExactly("t", "u");
    }

    @ParallelTest
    void aSuppliedPublicationOfASchemaWillDo() {
        needsVersion(15);
        createTable();
        db.execute("CREATE PUBLICATION given FOR TABLES IN SCHEMA public");
        try (Pipe pipe = Pipe.streaming(source().setPublicationName("given"))) {
            db.execute("UPDATE t SET v = 'b'");
            pipe.awaitEvent("UPDATE t {id=1, v=b}");
        }
    }

    @ParallelTest
    void aSnapshotAloneNeedsOnlyTheRightToReadAndCreatesNothing() {
        db.execute("CREATE UNLOGGED TABLE t (n int)", "INSERT INTO t VALUES (1)");
        String user = createUser("");
        db.execute("GRANT SELECT ON t TO " + user);
        assertThat(Pipe.snapshot(source().setDatabaseUser(user)).events()).containsExactly("SYNC t {n=1}");
        assertThat(slots()).isEmpty();
        assertThat(published()).isEmpty();
    }

    @ParallelTest
    void changesHiddenByTakingATableOutOfThePublicationAreMadeUp() {
        createTable();
        try (Pipe pipe = Pipe.streaming(source())) {
            pipe.stop();
            String alter = "ALTER PUBLICATION " + Pipe.slot(db);
            db.execute(alter + " DROP TABLE t", "UPDATE t SET id = 2", alter + " ADD TABLE t");
            pipe.resume();
            pipe.awaitEqual(db);
            db.execute("BEGIN; " + alter + " SET (publish = 'insert'); COMMIT; UPDATE t SET id = 3; " + alter
                    + " SET (publish = 'insert, update, delete, truncate')");
            pipe.awaitEqual(db);
        }
    }

    @ParallelTest
    void thePublicationFollowsANewFilter() {
        createTable();
        db.execute("CREATE SCHEMA s", "CREATE TABLE s.u (id int PRIMARY KEY)", "INSERT INTO s.u VALUES (1)");
        try (Pipe pipe = Pipe.streaming(source().setSchemaExcludeList("s"))) {
            pipe.stop();
            db.execute("UPDATE t SET v = 'unwanted'", "INSERT INTO s.u VALUES (2)");
            pipe.resume(source().setSchemaIncludeList("s"));
            pipe.awaitStreaming();
            db.execute("INSERT INTO s.u VALUES (3)");
            pipe.catchUp(db);
            assertThat(pipe.events())
                    .containsExactly("SYNC t {id=1, v=a}", "SYNC u {id=1}", "SYNC u {id=2}", "INSERT u {id=3}");
            assertThat(published()).containsExactly("u");
        }
    }

    @ParallelTest
    void aUrlNamesTheServerAndItsParametersReachTheDriver() {
        createTable();
        String url = "postgres://%s@%s:%d/%s?sslmode=".formatted(db.user(), db.host(), db.port(), db.name());
        assertThat(CdcSources.captureOf(UrlSources.builder("url", SourceUrl.parse(url + "disable"), db.password())
                                .build())
                        .check())
                .isEmpty();
        assertThat(CdcSources.captureOf(UrlSources.builder("url", SourceUrl.parse(url + "require"), db.password())
                                .build())
                        .check())
                .singleElement()
                .asString()
                .contains("does not support SSL");
    }
}
