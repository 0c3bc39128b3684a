package io.jetcdc.postgres.internal.pgoutput;

import io.jetcdc.internal.model.row.Absent;
import io.jetcdc.internal.model.row.RowKey;
import io.jetcdc.internal.model.row.Rows;
import io.jetcdc.internal.model.row.TableSchema;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the messages that have been read ahead do to the rows of one table. It tells whether a value that is read from
 * the table now is still the one that a row had at the log's position. Messages are known by their numbers.
 */
public final class LaterChanges {
    private final RowReader table;
    private final Map<RowKey, History> rows = new HashMap<>();
    private final Deque<Map.Entry<Long, RowKey>> incomplete = new ArrayDeque<>();
    private long allSetBy;

    private static final class History {
        /** For each column, the last message that gave it a value. */
        final long[] setBy;

        @Nullable
        Object @Nullable [] latest;

        History(int columns) {
            setBy = new long[columns];
        }
    }

    public LaterChanges(RowReader table) {
        this.table = table;
    }

    /** Takes a message whose first byte, its kind, has been read. */
    public void add(long number, byte kind, PgOutputMessage message) {
        int oid = table.relation.oid();
        if (kind == 'R') {
            Relation next = Relation.read(message);
            allSetBy = next.oid() == oid && !next.equals(table.relation) ? Long.MAX_VALUE : allSetBy;
        } else if (kind == 'T') {
            int count = message.int32();
            message.skip(1);
            for (int i = 0; i < count; i++) {
                allSetBy = message.int32() == oid ? Math.max(allSetBy, number) : allSetBy;
            }
        } else if ((kind == 'I' || kind == 'U' || kind == 'D') && isReadable() && message.int32() == oid) {
            row(number, kind, message);
        }
    }

    /** Tells whether the table's later rows have the shape of the present ones, as far as they have been read. */
    public boolean isReadable() {
        return allSetBy != Long.MAX_VALUE;
    }

    /** Tells whether a message after the given one gave a row's column another value, or may have. */
    public boolean setsAfter(long number, RowKey key, int column) {
        History history = rows.get(key);
        return allSetBy > number || (history != null && history.setBy[column] > number);
    }

    /** Returns the last row that a key was given, with the values that the log has, or null. */
    public @Nullable Object @Nullable [] latest(RowKey key) {
        History history = rows.get(key);
        return history == null ? null : history.latest;
    }

    /** Returns the first keys that will need values from the table after a message. */
    public List<RowKey> incompleteAfter(long number, int limit) {
        while (!incomplete.isEmpty() && incomplete.element().getKey() <= number) {
            incomplete.remove();
        }
        return incomplete.stream().limit(limit).map(Map.Entry::getValue).toList();
    }

    private void row(long number, byte kind, PgOutputMessage message) {
        TableSchema schema = table.layout.schema;
        @Nullable Object[] before = message.int8() == 'N' ? null : table.oldRow(message, false);
        if (before != null && kind != 'D') {
            message.skip(1);
        }
        @Nullable Object[] after = kind == 'D' ? null : table.newRow(message);
        boolean moved = before != null && (after == null || schema.keyDiffers(before, after));
        if (before != null && moved) {
            History gone = history(RowKey.of(schema, before));
            Arrays.fill(gone.setBy, number);
            gone.latest = null;
        }
        if (after != null) {
            for (int i = 0; before != null && i < schema.keySize(); i++) {
                int column = schema.keyColumn(i);
                after[column] = after[column] == Absent.VALUE ? before[column] : after[column];
            }
            RowKey key = RowKey.of(schema, after);
            History history = history(key);
            history.latest = after;
            for (int i = 0; i < after.length; i++) {
                if (moved || after[i] != Absent.VALUE || Arrays.binarySearch(table.unlogged, i) >= 0) {
                    history.setBy[i] = number;
                }
            }
            if (!Rows.isWhole(after) && !table.lacksOnlyGenerated(after) && Rows.isWhole(key.values())) {
                incomplete.add(Map.entry(number, key));
            }
        }
    }

    private History history(RowKey key) {
        return rows.computeIfAbsent(key, absent -> new History(table.layout.types.length));
    }
}
