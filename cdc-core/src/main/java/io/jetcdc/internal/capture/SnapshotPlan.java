package io.jetcdc.internal.capture;

import io.jetcdc.internal.model.row.TableId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/**
 * The tables being read, or read so lately that the log has not yet passed their views. Each reader extends one range
 * for as long as its view lasts, so the plan grows with restarts but not with rows.
 */
record SnapshotPlan(Map<TableId, List<Range>> tables) {
    static final SnapshotPlan EMPTY = new SnapshotPlan(Map.of());

    SnapshotPlan {
        tables = Collections.unmodifiableMap(new LinkedHashMap<>(tables));
    }

    /** Names one range of a plan. */
    record Slot(TableId table, int index) {}

    /** What a reader made of an unread range: read ranges, and perhaps an unread rest. */
    record Progress(Slot slot, List<Range> ranges) {}

    List<Range> ranges(TableId table) {
        return tables.getOrDefault(table, List.of());
    }

    Range range(Slot slot) {
        return ranges(slot.table()).get(slot.index());
    }

    List<Slot> unread() {
        List<Slot> slots = new ArrayList<>();
        tables.forEach((table, ranges) -> {
            for (int i = 0; i < ranges.size(); i++) {
                if (!ranges.get(i).isRead()) {
                    slots.add(new Slot(table, i));
                }
            }
        });
        return slots;
    }

    long highestSequence() {
        return tables.values().stream()
                .flatMap(List::stream)
                .mapToLong(Range::sequence)
                .max()
                .orElse(0);
    }

    SnapshotPlan with(Map<TableId, List<Range>> more) {
        Map<TableId, List<Range>> all = new LinkedHashMap<>(tables);
        all.putAll(more);
        return new SnapshotPlan(all);
    }

    SnapshotPlan without(Predicate<TableId> dropped) {
        Map<TableId, List<Range>> rest = new LinkedHashMap<>(tables);
        rest.keySet().removeIf(dropped);
        return new SnapshotPlan(rest);
    }

    /** Returns this plan with each slot that has progress replaced by it. */
    SnapshotPlan apply(List<Progress> progress) {
        Map<Slot, List<Range>> replacements = new LinkedHashMap<>();
        progress.forEach(made -> replacements.put(made.slot(), made.ranges()));
        Map<TableId, List<Range>> applied = new LinkedHashMap<>();
        tables.forEach((table, ranges) -> {
            List<Range> result = new ArrayList<>();
            for (int i = 0; i < ranges.size(); i++) {
                result.addAll(replacements.getOrDefault(new Slot(table, i), List.of(ranges.get(i))));
            }
            applied.put(table, List.copyOf(result));
        });
        return new SnapshotPlan(applied);
    }
}
