package io.jetcdc.mysql.internal.cascade;

import io.jetcdc.internal.model.row.RowKey;
import io.jetcdc.internal.model.row.Rows;
import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.mysql.internal.schema.ForeignKey;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The child rows that have changed since about when the trailing read began, as they are at the log's position. They are
 * kept in segments, of which the older go once a newer read has seen them.
 */
final class RecentRows {
    static final long MAX_BYTES = 32 << 20;
    private static final int ENTRY_BYTES = 96;
    private static final @Nullable Object[] DELETED = new Object[0];

    private final Deque<Segment> newestFirst = new ArrayDeque<>();
    private final Collations collations;
    private boolean sealed = true;
    private long bytes;

    RecentRows(Collations collations) {
        this.collations = collations;
    }

    private static final class Segment {
        final Map<TableId, Changes> tables = new HashMap<>();
        long lastTransaction;
        long bytes;
    }

    /** One table's rows in a segment. An index catches up only when it is asked, since most rows never are. */
    private static final class Changes {
        final Map<Object, @Nullable Object[]> latest = new HashMap<>();
        final List<Object> written = new ArrayList<>();
        final Map<ForeignKey, Index> indexes = new HashMap<>();
    }

    private static final class Index {
        final Map<RowKey, Set<Object>> keys = new HashMap<>();
        int covered;
    }

    boolean isOverfull() {
        return bytes > MAX_BYTES;
    }

    void note(
            long transaction,
            CascadeGraph.Node table,
            @Nullable Object @Nullable [] before,
            @Nullable Object @Nullable [] after) {
        if (sealed) {
            newestFirst.addFirst(new Segment());
            sealed = false;
        }
        Segment segment = newestFirst.getFirst();
        segment.lastTransaction = transaction;
        Changes changes = segment.tables.computeIfAbsent(table.id, id -> new Changes());
        boolean keyless = table.schema.keySize() == 0;
        if (before != null && (keyless || after == null || table.schema.keyDiffers(before, after))) {
            // Rows without a key cannot be told apart, so each image only marks its parents as in doubt.
            put(segment, changes, keyless ? new Object() : RowKey.of(table.schema, before), keyless ? before : DELETED);
        }
        if (after != null) {
            put(segment, changes, keyless ? new Object() : RowKey.of(table.schema, after), after);
        }
    }

    /** Makes the next change start a segment. */
    void seal() {
        sealed = true;
    }

    void forgetUpTo(long transaction) {
        while (!newestFirst.isEmpty() && newestFirst.getLast().lastTransaction <= transaction) {
            bytes -= newestFirst.removeLast().bytes;
        }
        sealed |= newestFirst.isEmpty();
        collations.forget();
    }

    /** Tells whether a row with a key has changed, so that the trailing read may be wrong about it. */
    boolean holds(CascadeGraph.Node table, @Nullable Object[] row) {
        return table.schema.keySize() > 0 && find(table.id, RowKey.of(table.schema, row)) != null;
    }

    /** Returns a row as it is now, or null if it has been deleted. */
    @Nullable
    Object @Nullable [] current(CascadeGraph.Node table, @Nullable Object[] row) {
        @Nullable Object[] found = table.schema.keySize() == 0 ? null : find(table.id, RowKey.of(table.schema, row));
        return found == null ? row : found == DELETED ? null : found;
    }

    /** Returns the changed rows that refer to a parent now. */
    List<@Nullable Object[]> childrenOf(CascadeGraph.Edge edge, @Nullable Object[] parentKey) {
        Set<Object> candidates = new LinkedHashSet<>();
        RowKey wanted = null;
        for (Segment segment : newestFirst) {
            Changes changes = segment.tables.get(edge.child.id);
            if (changes != null) {
                wanted = wanted == null ? collations.comparable(edge, parentKey) : wanted;
                candidates.addAll(index(changes, edge).keys.getOrDefault(wanted, Set.of()));
            }
        }
        List<@Nullable Object[]> rows = new ArrayList<>();
        for (Object key : candidates) {
            @Nullable Object[] row = Objects.requireNonNull(find(edge.child.id, key));
            if (row != DELETED
                    && collations
                            .comparable(edge, CascadeGraph.pick(row, edge.to))
                            .equals(wanted)) {
                rows.add(row);
            }
        }
        return rows;
    }

    private Index index(Changes changes, CascadeGraph.Edge edge) {
        Index index = changes.indexes.computeIfAbsent(edge.key, key -> new Index());
        List<Object> keys = new ArrayList<>();
        List<@Nullable Object[]> references = new ArrayList<>();
        for (Object key : changes.written.subList(index.covered, changes.written.size())) {
            @Nullable Object[] row = Objects.requireNonNull(changes.latest.get(key));
            if (row != DELETED) {
                keys.add(key);
                references.add(CascadeGraph.pick(row, edge.to));
            }
        }
        collations.prepare(edge, references);
        for (int i = 0; i < keys.size(); i++) {
            index.keys
                    .computeIfAbsent(collations.comparable(edge, references.get(i)), parent -> new LinkedHashSet<>(2))
                    .add(keys.get(i));
        }
        index.covered = changes.written.size();
        return index;
    }

    private @Nullable Object @Nullable [] find(TableId table, Object key) {
        for (Segment segment : newestFirst) {
            Changes changes = segment.tables.get(table);
            @Nullable Object[] row = changes == null ? null : changes.latest.get(key);
            if (row != null) {
                return row;
            }
        }
        return null;
    }

    private void put(Segment segment, Changes changes, Object key, @Nullable Object[] row) {
        changes.latest.put(key, row);
        changes.written.add(key);
        long size = ENTRY_BYTES + Rows.heapBytes(row);
        segment.bytes += size;
        bytes += size;
    }
}
