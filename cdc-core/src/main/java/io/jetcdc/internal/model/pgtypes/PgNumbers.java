package io.jetcdc.internal.model.pgtypes;

import static io.jetcdc.internal.model.pgtypes.Scalar.require;
import static io.jetcdc.internal.model.pgtypes.Scalar.text;

import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** Parses numbers. Short ones take paths that allocate nothing but the result. */
final class PgNumbers {
    static final int PRINTED_MONEY_SCALE = 2;
    private static final int LONG_DIGITS = 18;
    // Sign, point and the 131,072 + 16,383 digits that a numeric can have.
    private static final int MAX_NUMERIC_LENGTH = 147_457;
    private static final double[] TENS = {
        1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15
    };

    private PgNumbers() {}

    static Boolean bool(byte[] bytes, int from, int to) {
        require(to > from && (bytes[from] == 't' || bytes[from] == 'f'));
        return bytes[from] == 't';
    }

    static long whole(byte[] bytes, int from, int to) {
        if (to - from > LONG_DIGITS) {
            return Long.parseLong(text(bytes, from, to));
        }
        boolean negative = to > from && bytes[from] == '-';
        int i = negative ? from + 1 : from;
        require(i < to);
        long value = 0;
        for (; i < to; i++) {
            int digit = bytes[i] - '0';
            require(digit >= 0 && digit <= 9);
            value = value * 10 + digit;
        }
        return negative ? -value : value;
    }

    static Object numeric(byte[] bytes, int from, int to) {
        BigDecimal value = shortDecimal(bytes, from, to, LONG_DIGITS);
        if (value != null) {
            return value;
        }
        require(to - from <= MAX_NUMERIC_LENGTH);
        String text = text(bytes, from, to);
        if (text.equals("NaN") || text.equals("Infinity") || text.equals("-Infinity")) {
            return text;
        }
        require(text.indexOf('e') < 0 && text.indexOf('E') < 0);
        return new BigDecimal(text);
    }

    /** Reads the C locale's form, such as {@code -$1,234.50}. */
    static BigDecimal money(byte[] bytes, int from, int to) {
        require(to - from <= 32 && to - from >= 4 && bytes[to - 3] == '.');
        long negated = 0;
        for (int i = from; i < to; i++) {
            byte c = bytes[i];
            if (c >= '0' && c <= '9') {
                negated = Math.subtractExact(Math.multiplyExact(negated, 10), c - '0');
            } else {
                require(c == '$' || c == ',' || i == to - 3 || (c == '-' && i == from));
            }
        }
        return BigDecimal.valueOf(bytes[from] == '-' ? negated : Math.negateExact(negated), PRINTED_MONEY_SCALE);
    }

    // Few digits and their power of ten are both exact, so one division rounds correctly.
    static float float4(byte[] bytes, int from, int to) {
        BigDecimal value = shortDecimal(bytes, from, to, 7);
        if (value == null || value.signum() == 0) {
            return Float.parseFloat(text(bytes, from, to));
        }
        return (float) unscaled(value) / (float) TENS[value.scale()];
    }

    static double float8(byte[] bytes, int from, int to) {
        BigDecimal value = shortDecimal(bytes, from, to, 15);
        if (value == null || value.signum() == 0) {
            return Double.parseDouble(text(bytes, from, to));
        }
        return unscaled(value) / TENS[value.scale()];
    }

    private static long unscaled(BigDecimal value) {
        return value.scaleByPowerOfTen(value.scale()).longValue();
    }

    private static @Nullable BigDecimal shortDecimal(byte[] bytes, int from, int to, int maxDigits) {
        boolean negative = to > from && bytes[from] == '-';
        long value = 0;
        int digits = 0;
        int point = -1;
        for (int i = negative ? from + 1 : from; i < to; i++) {
            int digit = bytes[i] - '0';
            if (digit >= 0 && digit <= 9 && digits < maxDigits) {
                value = value * 10 + digit;
                digits++;
            } else if (bytes[i] == '.' && point < 0) {
                point = digits;
            } else {
                return null;
            }
        }
        return digits == 0 ? null : BigDecimal.valueOf(negative ? -value : value, point < 0 ? 0 : digits - point);
    }
}
