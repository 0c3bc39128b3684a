package io.jetcdc.mysql.internal.binlog;

import io.jetcdc.CdcException;
import io.jetcdc.mysql.internal.wire.Bytes;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Events that may yet be rolled back. Beyond a small size they wait in a temporary file that has no name. */
final class HeldEvents implements AutoCloseable {
    private static final int MEMORY_BYTES = 256 * 1024;
    private static final int HEADER = 5;

    private ByteBuffer tail = ByteBuffer.allocate(1024);
    private @Nullable FileChannel file;
    private long fileBytes;
    private final Map<String, Long> savepoints = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    void add(Event event) {
        Bytes body = event.body();
        append(ByteBuffer.allocate(HEADER)
                .put((byte) event.type())
                .putInt(body.remaining())
                .flip());
        append(ByteBuffer.wrap(body.array(), body.position(), body.remaining()));
    }

    private void append(ByteBuffer bytes) {
        int needed = tail.position() + bytes.remaining();
        if (needed > MEMORY_BYTES) {
            spill(tail.flip());
            tail.clear();
        }
        if (bytes.remaining() > MEMORY_BYTES) {
            spill(bytes);
            return;
        }
        if (bytes.remaining() > tail.remaining()) {
            tail = ByteBuffer.allocate(Math.min(MEMORY_BYTES, 2 * needed)).put(tail.flip());
        }
        tail.put(bytes);
    }

    private void spill(ByteBuffer bytes) {
        try {
            if (file == null) {
                file = FileChannel.open(
                        Files.createTempFile("jet-cdc-", ".binlog"),
                        StandardOpenOption.READ,
                        StandardOpenOption.WRITE,
                        StandardOpenOption.DELETE_ON_CLOSE);
            }
            while (bytes.hasRemaining()) {
                fileBytes += file.write(bytes, fileBytes);
            }
        } catch (IOException e) {
            throw failed(e);
        }
    }

    /** Follows a statement that sets a savepoint or rolls back to one, and tells whether it was such a one. */
    boolean followSavepoint(Query query) {
        String set = query.after("SAVEPOINT ");
        String target = query.after("ROLLBACK TO ");
        if (set != null) {
            savepoints.put(unquoted(set), fileBytes + tail.position());
        } else if (target != null) {
            // A savepoint set before the transaction's first write is not in the log.
            long size = savepoints.getOrDefault(unquoted(target), 0L);
            savepoints.values().removeIf(later -> later > size);
            fileBytes = Math.min(fileBytes, size);
            tail.position((int) (size - fileBytes));
        }
        return set != null || target != null;
    }

    // The quotes depend on settings that may change within a transaction.
    private static String unquoted(String name) {
        return name.replace("`", "").replace("\"", "");
    }

    void replay(Consumer<Event> consumer) {
        try {
            InputStream bytes = new ByteArrayInputStream(tail.array(), 0, tail.position());
            long size = fileBytes + tail.position();
            if (file != null) {
                spill(tail.flip());
                bytes = new BufferedInputStream(Channels.newInputStream(file), 1 << 16);
            }
            DataInputStream in = new DataInputStream(bytes);
            while (size > 0) {
                int type = in.readUnsignedByte();
                byte[] body = new byte[in.readInt()];
                in.readFully(body);
                size -= HEADER + body.length;
                consumer.accept(new Event(type, 0, 0, 0, 0, 0, new Bytes(body)));
            }
        } catch (IOException e) {
            throw failed(e);
        }
    }

    private static CdcException failed(IOException cause) {
        return new CdcException(
                CdcException.Kind.DATA,
                "A large XA transaction, or one with savepoints, cannot be held in a temporary file: " + cause + ".",
                "make room in java.io.tmpdir on the member, and restart the job.",
                cause);
    }

    @Override
    public void close() {
        try {
            if (file != null) {
                file.close();
            }
        } catch (IOException ignored) {
            // Its content is no longer needed.
        }
    }
}
