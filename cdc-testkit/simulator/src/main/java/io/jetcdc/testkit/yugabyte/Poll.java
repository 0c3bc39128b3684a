package io.jetcdc.testkit.yugabyte;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** One call of GetChanges on a database's stream. */
final class Poll {
    private final Store store;
    private final Stream stream;
    private final SimulatedTablet tablet;
    private final Stream.Progress stored;
    private final Message request;
    private final Message from;
    private final List<SimulatedTable> tables;
    private final List<Message> records = new ArrayList<>();

    Poll(Store store, Stream stream, SimulatedTablet tablet, Message request) {
        this.store = store;
        this.stream = stream;
        this.tablet = tablet;
        this.request = request;
        stored = stream.ofLog(tablet);
        from = request.require(8).message(8);
        tables = store.tables.values().stream()
                .filter(table -> table.tablets.contains(tablet) && stream.includes(table))
                .toList();
    }

    static Message checkpoint(long index, String key, long writeId, long time) {
        return new Message()
                .number(1, Long.signum(index))
                .number(2, index)
                .text(3, key)
                .number(4, writeId)
                .number(5, time);
    }

    Message answer() {
        if (tables.isEmpty()) {
            throw Refused.invalid("Tablet ID " + tablet.id + " is not part of stream ID " + stream.id);
        }
        stored.polled = true;
        if (request.numberOr(9, 0) == 1 || store.random.nextInt(20) == 0) {
            stored.described.clear();
        }
        if (from.text(3).equals("snapshot_done_key")) {
            return endSnapshot();
        }
        Message answer = from.numberOr(4, 0) == -1 ? snapshot() : changes();
        records.forEach(record -> answer.message(8, record));
        return answer;
    }

    private SimulatedTable table() {
        return tables.stream()
                .filter(table -> !table.colocated || table.id.equals(request.text(7)))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("A colocated snapshot needs its table's id"));
    }

    private Message endSnapshot() {
        if (!from.has(4) || from.numberOr(4, 0) != 0 || from.numberOr(5, 0) != 0) {
            throw new IllegalArgumentException("The end of a snapshot needs write_id 0 on the wire, and no time");
        }
        Stream.Progress snapshot = stream.ofSnapshot(tablet, table());
        snapshot.set(snapshot.index, 0, false);
        return new Message().message(9, checkpoint(stored.index, "", 0, stored.time));
    }

    private Message snapshot() {
        SimulatedTable table = table();
        Stream.Progress snapshot = stream.ofSnapshot(tablet, table);
        long time = from.numberOr(5, 0);
        if (time == 0) {
            // The time of the last entry, not the clock's; no later commit may share it.
            store.tick();
            time = tablet.log.stream()
                    .mapToLong(SimulatedTablet.Entry::commit)
                    .max()
                    .orElseThrow();
            snapshot.set(tablet.reveal(), time, true);
            if (stored.index == 0) {
                stored.set(snapshot.index, time, false);
            }
            return new Message()
                    .message(9, checkpoint(snapshot.index, "", -1, time))
                    .number(10, time);
        }
        if (!snapshot.snapshotDue || time < snapshot.time) {
            throw new Refused(1, 30, "Snapshot too old");
        }
        describe(table, table.version());
        int rows = 0;
        for (String key : table.history.tailMap(from.text(3)).keySet()) {
            Map<String, Object> row = tablet.holds(key) ? table.rowAt(key, time) : null;
            if (row != null && rows++ == store.behaviour.snapshotPageRows) {
                return new Message()
                        .message(9, checkpoint(from.numberOr(2, 0), key, -1, time))
                        .number(10, time);
            }
            if (row != null) {
                records.add(Records.read(table, row, time));
            }
        }
        return new Message()
                .message(9, checkpoint(from.numberOr(2, 0), "", 0, 0))
                .number(10, time);
    }

    private Message changes() {
        int start = (int) from.numberOr(2, 0);
        long resumeAfter = from.numberOr(4, 0);
        if (stored.snapshotDue && !tables.get(0).colocated) {
            throw new IllegalStateException("The log is read before the snapshot has been ended");
        }
        if (start < stored.index) {
            throw new Refused(5, Refused.NOT_FOUND, "The logs from index " + start + " have been garbage collected");
        }
        if (resumeAfter == 0) {
            acknowledge(start);
            if (!tablet.children.isEmpty()) {
                throw new Refused(12, 33, "Tablet Split detected on " + tablet.id);
            }
        }
        int next = (int) request.numberOr(12, 0);
        long safeTime = Math.max(0, request.numberOr(11, -1));
        long threshold = Math.max(safeTime, stream.snapshotTime);
        // Going on with a transaction, the server is content with segments that hold only what it has delivered.
        int end = windowEnd(start, resumeAfter == 0 ? threshold : 0);
        long consistent = firstCommitAfter(end) - 1;
        List<Integer> window = IntStream.rangeClosed(start + 1, end)
                .boxed()
                .sorted(Comparator.comparingLong(index -> entry(index).commit()))
                .toList();
        Set<Integer> done = new HashSet<>(window.subList(0, Math.min(next, window.size())));
        long cut = 0;
        String unfinished = from.text(3);
        if (resumeAfter != 0 && next >= window.size()) {
            cut = send(unfinished(0), 0, resumeAfter);
            return new Message()
                    .message(9, checkpoint(start, cut == 0 ? "" : unfinished, cut, 0))
                    .number(10, safeTime)
                    .number(11, next);
        }
        while (next < window.size() && cut == 0 && records.size() < store.behaviour.recordsPerAnswer) {
            SimulatedTablet.Entry entry = entry(window.get(next));
            if (resumeAfter != 0) {
                entry = unfinished(entry.commit());
            } else if (entry.commit() > consistent) {
                break;
            }
            unfinished = String.valueOf(entry.transactionId());
            cut = entry.commit() <= threshold ? 0 : send(entry, window.get(next), resumeAfter);
            if (cut == 0) {
                done.add(window.get(next++));
                boolean last = next == window.size() || entry(window.get(next)).commit() != entry.commit();
                safeTime = last ? Math.max(safeTime, entry.commit()) : safeTime;
            }
            if (resumeAfter != 0) {
                break;
            }
        }
        long now = store.tick();
        safeTime = records.isEmpty() && cut == 0 && next == window.size() && end == tablet.log.size() ? now : safeTime;
        while (done.remove(start + 1)) {
            start++;
        }
        if (cut == 0) {
            records.add(Records.marker(Records.SAFEPOINT, tables.get(0), safeTime, null));
        }
        String key = cut == 0 ? "" : unfinished;
        return new Message()
                .message(9, checkpoint(start, key, cut, 0))
                .number(10, safeTime)
                .number(11, done.size());
    }

    /** Reads segments until one commit after a time precedes all that are unread, and returns the last index read. */
    private int windowEnd(int start, long after) {
        int size = tablet.reveal();
        long segment = store.behaviour.entriesPerSegment;
        int end = start;
        while (end < size) {
            end = (int) Math.min(size, (end / segment + 1) * segment);
            long unread = firstCommitAfter(end);
            if (tablet.log.subList(start, end).stream()
                    .anyMatch(entry -> entry.commit() > after && entry.commit() < unread)) {
                break;
            }
        }
        return end;
    }

    private long firstCommitAfter(int index) {
        return tablet.log.stream()
                .skip(index)
                .mapToLong(SimulatedTablet.Entry::commit)
                .min()
                .orElse(Long.MAX_VALUE);
    }

    /** The checkpoint's key leads to the writes, and the segment index to the commit time. */
    private SimulatedTablet.Entry unfinished(long commit) {
        SimulatedTablet.Entry entry = tablet.log.stream()
                .filter(each -> from.text(3).equals(each.transactionId()))
                .findFirst()
                .orElseThrow();
        return new SimulatedTablet.Entry(commit, entry.transactionId(), entry.writes(), null, 0);
    }

    private void acknowledge(int start) {
        Message explicit = request.require(10).message(10);
        long index = explicit.numberOr(2, -1);
        if (index > start) {
            throw new IllegalArgumentException("Index " + index + " is acknowledged, and " + start + " is read from");
        }
        if (index >= 0) {
            long time = explicit.numberOr(5, 0);
            stored.set(index, time == 0 ? stored.time : time, false);
        }
    }

    /** Returns the write id at which a large transaction was cut, or 0. */
    private long send(SimulatedTablet.Entry entry, int index, long resumeAfter) {
        if (entry.altered() != null && tables.contains(entry.altered())) {
            stored.described.put(entry.altered().id, entry.version());
            records.add(Records.ddl(entry.altered(), entry.version(), entry.commit()));
        }
        if (entry.writes().isEmpty()) {
            return 0;
        }
        if (resumeAfter == 0 && entry.commit() <= stored.time) {
            throw new Refused(1, Refused.INTERNAL, "CDCSDK Trying to fetch already GCed intents for transaction");
        }
        if (resumeAfter == 0) {
            mark(Records.BEGIN, entry);
        }
        int sent = 0;
        long last = 0;
        for (SimulatedTablet.Write write : entry.writes()) {
            if (write.writeId() > resumeAfter && tablet.holds(write.key()) && tables.contains(write.table())) {
                if (sent++ == store.behaviour.writesPerAnswer) {
                    return last;
                }
                describe(write.table(), write.version());
                records.add(Records.change(write, entry, index, stream.recordType, store.behaviour));
                last = write.writeId();
            }
        }
        mark(Records.COMMIT, entry);
        return 0;
    }

    private void mark(int op, SimulatedTablet.Entry entry) {
        tables.forEach(table -> records.add(Records.marker(op, table, entry.commit(), entry.transactionId())));
    }

    private void describe(SimulatedTable table, int version) {
        if (!Integer.valueOf(version).equals(stored.described.put(table.id, version))) {
            records.add(Records.ddl(table, version, 0));
        }
    }

    private SimulatedTablet.Entry entry(int index) {
        return tablet.log.get(index - 1);
    }
}
