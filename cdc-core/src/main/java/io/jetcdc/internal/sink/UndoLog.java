package io.jetcdc.internal.sink;

import io.jetcdc.internal.model.codec.Wire;
import io.jetcdc.internal.model.row.SourceTable;
import io.jetcdc.internal.runtime.hazelcast.Serialized;
import java.io.DataInput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The keys of first-snapshot rows that no committed checkpoint covers yet. After a restart the source reads those ranges
 * through a newer view and drops the changes that it sees, so a row deleted in between is never mentioned again. Where
 * no sweep follows, its entry must be taken back here.
 */
final class UndoLog {
    static final String NOTES = "undo/";

    private final TargetMap target;
    private final SinkJob job;
    private final String prefix;
    private final Map<SourceTable, List<EntryWrite>> added = new HashMap<>();
    private final List<String> uncovered = new ArrayList<>();
    private final List<String> covered = new ArrayList<>();
    private long checkpoints;
    private long notes;

    /** An entry to take back. */
    record Entry(SourceTable table, Object key, @Nullable String row) {}

    UndoLog(TargetMap target, SinkJob job, int life) {
        this.target = target;
        this.job = job;
        this.prefix = NOTES + life + "/" + job.execution() + "/";
    }

    /** Visits what any processor wrote after a checkpoint. */
    void forEachAfter(SinkState state, Consumer<Entry> entries) {
        for (String name : job.names(NOTES)) {
            String[] parts = name.split("/", -1);
            boolean after = Integer.parseInt(parts[1]) > state.life()
                    ? !parts[2].equals(job.execution())
                    : parts[2].equals(state.execution()) && Long.parseLong(parts[3]) >= state.checkpoints();
            byte[] note = after ? job.get(name) : null;
            if (note != null) {
                Wire.fromBytes(note, this::read).forEach(entries);
            }
        }
    }

    void add(SourceTable table, EntryWrite write) {
        added.computeIfAbsent(table, absent -> new ArrayList<>()).add(write);
    }

    /** Stores the added keys, which must happen before their entries are written. */
    void write() {
        if (added.isEmpty()) {
            return;
        }
        String name = prefix + checkpoints + "/" + job.processor() + "/" + notes++;
        job.put(name, Wire.toBytes(out -> {
            Wire.writeCount(out, added.size());
            for (Map.Entry<SourceTable, List<EntryWrite>> table : added.entrySet()) {
                Wire.writeString(out, table.getKey().text());
                Wire.writeCount(out, table.getValue().size());
                for (EntryWrite write : table.getValue()) {
                    Wire.writeBytes(out, Serialized.bytes(target.data(Objects.requireNonNull(write.key()))));
                    Wire.writeNullableString(out, write.row());
                }
            }
        }));
        uncovered.add(name);
        added.clear();
    }

    /** Notes a checkpoint that covers everything written so far. */
    void checkpoint() {
        checkpoints++;
        covered.addAll(uncovered);
        uncovered.clear();
    }

    void committed() {
        covered.forEach(job::remove);
        covered.clear();
    }

    private List<Entry> read(DataInput in) throws IOException {
        List<Entry> entries = new ArrayList<>();
        for (int tables = Wire.readCount(in); tables > 0; tables--) {
            SourceTable table = SourceTable.parse(Wire.readString(in));
            for (int left = Wire.readCount(in); left > 0; left--) {
                entries.add(new Entry(
                        table, target.keyFrom(Serialized.of(Wire.readBytes(in))), Wire.readNullableString(in)));
            }
        }
        return entries;
    }
}
