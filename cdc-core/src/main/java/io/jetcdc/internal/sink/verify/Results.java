package io.jetcdc.internal.sink.verify;

import com.hazelcast.jet.pipeline.Sink;
import com.hazelcast.jet.pipeline.SinkBuilder;
import io.jetcdc.internal.model.codec.Wire;
import io.jetcdc.internal.runtime.store.JobStore;
import java.io.Serializable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.UUID;

/**
 * Where a batch job leaves its result: in the notes of the job that is verified, where it lapses if the verifier dies.
 */
record Results(long jobId, String prefix, Duration lifetime) implements Serializable {
    Sink<byte[]> sink() {
        return SinkBuilder.sinkBuilder(
                        "results",
                        context -> new Batch(new JobStore(context.hazelcastInstance(), jobId), new ArrayList<>()))
                .<byte[]>receiveFn((batch, item) -> batch.items.add(item))
                .flushFn(this::write)
                .build();
    }

    List<byte[]> read(JobStore notes) {
        return notes.names(prefix).stream()
                .map(notes::get)
                .filter(Objects::nonNull)
                .flatMap(note -> Wire.fromBytes(note, Wire::readAllBytes).stream())
                .toList();
    }

    void remove(JobStore notes) {
        notes.names(prefix).forEach(notes::remove);
    }

    private record Batch(JobStore notes, List<byte[]> items) {}

    private void write(Batch batch) {
        batch.notes.put(
                prefix + UUID.randomUUID(), Wire.toBytes(out -> Wire.writeAllBytes(out, batch.items)), lifetime);
        batch.items.clear();
    }
}
