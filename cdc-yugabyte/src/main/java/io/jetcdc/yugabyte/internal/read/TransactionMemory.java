package io.jetcdc.yugabyte.internal.read;

import io.jetcdc.internal.model.row.Absent;
import io.jetcdc.internal.model.row.Rows;
import io.jetcdc.internal.spi.LongMap;
import java.util.Arrays;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The rows that the current transaction has written on one tablet. The server takes old rows, and the columns that it
 * fills into new ones, from before the transaction, so they are stale from a row's second change on.
 */
final class TransactionMemory {
    static final long MAX_BYTES = 16 << 20;
    static final int MAX_KEYS = 1_000_000;

    private final RecordType recordType;
    private final long maxBytes;
    private final int maxKeys;
    private final Map<String, Written> rows = new LinkedHashMap<>();
    // Fingerprints of the keys whose rows no longer fit.
    private @Nullable LongMap forgotten;
    private long bytes;

    @SuppressWarnings("ArrayRecordComponent") // Rows are never changed.
    private record Written(TupleLayout layout, @Nullable Object[] row, long bytes) {}

    TransactionMemory(RecordType recordType, long maxBytes, int maxKeys) {
        this.recordType = recordType;
        this.maxBytes = maxBytes;
        this.maxKeys = maxKeys;
    }

    void clear() {
        rows.clear();
        forgotten = null;
        bytes = 0;
    }

    /** Returns a text that only the rows of one table and key share. */
    static String keyOf(TupleLayout layout, @Nullable Object[] row) {
        StringBuilder key = new StringBuilder(layout.definition().id());
        for (Object value : layout.schema().keyOf(row)) {
            key.append('\0').append(value instanceof byte[] binary ? Arrays.toString(binary) : value);
        }
        return key.toString();
    }

    /** Returns what the transaction has made of a row so far, as far as that is known; null if it has not touched it. */
    @Nullable
    Object @Nullable [] earlier(String key, TupleLayout layout, @Nullable Object[] row) {
        Written written = rows.get(key);
        if (written != null && written.layout.schema().equals(layout.schema())) {
            return written.row;
        }
        boolean touched = written != null
                || (forgotten != null
                        && (forgotten.size() >= maxKeys || forgotten.get(fingerprint(key)) != LongMap.NONE));
        return touched ? layout.keyOnly(row) : null;
    }

    /**
     * Corrects the new row of an update to a row that the transaction had already written. A column that was set back
     * to its value from before the transaction looks like one that was filled in, so both become {@link Absent}.
     */
    void correct(@Nullable Object[] earlier, @Nullable Object @Nullable [] sentOld, @Nullable Object[] sentNew) {
        boolean filledIn = recordType == RecordType.OLD_AND_NEW ? sentOld != null : Rows.isWhole(sentNew);
        for (int i = 0; i < sentNew.length; i++) {
            if (sentNew[i] == Absent.VALUE) {
                sentNew[i] = earlier[i];
            } else if (filledIn
                    && !Rows.sameValue(sentNew[i], earlier[i])
                    && (sentOld == null || Rows.sameValue(sentNew[i], sentOld[i]))) {
                sentNew[i] = Absent.VALUE;
            }
        }
    }

    void remember(String key, TupleLayout layout, @Nullable Object[] row) {
        Written written = new Written(layout, row, Rows.heapBytes(row) + key.length());
        Written replaced = rows.put(key, written);
        bytes += written.bytes - (replaced == null ? 0 : replaced.bytes);
        while (bytes > maxBytes) {
            Iterator<Map.Entry<String, Written>> eldest = rows.entrySet().iterator();
            Map.Entry<String, Written> entry = eldest.next();
            eldest.remove();
            bytes -= entry.getValue().bytes;
            if (forgotten == null) {
                forgotten = new LongMap();
            }
            if (forgotten.size() < maxKeys) {
                forgotten.put(fingerprint(entry.getKey()), 1);
            }
        }
    }

    /** FNV-1a, made odd because the table has no room for 0. */
    private static long fingerprint(String key) {
        long hash = 0xCBF2_9CE4_8422_2325L;
        for (int i = 0; i < key.length(); i++) {
            hash = (hash ^ key.charAt(i)) * 0x100_0000_01B3L;
        }
        return Long.rotateLeft(hash, 1) | 1;
    }
}
