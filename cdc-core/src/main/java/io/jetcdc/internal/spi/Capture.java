package io.jetcdc.internal.spi;

import io.jetcdc.StartMode;
import io.jetcdc.internal.model.row.TableId;
import java.io.Serializable;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What the source processor runs. An instance holds settings only: every processor of the source calls {@link #run} on a
 * thread of its own, where it may block. A database with one log implements {@link Dialect} instead.
 */
public interface Capture<T> extends Serializable {

    /** Returns the number of processors on each member. */
    int localParallelism();

    default Set<Capability> capabilities() {
        return Set.of();
    }

    default boolean has(Capability capability) {
        return capabilities().contains(capability);
    }

    /**
     * Returns the start mode if the first processor's committed state is to be kept beyond the job, under the source's
     * name; else null.
     */
    default @Nullable StartMode keepsPosition() {
        return null;
    }

    /** Returns a text that tells the server and the user from others, without a password; or nothing. */
    default String address() {
        return "";
    }

    /** Returns whose SQL types its columns have, {@code mysql} or {@code postgresql}; or nothing if that is not known. */
    default String product() {
        return "";
    }

    /**
     * Reads until there is nothing left, which completes this processor and drops its state from later checkpoints, or
     * until the context throws {@link java.util.concurrent.CancellationException}. Any other exception fails the job.
     */
    void run(CaptureContext<T> context) throws Exception;

    /** Runs the start checks without changing anything. A failure to connect is a finding too. */
    List<Finding> check();

    /** Returns the tables that would be captured now; none if only a running capture can tell. */
    default List<TableId> tables() {
        return List.of();
    }

    /** Drops what this source created on the server, such as a slot. Does nothing if that is already gone. */
    void dropServerObjects();

    /**
     * Drops what a job that has ended created.
     *
     * @param notes gives the notes that are left in the job's {@link SourceStore}
     * @param states its saved states, where they outlive it
     * @return false if it may have created {@link Capability#UNNAMED_OBJECTS} that neither of the two names
     */
    default boolean dropServerObjects(Function<String, byte @Nullable []> notes, List<byte[]> states) {
        dropServerObjects();
        return true;
    }

    /** Returns a capture for a run without checkpoints, which has the server keep no log if the process is killed. */
    default Capture<T> temporary() {
        return this;
    }

    /** Returns a warning for each thing that ended sources have left on the server and that costs it something. */
    default List<Finding> leftovers() {
        return List.of();
    }
}
