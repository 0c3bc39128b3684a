package io.jetcdc.benchmarks.ours;

import com.hazelcast.jet.Job;
import com.hazelcast.jet.pipeline.Pipeline;
import io.jetcdc.CdcControl;
import io.jetcdc.ChangeRecord;
import io.jetcdc.benchmarks.workload.Figure;
import io.jetcdc.benchmarks.workload.JetTrial;
import io.jetcdc.benchmarks.workload.Meter;
import io.jetcdc.benchmarks.workload.Trial;
import io.jetcdc.benchmarks.workload.Trial.Key;
import io.jetcdc.kafka.ChangeRecordDeserializer;
import io.jetcdc.kafka.KafkaCdcSinks;
import io.jetcdc.kafka.MessageFormat;
import java.time.Duration;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/** Writes a table to a topic until the last transaction is committed, then reads the topic back. */
final class KafkaTrial {
    private static final int CHECKPOINT_MILLIS = 500;

    private KafkaTrial() {}

    static void run(JetTrial jet, Trial trial) throws Exception {
        MessageFormat format = MessageFormat.valueOf(trial.get(Key.FORMAT));
        String name = trial.get(Key.FORMAT) + "-" + ProcessHandle.current().pid();
        KafkaCdcSinks.Builder sink = KafkaCdcSinks.kafka(name, trial.get(Key.BROKER))
                .setFormat(format)
                .setPartitions(1);
        if (format.name().endsWith("AVRO")) {
            sink.setSchemaRegistry(trial.get(Key.REGISTRY));
        }
        Pipeline pipeline = Pipeline.create().setPreserveOrder(true);
        pipeline.readFrom(Sources.of(trial))
                .withoutTimestamps()
                .filter(change -> {
                    Meter.startClock();
                    return true;
                })
                .writeTo(sink.build());
        Job job = jet.submit(pipeline, JetTrial.exactlyOnce().setSnapshotIntervalMillis(CHECKPOINT_MILLIS));
        CdcControl.of(jet.member(), job).awaitSnapshot(ControlTrial.TIMEOUT);
        Meter.stop();
        consume(trial, name + "." + trial.qualified(trial.table()));
    }

    private static void consume(Trial trial, String topic) {
        Map<String, Object> properties = Map.of(
                "bootstrap.servers",
                trial.get(Key.BROKER),
                "schema.registry.url",
                trial.get(Key.REGISTRY),
                "isolation.level",
                "read_committed",
                "auto.offset.reset",
                "earliest");
        ChangeRecordDeserializer values = new ChangeRecordDeserializer();
        values.configure(properties, false);
        BitSet seen = new BitSet();
        long rows = 0;
        long bytes = 0;
        try (var consumer = new KafkaConsumer<>(properties, new ByteArrayDeserializer(), values)) {
            consumer.assign(List.of(new TopicPartition(topic, 0)));
            long start = System.nanoTime();
            for (long expected = trial.rows(); rows < expected; ) {
                for (var message : consumer.poll(Duration.ofSeconds(1))) {
                    seen.set(id(message.value()));
                    bytes += message.serializedKeySize() + message.serializedValueSize();
                    rows++;
                }
            }
            Figure.CONSUMED_PER_SECOND.report(rows / Meter.secondsSince(start));
        }
        if (seen.cardinality() != trial.rows() || rows != trial.rows()) {
            throw new IllegalStateException(topic + " has " + rows + " messages of " + seen.cardinality() + " rows");
        }
        Figure.BYTES_PER_MESSAGE.report((double) bytes / rows);
    }

    private static int id(ChangeRecord change) {
        return ((Number) Objects.requireNonNull(change.value().toMap().get("id"))).intValue();
    }
}
