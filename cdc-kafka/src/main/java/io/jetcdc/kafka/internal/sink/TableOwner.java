package io.jetcdc.kafka.internal.sink;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.jetcdc.internal.model.row.SourceTable;
import java.util.UUID;

/**
 * Two hashes that stand for a table of one database, since shards can share a topic. Either is enough, as a server can
 * move and a job be renamed.
 *
 * @param byAddress 0 if the source has none
 */
public record TableOwner(long byName, long byAddress) {
    public static TableOwner of(String sink, SourceTable table, String address) {
        return new TableOwner(
                hash(sink + " " + table.text()),
                address.isEmpty() ? 0 : hash(new SourceTable(address, table.table()).text()));
    }

    private static long hash(String text) {
        return UUID.nameUUIDFromBytes(text.getBytes(UTF_8)).getLeastSignificantBits();
    }
}
