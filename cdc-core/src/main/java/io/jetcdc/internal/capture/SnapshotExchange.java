package io.jetcdc.internal.capture;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.jetcdc.internal.spi.CaptureContext;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Notes between the coordinator and the readers, which count only within one execution of the job. */
final class SnapshotExchange {
    /** From the coordinator: its state with the plan to read, or nothing if there is none. */
    static final String PLAN = "plan";
    /** From the coordinator: a checkpoint holds the readers' progress, so they may end. */
    static final String ABSORBED = "absorbed";

    private final CaptureContext<?> context;
    private final byte[] execution;

    SnapshotExchange(CaptureContext<?> context) {
        this.context = context;
        this.execution = (context.store().execution() + ";").getBytes(UTF_8);
    }

    /** Names the note in which a reader publishes its progress, once a checkpoint holds all its rows. */
    static String progressOf(int reader) {
        return "progress/" + reader;
    }

    /** Names the note in which the coordinator asks a reader for a chunk of a refresh. */
    static String requestFor(int reader) {
        return "request/" + reader;
    }

    static String chunkOf(int reader) {
        return "chunk/" + reader;
    }

    void publish(String name, byte[] note) {
        byte[] stamped = ByteBuffer.allocate(execution.length + note.length)
                .put(execution)
                .put(note)
                .array();
        context.store().put(name, stamped);
    }

    byte[] await(String name) {
        return context.await(() -> read(name));
    }

    /** Returns a note and removes it, or returns null if there is none. */
    byte @Nullable [] take(String name) {
        byte[] note = read(name);
        if (note != null) {
            context.store().remove(name);
        }
        return note;
    }

    private byte @Nullable [] read(String name) {
        byte[] note = context.store().get(name);
        int length = execution.length;
        return note != null && note.length >= length && Arrays.equals(note, 0, length, execution, 0, length)
                ? Arrays.copyOfRange(note, length, note.length)
                : null;
    }
}
