package io.jetcdc.postgres.internal.catalog;

import io.jetcdc.internal.spi.TableFilter;
import io.jetcdc.postgres.internal.position.KnownTable;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;

/** Follows excluded columns through renames, by the numbers that the catalog gives columns for life. */
public final class PostgresExclusions {
    private PostgresExclusions() {}

    /**
     * Returns the whole names under which a table's columns are excluded, by their numbers. Stops the job if the table
     * has replaced another, and an excluded column of that one may be among its own.
     */
    public static Map<Integer, String> of(TableFilter filter, CatalogTable table, Map<Integer, KnownTable> known) {
        if (filter.columns().exclude().isEmpty()) {
            return Map.of();
        }
        KnownTable same = known.get(table.oid());
        if (same != null) {
            Map<Integer, String> before = same.definition().exclusions();
            return matched(filter, table, column -> before.getOrDefault(column.number(), ""));
        }
        Map<String, String> replaced = new HashMap<>();
        known.values().stream()
                .filter(other -> other.id().equals(table.id()))
                .flatMap(other -> other.definition().columns().stream())
                .forEach(column ->
                        replaced.put(column.name(), filter.exclusion(table.id(), column.name(), column.excludedAs())));
        Map<Integer, String> exclusions = matched(filter, table, column -> replaced.getOrDefault(column.name(), ""));
        Map<String, String> names = new LinkedHashMap<>();
        table.attributes().forEach(column -> names.put(column.name(), exclusions.getOrDefault(column.number(), "")));
        filter.requireExclusions(
                table.id(),
                replaced.keySet().stream()
                        .filter(name -> !"".equals(replaced.get(name)) && !names.containsKey(name))
                        .toList(),
                names,
                names.keySet().stream()
                        .filter(name -> "".equals(names.get(name))
                                && !replaced.containsKey(name)
                                && !table.key().contains(name))
                        .toList());
        return exclusions;
    }

    private static Map<Integer, String> matched(
            TableFilter filter, CatalogTable table, Function<CatalogTable.Attribute, String> excludedAs) {
        Map<Integer, String> exclusions = new HashMap<>();
        table.attributes()
                .forEach(column -> exclusions.put(
                        column.number(), filter.exclusion(table.id(), column.name(), excludedAs.apply(column))));
        exclusions.values().removeIf(String::isEmpty);
        return exclusions;
    }
}
