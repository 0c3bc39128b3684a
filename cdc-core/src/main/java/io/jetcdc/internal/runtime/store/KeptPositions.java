package io.jetcdc.internal.runtime.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.map.IMap;
import io.jetcdc.CdcException;
import io.jetcdc.internal.model.codec.StoredFormat;
import io.jetcdc.internal.model.codec.Wire;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The last committed state of each source, kept in the cluster under its name and beyond its job. One live job at most
 * holds a name. Under {@code job/NAME} stands its id and whether it resumes; under {@code state/NAME} a version, the id of
 * the job that saved the state, and the state; and under {@code stop/NAME} the stamp of the checkpoint that it stopped at.
 */
public final class KeptPositions {
    private static final String MAP_NAME = "__jet.cdc.positions";
    private static final StoredFormat FORMAT = new StoredFormat("A source's kept position", 1);

    /** A job that has just been cancelled takes a moment to end. */
    private static final Duration ENDING = Duration.ofSeconds(3);

    private final HazelcastInstance instance;
    private final IMap<String, byte[]> map;
    private final String source;

    public record Kept(String jobId, List<byte[]> states) {
        public byte[] encode() {
            return FORMAT.write(out -> {
                Wire.writeString(out, jobId);
                Wire.writeAllBytes(out, states);
            });
        }

        public static Kept decode(byte[] bytes) {
            return FORMAT.read(bytes, (in, version) -> new Kept(Wire.readString(in), Wire.readAllBytes(in)));
        }
    }

    /** A job that has a source of the name, and whether that goes on from a kept position. */
    public record Holder(String jobId, boolean resumes) {
        private static Holder parse(byte[] text) {
            String[] parts = new String(text, UTF_8).split(" ", -1);
            return new Holder(parts[0], Boolean.parseBoolean(parts[1]));
        }
    }

    public KeptPositions(HazelcastInstance instance, String source) {
        this.instance = instance;
        this.map = instance.getMap(MAP_NAME);
        this.source = source;
    }

    /** Takes the name for a job, and returns null; or returns the live job that holds it. */
    public @Nullable Holder claim(Holder job) throws InterruptedException {
        Deadline deadline = new Deadline(ENDING);
        while (true) {
            byte[] held = map.putIfAbsent(holderKey(), (job.jobId + " " + job.resumes).getBytes(UTF_8));
            Holder holder = held == null ? job : Holder.parse(held);
            if (holder.jobId.equals(job.jobId)) {
                return null;
            } else if (JobStore.isOver(instance, holder.jobId)) {
                map.remove(holderKey(), held);
            } else if (deadline.left().isZero()) {
                return holder;
            } else {
                Thread.sleep(50);
            }
        }
    }

    public @Nullable Kept load() {
        byte[] bytes = map.get(stateKey());
        return bytes == null ? null : Kept.decode(bytes);
    }

    public void save(Kept kept) {
        map.set(stateKey(), kept.encode());
    }

    /** Returns what {@link #setLastStop} was given, or nothing. */
    public String lastStop() {
        return new String(map.getOrDefault(stopKey(), new byte[0]), UTF_8);
    }

    public void setLastStop(String stamp) {
        if (stamp.isEmpty()) {
            map.delete(stopKey());
        } else {
            map.set(stopKey(), stamp.getBytes(UTF_8));
        }
    }

    /** Tells whether there was a position. */
    public boolean forget() {
        byte[] held = map.get(holderKey());
        if (held != null && !JobStore.isOver(instance, Holder.parse(held).jobId)) {
            throw new CdcException(
                    CdcException.Kind.SET_UP,
                    "The job " + Holder.parse(held).jobId + " has a source named '" + source + "'.",
                    "cancel it first.");
        }
        map.delete(holderKey());
        map.delete(stopKey());
        return map.remove(stateKey()) != null;
    }

    private String holderKey() {
        return "job/" + source;
    }

    private String stopKey() {
        return "stop/" + source;
    }

    private String stateKey() {
        return "state/" + source;
    }
}
