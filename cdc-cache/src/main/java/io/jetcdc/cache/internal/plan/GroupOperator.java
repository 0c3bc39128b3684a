package io.jetcdc.cache.internal.plan;

import io.jetcdc.cache.internal.spec.AggregateSpec;
import io.jetcdc.cache.internal.spec.EntryKeys;
import io.jetcdc.internal.model.json.JsonValues;
import io.jetcdc.internal.model.row.RowKey;
import io.jetcdc.internal.transform.state.ValueKeys;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Keeps the measures of groups, and gives an entry for each group that an epoch has changed. */
final class GroupOperator implements ViewOperator {
    private final AggregateSpec spec;
    private final int output;
    private final int width;
    private final List<String> labels;
    private final Map<Object, Group> groups = new HashMap<>();
    private List<Group> changed = new ArrayList<>();

    private final class Group {
        final Object key;
        final Accumulator[] measures = spec.measures().stream()
                .map(measure -> Accumulator.of(measure.kind()))
                .toArray(Accumulator[]::new);

        /** The rows of each way to write the group's values, such as in capitals. */
        final Map<RowKey, long[]> spellings = new HashMap<>(2);

        @Nullable
        Object entryKey;

        boolean listed;

        Group(Object key) {
            this.key = key;
        }
    }

    GroupOperator(AggregateSpec spec, int output, Predicate<Object> owns) {
        this.spec = spec;
        this.output = output;
        this.width = spec.groupBy().size();
        this.labels = Stream.concat(
                        spec.groupBy().stream(), spec.measures().stream().map(AggregateSpec.Measure::field))
                .map(name -> JsonValues.toJson(name) + ":")
                .toList();
        Object all = ValueKeys.of(new Object[0]);
        if (width == 0 && owns.test(all)) {
            // As in SQL, the total of no rows has a row.
            group(all);
        }
    }

    @Override
    public void accept(Delta delta, Consumer<Delta> out) {
        Group group = group(delta.key);
        int sign = delta.json == null ? -1 : 1;
        Accumulator.count(group.spellings, new RowKey(Arrays.copyOf(delta.values, width)), sign);
        for (int i = 0; i < group.measures.length; i++) {
            Object value = delta.values[width + i];
            if (value != null) {
                group.measures[i].add(value, sign);
            }
        }
    }

    @Override
    public Iterator<Delta> endEpoch() {
        List<Group> due = changed;
        changed = new ArrayList<>();
        return due.stream().flatMap(this::entries).iterator();
    }

    private Group group(Object key) {
        Group group = groups.computeIfAbsent(key, Group::new);
        if (!group.listed) {
            group.listed = true;
            changed.add(group);
        }
        return group;
    }

    private Stream<Delta> entries(Group group) {
        group.listed = false;
        Object old = group.entryKey;
        if (group.spellings.isEmpty() && width > 0) {
            groups.remove(group.key);
            return old == null ? Stream.empty() : Stream.of(Delta.entry(output, old, null));
        }
        @Nullable
        Object[] shown = group.spellings.keySet().stream()
                .map(RowKey::values)
                .min(Comparator.comparing(values -> JsonValues.toJson(Arrays.asList(values))))
                .orElse(new Object[0]);
        Object key = width == 0 ? spec.name() : EntryKeys.ofGroup(shown);
        group.entryKey = key;
        StringBuilder json = new StringBuilder("{");
        for (int i = 0; i < labels.size(); i++) {
            JsonValues.append(
                    json.append(i == 0 ? "" : ",").append(labels.get(i)),
                    i < width ? shown[i] : group.measures[i - width].result(),
                    false);
        }
        Delta entry = Delta.entry(output, key, json.append('}').toString());
        return old == null || old.equals(key) ? Stream.of(entry) : Stream.of(Delta.entry(output, old, null), entry);
    }
}
