package io.jetcdc.mysql.internal.cascade;

import io.jetcdc.internal.model.row.RowKey;
import io.jetcdc.internal.model.row.Rows;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Asks the trailing read for a parent's children, and in the same query for those of the parents that come next. With a
 * query for each, a statement that deletes many would outlast the read.
 */
final class ChildLookup {
    private static final int MAX_PARENTS = 256;
    private static final int MAX_UNCLAIMED = 4 * MAX_PARENTS;

    private final TrailingRead read;
    private final RecentRows recent;
    private final Collations collations;
    private final Map<CascadeGraph.Edge, Deque<RowKey>> expected = new HashMap<>();
    private final Map<CascadeGraph.Edge, Map<RowKey, List<@Nullable Object[]>>> found = new HashMap<>();

    ChildLookup(TrailingRead read, RecentRows recent, Collations collations) {
        this.recent = recent;
        this.read = read;
        this.collations = collations;
    }

    /** Notes parents that will be asked for in this order, before those noted earlier. */
    void expect(CascadeGraph.Edge edge, List<@Nullable Object[]> parentKeys) {
        Deque<RowKey> next = expected.computeIfAbsent(edge, absent -> new ArrayDeque<>());
        for (int i = parentKeys.size() - 1; i >= 0; i--) {
            RowKey parent = new RowKey(parentKeys.get(i));
            if (!found.getOrDefault(edge, Map.of()).containsKey(parent)) {
                next.addFirst(parent);
            }
        }
    }

    /** Drops what was noted and found, which holds for one read only. */
    void clear() {
        expected.clear();
        found.clear();
    }

    /** Returns a parent's children as the read has them, or null if they take more than {@link RecentRows#MAX_BYTES}. */
    @Nullable
    List<@Nullable Object[]> childrenOf(CascadeGraph.Edge edge, @Nullable Object[] parentKey) {
        RowKey parent = new RowKey(parentKey);
        Map<RowKey, List<@Nullable Object[]>> known = found.computeIfAbsent(edge, absent -> new HashMap<>());
        if (!known.containsKey(parent)) {
            if (known.size() > MAX_UNCLAIMED) {
                known.clear();
            }
            Set<RowKey> parents = new LinkedHashSet<>(List.of(parent));
            Deque<RowKey> next = expected.computeIfAbsent(edge, absent -> new ArrayDeque<>());
            while (parents.size() < MAX_PARENTS && !next.isEmpty()) {
                parents.add(next.remove());
            }
            if (parents.size() == 1 || !findAll(edge, parents, known)) {
                return read.childrenOf(edge, Collections.singletonList(parentKey), RecentRows.MAX_BYTES);
            }
        }
        return known.remove(parent);
    }

    /** Tells whether the children were few enough to keep, and each could be given to a parent. */
    private boolean findAll(CascadeGraph.Edge edge, Set<RowKey> parents, Map<RowKey, List<@Nullable Object[]>> into) {
        List<@Nullable Object[]> keys = parents.stream().map(RowKey::values).toList();
        List<@Nullable Object[]> rows = read.childrenOf(edge, keys, RecentRows.MAX_BYTES / 8);
        if (rows == null) {
            return false;
        }
        List<@Nullable Object[]> references =
                rows.stream().map(row -> CascadeGraph.pick(row, edge.to)).toList();
        collations.prepare(edge, keys);
        collations.prepare(edge, references);
        Map<RowKey, List<@Nullable Object[]>> byParent = new HashMap<>();
        for (int i = 0; i < rows.size(); i++) {
            byParent.computeIfAbsent(collations.comparable(edge, references.get(i)), absent -> new ArrayList<>())
                    .add(rows.get(i));
        }
        Map<RowKey, RowKey> comparable = new HashMap<>();
        parents.forEach(parent -> comparable.put(parent, collations.comparable(edge, parent.values())));
        if (!new HashSet<>(comparable.values()).containsAll(byParent.keySet())) {
            return false;
        }
        List<@Nullable Object[]> inOrder = new ArrayList<>();
        for (RowKey parent : parents) {
            List<@Nullable Object[]> children = byParent.getOrDefault(comparable.get(parent), List.of());
            into.put(parent, new ArrayList<>(children));
            if (edge.child.isParent()) {
                children.stream().filter(row -> !recent.holds(edge.child, row)).forEach(inOrder::add);
                inOrder.addAll(recent.childrenOf(edge, parent.values()));
            }
        }
        // These children are the likely parents of the next level.
        for (CascadeGraph.Edge below : edge.child.children) {
            if (below.exact) {
                expect(
                        below,
                        inOrder.stream()
                                .map(row -> CascadeGraph.pick(row, below.from))
                                .filter(key ->
                                        Rows.isWhole(key) && !Arrays.asList(key).contains(null))
                                .toList());
            }
        }
        return true;
    }
}
