package io.jetcdc.kafka.internal.sink;

import io.jetcdc.CdcException;
import io.jetcdc.internal.model.codec.StoredFormat;
import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/**
 * An encoded commit record as the messages of a compacted topic: numbered chunks, and a head with the length and a checksum. A
 * position can hold the definitions of thousands of tables, more than one message takes or each checkpoint should write.
 */
final class CommitRecordChunks {
    static final int CHUNK_BYTES = 32 * 1024;

    private static final String HEAD = "head";
    private static final StoredFormat FORMAT = new StoredFormat("The position in Kafka", 1);
    private static final int HEAD_BYTES = 9;

    private CommitRecordChunks() {}

    /** Hands over the messages that turn a topic which holds {@code old} into one that holds {@code next}. */
    static void difference(byte[] old, byte[] next, BiConsumer<String, byte @Nullable []> send) {
        for (int from = 0; from < Math.max(old.length, next.length); from += CHUNK_BYTES) {
            byte[] chunk = chunk(next, from);
            if (!Arrays.equals(chunk, chunk(old, from))) {
                send.accept(key(from), chunk);
            }
        }
        send.accept(HEAD, FORMAT.write(out -> {
            out.writeInt(next.length);
            out.writeInt(checksum(next));
        }));
    }

    /** Joins the last value of each key; no bytes if the topic is empty. */
    static byte[] join(String topic, Map<String, byte[]> latest) {
        if (latest.isEmpty()) {
            return new byte[0];
        }
        byte[] head = latest.get(HEAD);
        if (head != null && head.length >= HEAD_BYTES) {
            int[] fields = FORMAT.read(head, (in, version) -> new int[] {in.readInt(), in.readInt()});
            int length = fields[0];
            ByteArrayOutputStream joined = new ByteArrayOutputStream();
            for (int from = 0; from < length && latest.containsKey(key(from)); from += CHUNK_BYTES) {
                joined.writeBytes(latest.get(key(from)));
            }
            byte[] bytes = joined.toByteArray();
            if (bytes.length == length && checksum(bytes) == fields[1]) {
                return bytes;
            }
        }
        throw new CdcException("The topic " + topic + " holds no whole position: messages were deleted from it, or"
                + " another program wrote to it. Delete the topic and start anew, which reads every table again");
    }

    private static String key(int from) {
        return "chunk-" + from / CHUNK_BYTES;
    }

    private static byte @Nullable [] chunk(byte[] bytes, int from) {
        return from >= bytes.length
                ? null
                : Arrays.copyOfRange(bytes, from, Math.min(bytes.length, from + CHUNK_BYTES));
    }

    private static int checksum(byte[] bytes) {
        CRC32 checksum = new CRC32();
        checksum.update(bytes);
        return (int) checksum.getValue();
    }
}
