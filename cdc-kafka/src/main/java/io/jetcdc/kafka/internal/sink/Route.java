package io.jetcdc.kafka.internal.sink;

import io.jetcdc.internal.model.row.SourceTable;
import io.jetcdc.internal.model.row.TableSchema;
import io.jetcdc.kafka.internal.format.TableEncoder;

/** Where and how the records of a table go while its columns stay the same. */
final class Route {
    final SourceTable table;
    final Inventory.KnownTable known;
    final KeyPlacement placement;
    final TableEncoder encoder;
    /** Whether rows without a key need one made up, since a compacted topic takes no message without. */
    final boolean needsKeys;

    /** An instance that equals the encoder's. Records mostly share one. */
    TableSchema schema;
    /** Whether the topic is known to hold nothing of the table. */
    boolean blank;

    private final TableOwner owner;
    private byte[] stamp = {};
    private long stampedEpoch = -1;

    Route(
            SourceTable table,
            Inventory.KnownTable known,
            TableOwner owner,
            KeyPlacement placement,
            TableSchema schema,
            TableEncoder encoder,
            boolean needsKeys) {
        this.table = table;
        this.known = known;
        this.owner = owner;
        this.placement = placement;
        this.schema = schema;
        this.encoder = encoder;
        this.needsKeys = needsKeys;
    }

    /** Returns the encoded {@link Stamp} of a message that is written now. */
    byte[] stamp(Inventory inventory) {
        if (stampedEpoch != inventory.epoch) {
            stampedEpoch = inventory.epoch;
            stamp = new Stamp(owner, inventory.lineage, inventory.epoch, placement).encode();
        }
        return stamp;
    }
}
