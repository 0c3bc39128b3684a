package io.jetcdc.kafka;

import com.hazelcast.jet.pipeline.Pipeline;
import com.hazelcast.jet.pipeline.Sink;
import com.hazelcast.jet.pipeline.StreamSource;
import io.jetcdc.CdcControl;
import io.jetcdc.ChangeRecord;
import io.jetcdc.SqlSourceBuilder;
import io.jetcdc.kafka.internal.message.Formats;
import io.jetcdc.mysql.MySqlCdcSources;
import io.jetcdc.postgres.PostgresCdcSources;
import io.jetcdc.testkit.contract.TestJob;
import io.jetcdc.testkit.contract.Wait;
import io.jetcdc.testkit.server.KafkaBroker;
import io.jetcdc.testkit.server.PostgresServer;
import io.jetcdc.testkit.server.SchemaRegistry;
import io.jetcdc.testkit.server.TestCluster;
import io.jetcdc.testkit.server.TestDatabase;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;

public final class Fixtures {
    private static TestCluster shared;

    private Fixtures() {}

    public static synchronized TestCluster cluster() {
        if (shared == null) {
            shared = TestCluster.start(2);
        }
        return shared;
    }

    static SqlSourceBuilder<?> source(String name, TestDatabase db) {
        return db.server() instanceof PostgresServer
                ? PostgresCdcSources.postgres(name)
                        .setDatabaseAddress(db.host())
                        .setDatabasePort(db.port())
                        .setDatabaseName(db.name())
                        .setDatabaseUser(db.user())
                        .setDatabasePassword(db.password())
                : MySqlCdcSources.mysql(name)
                        .setDatabaseAddress(db.host())
                        .setDatabasePort(db.port())
                        .setDatabaseIncludeList(db.name())
                        .setDatabaseUser(db.user())
                        .setDatabasePassword(db.password());
    }

    static Pipeline pipeline(StreamSource<ChangeRecord> from, Sink<ChangeRecord> to) {
        Pipeline pipeline = Pipeline.create();
        pipeline.readFrom(from).withoutTimestamps().writeTo(to);
        return pipeline;
    }

    /** Starts a job, and waits until it has caught up. */
    static TestJob write(SqlSourceBuilder<?> source, KafkaCdcSinks.Builder sink) throws Exception {
        TestJob job = new TestJob(cluster(), pipeline(source.build(), sink.build()));
        catchUp(job);
        return job;
    }

    static void catchUp(TestJob job) throws Exception {
        CdcControl.of(cluster().member(), job.job()).awaitCaughtUp(Wait.PATIENCE);
    }

    static KafkaCdcSinks.Builder sink(String name, MessageFormat format) {
        KafkaCdcSinks.Builder sink =
                KafkaCdcSinks.kafka(name, KafkaBroker.shared().address()).setFormat(format);
        return Formats.isAvro(format)
                ? sink.setSchemaRegistry(SchemaRegistry.shared().url())
                : sink;
    }

    static KafkaCdcSources.Builder topics(String pattern, MessageFormat format) {
        KafkaCdcSources.Builder source =
                KafkaCdcSources.kafka(KafkaBroker.shared().address(), pattern);
        return Formats.isAvro(format)
                ? source.setSchemaRegistry(SchemaRegistry.shared().url())
                : source;
    }

    static Admin admin(KafkaBroker broker) {
        return Admin.create(Map.of("bootstrap.servers", broker.address()));
    }
}
