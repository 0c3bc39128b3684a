package io.jetcdc.internal.sink;

import com.hazelcast.jet.config.ProcessingGuarantee;
import io.jetcdc.internal.runtime.store.SinkProgress;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One processor of a sink in one execution of its job, and its way to the others and to the sources. */
interface SinkJob {
    /** What the waits of {@code CdcControl} must know of a sink. */
    void report(SinkProgress progress);

    String jobId();

    /** Returns a text that differs for each execution of the job. */
    String execution();

    /** Returns a name for this sink that the next job with the same pipeline gives it too. */
    String sinkId();

    int processor();

    int processors();

    ProcessingGuarantee guarantee();

    long nanoTime();

    /** Tells whether this processor gets the records that are partitioned by something. */
    boolean receives(Object route);

    /** Returns the partitions whose records this processor gets. */
    int[] partitions();

    /** Returns one of the notes that the sink's processors share, and that last as long as the job. */
    byte @Nullable [] get(String name);

    void put(String name, byte[] note);

    void remove(String name);

    /** Tells whether a note may have been set since the last call. A change can go unheard. */
    boolean takeNews();

    List<String> names(String prefix);

    /** Tells whether every source of the job takes requests. */
    boolean canReadAgain();

    /** Tells whether someone waits for the job. */
    boolean hasRequests();

    /** Puts a request to the sources, unless it is there, and tells whether all have answered. */
    boolean ask(String id, String request);

    void withdraw(String id);

    /** Returns the user and the server that a source reads, or nothing if it does not say. */
    String addressOf(String source);

    /** Tells whether a source puts all its snapshot rows between markers, because a map held its tables at the start. */
    boolean marksSnapshot(String source);

    boolean isLive(String jobId);

    /** Returns the jobs from whose positions this job's sources go on. */
    Set<String> predecessors();

    /** Takes the keys that were written, for a verifier; null if there is none. */
    @Nullable
    Consumer<Object> watcher();

    /** Hands the verifiers the keys so far. */
    void reportToWatchers();

    void warn(String message);
}
