package io.jetcdc.cache.internal.spec;

import com.hazelcast.function.PredicateEx;
import io.jetcdc.RecordPart;
import java.io.Serializable;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One entry for each group of a table's rows. */
public record AggregateSpec(
        String name,
        String table,
        @Nullable PredicateEx<RecordPart> filter,
        List<String> groupBy,
        List<Measure> measures,
        @Nullable Class<?> valueClass)
        implements ViewSpec {

    public enum Kind {
        COUNT,
        SUM,
        MIN,
        MAX,
        AVERAGE
    }

    /** A field of the entries; {@code column} is null for the count of rows. */
    public record Measure(Kind kind, @Nullable String column, String field) implements Serializable {}

    public AggregateSpec {
        Set<String> fields = new HashSet<>(groupBy);
        for (Measure measure : measures) {
            if (!fields.add(Names.of("A field's name", measure.field))) {
                throw new IllegalArgumentException(
                        "The view '" + name + "' has two fields named '" + measure.field + "'");
            }
        }
    }

    public static AggregateSpec of(String name, String table) {
        return new AggregateSpec(Names.of("A view's name", name), Names.table(table), null, List.of(), List.of(), null);
    }

    public AggregateSpec where(PredicateEx<RecordPart> test) {
        return new AggregateSpec(name, table, filter == null ? test : filter.and(test), groupBy, measures, valueClass);
    }

    public AggregateSpec by(String... columns) {
        return new AggregateSpec(name, table, filter, Names.columns("Grouping", columns), measures, valueClass);
    }

    public AggregateSpec with(Kind kind, @Nullable String column, String field) {
        return new AggregateSpec(
                name, table, filter, groupBy, Names.plus(measures, new Measure(kind, column, field)), valueClass);
    }

    public AggregateSpec as(Class<?> type) {
        return new AggregateSpec(name, table, filter, groupBy, measures, type);
    }

    @Override
    public Set<String> tables() {
        return Set.of(table);
    }
}
