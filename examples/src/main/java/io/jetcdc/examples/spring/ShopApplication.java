package io.jetcdc.examples.spring;

import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.jet.pipeline.StreamSource;
import io.jetcdc.ChangeRecord;
import io.jetcdc.cache.CdcCache;
import io.jetcdc.cache.View;
import io.jetcdc.postgres.PostgresCdcSources;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;

/**
 * Run it with the profile {@code member} or {@code client}, for which Spring Boot makes the Hazelcast instance. Every
 * instance of the application starts the same cache, and all but the first find it running.
 */
@SpringBootApplication
public class ShopApplication {
    public static void main(String[] args) {
        SpringApplication.run(ShopApplication.class, args);
    }

    @Bean
    StreamSource<ChangeRecord> source(
            @Value("${shop.host}") String host,
            @Value("${shop.port}") int port,
            @Value("${shop.database}") String database,
            @Value("${shop.user}") String user,
            @Value("${shop.password}") String password) {
        return PostgresCdcSources.postgres("shop")
                .setDatabaseAddress(host)
                .setDatabasePort(port)
                .setDatabaseName(database)
                .setDatabaseUser(user)
                .setDatabasePassword(password)
                .build();
    }

    // region spring
    @Bean
    CdcCache cache(HazelcastInstance hazelcast, StreamSource<ChangeRecord> source) {
        return CdcCache.builder("shop", source)
                .view(View.document("order_pages", "public.orders").children("lines", "public.order_lines", "order_id"))
                .start(hazelcast);
    }
    // endregion
}
