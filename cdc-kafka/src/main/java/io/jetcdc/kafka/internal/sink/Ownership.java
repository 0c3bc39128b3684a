package io.jetcdc.kafka.internal.sink;

import io.jetcdc.ParsingException;
import io.jetcdc.internal.model.record.RowChange;
import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.kafka.internal.message.MessageDecoder;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/** Tells to which of some tables a message belongs, and holds a {@code T} for each. */
public final class Ownership<T> {
    private final MessageDecoder decoder;
    private final Map<Long, T> byHash = new HashMap<>();
    private final Map<TableId, T> byTable = new HashMap<>();

    public Ownership(MessageDecoder decoder) {
        this.decoder = decoder;
    }

    public void add(TableId table, TableOwner owner, T value) {
        byTable.put(table, value);
        byHash.put(owner.byName(), value);
        if (owner.byAddress() != 0) {
            byHash.put(owner.byAddress(), value);
        }
    }

    /** Returns null for a tombstone, and for a message of another table or of no known format. */
    public @Nullable T of(ConsumerRecord<byte[], byte[]> message) {
        Stamp stamp = Stamp.in(message);
        if (stamp != null) {
            return byHash.getOrDefault(
                    stamp.owner().byName(), byHash.get(stamp.owner().byAddress()));
        }
        RowChange change = tryDecode(decoder, message);
        return change == null ? null : byTable.get(change.tableSchema().id());
    }

    static @Nullable RowChange tryDecode(MessageDecoder decoder, ConsumerRecord<byte[], byte[]> message) {
        try {
            return decoder.decode(message.key(), message.value());
        } catch (ParsingException foreign) {
            return null;
        }
    }
}
