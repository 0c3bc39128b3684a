package io.jetcdc.postgres.internal.stream;

import io.jetcdc.internal.model.row.Column;
import io.jetcdc.internal.model.row.TableSchema;
import io.jetcdc.internal.spi.RefreshCause;
import io.jetcdc.postgres.internal.catalog.CatalogTable;
import io.jetcdc.postgres.internal.position.KnownColumn;
import io.jetcdc.postgres.internal.position.KnownTable;
import io.jetcdc.postgres.internal.position.TableDefinition;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Decides whether the rows of a table that were delivered are still right. They are not, unless that is proved. */
record Alterations(KnownTable before, KnownTable now, CatalogTable table) {
    /**
     * Returns why the table must be read again, or null.
     *
     * @param listed whether the publication names the table itself
     */
    @Nullable
    RefreshCause cause(boolean listed, Predicate<CatalogTable.Part> isEmpty) {
        TableDefinition was = before.definition();
        TableDefinition is = now.definition();
        boolean newFile = was.file() != is.file();
        // A table that is published with its schema or the whole database can leave in silence: to another schema, or
        // by being unlogged, which replaces its file.
        boolean left = !listed && (differ(was.placedBy(), is.placedBy()) || (newFile && rewrittenColumns() == 0));
        if (left || !was.membership().equals(is.membership())) {
            return RefreshCause.LOG_GAP;
        } else if (movedRows(isEmpty)) {
            return RefreshCause.ROWS_MOVED;
        }
        boolean onlyTruncated = table.root().changedBy() == before.truncatedBy() && rewrittenColumns() == 0;
        // Attaching a table rewrites the entry of every column, and its rows are then logged under another name.
        boolean wasPartition = rewrittenColumns() == was.columns().size();
        boolean harmless = (!newFile || onlyTruncated)
                && !wasPartition
                && !differ(was.keyIndex(), is.keyIndex())
                && KnownTable.onlyAppends(before.schema(), now.schema())
                && keptValues();
        return harmless ? null : RefreshCause.ROWS_ALTERED;
    }

    private boolean keptValues() {
        Map<Integer, KnownColumn> earlier = byNumber(before);
        Set<String> captured = names(now.schema());
        Set<String> delivered = names(before.schema());
        Set<String> capturedAgain = new HashSet<>();
        int lastNumber = 0;
        for (KnownColumn column : now.definition().columns()) {
            KnownColumn old = earlier.get(column.number());
            if (captured.contains(column.name()) && old != null) {
                capturedAgain.add(old.name());
                if (!column.holdsValuesOf(old) || !delivered.contains(old.name())) {
                    return false;
                }
            } else if (captured.contains(column.name())) {
                // If the log has shown a new column, it may have been dropped and added again, or its type altered.
                boolean sure =
                        !delivered.contains(column.name()) || (column.isPlain() && column.number() == lastNumber + 1);
                if (!sure || fillsOldRows(column)) {
                    return false;
                }
            }
            lastNumber = column.number();
        }
        return earlier.values().stream()
                .map(KnownColumn::name)
                .filter(delivered::contains)
                .allMatch(capturedAgain::contains);
    }

    private boolean fillsOldRows(KnownColumn added) {
        return table.attributes().stream().anyMatch(column -> column.number() == added.number() && column.isGenerated())
                || table.parts().stream().anyMatch(part -> part.filled().contains(added.name()));
    }

    private long rewrittenColumns() {
        Map<Integer, KnownColumn> earlier = byNumber(before);
        return now.definition().columns().stream()
                .filter(column -> {
                    KnownColumn old = earlier.get(column.number());
                    return old != null && differ(old.version(), column.version());
                })
                .count();
    }

    /** The log has no word of a partition that is truncated by itself, also right after its root. */
    private boolean movedRows(Predicate<CatalogTable.Part> isEmpty) {
        Map<Integer, TableDefinition.Storage> earlier = before.definition().partitions();
        if (!table.storage().keySet().containsAll(earlier.keySet())) {
            return true;
        }
        for (CatalogTable.Part part : table.partitions()) {
            TableDefinition.Storage old = earlier.get(part.oid());
            boolean harmless;
            if (old != null && old.attachedBy() != 0) {
                harmless = old.equals(part.storage());
            } else if (part.isPartitioned()) {
                harmless = part.born();
            } else {
                // A table's first file has the number of its OID.
                harmless = (part.born() && part.storage().file() == part.oid()) || (old == null && isEmpty.test(part));
            }
            if (!harmless) {
                return true;
            }
        }
        return false;
    }

    private static boolean differ(int known, int now) {
        return known != 0 && known != now;
    }

    private static Map<Integer, KnownColumn> byNumber(KnownTable table) {
        return table.definition().columns().stream().collect(Collectors.toMap(KnownColumn::number, column -> column));
    }

    private static Set<String> names(TableSchema schema) {
        return schema.columns().stream().map(Column::name).collect(Collectors.toSet());
    }
}
