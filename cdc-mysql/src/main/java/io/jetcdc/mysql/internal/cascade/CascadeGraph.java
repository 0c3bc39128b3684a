package io.jetcdc.mysql.internal.cascade;

import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.internal.model.row.TableSchema;
import io.jetcdc.mysql.internal.schema.ColumnDef;
import io.jetcdc.mysql.internal.schema.ForeignKey;
import io.jetcdc.mysql.internal.schema.Kind;
import io.jetcdc.mysql.internal.schema.MySqlCatalog;
import io.jetcdc.mysql.internal.schema.Scope;
import io.jetcdc.mysql.internal.schema.TableDef;
import io.jetcdc.mysql.internal.value.Conditions;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The cascading foreign keys that can reach a captured table, with the tables at both their ends. */
public final class CascadeGraph {
    public static final CascadeGraph EMPTY = new CascadeGraph();

    private final Map<TableId, Node> nodes = new HashMap<>();

    private CascadeGraph() {}

    /** A table at either end of a foreign key. Its rows have the captured columns and those of all its keys. */
    public static final class Node {
        final TableId id;
        final List<Edge> children = new ArrayList<>();
        final @Nullable TableDef table;
        final List<ColumnDef> columns;
        final TableSchema schema;
        final @Nullable TableSchema captured;
        final boolean child;
        private final int[] projection;

        private Node(TableId id, @Nullable TableDef table, Set<String> needed, Scope scope) {
            this.id = id;
            this.table = table != null && table.isKnown() ? table : null;
            this.child = table != null && !table.foreignKeys().isEmpty();
            TableDef known = this.table == null ? TableDef.DENIED : this.table;
            List<ColumnDef> delivered = scope.captures(id) ? known.captured(id, scope.filter()) : List.of();
            List<ColumnDef> key = known.keyColumns(id, scope.filter());
            this.columns = known.columns().stream()
                    .filter(column ->
                            needed.contains(column.name()) || delivered.contains(column) || key.contains(column))
                    .toList();
            this.schema = known.schema(id, scope.filter(), columns);
            this.captured =
                    !scope.captures(id) ? null : columns.equals(delivered) ? schema : known.schema(id, scope.filter());
            this.projection = delivered.stream().mapToInt(columns::indexOf).toArray();
        }

        public TableId id() {
            return id;
        }

        public boolean isParent() {
            return !children.isEmpty();
        }

        public TableSchema schema() {
            return schema;
        }

        /** Returns the schema of the delivered rows, or null if the table is not captured. */
        public @Nullable TableSchema captured() {
            return captured;
        }

        /** Returns the captured columns of a row. */
        public @Nullable Object[] project(@Nullable Object[] row) {
            return projection.length == row.length ? row : pick(row, projection);
        }

        private int[] indexesOf(List<String> names) {
            return names.stream()
                    .mapToInt(name -> table == null ? -1 : columns.indexOf(table.column(name)))
                    .toArray();
        }
    }

    /** A foreign key, by where its columns stand in the rows of parent and child. */
    static final class Edge {
        final Node child;
        final ForeignKey key;
        final int[] from;
        final int[] to;
        /** Whether it is known which of the parent's columns it refers to. */
        final boolean located;
        /** Whether it is certain to exist, and its children can be found and changed as the server did. */
        final boolean exact;
        /** Whether a generated column of the child follows its columns, with values that only the server knows. */
        final boolean feedsExpression;

        private Edge(Node parent, Node child, ForeignKey key) {
            this.child = child;
            this.key = key;
            this.from = parent.indexesOf(key.parentColumns());
            this.to = child.indexesOf(key.columns());
            this.located = from.length == to.length && IntStream.of(from).allMatch(index -> index >= 0);
            this.exact = located
                    && child.table != null
                    && child.table.isConfirmed()
                    && IntStream.range(0, to.length)
                            .allMatch(
                                    i -> to[i] >= 0 && areAlike(parent.columns.get(from[i]), child.columns.get(to[i])));
            this.feedsExpression = child.columns.stream()
                    .map(column -> column.traits().expression().toLowerCase(Locale.ROOT))
                    .anyMatch(words -> key.columns().stream()
                            .anyMatch(name -> words.contains(" " + name.toLowerCase(Locale.ROOT) + " ")));
        }

        List<ColumnDef> columns() {
            return IntStream.of(to).mapToObj(child.columns::get).toList();
        }

        private static boolean areAlike(ColumnDef parent, ColumnDef child) {
            boolean padded = parent.isBinary() && (parent.kind() == Kind.CHAR || child.kind() == Kind.CHAR);
            return Conditions.canMatch(child)
                    && parent.valueType() == child.valueType()
                    && parent.scale() == child.scale()
                    && (!padded || (parent.kind() == child.kind() && parent.size() == child.size()));
        }
    }

    /** Returns the graph of a catalog, given its captured tables. */
    public static CascadeGraph of(MySqlCatalog catalog, Collection<TableId> captured, Scope scope) {
        Set<TableId> relevant = catalog.ancestors(captured);
        relevant.addAll(captured);
        Map<TableId, List<ForeignKey>> keys = new HashMap<>();
        Map<TableId, Set<String>> needed = new HashMap<>();
        Function<TableId, Set<String>> names =
                id -> needed.computeIfAbsent(id, absent -> new TreeSet<>(String.CASE_INSENSITIVE_ORDER));
        for (TableId id : relevant) {
            for (ForeignKey key :
                    catalog.tables().getOrDefault(id, TableDef.DENIED).foreignKeys()) {
                keys.computeIfAbsent(id, absent -> new ArrayList<>()).add(key);
                names.apply(id).addAll(key.columns());
                names.apply(key.parent()).addAll(key.parentColumns());
            }
        }
        CascadeGraph graph = new CascadeGraph();
        needed.forEach((id, columns) ->
                graph.nodes.put(id, new Node(id, catalog.tables().get(id), columns, scope)));
        keys.forEach((id, list) -> list.forEach(key -> {
            Node parent = Objects.requireNonNull(graph.node(key.parent()));
            parent.children.add(new Edge(parent, Objects.requireNonNull(graph.node(id)), key));
        }));
        return graph;
    }

    public @Nullable Node node(TableId id) {
        return nodes.get(id);
    }

    public Set<TableId> tables() {
        return nodes.keySet();
    }

    /** Tells whether another graph has the same children with rows of the same columns, so that rows carry over. */
    boolean hasRowsOf(CascadeGraph other) {
        return childSchemas().equals(other.childSchemas());
    }

    /** Returns the captured tables among a table and all that its changes can cascade to. */
    public Set<TableId> capturedFrom(Node start) {
        Set<Node> reached = new LinkedHashSet<>(List.of(start));
        for (Deque<Node> open = new ArrayDeque<>(reached); !open.isEmpty(); ) {
            open.remove().children.stream()
                    .map(edge -> edge.child)
                    .filter(reached::add)
                    .forEach(open::add);
        }
        return reached.stream()
                .filter(node -> node.captured != null)
                .map(Node::id)
                .collect(Collectors.toCollection(LinkedHashSet::new));
    }

    static @Nullable Object[] pick(@Nullable Object[] row, int[] indexes) {
        @Nullable Object[] values = new Object[indexes.length];
        for (int i = 0; i < indexes.length; i++) {
            values[i] = row[indexes[i]];
        }
        return values;
    }

    private Set<TableSchema> childSchemas() {
        return nodes.values().stream()
                .filter(node -> node.child)
                .map(Node::schema)
                .collect(Collectors.toSet());
    }
}
