package io.jetcdc.cache.internal.stage;

import io.jetcdc.Verification;
import io.jetcdc.internal.model.codec.Wire;
import io.jetcdc.internal.runtime.hazelcast.Serialized;
import io.jetcdc.internal.runtime.store.JobStore;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.BiConsumer;

/** Ends a batch job that has worked out the views from the database, and notes how their maps differ. */
public final class CompareStage extends EntryStage {
    private final long jobId;
    private final String prefix;

    /** A key that differs, in serialized form. */
    public record Mismatch(String map, int difference, Object key) {}

    CompareStage(ViewJob job, long jobId, String prefix) {
        super(job);
        this.jobId = jobId;
        this.prefix = prefix;
    }

    /** Returns the mismatches that stages have left under a prefix, by the order of missing, stale and extra. */
    public static List<Mismatch> take(JobStore notes, String prefix) {
        List<Mismatch> mismatches = new ArrayList<>();
        for (String name : notes.names(prefix)) {
            Wire.fromBytes(Objects.requireNonNull(notes.get(name)), in -> {
                String map = Wire.readString(in);
                for (int left = Wire.readCount(in); left > 0; left--) {
                    mismatches.add(new Mismatch(map, in.readByte(), Serialized.of(Wire.readBytes(in))));
                }
                return map;
            });
            notes.remove(name);
        }
        return mismatches;
    }

    @Override
    void release(ViewMap map, Map<Object, String> entries) {
        Map<Object, ViewMap.Difference> found = new HashMap<>();
        BiConsumer<Object, ViewMap.Difference> note = (key, difference) -> {
            if (found.size() <= Verification.MAX_KEYS) {
                found.putIfAbsent(key, difference);
            }
        };
        map.compare(entries, note);
        entries.forEach((key, json) -> {
            if (map.valueOf(json) != null) {
                note.accept(key, ViewMap.Difference.MISSING);
            }
        });
        byte[] bytes = Wire.toBytes(out -> {
            Wire.writeString(out, map.name);
            Wire.writeCount(out, found.size());
            for (Map.Entry<Object, ViewMap.Difference> entry : found.entrySet()) {
                out.writeByte(entry.getValue().ordinal());
                Wire.writeBytes(out, map.bytesOf(entry.getKey()));
            }
        });
        new JobStore(context().hazelcastInstance(), jobId).put(prefix + UUID.randomUUID(), bytes, Duration.ofHours(1));
    }
}
