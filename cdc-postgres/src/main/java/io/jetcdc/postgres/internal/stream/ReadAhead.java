package io.jetcdc.postgres.internal.stream;

import io.jetcdc.postgres.internal.pgoutput.LaterChanges;
import io.jetcdc.postgres.internal.pgoutput.PgOutputMessage;
import io.jetcdc.postgres.internal.pgoutput.RowReader;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** The slot's messages, some of which have been read before their turn to see what they do to a row. */
final class ReadAhead {
    static final int DATA_HEADER_BYTES = 24;

    private static final long MAX_BYTES = 16 << 20;
    private static final int OVERHEAD_BYTES = 128;

    private final IntFunction<byte @Nullable []> stream;
    private final Deque<byte[]> messages = new ArrayDeque<>();
    private final Map<RowReader, LaterChanges> tables = new IdentityHashMap<>();
    private long taken;
    private long bytes;
    private long takenBytes;
    private long reached;

    /** Takes the way to read a message, given how many milliseconds to wait for it. */
    ReadAhead(IntFunction<byte @Nullable []> stream) {
        this.stream = stream;
    }

    /** Returns the next message, or null if none comes within the time. */
    byte @Nullable [] next(int waitMillis) {
        byte[] message = messages.poll();
        if (message == null) {
            message = stream.apply(waitMillis);
        } else {
            bytes -= size(message);
        }
        if (message != null) {
            taken++;
            takenBytes += size(message);
        }
        // They would lack this message, or be full of those that are past.
        if (!tables.isEmpty() && (messages.isEmpty() || takenBytes > MAX_BYTES)) {
            tables.clear();
            takenBytes = 0;
        }
        return message;
    }

    /** Returns the number of the message that {@link #next} gave last. */
    long current() {
        return taken;
    }

    /** Returns a place in the log before which every commit has been read. */
    long reached() {
        return reached;
    }

    boolean isFull() {
        return bytes > MAX_BYTES;
    }

    int size() {
        return messages.size();
    }

    /** Reads one more message ahead, and tells whether one came within the time. */
    boolean extend(int waitMillis) {
        byte[] message = stream.apply(waitMillis);
        if (message == null) {
            return false;
        }
        messages.add(message);
        bytes += size(message);
        PgOutputMessage head = new PgOutputMessage(message);
        if (head.int8() == 'k') {
            reached = Math.max(reached, head.int64());
        } else {
            head.skip(DATA_HEADER_BYTES);
            if (head.int8() == 'B') {
                reached = Math.max(reached, head.int64());
            }
        }
        tables.values().forEach(changes -> show(changes, taken + messages.size(), message));
        return true;
    }

    /** Returns what the messages ahead do to a table, which follows {@link #extend} until the next one is taken. */
    LaterChanges of(RowReader table) {
        return tables.computeIfAbsent(table, reader -> {
            LaterChanges changes = new LaterChanges(reader);
            long number = taken;
            for (byte[] message : messages) {
                show(changes, ++number, message);
            }
            return changes;
        });
    }

    private static void show(LaterChanges changes, long number, byte[] bytes) {
        PgOutputMessage message = new PgOutputMessage(bytes);
        if (message.int8() == 'w') {
            message.skip(DATA_HEADER_BYTES);
            changes.add(number, message.int8(), message);
        }
    }

    private static long size(byte[] message) {
        return message.length + OVERHEAD_BYTES;
    }
}
