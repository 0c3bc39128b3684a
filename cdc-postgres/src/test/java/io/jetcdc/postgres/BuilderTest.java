package io.jetcdc.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import com.hazelcast.jet.retry.RetryStrategies;
import io.jetcdc.StartMode;
import io.jetcdc.internal.CdcSources;
import io.jetcdc.internal.capture.SqlCapture;
import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.postgres.PostgresCdcSources.Builder;
import io.jetcdc.postgres.PostgresCdcSources.PostgresSnapshotMode;
import io.jetcdc.postgres.internal.PostgresDialect;
import io.jetcdc.postgres.internal.connection.ObjectNames;
import io.jetcdc.postgres.internal.connection.PostgresSettings;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class BuilderTest {

    @Test
    void hasTheSettersOfHazelcastsBuilder() {
        PostgresSettings settings = settingsOf(source().setSnapshotMode(PostgresSnapshotMode.NEVER)
                .setDatabasePort(5433)
                .setSchemaWhitelist("shop")
                .setTableBlacklist("shop.audit")
                .setColumnBlacklist("shop.users.secret")
                .setLogicalDecodingPlugIn("pgoutput")
                .setReplicationSlotName("slot")
                .setReplicationSlotDropOnStop(false)
                .setPublicationName("Publication")
                .setSslMode("verify-ca")
                .setSslCertificateFile("cert")
                .setSslKeyFile("key")
                .setSslKeyFilePassword("key-Pa55word")
                .setSslRootCertificateFile("root")
                .setReconnectBehavior(RetryStrategies.never())
                .setShouldStateBeResetOnReconnect(true)
                .setCommitPeriod(7));

        assertThat(settings).hasToString("alice@127.0.0.1:5433/db");
        assertThat(settings.sql().source().startMode()).isEqualTo(StartMode.STREAM_ONLY);
        assertThat(List.of(settings.slot(), settings.publication(), settings.confirmMillis()))
                .isEqualTo(List.of("slot", "Publication", 7L));
        assertThat(settings.tls())
                .isEqualTo(Map.of(
                        "sslmode",
                        "verify-ca",
                        "sslcert",
                        "cert",
                        "sslkey",
                        "key",
                        "sslpassword",
                        "key-Pa55word",
                        "sslrootcert",
                        "root"));
        assertThat(kept(settings)).containsExactly("shop.users");
        assertThat(kept(settingsOf(source().setSchemaBlacklist("shop").setTableWhitelist(".*users"))))
                .containsExactly("public.users");
    }

    @Test
    void debeziumsKeysWinOverSetters() {
        PostgresSettings settings = settingsOf(source().setCustomProperty("slot.name", "by_key")
                .setReplicationSlotName("by_setter")
                .setCustomProperty("plugin.name", "pgoutput")
                .setCustomProperty("publication.name", "p")
                .setCustomProperty("slot.failover", "false")
                .setCustomProperty("snapshot.mode", "initial_only")
                .setCustomProperty("schema.include.list", "public")
                .setCustomProperty("database.dbname", "other")
                .setCustomProperty("database.tcpKeepAlive", "false")
                .setCustomProperty("driver.sslcert", "cert"));

        assertThat(List.of(settings.slot(), settings.publication(), settings.database()))
                .containsExactly("by_key", "p", "other");
        assertThat(settings.failover()).isFalse();
        assertThat(settings.streams()).isFalse();
        assertThat(kept(settings)).containsExactly("public.users");
        assertThat(settings.login().driverProperties()).isEqualTo(Map.of("tcpKeepAlive", "false", "sslcert", "cert"));
    }

    @Test
    void whatOnlyDebeziumCanDoNamesThatEngine() {
        Stream.of(
                        source().setLogicalDecodingPlugIn("decoderbufs"),
                        source().setSnapshotMode(PostgresSnapshotMode.ALWAYS),
                        source().setCustomSnapshotter(Object.class),
                        source().setReplicationSlotDropOnStop(true),
                        source().setCustomProperty("decimal.handling.mode", "double"),
                        source().setCustomProperty("publication.autocreate.mode", "all_tables"),
                        source().setCustomProperty("publish.via.partition.root", "false"),
                        source().setCustomProperty("database.sslmdoe", "require"),
                        source().setCustomProperty("driver.preferQueryMode", "simple"))
                .forEach(builder -> assertThatIllegalStateException()
                        .isThrownBy(builder::build)
                        .withMessageContaining("setEngine(Engine.DEBEZIUM)"));
    }

    @Test
    void badSettingsAreRefusedBeforeAnyConnection() {
        assertThatIllegalArgumentException().isThrownBy(() -> source().setReplicationSlotName("Upper"));
        assertThatIllegalArgumentException().isThrownBy(() -> source().setPublicationName("é".repeat(32)));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> source().setSslMode("on"))
                .withMessageContaining("verify-full");
        assertThatIllegalArgumentException()
                .isThrownBy(source().setStartPosition("binlog.1:4")::build)
                .withMessageContaining("0/16B3748");
        assertThatIllegalStateException()
                .isThrownBy(source().setIncludeStatements(true)::build)
                .withMessageContaining("does not log statements");
        assertThatIllegalStateException().isThrownBy(login()::build).withMessageContaining("setDatabaseName");
    }

    @Test
    void defaultNamesAreLegalAndDifferForDifferentSources() {
        assertThat(settingsOf(source()).slot()).isEqualTo("jet_cdc_orders_db");
        assertThat(Stream.of("a-b", "a_b", "A_b", "x".repeat(80) + 1, "x".repeat(80) + 2)
                        .map(source -> ObjectNames.defaultFor(source, "db")))
                .doesNotHaveDuplicates()
                .allMatch(name -> name.matches("[a-z0-9_]{1,63}"))
                .startsWith("jet_cdc_a_b_db_4e3a4814");
    }

    private static List<String> kept(PostgresSettings settings) {
        return Stream.of(
                        new TableId("db", "shop", "users"),
                        new TableId("db", "shop", "audit"),
                        new TableId("db", "public", "users"))
                .filter(settings.filter()::keeps)
                .map(TableId::toString)
                .toList();
    }

    private static PostgresSettings settingsOf(Builder builder) {
        return ((PostgresDialect) ((SqlCapture<?>) CdcSources.captureOf(builder.build())).dialect()).settings();
    }

    private static Builder source() {
        return login().setDatabaseName("db");
    }

    private static Builder login() {
        return PostgresCdcSources.postgres("orders")
                .setDatabaseAddress("127.0.0.1")
                .setDatabaseUser("alice")
                .setDatabasePassword("Pa55word");
    }
}
