package io.jetcdc.mysql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.jetcdc.CdcSourceBuilder;
import io.jetcdc.StartMode;
import io.jetcdc.internal.CdcSources;
import io.jetcdc.internal.capture.SqlCapture;
import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.internal.spi.TableFilter;
import io.jetcdc.internal.spi.url.SourceUrl;
import io.jetcdc.internal.spi.url.UrlSources;
import io.jetcdc.mysql.internal.MySqlDialect;
import io.jetcdc.mysql.internal.MySqlSettings;
import io.jetcdc.mysql.internal.wire.MySqlTls;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BuilderTest {
    private final MySqlCdcSources.Builder builder = MySqlCdcSources.mysql("customers")
            .setDatabaseAddress("127.0.0.1")
            .setDatabaseUser("debezium")
            .setDatabasePassword("dbz-secret");

    @Test
    void takesTheIncumbentsProgram() {
        MySqlSettings settings = settings(builder.setClusterName("dbserver1")
                .setDatabaseWhitelist("inventory")
                .setTableWhitelist("inventory.customers")
                .setSslKeystoreFile("keys.p12")
                .setSslKeystorePassword("store-secret")
                .setCustomProperty("database.server.id", "5401"));
        TableFilter filter = settings.sql().source().filter();

        assertThat(settings.serverId()).isEqualTo(5401);
        assertThat(settings.sql().login().port()).isEqualTo(3306);
        assertThat(filter.keeps(table("inventory", "customers"))).isTrue();
        assertThat(filter.keeps(table("inventory", "orders"))).isFalse();
        assertThat(settings.toString()).doesNotContain("secret");
    }

    @Test
    void customPropertiesWinOverSetters() {
        MySqlSettings settings = settings(builder.setCustomProperty("database.server.id", "4294967295")
                .setDatabaseClientId(1)
                .setCustomProperty("database.ssl.mode", "VERIFY_CA")
                .setCustomProperty("database.exclude.list", "a,b")
                .setCustomProperty("snapshot.mode", "no_data"));

        assertThat(settings.serverId()).isEqualTo(4294967295L);
        assertThat(settings.tls().mode()).isEqualTo(MySqlTls.Mode.VERIFY_CA);
        assertThat(settings.sql().source().filter().keeps(table("b", "t"))).isFalse();
        assertThat(settings.sql().source().startMode()).isEqualTo(StartMode.STREAM_ONLY);
    }

    @ParameterizedTest
    @CsvSource({"decimal.handling.mode, string", "snapshot.locking.mode, none", "database.tinyInt1isBit, true"})
    void propertyThatOnlyDebeziumKnowsNamesTheEngine(String key, String value) {
        assertThatIllegalStateException()
                .isThrownBy(builder.setCustomProperty(key, value)::build)
                .withMessageContainingAll(key, "setEngine(Engine.DEBEZIUM)");
    }

    @Test
    void badValuesAreRefused() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> builder.setDatabaseClientId(0))
                .withMessageContaining("from 1 to");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> builder.setSslMode("on"))
                .withMessageContaining("verify_identity");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> builder.setRequestMappingTable("requests", "a", "b"))
                .withMessageContaining("database.table");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> builder.setStartPosition("0/16B3748").build())
                .withMessageContaining("binlog.000042:157");
    }

    @Test
    void settingsThatContradictEachOtherAreRefused() {
        assertThatIllegalStateException()
                .isThrownBy(builder.setSslTruststorePassword("x")::build)
                .withMessageContaining("setSslTruststoreFile");
        assertThatIllegalStateException()
                .isThrownBy(builder.setDatabaseIncludeList("a").setDatabaseBlacklist("b")::build)
                .withMessageContaining("keep one");
    }

    @Test
    void urlNamesItsDatabaseLiterally() {
        MySqlSettings settings = settings(UrlSources.builder(
                "url", SourceUrl.parse("mysql://me@127.0.0.1:3307/a.b?database.ssl.mode=required"), ""));
        TableFilter filter = settings.sql().source().filter();

        assertThat(settings.sql().login()).hasToString("me@127.0.0.1:3307");
        assertThat(settings.tls().mode()).isEqualTo(MySqlTls.Mode.REQUIRED);
        assertThat(filter.keeps(table("a.b", "t"))).isTrue();
        assertThat(filter.keeps(table("axb", "t"))).isFalse();
    }

    private static TableId table(String database, String name) {
        return new TableId(database, database, name);
    }

    private static MySqlSettings settings(CdcSourceBuilder<?> builder) {
        return ((MySqlDialect) ((SqlCapture<?>) CdcSources.captureOf(builder.build())).dialect()).settings();
    }
}
