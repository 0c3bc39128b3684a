package io.jetcdc.cache.internal.spec;

import com.hazelcast.function.PredicateEx;
import io.jetcdc.RecordPart;
import java.io.Serializable;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A table's place in a document.
 *
 * @param columns those to show; none stands for all
 */
public record NodeSpec(String table, @Nullable PredicateEx<RecordPart> filter, List<String> columns, List<Link> links)
        implements Serializable {
    /** Each can cost a thread on every member. */
    public static final int MAX_LINKS = 64;

    /**
     * A field that holds rows of another table.
     *
     * @param many whether they are children, whose {@code columns} hold this row's key; else this row's hold theirs
     */
    public record Link(String field, boolean many, NodeSpec node, List<String> columns) implements Serializable {}

    public static NodeSpec of(String table) {
        return new NodeSpec(Names.table(table), null, List.of(), List.of());
    }

    public NodeSpec where(PredicateEx<RecordPart> test) {
        return new NodeSpec(table, filter == null ? test : filter.and(test), columns, links);
    }

    public NodeSpec showing(String... names) {
        return new NodeSpec(table, filter, Names.columns("The list of columns", names), links);
    }

    public NodeSpec with(String field, boolean many, NodeSpec node, String... foreignKey) {
        if (hasLink(Names.of("A field's name", field))) {
            throw new IllegalArgumentException("The rows of " + table + " have two fields named '" + field + "'");
        }
        Link link = new Link(field, many, node, Names.columns("The foreign key of '" + field + "'", foreignKey));
        NodeSpec linked = new NodeSpec(table, filter, columns, Names.plus(links, link));
        if (linked.nodes().count() - 1 > MAX_LINKS) {
            throw new IllegalArgumentException(
                    "A document can have " + MAX_LINKS + " children and lookups at most; split it into several views");
        }
        return linked;
    }

    public boolean hasLink(String field) {
        return links.stream().anyMatch(link -> link.field.equals(field));
    }

    Stream<NodeSpec> nodes() {
        return Stream.concat(Stream.of(this), links.stream().flatMap(link -> link.node.nodes()));
    }
}
