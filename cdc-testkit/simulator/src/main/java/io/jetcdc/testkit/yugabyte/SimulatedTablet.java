package io.jetcdc.testkit.yugabyte;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A range of hashes, with its log. A child starts with a copy of its parent's log. */
final class SimulatedTablet {
    static final int HASHES = 0x10000;

    final String id;
    final int start;
    final int end;
    final @Nullable SimulatedTablet parent;
    final List<SimulatedTablet> children = new ArrayList<>();
    /** An entry's index is its place, from 1. */
    final List<Entry> log = new ArrayList<>();
    /** The same changes as a server of 2022 sends them. */
    final List<Message> legacyLog = new ArrayList<>();

    /** The last index that a client may know of. */
    int revealed;

    int leader;
    /** Whether the next call finds the leader changed. */
    boolean electing;

    /** A row's change. {@code before} is the row before the transaction, and {@code previous} before this write. */
    record Write(
            SimulatedTable table,
            int version,
            String key,
            int op,
            Map<String, Object> written,
            @Nullable Map<String, Object> before,
            @Nullable Map<String, Object> previous,
            int writeId) {}

    /** A commit, or an ALTER of {@code altered} to {@code version}. A write to one tablet has no transaction id. */
    record Entry(
            long commit,
            @Nullable String transactionId,
            List<Write> writes,
            @Nullable SimulatedTable altered,
            int version) {}

    SimulatedTablet(String id, int start, int end, @Nullable SimulatedTablet parent, long time, int leader) {
        this.id = id;
        this.start = start;
        this.end = end;
        this.parent = parent;
        this.leader = leader;
        if (parent != null) {
            log.addAll(parent.log);
        }
        log.add(new Entry(time, null, List.of(), null, 0));
        revealed = log.size();
    }

    boolean holds(String key) {
        int hash = Integer.parseInt(key, 0, 4, 16);
        return start <= hash && hash < end;
    }

    int reveal() {
        revealed = log.size();
        return revealed;
    }
}
