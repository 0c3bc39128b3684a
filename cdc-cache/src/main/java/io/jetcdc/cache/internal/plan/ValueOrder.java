package io.jetcdc.cache.internal.plan;

import io.jetcdc.internal.model.json.JsonValues;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Locale;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Orders the values of a column: numbers, dates and times as the database does, and all else by its characters or bytes. */
final class ValueOrder {
    private ValueOrder() {}

    @SuppressWarnings("unchecked")
    static int compare(@Nullable Object a, @Nullable Object b) {
        if (a == null || b == null) {
            return Boolean.compare(a != null, b != null);
        } else if (a instanceof byte[] left && b instanceof byte[] right) {
            return Arrays.compareUnsigned(left, right);
        } else if (a.getClass() == b.getClass() && a instanceof Comparable && !(a instanceof UUID)) {
            return ((Comparable<Object>) a).compareTo(b);
        } else if (isExact(a) && isExact(b)) {
            return new BigDecimal(a.toString()).compareTo(new BigDecimal(b.toString()));
        }
        return compareOdd(a, b);
    }

    /** Also orders the server's texts for what Java's types cannot hold: infinities, NaN and dates with zeros. */
    static int compareOdd(Object a, Object b) {
        int order = Integer.compare(rank(a), rank(b));
        return order != 0
                ? order
                : JsonValues.toText(a)
                        .replace(' ', 'T')
                        .compareTo(JsonValues.toText(b).replace(' ', 'T'));
    }

    private static int rank(Object value) {
        return switch (value instanceof String text ? text.toLowerCase(Locale.ROOT) : "") {
            case "-infinity" -> -1;
            case "infinity" -> 1;
            case "nan" -> 2;
            default -> 0;
        };
    }

    private static boolean isExact(Object value) {
        return value instanceof Number && !(value instanceof Double || value instanceof Float);
    }
}
