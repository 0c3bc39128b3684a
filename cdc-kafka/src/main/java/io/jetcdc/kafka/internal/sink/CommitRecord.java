package io.jetcdc.kafka.internal.sink;

import io.jetcdc.internal.model.codec.StoredFormat;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a sink commits with the data of each transaction.
 *
 * @param number counts the sink's transactions; 0 before the first
 * @param states the source's position, if it is kept in Kafka
 *
 * @param held a row that was not sent yet, because it may turn out to be the last of its transaction
 */
record CommitRecord(
        long number,
        List<byte[]> states,
        Inventory inventory,
        @Nullable TopicMessage held) {
    private static final StoredFormat FORMAT = new StoredFormat("The position in Kafka", 2);

    /** What changes most comes last, so that the first chunks of a large commit record seldom need writing. */
    byte[] encode() {
        return FORMAT.write(out -> {
            out.writeInt(states.size());
            for (byte[] state : states) {
                writeBytes(out, state);
            }
            inventory.write(out);
            out.writeLong(number);
            out.writeBoolean(held != null);
            if (held != null) {
                out.writeUTF(held.topic());
                out.writeInt(held.partition());
                byte[] key = held.key();
                writeBytes(out, key == null ? new byte[0] : key);
                writeBytes(out, held.value());
                out.writeBoolean(held.tombstone());
                writeBytes(out, held.stamp());
            }
        });
    }

    /** No bytes stand for the time before the first transaction. */
    static CommitRecord decode(byte[] bytes) {
        if (bytes.length == 0) {
            return new CommitRecord(0, List.of(), new Inventory(), null);
        }
        return FORMAT.read(bytes, (in, version) -> {
            List<byte[]> states = new ArrayList<>();
            for (int left = in.readInt(); left > 0; left--) {
                states.add(readBytes(in));
            }
            Inventory inventory = version == 1 ? Inventory.readVersion1(in) : Inventory.read(in);
            return new CommitRecord(
                    in.readLong(), states, inventory, in.readBoolean() ? readMessage(in, version) : null);
        });
    }

    private static TopicMessage readMessage(DataInput in, int version) throws IOException {
        String topic = in.readUTF();
        int partition = in.readInt();
        byte[] key = readBytes(in);
        return new TopicMessage(
                topic,
                partition,
                key.length == 0 ? null : key,
                readBytes(in),
                in.readBoolean(),
                version == 1 ? new byte[0] : readBytes(in));
    }

    private static void writeBytes(DataOutput out, byte[] bytes) throws IOException {
        out.writeInt(bytes.length);
        out.write(bytes);
    }

    private static byte[] readBytes(DataInput in) throws IOException {
        byte[] bytes = new byte[in.readInt()];
        in.readFully(bytes);
        return bytes;
    }
}
