package io.jetcdc.internal.sink;

import io.jetcdc.internal.model.row.SourceTable;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One pass over this processor's part of the map, a page at a time, that removes the entries below some {@link Cutoff}s.
 * Only the processor that writes an entry may remove it, so records can be applied between any two pages.
 */
final class RefreshSweeper {
    private static final int PAGE = 1_000;

    private final Parts parts;
    private final Map<String, Table> byOwner = new HashMap<>();
    private final Map<String, Optional<Table>> orphans = new HashMap<>();
    private final Deque<Supplier<Iterator<Object>>> partitions = new ArrayDeque<>();
    private @Nullable Table first;
    private Iterator<Object> keys = Collections.emptyIterator();

    /** What every sweep of a processor works with. */
    record Parts(
            TargetMap target,
            SinkJob job,
            Owners owners,
            SequenceFilter recent,
            WriteBuffer buffer,
            int life,
            Predicate<Object> spared) {
        /** Tells whether this processor writes an entry of a table. */
        boolean writes(SourceTable table, Owners.Owner owner, Object key) {
            return job.receives(isByKey(owner) ? target.routeOf(key) : Routing.of(table));
        }
    }

    /** {@code seeds} has one for each life from the cutoff's on. */
    private record Table(Cutoff cutoff, Owners.Owner owner, long[] seeds) {}

    RefreshSweeper(Parts parts, Collection<Cutoff> cutoffs) {
        this.parts = parts;
        parts.buffer.flush();
        Collection<Cutoff> highest = cutoffs.stream()
                .collect(Collectors.toMap(
                        Cutoff::table, cutoff -> cutoff, BinaryOperator.maxBy(Cutoff.ORDER), LinkedHashMap::new))
                .values();
        boolean everywhere = !parts.target.isPartitionedLikeJob();
        for (Cutoff cutoff : highest) {
            Owners.Owner owner = parts.owners.find(cutoff.table());
            if (owner != null && (isByKey(owner) || parts.job.receives(Routing.of(cutoff.table())))) {
                long[] seeds = IntStream.rangeClosed(cutoff.life(), parts.life)
                        .mapToLong(life -> SequenceFilter.seed(cutoff.table(), cutoff.sequenceSource(), life))
                        .toArray();
                Table table = new Table(cutoff, owner, seeds);
                byOwner.put(owner.name(), table);
                first = owner.first() ? table : first;
                everywhere |= !isByKey(owner);
            }
        }
        if (!byOwner.isEmpty()) {
            int[] ids = everywhere
                    ? IntStream.range(0, parts.target.partitionCount()).toArray()
                    : parts.job.partitions();
            IntStream.of(ids)
                    .forEach(id -> partitions.add(() -> parts.target.entries().keys(id)));
            if (parts.owners.hasClaims(true)) {
                // A crash or a lost partition can leave claims without their entry.
                IntStream.of(ids)
                        .forEach(
                                id -> partitions.add(() -> parts.target.claims().keys(id)));
            }
        }
    }

    static boolean isByKey(Owners.Owner owner) {
        return owner.layout() == null || owner.layout() == Owners.Layout.BY_KEY;
    }

    /** Sweeps a page, or what there is of one in a few partitions, and tells whether more is left. */
    boolean advance() {
        List<Object> page = new ArrayList<>();
        for (int opened = 0; page.size() < PAGE && opened < PAGE / 50 && (keys.hasNext() || !partitions.isEmpty()); ) {
            if (keys.hasNext()) {
                page.add(keys.next());
            } else {
                keys = partitions.remove().get();
                opened++;
            }
        }
        page.removeIf(
                key -> byOwner.size() == 1 && isKept(byOwner.values().iterator().next(), key));
        if (!page.isEmpty()) {
            parts.buffer.flush();
            sweep(page);
            parts.buffer.flush();
        }
        return keys.hasNext() || !partitions.isEmpty();
    }

    /** Tells, without a look at its claims, that an entry stays or is not for this processor to judge. */
    private boolean isKept(Table table, Object key) {
        return (table.owner.layout() != Owners.Layout.BY_ROW && isAbove(table, parts.target.fingerprint(key)))
                || !parts.writes(table.cutoff.table(), table.owner, key);
    }

    private void sweep(List<Object> page) {
        // Claims are written before their entries, so they are read after them.
        Map<Object, Claims> claims = new HashMap<>();
        if (parts.owners.hasClaims(true)) {
            parts.target.claims().getAll(page).forEach((key, stored) -> claims.put(key, Claims.of(stored)));
        }
        List<EntryWrite> rowClaims = new ArrayList<>();
        for (Object key : page) {
            Claims claimed = claims.get(key);
            Table table = claimed == null ? first : byOwner.get(claimed.owner());
            if (claimed != null && table == null && isOrphan(claimed.owner(), key)) {
                parts.buffer.add(EntryWrite.of(new Owners.Owner(claimed.owner(), false, null), key, null));
            }
            if (table == null || isKept(table, key) || parts.spared.test(key)) {
                continue;
            }
            if (claimed != null && !claimed.rows().isEmpty() && table.owner.layout() == Owners.Layout.BY_ROW) {
                claimed.rows().keySet().forEach(row -> rowClaims.add(EntryWrite.withdrawal(table.owner, row, key)));
            } else if (claimed != null && !claimed.rows().isEmpty()) {
                // The key function has changed since.
                claimed.rows().keySet().forEach(row -> parts.buffer.add(EntryWrite.withdrawal(table.owner, row, key)));
            } else if (!isAbove(table, parts.target.fingerprint(key))) {
                parts.buffer.add(EntryWrite.of(table.owner, key, null));
            }
        }
        sweepRows(rowClaims);
    }

    /** Tells whether an entry is of a swept table, under an owner's name that was lost with the list of owners. */
    private boolean isOrphan(String owner, Object key) {
        Optional<Table> namesake = orphans.computeIfAbsent(
                owner,
                name -> byOwner.values().stream()
                        .filter(table -> Owners.baseOf(table.owner.name()).equals(Owners.baseOf(name)))
                        .findFirst()
                        .filter(table -> !parts.owners.isListed(name)));
        return namesake.isPresent()
                && parts.writes(namesake.get().cutoff.table(), namesake.get().owner, key)
                && !parts.owners.isListed(owner);
    }

    private void sweepRows(List<EntryWrite> claims) {
        Function<EntryWrite, String> id =
                claim -> Claims.rowId(claim.owner().name(), Objects.requireNonNull(claim.row()));
        Map<Object, Object> noted = claims.isEmpty()
                ? Map.of()
                : parts.target.rows().getAll(claims.stream().map(id).toList());
        for (EntryWrite claim : claims) {
            String row = Objects.requireNonNull(claim.row());
            Object keysOfRow = noted.get(id.apply(claim));
            // A row that has moved leaves its claim behind if the note of its old key was lost.
            boolean moved =
                    keysOfRow == null || !Claims.keysOf(parts.target, keysOfRow).contains(claim.key());
            if (moved
                    || !isAbove(
                            Objects.requireNonNull(byOwner.get(claim.owner().name())),
                            EntryWrite.fingerprint(parts.target, row))) {
                parts.buffer.add(claim);
            }
        }
    }

    private boolean isAbove(Table table, long fingerprint) {
        for (int i = 0; i < table.seeds.length; i++) {
            if (parts.recent.reaches(
                    SequenceFilter.mix(table.seeds[i] + fingerprint),
                    i == 0 ? table.cutoff.sequence() : Long.MIN_VALUE)) {
                return true;
            }
        }
        return false;
    }
}
