package io.jetcdc.kafka.internal.sink;

import io.jetcdc.CdcException;
import io.jetcdc.internal.model.codec.Wire;
import io.jetcdc.internal.spi.Spool;
import java.io.DataInput;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.BinaryOperator;

/**
 * Merges the values of each key in bounded memory. What exceeds 8 MB is dealt into temporary files by the key's hash,
 * and each of those is merged in the same way.
 */
public final class KeySpool implements AutoCloseable {
    private static final long MAX_HEAP_BYTES = 8 << 20;
    private static final int ENTRY_BYTES = 128;
    private static final int FILES = 32;

    private final BinaryOperator<byte[]> merge;
    private final long maxHeapBytes;
    private final int depth;
    private final Map<ByteBuffer, byte[]> held = new HashMap<>();
    private final List<Spool> files = new ArrayList<>();
    private final long[] counts = new long[FILES];
    private long heapBytes;

    /** {@code merge} takes an earlier and a later value, and must be associative. */
    public KeySpool(BinaryOperator<byte[]> merge) {
        this(merge, MAX_HEAP_BYTES, 0);
    }

    KeySpool(BinaryOperator<byte[]> merge, long maxHeapBytes, int depth) {
        this.merge = merge;
        this.maxHeapBytes = maxHeapBytes;
        this.depth = depth;
    }

    public void put(byte[] key, byte[] value) {
        held.compute(ByteBuffer.wrap(key), (same, old) -> {
            byte[] merged = old == null ? value : merge.apply(old, value);
            heapBytes += merged.length + (old == null ? ENTRY_BYTES + key.length : -old.length);
            return merged;
        });
        if (heapBytes > maxHeapBytes && held.size() > 1) {
            spill();
        }
    }

    /** Hands over each key with its merged value, once. */
    public void drain(BiConsumer<byte[], byte[]> entries) {
        if (files.isEmpty()) {
            held.forEach((key, value) -> entries.accept(key.array(), value));
            return;
        }
        spill();
        for (int i = 0; i < FILES; i++) {
            try (KeySpool part = new KeySpool(merge, maxHeapBytes, depth + 1)) {
                try (Spool file = files.get(i)) {
                    DataInput in = file.in();
                    for (long left = counts[i]; left > 0; left--) {
                        part.put(Wire.readBytes(in), Wire.readBytes(in));
                    }
                } catch (IOException e) {
                    throw failed(e);
                }
                part.drain(entries);
            }
        }
    }

    @Override
    public void close() {
        files.forEach(Spool::close);
    }

    private void spill() {
        try {
            while (files.size() < FILES) {
                files.add(new Spool());
            }
            for (Map.Entry<ByteBuffer, byte[]> entry : held.entrySet()) {
                int file = fileOf(entry.getKey().array());
                Wire.writeBytes(files.get(file).out(), entry.getKey().array());
                Wire.writeBytes(files.get(file).out(), entry.getValue());
                counts[file]++;
            }
        } catch (IOException e) {
            throw failed(e);
        }
        held.clear();
        heapBytes = 0;
    }

    /** Each depth has a hash of its own, so that the keys of one file part at the next. */
    private int fileOf(byte[] key) {
        long hash = depth;
        for (byte next : key) {
            hash = (hash + next + 1) * 0x9E3779B97F4A7C15L;
            hash ^= hash >>> 29;
        }
        return (int) ((hash >>> 40) % FILES);
    }

    private static CdcException failed(IOException cause) {
        return new CdcException(
                CdcException.Kind.DESTINATION,
                "The keys of a topic cannot be held in a temporary file: " + cause + ".",
                "make room in java.io.tmpdir on the member.",
                cause);
    }
}
