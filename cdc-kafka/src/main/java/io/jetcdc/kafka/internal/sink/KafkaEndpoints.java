package io.jetcdc.kafka.internal.sink;

import io.jetcdc.kafka.internal.avro.Registry;
import io.jetcdc.kafka.internal.client.Clients;
import java.time.Duration;
import org.apache.kafka.clients.admin.Admin;
import org.jspecify.annotations.Nullable;

/** The broker and the registry of a sink, both of which have answered. */
public record KafkaEndpoints(Admin admin, @Nullable Registry registry) implements AutoCloseable {

    /** Connects; for a sink that uses transactions, also prepares the topic of its position. */
    public static KafkaEndpoints reach(SinkSettings settings, @Nullable Registry registry, boolean transactional) {
        if (registry != null) {
            registry.check();
        }
        KafkaEndpoints destination = new KafkaEndpoints(settings.clients().admin(), registry);
        try {
            if (transactional) {
                new PositionTopic(settings).prepare(destination.admin);
            } else {
                Clients.await(destination.admin.describeCluster().clusterId());
            }
            return destination;
        } catch (RuntimeException e) {
            destination.close();
            throw e;
        }
    }

    @Override
    public void close() {
        admin.close(Duration.ZERO);
    }
}
