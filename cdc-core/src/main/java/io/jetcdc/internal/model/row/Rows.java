package io.jetcdc.internal.model.row;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Questions about rows and their values. */
public final class Rows {
    private static final int OBJECT_BYTES = 32;

    private Rows() {}

    /** Tells whether the database sent every column. */
    public static boolean isWhole(@Nullable Object[] row) {
        for (Object value : row) {
            if (value == Absent.VALUE) {
                return false;
            }
        }
        return true;
    }

    /** Compares by content, also bytes within lists and rows. */
    public static boolean sameValue(@Nullable Object a, @Nullable Object b) {
        if (a instanceof List<?> left && b instanceof List<?> right) {
            return sameValue(left.toArray(), right.toArray());
        }
        if (a instanceof Object[] left && b instanceof Object[] right) {
            boolean same = left.length == right.length;
            for (int i = 0; same && i < left.length; i++) {
                same = sameValue(left[i], right[i]);
            }
            return same;
        }
        return Objects.deepEquals(a, b);
    }

    /** Hashes a value by content, and alike in every JVM, as an enum or an array itself does not. */
    public static int hash(@Nullable Object value) {
        if (value instanceof byte[] bytes) {
            return Arrays.hashCode(bytes);
        }
        if (value instanceof List<?> list) {
            return list.stream().mapToInt(Rows::hash).reduce(1, (sum, next) -> 31 * sum + next);
        }
        return value == Absent.VALUE ? 1 : Objects.hashCode(value);
    }

    /** Estimates the heap that a row takes, for bounding queues. */
    public static long heapBytes(@Nullable Object @Nullable [] row) {
        if (row == null) {
            return 0;
        }
        long bytes = (long) OBJECT_BYTES * (row.length + 1);
        for (Object value : row) {
            if (value instanceof String text) {
                bytes += text.length();
            } else if (value instanceof byte[] binary) {
                bytes += binary.length;
            } else if (value != null && !(value instanceof Number) && value instanceof List<?> list) {
                bytes += heapBytes(list.toArray());
            }
        }
        return bytes;
    }
}
