package io.jetcdc.postgres.internal.pgoutput;

import io.jetcdc.CdcException;
import io.jetcdc.internal.model.row.Absent;
import io.jetcdc.internal.model.row.Rows;
import io.jetcdc.internal.model.row.TableSchema;
import io.jetcdc.internal.spi.LogListener;
import io.jetcdc.internal.spi.RefreshCause;
import io.jetcdc.internal.spi.RequestMarks;
import io.jetcdc.internal.spi.TableFilter;
import io.jetcdc.internal.spi.Transaction;
import io.jetcdc.postgres.internal.catalog.RowLayout;
import io.jetcdc.postgres.internal.position.KnownTable;
import io.jetcdc.postgres.internal.position.WalPosition;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Turns the messages of {@code pgoutput}, protocol 1, into calls of a listener, and keeps the position. */
public final class ChangeDecoder {

    private final TableFilter filter;
    private final Lookups lookups;
    private final Map<Integer, Relation> relations = new HashMap<>();
    private final Map<Integer, Map.Entry<String, String>> typeNames = new HashMap<>();
    private final Map<Integer, RowReader> readers = new HashMap<>();
    private final Map<Integer, TableSchema> earlierSchemas = new HashMap<>();
    /** By table, the partitions that do not log whole old rows. */
    private final Map<Integer, Set<Integer>> lesserPartitions = new HashMap<>();

    private WalPosition position;
    private @Nullable Relation lastDescribed;
    private @Nullable Transaction<WalPosition> transaction;
    private int xid;
    private boolean announced;
    private @Nullable String request;

    public ChangeDecoder(WalPosition position, TableFilter filter, Lookups lookups) {
        // A restart may bring a narrower filter.
        Map<Integer, KnownTable> wanted = new HashMap<>(position.tables());
        wanted.values().removeIf(table -> !filter.keeps(table.id()));
        this.position = position.withTables(wanted);
        this.filter = filter;
        this.lookups = lookups;
    }

    public WalPosition position() {
        return position;
    }

    public boolean inTransaction() {
        return transaction != null;
    }

    /** Notes, between transactions, that every commit before a place has been read. */
    public void reached(long lsn) {
        position = position.at(lsn);
    }

    /** Sets, between transactions, the tables whose changes are delivered. */
    public void follow(Map<Integer, KnownTable> tables) {
        position = position.withTables(tables);
        readers.clear();
    }

    /** Decodes a message whose first byte, its kind, has been read. */
    public void decode(byte kind, PgOutputMessage message, LogListener<WalPosition> listener) {
        if (transaction == null && kind != 'B' && kind != 'M') {
            throw PgOutputMessage.damaged("a message of kind " + kind + " lies outside a transaction");
        }
        switch (kind) {
            case 'I', 'U', 'D' -> row(kind, message, listener);
            case 'B' -> begin(message);
            case 'C' -> commit(message, listener);
            case 'T' -> truncate(message, listener);
            case 'M' -> note(message, listener);
            case 'Y' -> typeNames.put(message.int32(), Map.entry(message.name(), message.name()));
            case 'R' -> {
                lastDescribed = Relation.read(message);
                if (!lastDescribed.equals(relations.put(lastDescribed.oid(), lastDescribed))) {
                    readers.remove(lastDescribed.oid());
                }
            }
            case 'O' -> {
                // Where a replicated transaction came from makes no difference.
            }
            default -> throw PgOutputMessage.damaged("a message is of the unknown kind " + kind);
        }
    }

    private void begin(PgOutputMessage message) {
        if (transaction != null) {
            throw PgOutputMessage.damaged("a transaction begins inside another");
        }
        reached(message.int64());
        long time = message.time();
        xid = message.int32();
        WalPosition.StartTime wanted = position.startTime();
        if (wanted != null && time >= wanted.millis() && !wanted.covered()) {
            throw new CdcException(
                    CdcException.Kind.DATA,
                    "The slot may not reach back to the start time "
                            + Instant.ofEpochMilli(wanted.millis())
                            + ": its first transaction is from " + Instant.ofEpochMilli(time) + ".",
                    "to read all that it"
                            + " holds, use StartMode.STREAM_ONLY without a start time; or start with a snapshot.");
        } else if (wanted != null) {
            position = position.withStartTime(
                    time < wanted.millis() ? new WalPosition.StartTime(wanted.millis(), true) : null);
        }
        transaction = new Transaction<>(Integer.toUnsignedString(xid), time, null, position);
        announced = false;
        request = null;
    }

    private void commit(PgOutputMessage message, LogListener<WalPosition> listener) {
        message.skip(Byte.BYTES + Long.BYTES);
        reached(message.int64());
        transaction = null;
        if (announced) {
            listener.commit(position);
        }
    }

    // Only when there is something to deliver: before version 15 the log has every transaction of the database.
    private void announce(LogListener<WalPosition> listener) {
        if (!announced) {
            announced = true;
            listener.begin(Objects.requireNonNull(transaction));
            if (request != null) {
                listener.request(request);
            }
        }
    }

    private void note(PgOutputMessage message, LogListener<WalPosition> listener) {
        boolean transactional = (message.int8() & 1) != 0;
        message.skip(Long.BYTES);
        if (transactional && transaction != null && message.name().equals(RequestMarks.POSTGRES_PREFIX)) {
            String id = message.text();
            request = id.isEmpty() ? null : id;
            if (announced) {
                listener.request(request);
            }
        }
    }

    private void row(byte kind, PgOutputMessage message, LogListener<WalPosition> listener) {
        int oid = message.int32();
        RowReader reader = reader(oid, listener);
        Relation described = lastDescribed;
        lastDescribed = null;
        // A partition is described after its root, before its first row.
        if (reader == null || (described != null && described.oid() != oid && !admit(oid, reader, described))) {
            return;
        }
        announce(listener);
        TableSchema schema = reader.layout.schema;
        byte part = message.int8();
        @Nullable Object[] before = null;
        int wholeBefore = -1;
        if (kind != 'I' && (part == 'K' || part == 'O')) {
            int start = message.position();
            boolean keyOnly = reader.partitioned
                    && schema.keySize() > 0
                    && !lesserPartitions.getOrDefault(oid, Set.of()).isEmpty();
            before = reader.oldRow(message, keyOnly);
            if (reader.unlogged.length > 0 && part == 'O' && !keyOnly) {
                wholeBefore = start;
                reader.generate(before, message.bytes, start);
            }
            if (kind == 'D') {
                listener.delete(schema, before);
                return;
            }
            part = message.int8();
        }
        if (part != 'N' || kind == 'D') {
            throw PgOutputMessage.damaged("a change of " + schema.id() + " lacks its row");
        }
        int start = message.position();
        @Nullable Object[] after = reader.newRow(message);
        if (reader.sawUnchanged()) {
            keepUnchanged(reader, before, after);
            reader.generate(after, message.bytes, wholeBefore < 0 ? new int[] {start} : new int[] {wholeBefore, start});
            if (!Rows.isWhole(after) && !lookups.complete(reader, after, xid, position.lsn())) {
                listener.needsRefresh(schema.id(), RefreshCause.LOG_GAP);
            }
        }
        if (reader.hasEnums()) {
            reader.newLabels(
                    after,
                    (column, label) -> position = position.with(known(oid).withLabel(column, label)));
        }
        if (kind == 'I') {
            listener.insert(schema, after);
        } else {
            listener.update(schema, before, after);
        }
    }

    private static void keepUnchanged(
            RowReader reader, @Nullable Object @Nullable [] before, @Nullable Object[] after) {
        for (int i = 0; before != null && i < after.length; i++) {
            if (after[i] == Absent.VALUE && Arrays.binarySearch(reader.unlogged, i) < 0) {
                after[i] = before[i];
            }
        }
    }

    private void truncate(PgOutputMessage message, LogListener<WalPosition> listener) {
        lastDescribed = null;
        int count = message.int32();
        message.skip(1);
        for (int i = 0; i < count; i++) {
            int oid = message.int32();
            RowReader reader = reader(oid, listener);
            if (reader != null) {
                position = position.with(known(oid).truncatedBy(xid));
                announce(listener);
                listener.truncate(reader.layout.schema);
            }
        }
    }

    private boolean admit(int root, RowReader reader, Relation partition) {
        KnownTable known = known(root);
        Set<Integer> lesser = lesserPartitions.computeIfAbsent(root, oid -> new HashSet<>());
        if (partition.logsWholeRows()) {
            lesser.remove(partition.oid());
        } else {
            lesser.add(partition.oid());
        }
        if (position.lsn() < known.since()) {
            return true;
        } else if (!partition.identifies(reader.keyNames)) {
            giveUp(known);
            return false;
        } else if (!known.definition().partitions().containsKey(partition.oid())) {
            position = position.with(known.withPartition(partition.oid()));
        }
        return true;
    }

    /** Returns the reader of a table's rows, or null if they are not to be delivered. */
    private @Nullable RowReader reader(int oid, LogListener<WalPosition> listener) {
        if (position.startTime() != null) {
            return null;
        }
        RowReader reader = readers.get(oid);
        if (reader != null && position.lsn() < reader.validBefore) {
            return reader;
        }
        KnownTable known = position.tables().get(oid);
        return known == null || known.broken() ? null : bind(known, listener);
    }

    private @Nullable RowReader bind(KnownTable known, LogListener<WalPosition> listener) {
        Relation relation = relations.get(known.oid());
        if (relation == null) {
            throw PgOutputMessage.damaged("a row of " + known.id() + " comes before the table's description");
        }
        boolean earlier = position.lsn() < known.since();
        List<Integer> key = relation.locateKey(known);
        if (key == null || !relation.identifies(relation.namesOf(key)) || !(earlier || relation.isNamed(known.id()))) {
            if (!earlier) {
                giveUp(known);
                return null;
            }
            key = relation.identity();
        }
        LoggedColumns columns = new LoggedColumns(known, filter, lookups);
        RowLayout layout = columns.layout(relation, relation.namesOf(key), typeNames);
        if (columns.isDoubtful()) {
            announce(listener);
            listener.needsRefresh(known.id(), RefreshCause.LOG_GAP);
        }
        TableSchema before = earlierSchemas.remove(known.oid());
        if (earlier) {
            earlierSchemas.put(known.oid(), layout.schema);
        } else {
            before = before == null ? known.schema() : before;
            if (!layout.schema.equals(known.schema()) || !key.equals(known.key())) {
                position = position.with(known.withSchema(layout.schema, key));
            }
        }
        if (before != null && !before.equals(layout.schema)) {
            announce(listener);
            listener.schemaChange(before, layout.schema, null);
            if (!KnownTable.onlyAppends(before, layout.schema)) {
                listener.needsRefresh(known.id(), RefreshCause.ROWS_ALTERED);
            }
        }
        RowReader reader =
                new RowReader(layout, relation, key, known, earlier ? known.since() : Long.MAX_VALUE, lookups);
        readers.put(known.oid(), reader);
        return reader;
    }

    /** Drops the table's rows from here on, since it has another name or key. The catalog watch has it read anew. */
    private void giveUp(KnownTable known) {
        position = position.with(known.asBroken());
        readers.remove(known.oid());
    }

    private KnownTable known(int oid) {
        return Objects.requireNonNull(position.tables().get(oid));
    }
}
