package io.jetcdc.internal.sink;

import io.jetcdc.internal.model.codec.Wire;
import io.jetcdc.internal.model.row.SourceTable;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;

/**
 * A place in a table's records from which they alone make up the table: a TRUNCATE, or the SYNC_BEGIN of a reading. An
 * entry that was last written below it is gone, at once or when the reading ends.
 *
 * @param life how often the sink had been restored when this came. A source may number its records anew after a
 *     restart, so those of a later life count as above the cutoff whatever their numbers
 * @param sweep 0 while a reading goes on; then the number of the sweep that it calls for
 * @param dueAfter how many checkpoints a processor must have taken in this execution to have all of the reading's rows
 */
record Cutoff(
        SourceTable table, long sequenceSource, int life, long sequence, boolean reading, long sweep, long dueAfter) {
    static final Comparator<Cutoff> ORDER =
            Comparator.comparingInt(Cutoff::life).thenComparingLong(Cutoff::sequence);

    Cutoff swept(long number, long checkpoints) {
        return new Cutoff(table, sequenceSource, life, sequence, reading, number, checkpoints);
    }

    /** Returns what stays the same from a reading's beginning to its sweep. */
    Cutoff place() {
        return swept(0, 0);
    }

    static void write(DataOutput out, Collection<Cutoff> cutoffs) throws IOException {
        Wire.writeCount(out, cutoffs.size());
        for (Cutoff cutoff : cutoffs) {
            Wire.writeString(out, cutoff.table.text());
            Wire.writeLong(out, cutoff.sequenceSource);
            Wire.writeCount(out, cutoff.life);
            Wire.writeLong(out, cutoff.sequence);
            out.writeBoolean(cutoff.reading);
            Wire.writeLong(out, cutoff.sweep);
            Wire.writeLong(out, cutoff.dueAfter);
        }
    }

    static List<Cutoff> read(DataInput in) throws IOException {
        List<Cutoff> cutoffs = new ArrayList<>();
        for (int left = Wire.readCount(in); left > 0; left--) {
            cutoffs.add(new Cutoff(
                    SourceTable.parse(Wire.readString(in)),
                    Wire.readLong(in),
                    Wire.readCount(in),
                    Wire.readLong(in),
                    in.readBoolean(),
                    Wire.readLong(in),
                    Wire.readLong(in)));
        }
        return cutoffs;
    }
}
