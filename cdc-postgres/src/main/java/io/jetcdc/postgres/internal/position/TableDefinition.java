package io.jetcdc.postgres.internal.position;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * A table as the catalog last showed it. Its OIDs and transaction ids change also when a second statement undoes the
 * first, so nothing is missed between two looks. A 0 is one that is not known.
 *
 * @param keyNumbers the catalog's numbers of the key's columns, which a rename keeps
 * @param keyIndex the OID of the key's index: without that index, rows could share a key for a while
 * @param membership changes whenever the publication may have left out changes of the table
 * @param file the table's file, which a rewrite or a TRUNCATE replaces
 * @param placedBy the transaction that put the table into its schema
 * @param partitions all levels, by OID
 */
public record TableDefinition(
        List<Integer> keyNumbers,
        int keyIndex,
        String membership,
        int file,
        int placedBy,
        Map<Integer, Storage> partitions,
        List<KnownColumn> columns) {
    /**
     * A table's or a partition's file, and the transaction that attached it.
     *
     * @param attachedBy 0 for a partition that only the log has shown so far
     */
    public record Storage(int file, int attachedBy) {}

    /** Returns the whole names under which columns were excluded, by their numbers. */
    public Map<Integer, String> exclusions() {
        return columns.stream()
                .filter(column -> !column.excludedAs().isEmpty())
                .collect(Collectors.toMap(KnownColumn::number, KnownColumn::excludedAs));
    }

    TableDefinition with(Map<Integer, Storage> nextPartitions, List<KnownColumn> nextColumns) {
        return new TableDefinition(keyNumbers, keyIndex, membership, file, placedBy, nextPartitions, nextColumns);
    }
}
