package io.jetcdc.internal.capture;

import io.jetcdc.Operation;
import io.jetcdc.SchemaChange;
import io.jetcdc.internal.capture.Handover.Seen;
import io.jetcdc.internal.model.record.Provenance;
import io.jetcdc.internal.model.row.Absent;
import io.jetcdc.internal.model.row.Rows;
import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.internal.model.row.TableSchema;
import io.jetcdc.internal.spi.Database;
import io.jetcdc.internal.spi.Dialect;
import io.jetcdc.internal.spi.Flag;
import io.jetcdc.internal.spi.LogListener;
import io.jetcdc.internal.spi.RefreshCause;
import io.jetcdc.internal.spi.SqlSettings;
import io.jetcdc.internal.spi.Transaction;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Turns the log into records, leaving out what an earlier run delivered and what the snapshot holds. */
final class LogFollower<P> implements LogListener<P> {
    // A commit is stamped a little before it is logged, so the time of an idle log trails the server's clock.
    private static final long IDLE_MARGIN_MILLIS = 1_000;

    private final SqlSettings settings;
    private final Dialect<P> dialect;
    private final Database<P> database;
    private final CheckpointTracker<P> tracker;
    private final LogOutput<P> output;
    private final Refresher<P> refresher;
    // Held until the next row or the commit, whose count tells whether an earlier run delivered them.
    private final List<Map.Entry<TableSchema, SchemaChange>> schemaChanges = new ArrayList<>();

    private @Nullable Handover<P> handover;
    private SnapshotPlan plan = SnapshotPlan.EMPTY;
    private @Nullable Transaction<P> transaction;
    private @Nullable String statement;
    private @Nullable String request;
    private @Nullable Table table;
    private String databaseName = "";

    /** What holds for a run of rows of one table. */
    private record Table(
            TableSchema schema,
            LogOutput.Count count,
            Seen seen,
            Provenance provenance,
            PendingReads pending,
            boolean inRefresh) {}

    LogFollower(
            SqlSettings settings,
            Dialect<P> dialect,
            Database<P> database,
            CheckpointTracker<P> tracker,
            LogOutput<P> output,
            Refresher<P> refresher) {
        this.settings = settings;
        this.dialect = dialect;
        this.database = database;
        this.tracker = tracker;
        this.output = output;
        this.refresher = refresher;
        filterBy(tracker.state().plan());
    }

    @Override
    public void begin(Transaction<P> next) {
        refresher.before(next);
        followPlan();
        output.begin(next);
        transaction = next;
        statement = null;
        request = null;
        table = null;
    }

    @Override
    public void statement(@Nullable String sql) {
        statement = settings.is(Flag.STATEMENTS) ? sql : null;
        table = null;
    }

    @Override
    public void request(@Nullable String requestId) {
        request = requestId;
        table = null;
    }

    @Override
    public void insert(TableSchema schema, @Nullable Object[] row) {
        Table current = table(schema);
        change(current, isLeftOut(current, Operation.INSERT, row) ? null : Operation.INSERT, null, row);
    }

    @Override
    public void delete(TableSchema schema, @Nullable Object[] row) {
        Table current = table(schema);
        change(current, isLeftOut(current, Operation.DELETE, row) ? null : Operation.DELETE, row, null);
    }

    @Override
    public void update(TableSchema schema, @Nullable Object @Nullable [] before, @Nullable Object[] after) {
        update(table(schema), before, after, true);
    }

    @Override
    public void cascaded(TableSchema schema, @Nullable Object[] before, @Nullable Object @Nullable [] after) {
        Table current = table(schema);
        if (after != null) {
            update(current, before, after, false);
        } else if (!isLeftOut(current, Operation.DELETE, before)) {
            emit(current, Operation.DELETE, before, null);
            output.flushIfFull();
        }
    }

    private void update(
            Table current, @Nullable Object @Nullable [] before, @Nullable Object[] after, boolean counted) {
        boolean moved = before != null && current.schema().keyDiffers(before, after);
        // The two keys may lie in different ranges. Both are looked up first, since a lookup can lose the connection.
        boolean delete = before != null && moved && !isLeftOut(current, Operation.DELETE, before);
        Operation operation = moved ? Operation.INSERT : Operation.UPDATE;
        boolean write = !isLeftOut(current, operation, after)
                && !(settings.is(Flag.SKIP_UNCHANGED_UPDATES) && isUnchanged(before, after));
        if (counted && !admit(current)) {
            return;
        }
        if (delete) {
            emit(current, Operation.DELETE, before, null);
        }
        if (write) {
            emit(current, operation, moved ? null : before, after);
        }
        output.flushIfFull();
    }

    @Override
    public void truncate(TableSchema schema) {
        Table current = table(schema);
        if (current.seen() == Seen.BY_SOME) {
            // The TRUNCATE takes back every SYNC, so the log alone must now rebuild the table.
            filterBy(tracker.state().plan().without(schema.id()::equals));
        }
        boolean wanted = current.seen() != Seen.BY_ALL
                && refresher.admitsTruncate(Objects.requireNonNull(transaction), schema.id());
        change(current, wanted ? Operation.TRUNCATE : null, null, null);
    }

    @Override
    public void schemaChange(@Nullable TableSchema before, @Nullable TableSchema after, @Nullable String ddl) {
        TableSchema schema = after == null ? before : after;
        if (settings.commitPoints() && before != null && after != null && !before.equals(after)) {
            // Even a new column of NULLs changes the JSON of every row.
            needsRefresh(after.id(), RefreshCause.ROWS_ALTERED);
        }
        if (schema != null && settings.source().schemaChanges() && seen(schema.id()) != Seen.BY_ALL) {
            schemaChanges.add(Map.entry(schema, new SchemaChange(columns(before), columns(after), ddl)));
        }
    }

    @Override
    public void needsRefresh(TableId id, RefreshCause cause) {
        if (transaction == null || seen(id) != Seen.BY_ALL) {
            refresher.request(id, cause);
        }
    }

    @Override
    public void commit(P next) {
        emitSchemaChanges();
        if (settings.is(Flag.TRANSACTION_ENDS) && output.records() > 0) {
            TableSchema none = new TableSchema(new TableId(databaseName, "", ""), List.of());
            statement = null;
            output.emit(Operation.COMMIT, none, null, null, provenance(none.id()), null);
        }
        transaction = null;
        output.commit(next);
        passed(next);
        output.commitPoint();
        output.flushIfFull();
    }

    @Override
    public void progress(P position, long time) {
        output.progress(position, time - IDLE_MARGIN_MILLIS);
        passed(output.position());
    }

    /** Counts a row or truncation, and emits it unless the operation is null or an earlier run did. */
    private void change(
            Table current,
            @Nullable Operation operation,
            @Nullable Object @Nullable [] before,
            @Nullable Object @Nullable [] after) {
        if (admit(current) && operation != null) {
            emit(current, operation, before, after);
            output.flushIfFull();
        }
    }

    private void emit(
            Table current,
            Operation operation,
            @Nullable Object @Nullable [] before,
            @Nullable Object @Nullable [] after) {
        output.emit(operation, current.schema(), before, after, current.provenance(), null);
    }

    private boolean admit(Table current) {
        if (!current.count().next()) {
            schemaChanges.clear();
            return false;
        }
        emitSchemaChanges();
        return true;
    }

    private void emitSchemaChanges() {
        if (!schemaChanges.isEmpty()) {
            for (Map.Entry<TableSchema, SchemaChange> change : schemaChanges) {
                TableSchema schema = change.getKey();
                databaseName = schema.id().database();
                output.emit(Operation.SCHEMA_CHANGE, schema, null, null, provenance(schema.id()), change.getValue());
            }
            schemaChanges.clear();
        }
    }

    @SuppressWarnings("ReferenceEquality") // Readers reuse their schemas, and a miss costs only time.
    private Table table(TableSchema schema) {
        Table current = table;
        CaptureState<P> state = tracker.state();
        if (current == null || current.schema() != schema || current.pending() != state.pending()) {
            TableId id = schema.id();
            boolean unread = state.pending().isUnread(id);
            if (!unread && !state.known().contains(id)) {
                tracker.set(state.knowing(List.of(id)));
            }
            databaseName = id.database();
            refresher.wroteRows(Objects.requireNonNull(transaction));
            current = new Table(
                    schema,
                    output.count(id),
                    seen(id),
                    provenance(id),
                    state.pending(),
                    unread || state.pending().isReading(id));
            table = current;
        }
        return current;
    }

    private Provenance provenance(TableId id) {
        Transaction<P> open = Objects.requireNonNull(transaction);
        CaptureState<P> state = tracker.state();
        long refresh = state.pending().refreshNumber(id);
        return new Provenance(
                output.source(),
                state.lineage(),
                open.shownId(),
                open.start(),
                open.threadId(),
                statement,
                request,
                null,
                refresh);
    }

    private Seen seen(TableId id) {
        return handover == null ? Seen.BY_NONE : handover.seen(id, Objects.requireNonNull(transaction));
    }

    /** Tells whether a snapshot's or a first reading's SYNC stands for a change. */
    private boolean isLeftOut(Table current, Operation operation, @Nullable Object[] row) {
        return isSeen(current, row)
                || (current.inRefresh()
                        && !refresher.admits(Objects.requireNonNull(transaction), operation, current.schema(), row));
    }

    private boolean isSeen(Table current, @Nullable Object[] row) {
        return current.seen() == Seen.BY_ALL
                || (current.seen() == Seen.BY_SOME
                        && Objects.requireNonNull(handover)
                                .sawRow(current.schema(), row, Objects.requireNonNull(transaction)));
    }

    /** Takes up a table that the refresher has read in one piece. */
    @SuppressWarnings("ReferenceEquality") // A plan is replaced whenever it changes.
    private void followPlan() {
        if (tracker.state().plan() != plan) {
            filterBy(tracker.state().plan());
        }
    }

    private void passed(P position) {
        followPlan();
        if (handover != null && handover.isOver(position)) {
            filterBy(SnapshotPlan.EMPTY);
        }
    }

    private void filterBy(SnapshotPlan next) {
        plan = next;
        tracker.set(tracker.state().with(plan));
        handover = plan.tables().isEmpty() ? null : new Handover<>(dialect, database, plan);
        table = null;
    }

    private static boolean isUnchanged(@Nullable Object @Nullable [] before, @Nullable Object[] after) {
        if (before == null) {
            return false;
        }
        for (int i = 0; i < after.length; i++) {
            if (after[i] != Absent.VALUE && !Rows.sameValue(before[i], after[i])) {
                return false;
            }
        }
        return true;
    }

    private static Map<String, String> columns(@Nullable TableSchema schema) {
        Map<String, String> types = new LinkedHashMap<>();
        if (schema != null) {
            schema.columns().forEach(column -> types.put(column.name(), column.sqlType()));
        }
        return Collections.unmodifiableMap(types);
    }
}
