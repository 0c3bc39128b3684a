package io.jetcdc.kafka.internal.source;

import io.jetcdc.CdcException;
import io.jetcdc.ChangeRecord;
import io.jetcdc.internal.spi.Capability;
import io.jetcdc.internal.spi.Capture;
import io.jetcdc.internal.spi.CaptureContext;
import io.jetcdc.internal.spi.Finding;
import io.jetcdc.internal.spi.Reconnects;
import io.jetcdc.kafka.internal.avro.Registry;
import io.jetcdc.kafka.internal.client.Clients;
import io.jetcdc.kafka.internal.client.KafkaFailures;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;

/** Reads every topic that matches, from its beginning, on one processor: a marker must be seen in all its partitions. */
public record TopicCapture(Clients clients, Pattern topics, boolean allowTrimmed) implements Capture<ChangeRecord> {
    private static final Pattern NOT_DATA = Pattern.compile("__.*|jet-cdc\\..*\\.position");

    @Override
    public int localParallelism() {
        return 1;
    }

    @Override
    public Set<Capability> capabilities() {
        return Set.of(Capability.SINGLE_PROCESSOR);
    }

    @Override
    public void run(CaptureContext<ChangeRecord> context) {
        TopicReader reader = new TopicReader(this, context);
        Reconnects reconnects = new Reconnects(null, context);
        reconnects.retry(() -> {
            try (Consumer<byte[], byte[]> consumer = clients.consumer();
                    Admin admin = clients.admin()) {
                reader.read(consumer, admin, reconnects::succeeded);
                return true;
            } catch (KafkaException e) {
                context.checkCancelled();
                throw KafkaFailures.explain("read the topics " + topics, clients, e);
            }
        });
    }

    @Override
    public List<Finding> check() {
        try (Consumer<byte[], byte[]> consumer = clients.consumer()) {
            Optional.ofNullable(Registry.of(clients.resolved())).ifPresent(Registry::check);
            return partitions(consumer).isEmpty()
                    ? List.of(Finding.warning("No topic matches " + topics + " yet.", "correct the pattern, or wait."))
                    : List.of();
        } catch (CdcException e) {
            return List.of(Finding.of(e, "correct the registry's settings."));
        } catch (KafkaException e) {
            return List.of(Finding.of(
                    KafkaFailures.explain("list the topics", clients, e), "correct the address or the properties."));
        }
    }

    @Override
    public void dropServerObjects() {
        // The offsets are in the job's snapshot, and there is no consumer group.
    }

    List<TopicPartition> partitions(Consumer<?, ?> consumer) {
        List<TopicPartition> partitions = new ArrayList<>();
        consumer.listTopics().forEach((topic, infos) -> {
            if (topics.matcher(topic).matches() && !NOT_DATA.matcher(topic).matches()) {
                infos.forEach(info -> partitions.add(new TopicPartition(topic, info.partition())));
            }
        });
        return partitions;
    }
}
