package io.jetcdc.kafka.internal.sink;

import io.jetcdc.internal.model.codec.StoredFormat;
import io.jetcdc.internal.model.codec.Wire;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.jspecify.annotations.Nullable;

/**
 * The header of a row's message, by which a later sweep knows whose it is and how old.
 *
 * @param lineage and {@code epoch} are those of the sink's {@link Inventory} when it was written
 */
record Stamp(TableOwner owner, long lineage, long epoch, KeyPlacement placement) {
    private static final String KEY = "jetcdc";
    private static final StoredFormat FORMAT = new StoredFormat("A message's header", 1);

    /** Returns null for a message of format 1 or of another program. */
    static @Nullable Stamp in(ConsumerRecord<?, ?> message) {
        Header header = message.headers().lastHeader(KEY);
        return header == null ? null : decode(header.value());
    }

    static Stamp decode(byte[] bytes) {
        return FORMAT.read(
                bytes,
                (in, version) -> new Stamp(
                        new TableOwner(in.readLong(), in.readLong()),
                        in.readInt(),
                        Wire.readLong(in),
                        KeyPlacement.of(Wire.readInt(in))));
    }

    byte[] encode() {
        return FORMAT.write(out -> {
            out.writeLong(owner.byName());
            out.writeLong(owner.byAddress());
            out.writeInt((int) lineage);
            Wire.writeLong(out, epoch);
            Wire.writeLong(out, placement.code());
        });
    }

    static List<Header> headers(byte[] encoded) {
        return encoded.length == 0 ? List.of() : List.of(new RecordHeader(KEY, encoded));
    }
}
