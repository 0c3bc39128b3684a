package io.jetcdc.kafka.internal.verify;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.jetcdc.internal.model.codec.Wire;
import io.jetcdc.internal.model.record.RowChange;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * What is known of one key of a topic.
 *
 * @param row a digest of its row in the table, or {@link #NONE}
 * @param message a digest of the row in its last message, or {@link #NONE}
 * @param recent whether it was written during the comparison
 */
record KeyFindings(String label, long row, long message, boolean recent) {
    static final long NONE = 0;

    static KeyFindings ofRow(RowChange row) {
        return new KeyFindings(label(row), digest(row), NONE, false);
    }

    /** Takes null for a message that leaves its key without a row of the tables. */
    static KeyFindings ofMessage(@Nullable RowChange change, boolean recent) {
        return change == null || change.after() == null
                ? new KeyFindings("", NONE, NONE, recent)
                : new KeyFindings(label(change), NONE, digest(change), recent);
    }

    /** The row comes before the messages. */
    static byte[] merge(byte[] earlier, byte[] later) {
        KeyFindings first = decode(earlier);
        KeyFindings last = decode(later);
        return new KeyFindings(
                        first.label.isEmpty() ? last.label : first.label,
                        first.row,
                        last.message,
                        first.recent || last.recent)
                .encode();
    }

    boolean differ() {
        return !recent && row != message;
    }

    byte[] encode() {
        return Wire.toBytes(out -> {
            Wire.writeString(out, label);
            out.writeLong(row);
            out.writeLong(message);
            out.writeBoolean(recent);
        });
    }

    static KeyFindings decode(byte[] bytes) {
        return Wire.fromBytes(
                bytes, in -> new KeyFindings(Wire.readString(in), in.readLong(), in.readLong(), in.readBoolean()));
    }

    private static String label(RowChange change) {
        return change.tableSchema().id() + ":" + change.key().toJson();
    }

    private static long digest(RowChange change) {
        return UUID.nameUUIDFromBytes(change.value().toJson().getBytes(UTF_8)).getLeastSignificantBits();
    }
}
