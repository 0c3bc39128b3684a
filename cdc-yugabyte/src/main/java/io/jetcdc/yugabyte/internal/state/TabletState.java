package io.jetcdc.yugabyte.internal.state;

import com.google.protobuf.ByteString;
import io.jetcdc.Tablet;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All that is needed to go on reading a tablet, on any processor.
 *
 * @param ancestors the tablets that it was split from while this job read them, the parent last
 * @param tables more than one if they are colocated
 * @param position null until reading has begun
 * @param sequence the last sequence value given out
 * @param held on a legacy stream, the transactions that are not yet committed
 */
public record TabletState(
        String streamId,
        Tablet tablet,
        List<String> ancestors,
        List<TableState> tables,
        @Nullable TabletPosition position,
        long sequence,
        List<Held> held) {

    /** A transaction's records, as the server sent them; none if there was no room to keep them. */
    public record Held(String transactionId, List<ByteString> records) {}

    public static TabletState planned(String streamId, Tablet tablet, TableState table) {
        return new TabletState(streamId, tablet, List.of(), List.of(table), null, 0, List.of());
    }

    public String id() {
        return tablet.id();
    }

    public TabletState withTables(List<TableState> others) {
        return new TabletState(streamId, tablet, ancestors, List.copyOf(others), position, sequence, held);
    }

    public TabletState at(@Nullable TabletPosition next, long lastSequence, List<Held> open) {
        return new TabletState(streamId, tablet, ancestors, tables, next, lastSequence, open);
    }

    /** Returns the state of a child, which goes on exactly where this tablet stopped. */
    public TabletState child(Tablet child) {
        List<String> line = new ArrayList<>(ancestors);
        line.add(id());
        return new TabletState(streamId, child, List.copyOf(line), tables, position, sequence, held);
    }
}
