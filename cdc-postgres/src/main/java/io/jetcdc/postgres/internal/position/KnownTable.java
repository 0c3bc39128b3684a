package io.jetcdc.postgres.internal.position;

import io.jetcdc.internal.model.row.Column;
import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.internal.model.row.TableSchema;
import io.jetcdc.internal.model.row.ValueType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * What a position remembers of a captured table. The log says nothing of DDL, so this is what the catalog and the log's
 * own descriptions of the table are compared with.
 *
 * @param schema as the log or the catalog last showed it
 * @param since the place in the log at which the table was first seen; earlier rows may have had any other shape
 * @param key where the key's columns stand among the logged ones
 * @param truncatedBy the last transaction that truncated the whole table, or 0
 * @param broken whether its rows are being dropped, so that the table must be read anew
 */
public record KnownTable(
        int oid,
        TableSchema schema,
        boolean partitioned,
        long since,
        List<Integer> key,
        TableDefinition definition,
        int truncatedBy,
        boolean broken) {
    public TableId id() {
        return schema.id();
    }

    public KnownTable withSchema(TableSchema next, List<Integer> nextKey) {
        return new KnownTable(oid, next, partitioned, since, nextKey, definition, truncatedBy, broken);
    }

    /** Notes a partition that the log has shown. */
    public KnownTable withPartition(int partition) {
        Map<Integer, TableDefinition.Storage> next = new HashMap<>(definition.partitions());
        next.put(partition, new TableDefinition.Storage(0, 0));
        return with(definition.with(next, definition.columns()));
    }

    /** Notes a label that the log has shown in a column, and that could be renamed before the catalog shows it. */
    public KnownTable withLabel(String column, String label) {
        return with(definition.with(
                definition.partitions(),
                definition.columns().stream()
                        .map(each -> each.name().equals(column) ? each.withLabel(label) : each)
                        .toList()));
    }

    public KnownTable truncatedBy(int xid) {
        return new KnownTable(oid, schema, partitioned, since, key, definition, xid, broken);
    }

    public KnownTable asBroken() {
        return new KnownTable(oid, schema, partitioned, since, key, definition, truncatedBy, true);
    }

    /** Tells whether rows of one schema are rows of the next, but for columns at its end, which they lack. */
    public static boolean onlyAppends(TableSchema before, TableSchema after) {
        return before.columns().size() <= after.columns().size()
                && IntStream.range(0, before.columns().size())
                        .allMatch(i -> readsAlike(
                                before.columns().get(i), after.columns().get(i)));
    }

    private static boolean readsAlike(Column before, Column after) {
        boolean rescaled = before.type() == ValueType.DECIMAL
                && before.precision() >= 0
                && after.precision() >= 0
                && before.scale() != after.scale();
        return before.name().equals(after.name())
                && before.type() == after.type()
                && before.array() == after.array()
                && !rescaled;
    }

    private KnownTable with(TableDefinition next) {
        return new KnownTable(oid, schema, partitioned, since, key, next, truncatedBy, broken);
    }
}
