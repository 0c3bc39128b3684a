package io.jetcdc.internal.capture;

import io.jetcdc.ChangeRecord;
import io.jetcdc.internal.model.row.SourceTable;
import io.jetcdc.internal.model.row.TableId;
import io.jetcdc.internal.spi.CaptureContext;
import io.jetcdc.internal.spi.ControlCommand;
import io.jetcdc.internal.spi.Database;
import io.jetcdc.internal.spi.LogReader;
import io.jetcdc.internal.spi.NameFilter;
import io.jetcdc.internal.spi.ViewPoint;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Serves users' requests while the log streams. An answer waits for a committed checkpoint, because only its barrier
 * proves that every sink has had the records before it.
 */
final class CommandHandler<P> {
    private final CaptureContext<ChangeRecord> context;
    private final CheckpointTracker<P> tracker;
    private final Map<String, BooleanSupplier> goals = new HashMap<>();
    private final Queue<Map.Entry<Long, Runnable>> afterCommit = new ArrayDeque<>();
    private @Nullable Connection<P> last;

    /** What one connection to the log is read with. */
    record Connection<P>(Database<P> database, LogReader<P> log, LogOutput<P> output, Refresher<P> refresher) {}

    CommandHandler(CaptureContext<ChangeRecord> context, CheckpointTracker<P> tracker) {
        this.context = context;
        this.tracker = tracker;
    }

    void afterCommit(long flush, Runnable action) {
        afterCommit.add(Map.entry(flush, action));
    }

    /** Tells whether someone waits for an answer. */
    boolean isAsked() {
        return !goals.isEmpty();
    }

    void serve(Connection<P> connection) {
        while (!afterCommit.isEmpty()
                && tracker.isCommitted(afterCommit.element().getKey())) {
            afterCommit.remove().getValue().run();
        }
        Map<String, String> open = context.store().requests();
        goals.keySet().retainAll(open.keySet());
        if (!connection.equals(last)) {
            // A point that was taken on an earlier connection may be of a log that is gone.
            goals.keySet()
                    .removeIf(id -> ControlCommand.kindOf(Objects.requireNonNull(open.get(id)))
                            == ControlCommand.AWAIT_CAUGHT_UP);
            last = connection;
        }
        open.forEach((id, request) -> goals.computeIfAbsent(id, absent -> accept(id, request, connection)));
        goals.replaceAll((id, goal) -> {
            if (!goal.getAsBoolean()) {
                return goal;
            }
            afterCommit(connection.output.flush(), () -> context.store().answer(id, ""));
            tracker.hurry();
            return () -> false;
        });
    }

    private BooleanSupplier accept(String id, String request, Connection<P> connection) {
        return switch (ControlCommand.kindOf(request)) {
            case AWAIT_SNAPSHOT -> () -> !pending().holds(PendingReads.SNAPSHOT);
            case AWAIT_CAUGHT_UP -> {
                long askedAt = context.nanoTime();
                ViewPoint<P> now = connection.database.now();
                yield () -> connection.database.hasReportedUnlogged(askedAt)
                        && now.isBehind(connection.output.position())
                        && lacksNothing(connection);
            }
            case REFRESH ->
                pending().holds(id) || enqueue(id, ControlCommand.argumentOf(request), connection.database)
                        ? () -> !pending().holds(id)
                        : () -> false;
            case HEAL -> {
                if (!pending().holds(id)) {
                    tracker.set(tracker.state()
                            .with(pending()
                                    .with(
                                            toHeal(ControlCommand.argumentOf(request), connection.database),
                                            table -> false,
                                            id)));
                }
                yield () -> !pending().holds(id);
            }
        };
    }

    private List<TableId> toHeal(String argument, Database<P> database) {
        Stream<TableId> tables = argument.startsWith(ControlCommand.ALL_TABLES)
                ? Stream.concat(
                                database.tables().stream(),
                                Objects.requireNonNullElse(context.store().heldTables(), Set.<TableId>of()).stream())
                        .filter(table -> argument.equals(ControlCommand.ALL_TABLES)
                                || argument.equals(ControlCommand.ALL_TABLES + table))
                : SourceTable.parseAll(argument).stream()
                        .filter(table -> table.source().equals(context.store().source()))
                        .map(SourceTable::table);
        return tables.filter(tracker.state().filter()::keeps).distinct().toList();
    }

    /** Until a refresh that nobody asked for is over, the target lacks changes that the log never held. */
    private boolean lacksNothing(Connection<P> connection) {
        connection.refresher.hurry();
        return !pending().holds(PendingReads.AUTOMATIC)
                && !pending().holds(PendingReads.SNAPSHOT)
                && connection.log.waiting().keySet().stream()
                        .noneMatch(tracker.state().known()::contains);
    }

    private boolean enqueue(String id, String pattern, Database<P> database) {
        NameFilter filter = new NameFilter(NameFilter.compile("The tables to refresh", pattern), List.of());
        List<TableId> tables = database.tables().stream()
                .filter(table -> filter.keeps(table.toString()))
                .toList();
        if (tables.isEmpty()) {
            context.store().answer(id, ControlCommand.NO_MATCH);
        } else {
            // A user may have planted entries for a table that has had no row, so no reading counts as the first.
            tracker.set(tracker.state().with(pending().with(tables, table -> false, id)));
        }
        return !tables.isEmpty();
    }

    private PendingReads pending() {
        return tracker.state().pending();
    }
}
