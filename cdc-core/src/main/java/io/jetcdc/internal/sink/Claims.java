package io.jetcdc.internal.sink;

import io.jetcdc.internal.model.codec.StoredFormat;
import io.jetcdc.internal.model.codec.Wire;
import io.jetcdc.internal.runtime.hazelcast.Serialized;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Whose an entry is: the owner that wrote it last and, unless its key tells, which rows. Two rows can have the same
 * value of a unique column for a while, as when they were read at different moments. Then each keeps its value here, so
 * that the entry can fall back to the one that stays.
 *
 * @param rows by the JSON of their keys, the one that the entry shows last; a single row needs no value
 */
record Claims(String owner, Map<String, @Nullable Object> rows) {
    private static final StoredFormat FORMAT = new StoredFormat("An entry's metadata", 2);

    /** Version 1 stored the owner's name alone, as this one does without rows. */
    Object stored() {
        return rows.isEmpty()
                ? owner
                : FORMAT.write(out -> {
                    Wire.writeString(out, owner);
                    Wire.writeCount(out, rows.size());
                    for (Map.Entry<String, @Nullable Object> row : rows.entrySet()) {
                        Object value = row.getValue();
                        Wire.writeString(out, row.getKey());
                        Wire.writeBytes(out, value == null || rows.size() == 1 ? new byte[0] : Serialized.bytes(value));
                    }
                });
    }

    static Claims of(Object stored) {
        Map<String, @Nullable Object> rows = new LinkedHashMap<>();
        if (stored instanceof String owner) {
            return new Claims(owner, rows);
        }
        return FORMAT.read((byte[]) stored, (in, version) -> {
            String owner = Wire.readString(in);
            for (int left = Wire.readCount(in); left > 0; left--) {
                String row = Wire.readString(in);
                byte[] value = Wire.readBytes(in);
                rows.put(row, value.length == 0 ? null : Serialized.of(value));
            }
            return new Claims(owner, rows);
        });
    }

    /** Returns the key under which the map keys of a row are noted. */
    static String rowId(String owner, String row) {
        return owner + "\0" + row;
    }

    static byte[] storedKeys(TargetMap target, Collection<Object> keys) {
        return FORMAT.write(out -> {
            Wire.writeAllBytes(
                    out,
                    keys.stream().map(key -> Serialized.bytes(target.data(key))).toList());
        });
    }

    static Set<Object> keysOf(TargetMap target, Object stored) {
        return FORMAT.read((byte[]) stored, (in, version) -> {
            return Wire.readAllBytes(in).stream()
                    .map(key -> target.keyFrom(Serialized.of(key)))
                    .collect(Collectors.toSet());
        });
    }
}
