package io.jetcdc.internal.runtime.store;

import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.jet.Job;
import com.hazelcast.jet.core.JobStatus;
import io.jetcdc.CdcException;
import io.jetcdc.CdcStatus;
import io.jetcdc.internal.model.codec.Wire;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** A source's {@link CdcStatus} on its way to a caller. The tables have a note of their own, as they seldom change. */
public final class StatusStore {
    private static final String STATUS = "/status";
    private static final String TABLES = "/tables";

    /** A live source writes its status more often than this. */
    private static final long FRESH_MILLIS = 1_500;

    private final JobStore notes;
    private final String source;
    private @Nullable Map<String, CdcStatus.TableState> written;

    public StatusStore(JobStore notes, String source) {
        this.notes = notes;
        this.source = source;
    }

    /** Returns the status of each source of a job. */
    public static List<CdcStatus> read(HazelcastInstance instance, Job job) {
        for (int attempt = 1; ; attempt++) {
            try {
                JobStatus state = job.getStatus();
                if (state.isTerminal()) {
                    throw CommandSender.ended(job, state);
                }
                JobStore notes = new JobStore(instance, job.getId());
                return notes.sources().keySet().stream()
                        .map(source -> new StatusStore(notes, source)
                                .read(state == JobStatus.RUNNING, job.getSubmissionTime()))
                        .toList();
            } catch (Exception e) {
                if (e instanceof CdcException || !ClusterFailures.isPassing(e) || attempt == 100) {
                    throw e;
                }
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(100));
            }
        }
    }

    public static CdcStatus starting(String source, Duration since) {
        return new CdcStatus(source, CdcStatus.Phase.STARTING, since, since, 0, null, Map.of());
    }

    /** Keeps what an earlier execution last said from passing for the phase of the next. */
    public void restarting() {
        if (notes.get(source + STATUS) != null) {
            CdcStatus last = read(false, 0);
            notes.put(source + STATUS, encode(last));
        }
    }

    public void write(CdcStatus status) {
        // Until this execution knows its tables, those of the last stand.
        if (!status.tables().equals(written)
                && !(written == null && status.tables().isEmpty())) {
            written = status.tables();
            Map<String, String> names = new TreeMap<>();
            written.forEach((table, state) -> names.put(table, state.name()));
            notes.put(source + TABLES, Wire.toBytes(out -> Wire.writeStrings(out, names)));
        }
        notes.putAsync(source + STATUS, encode(status));
    }

    private byte[] encode(CdcStatus status) {
        return Wire.toBytes(out -> {
            out.writeLong(notes.clusterTime());
            Wire.writeString(out, status.phase().name());
            out.writeLong(status.sinceHeard().toMillis());
            out.writeLong(status.lag().toMillis());
            out.writeLong(status.lagBytes());
            Wire.writeNullableString(out, status.committedPosition());
        });
    }

    private CdcStatus read(boolean running, long submittedAt) {
        byte[] note = notes.get(source + STATUS);
        if (note == null) {
            return starting(source, Duration.ofMillis(Math.max(0, notes.clusterTime() - submittedAt)));
        }
        Map<String, CdcStatus.TableState> tables = new LinkedHashMap<>();
        notes.table(source + TABLES).forEach((table, state) -> tables.put(table, CdcStatus.TableState.valueOf(state)));
        return Wire.fromBytes(note, in -> {
            long age = Math.max(0, notes.clusterTime() - in.readLong());
            boolean fresh = running && age < FRESH_MILLIS;
            CdcStatus.Phase phase = CdcStatus.Phase.valueOf(Wire.readString(in));
            return new CdcStatus(
                    source,
                    fresh
                            ? phase
                            : running && phase != CdcStatus.Phase.STARTING
                                    ? CdcStatus.Phase.BLOCKED
                                    : CdcStatus.Phase.STARTING,
                    Duration.ofMillis(in.readLong() + age),
                    Duration.ofMillis(in.readLong() + (fresh ? 0 : Math.max(1, age))),
                    in.readLong(),
                    Wire.readNullableString(in),
                    Collections.unmodifiableMap(tables));
        });
    }
}
