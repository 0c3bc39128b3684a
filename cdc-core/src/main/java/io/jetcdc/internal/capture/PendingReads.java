package io.jetcdc.internal.capture;

import io.jetcdc.internal.model.row.TableId;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The tables that are to be read while the log streams, one after another.
 *
 * @param current the reading under way
 * @param queue the tables that wait, oldest first; never changed
 * @param started how many readings there have been, which is the number of the current one
 * @param openBrackets the tables of the snapshot that come between markers, until they have had their SYNC_END
 */
record PendingReads(@Nullable Reading current, Map<TableId, Refresh> queue, long started, Set<TableId> openBrackets) {
    static final PendingReads EMPTY = new PendingReads(null, Map.of(), 0, Set.of());
    /** Stands in for a request where the source itself found that a table must be read. */
    static final String AUTOMATIC = "";
    /** Stands in for a request where the table belongs to the first snapshot. */
    static final String SNAPSHOT = "snapshot";

    /**
     * A table to read.
     *
     * @param first whether the pipeline has none of its rows, so that their changes are left out until they are read
     * @param requests the ids of the requests that wait for it
     */
    record Refresh(TableId table, boolean first, Set<String> requests) {
        /** Tells whether its rows count as the first snapshot's, which no sink sweeps after. */
        boolean isSnapshot() {
            return first && requests.contains(SNAPSHOT);
        }

        Refresh and(Refresh other) {
            Set<String> both = new TreeSet<>(requests);
            both.addAll(other.requests);
            return new Refresh(table, first || other.first, both);
        }
    }

    /**
     * A refresh that has begun.
     *
     * @param cursor the last key that was delivered, or null
     * @param keyOrder the order that the cursor belongs to
     * @param keyShape the names and types of the cursor's columns, where known
     */
    @SuppressWarnings("ArrayRecordComponent") // Keys are never changed, and readings are not compared.
    record Reading(
            Refresh refresh,
            @Nullable Object @Nullable [] cursor,
            @Nullable String keyOrder,
            @Nullable String keyShape) {
        TableId table() {
            return refresh.table;
        }
    }

    boolean isReading(TableId table) {
        return current != null && current.table().equals(table);
    }

    /** Tells whether a table still waits for its first reading. */
    boolean isUnread(TableId table) {
        Refresh queued = queue.get(table);
        return queued != null && queued.first;
    }

    /** Returns the number that marks a table's records while it is read, or 0. */
    long refreshNumber(TableId table) {
        return current != null && isReading(table) && !current.refresh.isSnapshot() ? started : 0;
    }

    int size() {
        return queue.size() + (current == null ? 0 : 1);
    }

    boolean holds(String request) {
        return (current != null && current.refresh.requests.contains(request))
                || queue.values().stream().anyMatch(refresh -> refresh.requests.contains(request));
    }

    /** Returns the tables of which the pipeline lacks something until they have been read. */
    Set<TableId> lacking() {
        return Stream.concat(Stream.ofNullable(current).map(Reading::refresh), queue.values().stream())
                .filter(refresh -> refresh.requests.contains(AUTOMATIC) || refresh.requests.contains(SNAPSHOT))
                .map(Refresh::table)
                .collect(Collectors.toSet());
    }

    /** Queues tables; the requests for one table coalesce. */
    PendingReads with(Collection<TableId> tables, Predicate<TableId> first, String request) {
        Map<TableId, Refresh> all = new LinkedHashMap<>(queue);
        tables.forEach(table -> all.merge(table, new Refresh(table, first.test(table), Set.of(request)), Refresh::and));
        return new PendingReads(current, all, started, openBrackets);
    }

    PendingReads without(Predicate<TableId> dropped) {
        Set<TableId> brackets = new LinkedHashSet<>(openBrackets);
        brackets.removeIf(dropped);
        Map<TableId, Refresh> rest = new LinkedHashMap<>(queue);
        rest.keySet().removeIf(dropped);
        return new PendingReads(
                current != null && dropped.test(current.table()) ? null : current, rest, started, brackets);
    }

    PendingReads begin(TableId table, @Nullable String keyOrder, String keyShape) {
        Reading reading = new Reading(Objects.requireNonNull(queue.get(table)), null, keyOrder, keyShape);
        return new PendingReads(reading, without(table::equals).queue, started + 1, openBrackets);
    }

    PendingReads withCursor(@Nullable Object[] cursor, @Nullable String keyOrder, String keyShape) {
        Refresh refresh = Objects.requireNonNull(current).refresh;
        return new PendingReads(new Reading(refresh, cursor, keyOrder, keyShape), queue, started, openBrackets);
    }

    PendingReads ended() {
        return new PendingReads(null, queue, started, openBrackets);
    }

    /** Puts the reading under way back into the queue. Unless {@code undelivered}, the pipeline may have rows of it. */
    PendingReads startedOver(boolean undelivered) {
        if (current == null) {
            return this;
        }
        Map<TableId, Refresh> all = new LinkedHashMap<>(queue);
        Refresh again = new Refresh(current.table(), undelivered && current.refresh.first, current.refresh.requests);
        all.merge(again.table, again, Refresh::and);
        return new PendingReads(null, all, started, openBrackets);
    }

    /** Makes refreshes of the first snapshot's queued tables, so that a sink sweeps after them. */
    PendingReads perhapsDelivered() {
        Map<TableId, Refresh> all = new LinkedHashMap<>(queue);
        all.replaceAll((table, each) -> each.isSnapshot() ? new Refresh(table, false, each.requests) : each);
        return new PendingReads(current, all, started, openBrackets);
    }

    /** Passes over the numbers that a sink may have met after the checkpoint that this comes from. */
    PendingReads renumbered() {
        return new PendingReads(current, queue, started + (1 << 20), openBrackets);
    }

    PendingReads withOpenBrackets(Set<TableId> tables) {
        return new PendingReads(current, queue, started, tables);
    }
}
