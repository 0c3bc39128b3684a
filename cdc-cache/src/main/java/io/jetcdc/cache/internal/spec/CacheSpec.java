package io.jetcdc.cache.internal.spec;

import java.io.Serializable;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * All that a cache holds.
 *
 * @param version the user's word for the code that the functions call
 */
public record CacheSpec(String name, List<TableSpec> tables, List<ViewSpec> views, boolean keepsRejects, String version)
        implements Serializable {

    public CacheSpec {
        Set<String> maps = new HashSet<>();
        for (String map : Stream.concat(
                        tables.stream().map(TableSpec::map), views.stream().map(ViewSpec::name))
                .toList()) {
            if (!maps.add(Names.map(map)) || (keepsRejects && !maps.add(Rejects.mapOf(map)))) {
                throw new IllegalArgumentException(
                        "Two parts of '" + name + "' would write the map '" + map + "'. Give one another name");
            }
        }
        for (ViewSpec view : views) {
            if (view instanceof AggregateSpec aggregate
                    && aggregate.groupBy().isEmpty()
                    && aggregate.measures().isEmpty()) {
                throw new IllegalArgumentException(
                        "The view '" + view.name() + "' neither groups nor computes anything");
            }
        }
    }

    public Set<String> viewTables() {
        return views.stream().flatMap(view -> view.tables().stream()).collect(Collectors.toCollection(TreeSet::new));
    }

    public Set<String> allTables() {
        Set<String> all = new TreeSet<>(viewTables());
        tables.forEach(table -> all.add(table.table()));
        return all;
    }

    public List<String> maps() {
        return Stream.concat(tables.stream().map(this::mapsOf), views.stream().map(this::mapsOf))
                .flatMap(List::stream)
                .toList();
    }

    public List<String> mapsOf(TableSpec table) {
        return mapsOf(table.map(), !(table.valueFn() instanceof TableSpec.WholeRow));
    }

    public List<String> mapsOf(ViewSpec view) {
        return mapsOf(view.name(), view.valueClass() != null);
    }

    private List<String> mapsOf(String map, boolean canMisfit) {
        return keepsRejects && canMisfit ? List.of(map, Rejects.mapOf(map)) : List.of(map);
    }
}
