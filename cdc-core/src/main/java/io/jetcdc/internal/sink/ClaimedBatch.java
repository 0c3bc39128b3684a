package io.jetcdc.internal.sink;

import io.jetcdc.CdcException;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Applies writes to a map whose entries have {@link Claims}, so that none removes what another table or row has put
 * there. The three maps are written in an order that lets a replay of the same writes mend any crash in between.
 */
final class ClaimedBatch {
    private static final int MAX_ROWS_OF_A_KEY = 100;

    private final TargetMap target;
    private final Map<Object, Slot> slots = new HashMap<>();
    private final Map<Object, Set<Object>> keysBefore = new HashMap<>();
    private final Map<Object, Set<Object>> keysNow = new HashMap<>();
    private final Map<Object, Set<Object>> keysAtFirst = new HashMap<>();

    /** An entry as the batch leaves it. */
    private static final class Slot {
        final Map<String, @Nullable Object> rows = new LinkedHashMap<>();

        @Nullable
        Object stored;
        /** Null for the map's first table, and where there is no entry. */
        @Nullable
        String owner;

        @Nullable
        Object value;

        boolean written;
        /** The values that come from this batch, as opposed to from a row that the entry falls back to. */
        final Set<Object> fresh = Collections.newSetFromMap(new IdentityHashMap<>(2));
    }

    private ClaimedBatch(TargetMap target) {
        this.target = target;
    }

    /** Takes writes in their order, and tells {@code touched} of the entries that change. */
    static void apply(TargetMap target, List<EntryWrite> writes, Consumer<Object> touched) {
        ClaimedBatch batch = new ClaimedBatch(target);
        batch.read(writes);
        writes.forEach(batch::simulate);
        batch.slots.forEach((key, slot) -> {
            if (slot.written) {
                touched.accept(key);
            }
        });
        batch.write();
    }

    private void read(List<EntryWrite> writes) {
        Set<Object> rowIds = writes.stream()
                .filter(write -> write.row() != null)
                .map(ClaimedBatch::rowId)
                .collect(Collectors.toSet());
        if (!rowIds.isEmpty()) {
            target.rows().getAll(rowIds).forEach((id, keys) -> keysBefore.put(id, Claims.keysOf(target, keys)));
        }
        for (EntryWrite write : writes) {
            if (write.row() != null) {
                Supplier<List<Object>> former = Objects.requireNonNullElse(write.formerKeys(), List::of);
                keysNow.computeIfAbsent(
                        rowId(write),
                        id -> new HashSet<>(keysBefore.containsKey(id) ? keysBefore.get(id) : former.get()));
            }
            if (write.key() != null) {
                slots.put(write.key(), new Slot());
            }
        }
        keysNow.values().forEach(keys -> keys.forEach(key -> slots.put(key, new Slot())));
        keysNow.forEach((id, keys) -> keysAtFirst.put(id, Set.copyOf(keys)));
        target.claims().getAll(slots.keySet()).forEach((key, stored) -> {
            Slot slot = slot(key);
            Claims claims = Claims.of(stored);
            slot.stored = stored;
            slot.owner = claims.owner();
            slot.rows.putAll(claims.rows());
        });
        readDisplaced(writes);
    }

    /** Fetches the values of the rows whose entry another row is about to take. */
    private void readDisplaced(List<EntryWrite> writes) {
        Set<Object> contested = new HashSet<>();
        for (EntryWrite write : writes) {
            if (write.row() != null && write.key() != null && write.value() != null) {
                Map<String, @Nullable Object> rows = slot(write.key()).rows;
                if (rows.size() == 1 && !rows.containsKey(write.row())) {
                    contested.add(write.key());
                }
            }
        }
        Map<Object, Object> values =
                contested.isEmpty() ? Map.of() : target.entries().getAll(contested);
        for (Object key : contested) {
            Object value = values.get(key);
            if (value == null) {
                slot(key).rows.clear();
            } else {
                slot(key).rows.replaceAll((row, none) -> target.data(value));
            }
        }
    }

    private void simulate(EntryWrite write) {
        Object key = write.key();
        Object value = write.value();
        if (write.formerKeys() == null) {
            Objects.requireNonNull(keysNow.get(rowId(write))).remove(key);
        } else if (write.row() != null) {
            Set<Object> keys = Objects.requireNonNull(keysNow.get(rowId(write)));
            keys.stream().filter(old -> !old.equals(key)).forEach(old -> release(slot(old), write));
            keys.clear();
            if (key != null && value != null) {
                keys.add(key);
            }
        }
        if (key != null && value != null) {
            put(slot(key), write, value);
        } else if (key != null) {
            release(slot(key), write);
        }
    }

    private void put(Slot slot, EntryWrite write, Object value) {
        String row = write.row();
        if (row == null || !write.owner().name().equals(slot.owner)) {
            slot.rows.clear();
        }
        if (row != null) {
            slot.rows.remove(row);
            slot.rows.put(row, value);
        }
        if (slot.rows.size() > MAX_ROWS_OF_A_KEY) {
            throw new CdcException(
                    CdcException.Kind.DESTINATION,
                    "The key function of the sink to '" + target.name() + "' gives one key to more than "
                            + MAX_ROWS_OF_A_KEY + " rows.",
                    "take the key from record.key(), or from a unique column.");
        }
        slot.owner = write.owner().first() && row == null ? null : write.owner().name();
        slot.value = value;
        slot.fresh.add(value);
        slot.written = true;
    }

    private static void release(Slot slot, EntryWrite write) {
        boolean owned = slot.owner == null
                ? write.owner().first()
                : slot.owner.equals(write.owner().name());
        if (!owned || (write.row() != null && !slot.rows.isEmpty() && !slot.rows.containsKey(write.row()))) {
            return;
        }
        slot.rows.keySet().removeIf(row -> write.row() == null || row.equals(write.row()));
        slot.value = null;
        slot.rows.forEach((row, value) -> slot.value = value);
        slot.owner = slot.rows.isEmpty() ? null : slot.owner;
        slot.written = true;
    }

    /** What names an entry is written before it and removed after it, so no crash leaves an entry unaccounted for. */
    private void write() {
        Map<Object, Object> bothKeys = new HashMap<>();
        Map<Object, @Nullable Object> finalKeys = new HashMap<>();
        keysNow.forEach((id, keys) -> {
            Set<Object> both = new LinkedHashSet<>(keysBefore.getOrDefault(id, Set.of()));
            if (both.addAll(keys)) {
                both.addAll(Objects.requireNonNull(keysAtFirst.get(id)));
                bothKeys.put(id, Claims.storedKeys(target, both));
            }
            if (!both.equals(keys)) {
                finalKeys.put(id, keys.isEmpty() ? null : Claims.storedKeys(target, keys));
            }
        });
        Map<Object, @Nullable Object> earlyClaims = new HashMap<>();
        Map<Object, @Nullable Object> entries = new HashMap<>();
        Map<Object, @Nullable Object> lateClaims = new HashMap<>();
        slots.forEach((key, slot) -> {
            if (slot.written) {
                entries.put(key, slot.value);
                Object claims = slot.owner == null ? null : new Claims(slot.owner, slot.rows).stored();
                if (!Objects.deepEquals(claims, slot.stored)) {
                    (slot.fresh.contains(slot.value) ? earlyClaims : lateClaims).put(key, claims);
                }
            }
        });
        write(target::rows, new HashMap<>(bothKeys));
        write(target::claims, earlyClaims);
        write(target::entries, entries);
        write(target::claims, lateClaims);
        write(target::rows, finalKeys);
    }

    private static void write(Supplier<MapHandle> store, Map<Object, @Nullable Object> changes) {
        if (!changes.isEmpty()) {
            List<Object> removals = changes.keySet().stream()
                    .filter(key -> changes.get(key) == null)
                    .toList();
            removals.forEach(changes::remove);
            store.get().write(changes, removals);
        }
    }

    private Slot slot(Object key) {
        return Objects.requireNonNull(slots.get(key));
    }

    private static Object rowId(EntryWrite write) {
        return Claims.rowId(write.owner().name(), Objects.requireNonNull(write.row()));
    }
}
