package io.jetcdc.internal.sink;

import io.jetcdc.CdcException;
import io.jetcdc.internal.runtime.hazelcast.Serialized;
import io.jetcdc.internal.runtime.store.JobStore;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * Tells verifiers which entries a sink has written. At each checkpoint each of its processors takes up their requests,
 * and leaves each a report with the hashes of the keys since the last one.
 */
public final class TouchedKeys {
    private final JobStore notes;
    private final HazelcastTargetMap target;
    private final Map<String, Long> open = new HashMap<>();
    private LongStream.Builder touched = LongStream.builder();

    public TouchedKeys(JobStore notes, HazelcastTargetMap target) {
        this.notes = notes;
        this.target = target;
    }

    public boolean isOpen() {
        return !open.isEmpty();
    }

    public void touch(Object key) {
        touched.add(Serialized.hash(target.data(key)));
    }

    /** Reports to the open requests, and takes up new ones. */
    public void exchange() {
        long[] hashes = touched.build().toArray();
        touched = LongStream.builder();
        Set<String> known = Set.copyOf(open.keySet());
        open.clear();
        notes.table(requests(target.name()))
                .forEach((id, end) -> open.put(id, Long.valueOf(end) - notes.clusterTime()));
        // The request of a verifier that has died lapses, and its reports with it.
        if (open.values().removeIf(millis -> millis <= 0)) {
            notes.update(
                    requests(target.name()),
                    all -> all.values().removeIf(end -> Long.parseLong(end) <= notes.clusterTime()));
        }
        open.forEach((id, millis) -> {
            if (hashes.length > 0 || !known.contains(id)) {
                notes.put(reports(id) + UUID.randomUUID(), Hashes.toBytes(hashes), Duration.ofMillis(millis));
            }
        });
    }

    private static String requests(String mapName) {
        return "watch/" + mapName;
    }

    private static String reports(String id) {
        return "watched/" + id + "/";
    }

    /** The verifier's side. The watch begins with the sink's next checkpoint. */
    public static final class Request implements AutoCloseable {
        private final JobStore notes;
        private final String mapName;
        private final String id = UUID.randomUUID().toString();

        /** Takes a time after which the request lapses by itself. */
        public Request(JobStore notes, String mapName, Duration lifetime) {
            this.notes = notes;
            this.mapName = mapName;
            notes.update(
                    requests(mapName), all -> all.put(id, Long.toString(notes.clusterTime() + lifetime.toMillis())));
        }

        /** Fails unless a sink has taken up the request, as it must have by a checkpoint after it. */
        public void requireSink() {
            if (notes.names(reports(id)).isEmpty()) {
                throw new CdcException(
                        CdcException.Kind.DESTINATION,
                        "The job has no CdcSinks sink to the map '" + mapName + "'.",
                        "verify with the job and the map name of that sink.");
            }
        }

        /** Removes the hashes of the serialized keys that were written up to the sink's last checkpoint or sweep. */
        public void excuse(Set<Long> hashes) {
            notes.names(reports(id)).stream()
                    .map(notes::get)
                    .filter(Objects::nonNull)
                    .flatMapToLong(Hashes::of)
                    .forEach(hashes::remove);
        }

        @Override
        public void close() {
            notes.update(requests(mapName), all -> all.remove(id));
            notes.names(reports(id)).forEach(notes::remove);
        }
    }

    private static final class Hashes {
        static byte[] toBytes(long[] hashes) {
            ByteBuffer bytes = ByteBuffer.allocate(hashes.length * Long.BYTES);
            bytes.asLongBuffer().put(hashes);
            return bytes.array();
        }

        static LongStream of(byte[] bytes) {
            LongBuffer hashes = ByteBuffer.wrap(bytes).asLongBuffer();
            return IntStream.range(0, hashes.remaining()).mapToLong(hashes::get);
        }
    }
}
