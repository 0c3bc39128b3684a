package io.jetcdc.internal.sink;

import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What a record does to the map.
 *
 * @param row the JSON of the row's key, if its map key does not follow from that
 * @param key the entry to set or to remove; a row also leaves all others that it claims, unless this is a withdrawal
 * @param value null to remove
 * @param formerKeys where a row may be if that was never noted; null for a withdrawal
 */
record EntryWrite(
        Owners.Owner owner,
        @Nullable String row,
        @Nullable Object key,
        @Nullable Object value,
        @Nullable Supplier<List<Object>> formerKeys) {
    static EntryWrite of(Owners.Owner owner, Object key, @Nullable Object value) {
        return new EntryWrite(owner, null, key, value, List::of);
    }

    /** Returns the end of a row's claim to one entry. */
    static EntryWrite withdrawal(Owners.Owner owner, String row, Object key) {
        return new EntryWrite(owner, row, key, null, null);
    }

    /** Returns 64 bits that stand for a row, and for no map key. */
    static long fingerprint(TargetMap target, String row) {
        return ~target.fingerprint(row);
    }
}
