package io.jetcdc.examples;

import com.hazelcast.core.HazelcastInstance;
import io.jetcdc.cache.CdcCache;
import io.jetcdc.mysql.MySqlCdcSources;

/** The Java of the README. */
final class ReadmeExamples {

    private ReadmeExamples() {}

    static void startCache(HazelcastInstance hazelcast, String password) {
        // region readme
        var source = MySqlCdcSources.mysql("shop")
                .setDatabaseAddress("db.example.com")
                .setDatabaseUser("cdc")
                .setDatabasePassword(password)
                .build();
        CdcCache.builder("shop", source).table("shop.customers").start(hazelcast);
        // endregion
    }
}
