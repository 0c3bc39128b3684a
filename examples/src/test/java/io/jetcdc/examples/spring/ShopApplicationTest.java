package io.jetcdc.examples.spring;

import static org.assertj.core.api.Assertions.assertThat;

import com.hazelcast.core.HazelcastInstance;
import io.jetcdc.cache.CdcCache;
import io.jetcdc.testkit.contract.Wait;
import io.jetcdc.testkit.server.Ports;
import io.jetcdc.testkit.server.PostgresServer;
import io.jetcdc.testkit.server.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;

class ShopApplicationTest {
    private final int port = Ports.free();

    @TempDir
    Path folder;

    @Test
    void aMemberAndAClientShareOneCacheWhichOutlivesTheClient() throws Exception {
        try (TestDatabase database = PostgresServer.shared().createDatabase()) {
            database.execute(
                    "CREATE TABLE orders (id int PRIMARY KEY)",
                    "CREATE TABLE order_lines (id int PRIMARY KEY, order_id int)",
                    "INSERT INTO orders VALUES (1)");
            try (ConfigurableApplicationContext member = start("member", database)) {
                CdcCache cache = member.getBean(CdcCache.class);
                OrderPages pages = member.getBean(OrderPages.class);
                Wait.until("readiness", pages::isReady);
                assertThat(pages.find(1)).hasValue("{\"id\":1,\"lines\":[]}");
                long job = cache.job().getId();
                cache.stop();

                try (ConfigurableApplicationContext client = start("client", database)) {
                    assertThat(client.getBean(HazelcastInstance.class).getLocalEndpoint())
                            .isInstanceOf(com.hazelcast.client.Client.class);
                    assertThat(cache.job().getId()).isNotEqualTo(job);
                    database.execute("INSERT INTO order_lines VALUES (5, 1)");
                    client.getBean(CdcCache.class).awaitCaughtUp(Wait.PATIENCE);
                    assertThat(client.getBean(OrderPages.class).find(1))
                            .hasValue("{\"id\":1,\"lines\":[{\"id\":5,\"order_id\":1}]}");
                }

                database.execute("DELETE FROM orders");
                cache.awaitCaughtUp(Wait.PATIENCE);
                assertThat(pages.find(1)).isEmpty();
                cache.destroy();
            }
        }
    }

    /** Uses the profile's own configuration, but on a free port. */
    private ConfigurableApplicationContext start(String profile, TestDatabase database) throws IOException {
        String shipped = Files.readString(Path.of("src/main/resources/spring", profile + ".yaml"));
        Path config =
                Files.writeString(folder.resolve(profile + ".yaml"), shipped.replace("5701", Integer.toString(port)));
        // Spring Boot would replace the logging of the other tests.
        System.setProperty("org.springframework.boot.logging.LoggingSystem", "none");
        return SpringApplication.run(
                ShopApplication.class,
                "--spring.profiles.active=" + profile,
                "--spring.hazelcast.config=" + config.toUri(),
                "--shop.port=" + database.port(),
                "--shop.database=" + database.name(),
                "--shop.user=" + database.user(),
                "--shop.password=" + database.password());
    }
}
