package io.jetcdc.testkit.contract;

import io.jetcdc.ChangeRecord;
import io.jetcdc.Operation;
import io.jetcdc.RecordPart;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Follows the records of one table. {@link Writers} give every change of an id, a delete included, the next version, so
 * an id's records must be one {@code SYNC} at most and then an unbroken run of versions with a rising sequence.
 */
public final class VersionTracker implements Serializable {

    private static final long serialVersionUID = 1L;
    private static final int MAX_EXAMPLES = 5;

    // Arrays by id, since the whole ledger is saved at every checkpoint. Version 0 is an id not seen yet.
    private long[] versions = new long[0];
    private long[] sequences = new long[0];
    private long[] sequenceSources = new long[0];
    private final BitSet present = new BitSet();
    private final Set<List<Long>> skipped = new HashSet<>();
    private final List<String> examples = new ArrayList<>();
    private long records;
    private long truncates;
    private long repeated;
    private long reordered;

    public synchronized void accept(ChangeRecord record) {
        records++;
        switch (record.operation()) {
            case TRUNCATE -> {
                truncates++;
                Arrays.fill(versions, 0);
                present.clear();
            }
            case DELETE -> remove(idOf(record.value()), record);
            case SYNC, INSERT -> put(record, record.operation());
            case UPDATE -> {
                // Without a key, a change of id is an update.
                RecordPart old = record.oldValue();
                boolean moved = record.key().toMap().isEmpty() && old != null && idOf(old) != idOf(record.value());
                if (old != null && moved) {
                    remove(idOf(old), record);
                }
                put(record, moved ? Operation.INSERT : Operation.UPDATE);
            }
            default -> records--;
        }
    }

    public synchronized Counts counts() {
        return new Counts(skipped.size(), repeated, reordered);
    }

    /** Returns the version of each row that the records add up to. */
    public synchronized Map<Long, Long> rows() {
        Map<Long, Long> rows = new HashMap<>();
        present.stream().forEach(id -> rows.put((long) id, versions[id]));
        return rows;
    }

    public synchronized long records() {
        return records;
    }

    public synchronized long truncates() {
        return truncates;
    }

    /** Describes the first few records that were wrong. */
    public synchronized List<String> examples() {
        return List.copyOf(examples);
    }

    private void put(ChangeRecord record, Operation operation) {
        Row row = Row.of(record);
        int id = makeRoom(row.id());
        long last = versions[id];
        if (last != 0 && (operation == Operation.SYNC || row.version() <= last)) {
            if (skipped.remove(List.of(row.id(), row.version()))) {
                reordered++;
                note("late", id, record);
            } else {
                repeated++;
                note("repeated", id, record);
            }
            if (row.version() <= last) {
                return;
            }
        } else if (last != 0 || operation == Operation.UPDATE) {
            for (long missing = last == 0 ? row.version() - 1 : last + 1; missing < row.version(); missing++) {
                skipped.add(List.of(row.id(), missing));
                note("after a gap", id, record);
            }
        }
        advance(id, row.version(), record);
        present.set(id);
    }

    private void remove(long rowId, ChangeRecord record) {
        int id = makeRoom(rowId);
        if (present.get(id)) {
            advance(id, versions[id] + 1, record);
            present.clear(id);
        } else if (versions[id] == 0) {
            skipped.add(List.of(rowId, 0L));
            note("of a row never seen", id, record);
        } else {
            repeated++;
            note("repeated", id, record);
        }
    }

    private void advance(int id, long version, ChangeRecord record) {
        if (versions[id] != 0
                && sequenceSources[id] == record.sequenceSource()
                && sequences[id] >= record.sequenceValue()) {
            reordered++;
            note("with a sequence not above " + sequences[id], id, record);
        }
        versions[id] = version;
        sequences[id] = record.sequenceValue();
        sequenceSources[id] = record.sequenceSource();
    }

    private int makeRoom(long id) {
        if (id >= versions.length) {
            int size = Math.toIntExact(id + id / 4 + 16);
            versions = Arrays.copyOf(versions, size);
            sequences = Arrays.copyOf(sequences, size);
            sequenceSources = Arrays.copyOf(sequenceSources, size);
        }
        return (int) id;
    }

    private void note(String what, int id, ChangeRecord record) {
        if (examples.size() < MAX_EXAMPLES) {
            examples.add("%s %s id %d version %s sequence %d %s (version %d came before)"
                    .formatted(
                            record.table(),
                            record.operation(),
                            id,
                            record.value().toMap().get("version"),
                            record.sequenceValue(),
                            what,
                            versions[id]));
        }
    }

    private static long idOf(RecordPart row) {
        return Table.idOf(row.toMap());
    }
}
