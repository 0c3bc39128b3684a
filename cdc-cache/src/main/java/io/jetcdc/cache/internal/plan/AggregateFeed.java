package io.jetcdc.cache.internal.plan;

import io.jetcdc.cache.internal.spec.AggregateSpec;
import io.jetcdc.internal.model.row.Column;
import io.jetcdc.internal.model.row.TableSchema;
import io.jetcdc.internal.model.row.ValueType;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gives an aggregate the values that it needs of each row. */
final class AggregateFeed extends RowFeed {
    private static final Set<ValueType> NUMBERS = EnumSet.range(ValueType.INT, ValueType.DOUBLE);
    private static final Set<ValueType> TIMES = EnumSet.range(ValueType.DATE, ValueType.INSTANT);

    private final AggregateSpec spec;
    private final int input;

    AggregateFeed(AggregateSpec spec, int input) {
        super(spec.name(), spec.table(), spec.filter());
        this.spec = spec;
        this.input = input;
    }

    @Override
    Binding bind(TableSchema schema, TextComparison texts) {
        int[] grouped = indexesOf(schema, spec.groupBy());
        KeyColumns group = new KeyColumns(this, schema, grouped, texts);
        AggregateSpec.Measure[] measures = spec.measures().toArray(AggregateSpec.Measure[]::new);
        int[] measured = Stream.of(measures)
                .mapToInt(measure -> indexOf(schema, measure))
                .toArray();
        return new Binding(List.of(group), (id, row) -> {
            @Nullable Object[] values = new Object[grouped.length + measured.length];
            for (int i = 0; i < grouped.length; i++) {
                values[i] = row[grouped[i]];
            }
            for (int i = 0; i < measured.length; i++) {
                Object value = measured[i] < 0 ? Boolean.TRUE : row[measured[i]];
                values[grouped.length + i] =
                        value != null && measures[i].kind() == AggregateSpec.Kind.COUNT ? Boolean.TRUE : value;
            }
            return new Delta(input, group.keyOf(row), id, values, "");
        });
    }

    @Override
    boolean replaces(Delta before, Delta after) {
        return false;
    }

    private int indexOf(TableSchema schema, AggregateSpec.Measure measure) {
        if (measure.column() == null) {
            return -1;
        }
        int index = indexesOf(schema, List.of(measure.column()))[0];
        Column column = schema.columns().get(index);
        // MySQL's TINYINT(1) arrives as a boolean, and counts as 0 or 1 there too.
        boolean number = NUMBERS.contains(column.type()) || column.type() == ValueType.BOOLEAN;
        boolean ordered = measure.kind() == AggregateSpec.Kind.MIN || measure.kind() == AggregateSpec.Kind.MAX;
        if (measure.kind() != AggregateSpec.Kind.COUNT
                && (column.array() || !(number || (ordered && TIMES.contains(column.type()))))) {
            throw refusal(
                    "asks for the " + measure.kind().name().toLowerCase(Locale.ROOT) + " of " + table + "."
                            + column.name() + ", which is a " + column.sqlType() + ".",
                    ordered ? "use a column of numbers, dates or times." : "use a column of numbers.");
        }
        return index;
    }
}
