package io.jetcdc.cache.internal.plan;

import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The rows on one side of a join that have one key, by id. Most keys have few and there are millions of keys, so a side is
 * null, a {@link Delta}, an array of them or, only beyond that, a map.
 */
final class JoinSide {
    private static final int FEW = 8;

    private JoinSide() {}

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
        Collection<Delta> old = rows(side);
        Delta[] rows = new Delta[old.size() + 1];
        int size = 0;
        for (Delta other : old) {
            if (!other.id.equals(id)) {
                rows[size++] = other;
            }
        }
        if (row != null) {
            rows[size++] = row;
        }
        if (size > FEW) {
            return Stream.of(rows)
                    .collect(Collectors.toMap(each -> each.id, each -> each, (one, other) -> one, HashMap::new));
        }
        return size == 0 ? null : size == 1 ? rows[0] : size == rows.length ? rows : Arrays.copyOf(rows, size);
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
