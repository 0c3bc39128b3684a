package io.jetcdc.cache.internal.spec;

import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One entry for each row of a table, with the rows that belong to it. */
public record DocumentSpec(
        String name, NodeSpec root, @Nullable Class<?> valueClass) implements ViewSpec {
    @Override
    public Set<String> tables() {
        return root.nodes().map(NodeSpec::table).collect(Collectors.toCollection(TreeSet::new));
    }
}
