package io.jetcdc.examples;

import io.jetcdc.cache.CdcCache;
import static com.hazelcast.jet.config.ProcessingGuarantee.EXACTLY_ONCE;

import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.jet.config.JobConfig;
import com.hazelcast.jet.pipeline.Pipeline;
import com.hazelcast.jet.pipeline.StreamSource;
import io.jetcdc.CdcSinks;
import io.jetcdc.ChangeRecord;
import io.jetcdc.mysql.MySqlCdcSources;
import java.io.Serializable;

/** The Java of the README. */
final class ReadmeExamples {

    private ReadmeExamples() {}

    record Customer(int id, String firstName, String email) implements Serializable {}

    static void startCache(HazelcastInstance hazelcast, String password) {
        // region readme cache
        var source = MySqlCdcSources.mysql("shop")
                .setDatabaseAddress("db.example.com")
                .setDatabaseUser("cdc")
                .setDatabasePassword(password)
                .build();
        CdcCache.builder("shop", source).table("shop.customers").start(hazelcast);
        // endregion
    }

    static void cacheCustomers(HazelcastInstance hazelcast, String password) {
        // region readme
        StreamSource<ChangeRecord> source = MySqlCdcSources.mysql("customers")
                .setDatabaseAddress("db.example.com")
                .setDatabaseUser("cdc")
                .setDatabasePassword(password)
                .setTableIncludeList("inventory.customers")
                .build();
        Pipeline pipeline = Pipeline.create();
        pipeline.readFrom(source)
                .withNativeTimestamps(0)
                .writeTo(CdcSinks.map(
                        "customers",
                        record -> record.key().toObject(Long.class),
                        record -> record.value().toObject(Customer.class)));
        hazelcast.getJet().newJob(pipeline, new JobConfig().setProcessingGuarantee(EXACTLY_ONCE));
        // endregion
    }
}
