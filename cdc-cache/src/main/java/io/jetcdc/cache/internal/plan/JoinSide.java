package io.jetcdc.cache.internal.plan;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
/** The rows on one side of a join that have one key, by id. Most keys have few, so those need no hash map. */
final class JoinSide {
    private static final int FEW = 8;

    private JoinSide() {}

    // A side is null, a Delta, an array of them or a map.

    static @Nullable Delta get(@Nullable Object side, Object id) {
        if (side instanceof Map<?, ?> many) {
            return (Delta) many.get(id);
        }
        for (Delta row : rows(side)) {
            if (row.id.equals(id)) {
                return row;
            }
        }
        return null;
    }

    /** Returns the side with a row replaced, added or, if {@code row} is null, removed. */
    @SuppressWarnings("unchecked")
    static @Nullable Object with(@Nullable Object side, Object id, @Nullable Delta row) {
        if (side == null) {
            return row;
        } else if (side instanceof Map) {
            Map<Object, Delta> many = (Map<Object, Delta>) side;
            many.compute(id, (same, old) -> row);
            return many.isEmpty() ? null : many;
        }
        List<Delta> rows = new ArrayList<>(rows(side));
        rows.removeIf(other -> other.id.equals(id));
        if (row != null) {
            rows.add(row);
        }
        if (rows.size() > FEW) {
            Map<Object, Delta> many = new HashMap<>();
            rows.forEach(each -> many.put(each.id, each));
            return many;
        }
        return rows.isEmpty() ? null : rows.size() == 1 ? rows.get(0) : rows.toArray(new Delta[0]);
    }

    @SuppressWarnings("unchecked")
    static Collection<Delta> rows(@Nullable Object side) {
        if (side instanceof Delta one) {
            return List.of(one);
        } else if (side instanceof Delta[] few) {
            return Arrays.asList(few);
        }
        return side == null ? List.of() : ((Map<Object, Delta>) side).values();
    }
}
