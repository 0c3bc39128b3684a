package io.jetcdc.internal.transform.state;

import io.jetcdc.CdcException;
import io.jetcdc.Operation;
import io.jetcdc.internal.model.codec.ByteSink;
import io.jetcdc.internal.model.codec.ValueCodec;
import io.jetcdc.internal.model.record.RowChange;
import io.jetcdc.internal.model.row.Absent;
import io.jetcdc.internal.model.row.Rows;
import io.jetcdc.internal.model.row.SourceTable;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The rows whose keys have one of {@link #COUNT} hashes. It applies records in the order in which they come, tells what
 * they change, and notes that in a {@link ShardJournal}.
 */
public final class RowShard {
    /** Saved state depends on this and on {@link #of}. */
    public static final int COUNT = 256;

    private final Map<SourceTable, StoredTable> tables = new HashMap<>();
    private final ShardJournal journal;
    private final ByteSink scratch = new ByteSink();
    private @Nullable StoredTable last;

    /** Learns of a row that is new, different or gone. */
    public interface Listener {
        void changed(Object key, @Nullable StoredRow before, @Nullable StoredRow after);
    }

    RowShard(ShardJournal journal) {
        this.journal = journal;
    }

    /** Returns the number of the shard that holds a key. Runs of 64 integers stay together, as they do in memory. */
    public static int of(Object key) {
        return ((key instanceof Long ? key.hashCode() >>> 6 : key.hashCode()) * 0x9E3779B9) >>> 24;
    }

    /** Tells whether a record concerns every shard. */
    public static boolean isForAll(RowChange record) {
        Operation operation = record.operation();
        return operation == Operation.TRUNCATE || operation == Operation.SYNC_BEGIN || operation == Operation.SYNC_END;
    }

    public Collection<StoredTable> tables() {
        return tables.values();
    }

    /** Applies a record with a row, whose key is given, and tells whether that changed anything. */
    public boolean apply(Object key, RowChange record, Listener listener) {
        StoredTable table = tableOf(record);
        if (record.operation() == Operation.DELETE) {
            StoredRow before = table.remove(key);
            if (before != null) {
                journal.removed(table, key);
                listener.changed(key, before, null);
            }
            return before != null;
        }
        StoredRow after = encode(record, table, key);
        StoredRow before = table.put(key, after);
        if (before == null || !before.isLike(after)) {
            journal.set(table, key, after);
            listener.changed(key, before, after);
            return true;
        } else if (table.isUnseen(before)) {
            journal.seen(table, key);
        }
        return false;
    }

    /** Applies a record that {@link #isForAll}. */
    public void mark(RowChange record, Listener listener) {
        StoredTable table = tableOf(record);
        if (record.operation() == Operation.SYNC_BEGIN) {
            table.begin();
            journal.began(table);
        } else if (record.operation() == Operation.TRUNCATE) {
            remove(table, row -> true, listener);
        } else if (table.inReading) {
            remove(table, table::isUnseen, listener);
            table.inReading = false;
            table.whole = true;
            journal.settled(table);
        }
    }

    /** Notes that records of a table have been passed over, so that it needs a new reading. */
    public void spoil(SourceTable name) {
        StoredTable table = table(name);
        if (table.whole || table.inReading) {
            table.whole = false;
            table.inReading = false;
            journal.settled(table);
        }
    }

    /** Forgets the tables that are not wanted. */
    public void retain(Predicate<SourceTable> wanted) {
        last = null;
        if (tables.keySet().removeIf(wanted.negate())) {
            journal.rewrite(tables.values());
        }
    }

    ShardJournal journal() {
        return journal;
    }

    long size() {
        long size = 0;
        for (StoredTable table : tables.values()) {
            size += table.size();
        }
        return size;
    }

    StoredTable table(SourceTable name) {
        return tables.computeIfAbsent(name, StoredTable::new);
    }

    private void remove(StoredTable table, Predicate<StoredRow> gone, Listener listener) {
        table.rows().filter(entry -> gone.test(entry.getValue())).forEach(entry -> {
            table.remove(entry.getKey());
            journal.removed(table, entry.getKey());
            listener.changed(entry.getKey(), entry.getValue(), null);
        });
    }

    /** A value that the database did not send is one that the update left alone. */
    private StoredRow encode(RowChange record, StoredTable table, Object key) {
        @Nullable Object[] row = Objects.requireNonNull(record.after());
        StoredRow known = Rows.isWhole(row) ? null : table.get(key);
        if (known == null && !record.superseded() && !Rows.isWhole(row)) {
            throw new CdcException(
                    CdcException.Kind.DATA,
                    "A change of " + table.table.table() + " lacks the columns "
                            + record.value().missingColumns() + ", and its row has not been delivered before.",
                    "start the source with a snapshot, or have the database send whole rows.");
        }
        @Nullable Object @Nullable [] earlier = known == null ? null : known.valuesIn(record.tableSchema(), null);
        scratch.append(out -> {
            for (int i = 0; i < row.length; i++) {
                ValueCodec.write(out, earlier != null && row[i] == Absent.VALUE ? earlier[i] : row[i]);
            }
        });
        return new StoredRow(record.tableSchema(), scratch.take());
    }

    private StoredTable tableOf(RowChange record) {
        StoredTable table = last;
        if (table == null
                || !table.table.table().equals(record.tableSchema().id())
                || !table.table.source().equals(record.source())) {
            table = table(new SourceTable(record.source(), record.tableSchema().id()));
            last = table;
        }
        return table;
    }
}
