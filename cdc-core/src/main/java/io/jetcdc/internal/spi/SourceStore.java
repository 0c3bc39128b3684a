package io.jetcdc.internal.spi;

import io.jetcdc.internal.model.row.TableId;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Notes that the processors of one source share. They outlive a restart of the job, but are in no checkpoint. */
public interface SourceStore {
    /** The note that says why tables which were delivered before are not captured for now. */
    String WAITING = "waiting";

    /** Returns the source's name, which no other source of the job has. */
    String source();

    /**
     * Returns the tables of this source that the maps of the job's sinks held at its start, perhaps not all of them; or
     * null if they held none. Those maps need a snapshot between markers, to remove the rows that are gone.
     */
    @Nullable
    Set<TableId> heldTables();

    /** Returns a text that differs for each execution of the job, for notes that must not outlive one. */
    String execution();

    byte @Nullable [] get(String name);

    void put(String name, byte[] note);

    void remove(String name);

    /** Returns the unanswered requests that users have made of this job's sources, by id. */
    Map<String, String> requests();

    /** Answers a request for this source; an empty answer means success. */
    void answer(String requestId, String answer);

    /** Has a task run, on another thread, when a note may have changed; until the result is run. */
    default Runnable onChange(Runnable task) {
        return () -> {};
    }
}
