package io.jetcdc.mysql.internal.cascade;

import io.jetcdc.internal.model.row.Rows;
import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.internal.model.row.TableSchema;
import io.jetcdc.mysql.internal.position.Point;
import io.jetcdc.mysql.internal.schema.ForeignKey;
import io.jetcdc.mysql.internal.schema.Kind;
import io.jetcdc.mysql.internal.server.MySqlServerInfo;
import io.jetcdc.mysql.internal.wire.ServerError;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Does to the children of each changed row what the server did to them. They are found through a {@link TrailingRead}
 * and the {@link RecentRows}. Where that is not possible, as just after a restart, their tables are refreshed instead.
 */
public final class Cascades implements AutoCloseable {
    private static final long SEGMENT_NANOS = TimeUnit.MILLISECONDS.toNanos(250);
    private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(1);

    private final Output output;
    private final TrailingRead read;
    private final RecentRows recent;
    private final ChildLookup lookup;
    private final Set<TableId> givenUp = new HashSet<>();
    private CascadeGraph graph = CascadeGraph.EMPTY;
    private long transactions;
    private long sealedAt = System.nanoTime();
    private long lastOpenAt = System.nanoTime();

    /** Takes what follows for captured tables, within the parent's transaction. */
    public interface Output {
        /** Takes a row that was updated, or deleted if {@code after} is null. */
        void cascaded(TableSchema schema, @Nullable Object[] before, @Nullable Object @Nullable [] after);

        void lacksChanges(TableId table);
    }

    /** A row before and after a change, with its node's columns. */
    @SuppressWarnings("ArrayRecordComponent") // Changes are not compared.
    public record Change(
            @Nullable Object @Nullable [] before, @Nullable Object @Nullable [] after) {}

    public Cascades(MySqlServerInfo server, Output output) {
        this.output = output;
        this.read = new TrailingRead(server);
        Collations collations = new Collations(server);
        this.recent = new RecentRows(collations);
        this.lookup = new ChildLookup(read, recent, collations);
    }

    public CascadeGraph graph() {
        return graph;
    }

    public void follow(CascadeGraph next) {
        if (!next.hasRowsOf(graph)) {
            lastOpenAt = System.nanoTime();
            forget();
        }
        graph = next;
        if (graph.tables().isEmpty()) {
            read.close();
        }
    }

    /** Begins the first trailing read, before any of the log is read. */
    public void prepare() {
        if (!graph.tables().isEmpty()) {
            read.prepare();
        }
    }

    public void beginTransaction() {
        transactions++;
        givenUp.clear();
        lookup.clear();
    }

    /** Keeps the trailing read close behind the log. Called between transactions. */
    public void advance(Point point) {
        if (graph.tables().isEmpty()) {
            return;
        }
        long now = System.nanoTime();
        if (now - sealedAt > SEGMENT_NANOS) {
            sealedAt = now;
            recent.seal();
            keepAlive();
        }
        if (read.advance(point, transactions)) {
            recent.forgetUpTo(read.seenUpTo());
        }
        lastOpenAt = read.isOpen() ? now : lastOpenAt;
    }

    public void keepAlive() {
        read.expire(transactions);
    }

    /** Tells whether cascades arrive as rows from here on, or it is not worth waiting for that. */
    public boolean isSettled() {
        return graph.tables().isEmpty() || read.isOpen() || System.nanoTime() - lastOpenAt > PATIENCE_NANOS;
    }

    /** Notes that rows of the graph's tables have changed in an unknown way, as by DDL. */
    public void forget() {
        read.invalidate(transactions);
        recent.forgetUpTo(Long.MAX_VALUE);
        lookup.clear();
    }

    /** Announces the logged changes that come next, so that their children can be looked up together. */
    public void expect(CascadeGraph.Node table, List<Change> changes) {
        lookup.clear();
        announce(table, changes);
    }

    /** Notes a logged change, whose rows have the node's columns, and follows it if foreign keys were in force. */
    public void changed(
            CascadeGraph.Node table,
            @Nullable Object @Nullable [] before,
            @Nullable Object @Nullable [] after,
            boolean inForce) {
        if (table.child) {
            recent.note(transactions, table, before, after);
            if (recent.isOverfull() || (after != null && !Rows.isWhole(after))) {
                forget();
            }
        }
        if (before != null && inForce) {
            for (CascadeGraph.Edge edge : table.children) {
                cascade(edge, before, after);
            }
        }
    }

    /** Notes changes of a table whose rows are not known. */
    public void changedUnseen(CascadeGraph.Node table, boolean inForce) {
        if (table.child) {
            forget();
        }
        if (inForce) {
            table.children.forEach(edge -> giveUp(edge.child));
        }
    }

    @Override
    public void close() {
        read.close();
    }

    private void announce(CascadeGraph.Node table, List<Change> changes) {
        for (CascadeGraph.Edge edge : table.children) {
            List<@Nullable Object[]> keys = new ArrayList<>();
            for (Change change : changes) {
                if (edge.exact && change.before() != null && actionOf(edge, change.after()) != ForeignKey.Action.NONE) {
                    @Nullable Object[] key = keyGivenUp(edge, change.before(), change.after());
                    if (key != null && Rows.isWhole(key)) {
                        keys.add(key);
                    }
                }
            }
            lookup.expect(edge, keys);
        }
    }

    private static ForeignKey.Action actionOf(CascadeGraph.Edge edge, @Nullable Object @Nullable [] after) {
        return after == null ? edge.key.onDelete() : edge.key.onUpdate();
    }

    /** Returns the key that a parent had and has no more, or null if no child can be affected. */
    private static @Nullable Object @Nullable [] keyGivenUp(
            CascadeGraph.Edge edge, @Nullable Object[] before, @Nullable Object @Nullable [] after) {
        @Nullable Object[] key = CascadeGraph.pick(before, edge.from);
        boolean kept = after != null && Rows.sameValue(key, CascadeGraph.pick(after, edge.from));
        return kept || Arrays.asList(key).contains(null) ? null : key;
    }

    private void cascade(CascadeGraph.Edge edge, @Nullable Object[] before, @Nullable Object @Nullable [] after) {
        ForeignKey.Action action = actionOf(edge, after);
        if (action == ForeignKey.Action.NONE) {
            return;
        } else if (!edge.located) {
            giveUp(edge.child);
            return;
        }
        @Nullable Object[] oldKey = keyGivenUp(edge, before, after);
        if (oldKey == null) {
            return;
        }
        boolean deletes = after == null && action == ForeignKey.Action.CASCADE;
        @Nullable
        Object[] newKey =
                after != null && action == ForeignKey.Action.CASCADE ? CascadeGraph.pick(after, edge.from) : null;
        List<@Nullable Object[]> children =
                edge.exact && read.isOpen() && Rows.isWhole(oldKey) ? childrenOf(edge, oldKey) : null;
        if (children == null || (!deletes && edge.feedsExpression && !children.isEmpty())) {
            giveUp(edge.child);
            return;
        }
        if (edge.child.isParent()) {
            announce(
                    edge.child,
                    children.stream()
                            .map(row -> new Change(row, deletes ? null : referringTo(edge, row, newKey)))
                            .toList());
        }
        for (@Nullable Object[] found : children) {
            if (!read.isOpen()) {
                giveUp(edge.child);
                return;
            }
            // The cascade of a sibling may have got to it first.
            @Nullable Object[] row = recent.current(edge.child, found);
            if (row != null && Rows.sameValue(CascadeGraph.pick(row, edge.to), CascadeGraph.pick(found, edge.to))) {
                change(edge.child, row, deletes ? null : referringTo(edge, row, newKey));
            }
        }
    }

    private void change(CascadeGraph.Node table, @Nullable Object[] before, @Nullable Object @Nullable [] after) {
        if (table.captured != null) {
            output.cascaded(table.captured, table.project(before), after == null ? null : table.project(after));
        }
        changed(table, before, after, true);
    }

    private static @Nullable Object[] referringTo(
            CascadeGraph.Edge edge, @Nullable Object[] row, @Nullable Object @Nullable [] key) {
        @Nullable Object[] changed = row.clone();
        for (int i = 0; i < edge.to.length; i++) {
            Object value = key == null ? null : key[i];
            boolean trimmed = edge.child.columns.get(edge.to[i]).kind() == Kind.CHAR;
            changed[edge.to[i]] = trimmed && value instanceof String text ? text.replaceFirst(" +\\z", "") : value;
        }
        return changed;
    }

    private @Nullable List<@Nullable Object[]> childrenOf(CascadeGraph.Edge edge, @Nullable Object[] parentKey) {
        try {
            List<@Nullable Object[]> rows = lookup.childrenOf(edge, parentKey);
            List<@Nullable Object[]> changed = recent.childrenOf(edge, parentKey);
            if (rows == null || (edge.child.schema.keySize() == 0 && !changed.isEmpty())) {
                return null;
            }
            rows.removeIf(row -> recent.holds(edge.child, row));
            rows.addAll(changed);
            return rows;
        } catch (ServerError e) {
            // The table is locked, or DDL that the log has yet to reach has changed it.
            return null;
        }
    }

    private void giveUp(CascadeGraph.Node child) {
        forget();
        if (givenUp.add(child.id)) {
            graph.capturedFrom(child).forEach(output::lacksChanges);
        }
    }
}
