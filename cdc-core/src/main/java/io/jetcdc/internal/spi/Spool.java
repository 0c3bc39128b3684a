package io.jetcdc.internal.spi;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInput;
import java.io.DataInputStream;
import java.io.DataOutput;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;

/** A temporary file that is written and then read from its start. It has no name, so it goes with the process. */
public final class Spool implements AutoCloseable {
    private static final int BUFFER_BYTES = 1 << 16;

    private final FileChannel file;
    private final DataOutputStream out;

    public Spool() throws IOException {
        file = FileChannel.open(
                Files.createTempFile("jet-cdc-", ".spool"),
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE);
        out = new DataOutputStream(new BufferedOutputStream(Channels.newOutputStream(file), BUFFER_BYTES));
    }

    public DataOutput out() {
        return out;
    }

    /** Returns all that was written. Nothing may be written after that. */
    public DataInput in() throws IOException {
        out.flush();
        return new DataInputStream(new BufferedInputStream(Channels.newInputStream(file.position(0)), BUFFER_BYTES));
    }

    @Override
    public void close() {
        try {
            file.close();
        } catch (IOException ignored) {
            // Its content is no longer needed.
        }
    }
}
