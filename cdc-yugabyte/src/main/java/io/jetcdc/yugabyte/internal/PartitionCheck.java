package io.jetcdc.yugabyte.internal;

import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.internal.spi.Finding;
import io.jetcdc.internal.spi.NameFilter;
import io.jetcdc.internal.spi.TableFilter;
import io.jetcdc.yugabyte.internal.rpc.Refusal;
import io.jetcdc.yugabyte.internal.state.TableColumns;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Finds partitioned tables that are captured without their partitions. The masters list a partitioned table and its
 * partitions as unrelated tables, so the sign is an empty table with the same columns as one that an include list
 * leaves out.
 */
final class PartitionCheck {

    private final Settings settings;
    private final YugabyteCatalog catalog;
    private final StreamFormat format;
    private final Set<String> judged = new HashSet<>();

    PartitionCheck(Settings settings, YugabyteCatalog catalog, StreamFormat format) {
        this.settings = settings;
        this.catalog = catalog;
        this.format = format;
    }

    /**
     * Judges the tables that are new since the last call.
     *
     * @param hadRows tells of a table's id whether it has been seen with rows, which a partitioned table never has
     * @param hasRows is told of the tables that are seen with rows now
     */
    List<Finding> run(Map<String, TableId> tables, Predicate<String> hadRows, Consumer<String> hasRows) {
        TableFilter filter = settings.source().filter();
        if (filter.tables().include().isEmpty() || judged.containsAll(tables.keySet())) {
            return List.of();
        }
        Map<String, TableId> doubtful = new TreeMap<>(tables);
        doubtful.values().removeIf(name -> !filter.keeps(name) || settings.isUnpartitioned(name));
        Map<String, TableId> leftOut = new TreeMap<>(tables);
        leftOut.values().removeIf(name -> doubtful.isEmpty() || filter.keeps(name));
        if (judged.containsAll(doubtful.keySet())) {
            leftOut.keySet().removeAll(judged);
        }
        Map<Set<TableColumns.Attribute>, List<TableId>> byColumns = definitions(leftOut).stream()
                .collect(Collectors.groupingBy(
                        table -> Set.copyOf(table.columns()),
                        Collectors.mapping(TableColumns::name, Collectors.toList())));
        List<Finding> findings = new ArrayList<>();
        for (TableColumns table : definitions(leftOut.isEmpty() ? Map.of() : doubtful)) {
            List<TableId> alike = byColumns.get(Set.copyOf(table.columns()));
            if (alike == null || !YugabyteCatalog.hasKey(table) || hadRows.test(table.id())) {
                continue;
            }
            if (format.isEmpty(table.id())) {
                findings.add(mayBePartitioned(table.name(), alike));
            } else {
                hasRows.accept(table.id());
            }
        }
        judged.addAll(tables.keySet());
        return findings;
    }

    private List<TableColumns> definitions(Map<String, TableId> tables) {
        List<TableColumns> definitions = new ArrayList<>();
        tables.forEach((id, name) -> {
            try {
                definitions.add(catalog.definition(id, name));
            } catch (Refusal e) {
                // It is missing if it has just been dropped.
                if (e.reason() != Refusal.Reason.MISSING) {
                    throw e;
                }
            }
        });
        return definitions;
    }

    private static Finding mayBePartitioned(TableId table, List<TableId> alike) {
        return Finding.error(
                "The table " + table + " is empty, and has the columns of " + alike + ", which are not captured. If"
                        + " those are its partitions, YugabyteDB streams its rows under their names only.",
                "add them to setTableIncludeList. If they are not, say so with setUnpartitionedTables("
                        + NameFilter.javaLiteral(table.toString()) + ").");
    }
}
