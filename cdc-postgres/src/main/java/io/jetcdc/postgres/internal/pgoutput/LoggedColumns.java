package io.jetcdc.postgres.internal.pgoutput;

import io.jetcdc.internal.spi.TableFilter;
import io.jetcdc.postgres.internal.catalog.RowLayout;
import io.jetcdc.postgres.internal.position.KnownColumn;
import io.jetcdc.postgres.internal.position.KnownTable;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Works out the captured columns of a table from the log's description of it, which has only their names and types. */
final class LoggedColumns {
    private final KnownTable known;
    private final TableFilter filter;
    private final Lookups lookups;
    private final Map<String, KnownColumn> knownColumns = new HashMap<>();
    private final Map<Integer, String> exclusions = new HashMap<>();
    private final Map<String, Integer> numbersNow;
    private boolean doubtful;

    LoggedColumns(KnownTable known, TableFilter filter, Lookups lookups) {
        this.known = known;
        this.filter = filter;
        this.lookups = lookups;
        for (KnownColumn column : known.definition().columns()) {
            knownColumns.put(column.name(), column);
            exclusions.put(column.number(), filter.exclusion(known.id(), column.name(), column.excludedAs()));
        }
        exclusions.values().removeIf(String::isEmpty);
        numbersNow = exclusions.isEmpty() ? Map.of() : lookups.columnNumbers(known.oid());
    }

    /** Returns the layout, with the generated columns that the log lacks in their places. */
    RowLayout layout(Relation relation, List<String> key, Map<Integer, Map.Entry<String, String>> typeNames) {
        Set<String> logged =
                relation.attributes().stream().map(Relation.Attribute::name).collect(Collectors.toSet());
        Deque<KnownColumn> unlogged = known.definition().columns().stream()
                .filter(column -> column.unlogged() && !logged.contains(column.name()))
                .collect(Collectors.toCollection(ArrayDeque::new));
        List<Relation.Attribute> all = new ArrayList<>();
        for (Relation.Attribute column : relation.attributes()) {
            KnownColumn same = knownColumns.get(column.name());
            while (!unlogged.isEmpty() && (same == null || unlogged.element().number() < same.number())) {
                all.add(asLogged(unlogged.remove()));
            }
            all.add(column);
        }
        unlogged.forEach(column -> all.add(asLogged(column)));
        List<RowLayout.Field> fields = all.stream()
                .filter(column -> key.contains(column.name()) || isCaptured(column.name()))
                .map(column -> new RowLayout.Field(
                        column.name(),
                        column.type(),
                        lookups.type(column.type(), column.modifier(), typeNames.get(column.type()))))
                .toList();
        return new RowLayout(known.id(), fields, key);
    }

    /** Tells whether the layout leaves out a column only because it might be an excluded one. */
    boolean isDoubtful() {
        return doubtful;
    }

    /** The rows were written between the last look at the catalog and now, so a name must be harmless at both ends. */
    private boolean isCaptured(String name) {
        if (!filter.keeps(known.id(), name, false)) {
            return false;
        } else if (exclusions.isEmpty()) {
            return true;
        }
        KnownColumn then = knownColumns.get(name);
        List<Integer> numbers = Stream.of(then == null ? null : then.number(), numbersNow.get(name))
                .filter(Objects::nonNull)
                .toList();
        long excluded = numbers.stream().filter(exclusions::containsKey).count();
        doubtful |= numbers.isEmpty() || (excluded > 0 && excluded < numbers.size());
        return !numbers.isEmpty() && excluded == 0;
    }

    private static Relation.Attribute asLogged(KnownColumn column) {
        return new Relation.Attribute(false, column.name(), column.type(), column.modifier());
    }
}
