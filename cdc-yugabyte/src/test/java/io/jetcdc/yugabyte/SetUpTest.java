package io.jetcdc.yugabyte;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.jetcdc.CdcSourceBuilder;
import io.jetcdc.StartMode;
import io.jetcdc.internal.CdcSources;
import io.jetcdc.internal.spi.url.SourceUrl;
import io.jetcdc.internal.spi.url.UrlSources;
import io.jetcdc.testkit.contract.Tap;
import io.jetcdc.testkit.server.TlsMaterial;
import io.jetcdc.testkit.yugabyte.Attribute;
import io.jetcdc.testkit.yugabyte.Simulator;
import java.security.KeyStore;
import java.time.Duration;
import java.util.Map;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.Test;

/** The builder, URLs, the start checks and TLS. */
class SetUpTest extends SimulatorTest {
    @Test
    void builderRefusesBadSettings() {
        assertThatIllegalStateException()
                .isThrownBy(() ->
                        YugabyteCdcSources.yugabyte("n").setDatabaseName("d").build())
                .withMessageContaining("setMasterAddresses");
        assertThatIllegalArgumentException().isThrownBy(() -> source().setMasterAddresses("a:7100,"));
        assertThatIllegalArgumentException().isThrownBy(() -> source().setMasterAddresses("a:99999"));
        assertThatIllegalArgumentException().isThrownBy(() -> source().setStreamId("my-stream"));
        assertThatIllegalArgumentException().isThrownBy(() -> source().setPollInterval(Duration.ZERO));
        assertThatIllegalStateException()
                .isThrownBy(() -> source().setSslKeyFile("k").build())
                .withMessageContaining("setSslCertificateFile");
        assertThatIllegalStateException()
                .isThrownBy(() -> source().setLegacyStreams(true).build())
                .withMessageContaining("PG_FULL");
        assertThatIllegalStateException()
                .isThrownBy(() -> source().setLegacyStreams(true)
                        .setStartMode(StartMode.SNAPSHOT_ONLY)
                        .build())
                .withMessageContaining("no snapshot");
    }

    @Test
    void urlIsCheckedWithoutChangingAnythingAndThenRead() {
        load("items", 2, 3);
        assertThat(check(url("/shop"))).isEqualTo("[]");
        assertThat(simulator.streams()).isEmpty();
        String stream = simulator.createStream("EXPLICIT", "CHANGE", true);
        assertThat(check(url("/shop?stream=" + stream))).contains("PG_FULL");
        try (Tap tap = new Tap(url("/shop?partial=true&stream=" + stream))) {
            assertThat(tap.takeSnapshot()).hasSize(3);
        }
        assertThatIllegalArgumentException()
                .isThrownBy(() -> url("/shop?steam=1"))
                .withMessageContaining("stream");
        assertThatIllegalArgumentException().isThrownBy(() -> url("")).withMessageContaining("database");
    }

    @Test
    void mistakesAreNamed() {
        load("items", 1, 0);
        assertThat(check(url("/shopp"))).contains("no YSQL database 'shopp'", "[other, shop]");
        assertThat(check(source().setSchemaIncludeList("sales"))).contains("no table to capture");
        assertThat(check(source().setMasterAddresses(simulator.tabletServerAddress(0))))
                .contains("yb-master");
        String follower = simulator.masterAddresses().split(",")[0];
        assertThat(check(source().setMasterAddresses(follower))).contains("not the leader", "all masters");
        simulator.killNode(0);
        try (Tap tap = new Tap(source().setMasterAddresses(follower))) {
            assertStops(tap, follower, "Remedy");
        }
    }

    @Test
    void tlsWithAClientCertificate() throws Exception {
        TlsMaterial tls = TlsMaterial.createForWrongHost();
        TlsMaterial.Identity client = tls.client("jet");
        try (Simulator secure = new Simulator(1, serverSockets(tls))) {
            secure.createTable("items", 1, Attribute.key("id", Attribute.INTEGER));
            secure.begin().insert("items", Map.of("id", 1)).commit();
            YugabyteCdcSources.Builder source = source().setMasterAddresses(secure.masterAddresses());
            assertThat(check(source)).contains("TLS");
            assertThat(check(source.setSslRootCertificateFile("missing.pem"))).contains("missing.pem", "PEM");
            source.setSslRootCertificateFile(tls.caCertificate().toString());
            assertThat(check(source)).contains("not trusted", "host names");
            assertThat(check(source.setSslVerifyHost(false))).contains("TLS");
            source.setSslCertificateFile(client.certificate().toString())
                    .setSslKeyFile(client.keyPem().toString());
            try (Tap tap = new Tap(source)) {
                assertThat(tap.takeSnapshot()).hasSize(1);
            }
            source.setSslRootCertificateFile(client.certificate().toString());
            assertThat(check(source)).contains("not trusted");
        }
    }

    private CdcSourceBuilder<?> url(String rest) {
        return UrlSources.builder("url", SourceUrl.parse("yugabyte://" + simulator.masterAddresses() + rest), "");
    }

    private static String check(CdcSourceBuilder<?> source) {
        return CdcSources.captureOf(source.build()).check().toString();
    }

    private static SSLSocketFactory serverSockets(TlsMaterial tls) throws Exception {
        char[] password = TlsMaterial.STORE_PASSWORD.toCharArray();
        KeyManagerFactory keys = KeyManagerFactory.getInstance("PKIX");
        keys.init(KeyStore.getInstance(tls.server().keyStore().toFile(), password), password);
        TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
        trust.init(KeyStore.getInstance(tls.trustStore().toFile(), password));
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
        return context.getSocketFactory();
    }
}
