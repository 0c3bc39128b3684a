package io.jetcdc.internal.runtime.store;

import io.jetcdc.internal.model.codec.Wire;
import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A source's {@link TableRows} on their way to a caller, in a note for each processor. */
public final class RowCountStore {
    private final JobStore notes;
    private final String prefix;

    /** The sum over the processors; {@code sinceCounted} is null if none has delivered anything. */
    public record Totals(
            Map<String, TableRows> tables, @Nullable Duration sinceCounted) {}

    private record Share(long execution, int processors, long writtenAt, Map<String, TableRows> tables) {}

    public RowCountStore(JobStore notes, String source) {
        this.notes = notes;
        this.prefix = source + "/rows/";
    }

    public void write(long execution, int processor, int processors, Map<String, TableRows> tables) {
        notes.putAsync(prefix + processor, Wire.toBytes(out -> {
            out.writeLong(execution);
            Wire.writeCount(out, processors);
            out.writeLong(notes.clusterTime());
            Wire.writeCount(out, tables.size());
            for (Map.Entry<String, TableRows> table : tables.entrySet()) {
                Wire.writeString(out, table.getKey());
                table.getValue().write(out);
            }
        }));
    }

    /** The first processor's note tells which execution counts. */
    public Totals read() {
        Share first = share(0);
        Map<String, TableRows> tables = new TreeMap<>();
        long latest = 0;
        for (int processor = 0; first != null && processor < first.processors; processor++) {
            Share share = processor == 0 ? first : share(processor);
            if (share != null && share.execution == first.execution && !share.tables.isEmpty()) {
                share.tables.forEach((table, rows) -> tables.merge(table, rows, TableRows::plus));
                latest = Math.max(latest, share.writtenAt);
            }
        }
        return new Totals(tables, latest == 0 ? null : Duration.ofMillis(Math.max(0, notes.clusterTime() - latest)));
    }

    private @Nullable Share share(int processor) {
        byte[] note = notes.get(prefix + processor);
        if (note == null) {
            return null;
        }
        return Wire.fromBytes(note, in -> {
            Share share = new Share(in.readLong(), Wire.readCount(in), in.readLong(), new TreeMap<>());
            for (int left = Wire.readCount(in); left > 0; left--) {
                share.tables.put(Wire.readString(in), TableRows.read(in));
            }
            return share;
        });
    }
}
