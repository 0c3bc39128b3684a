package io.jetcdc.cache.internal.plan;

import io.jetcdc.cache.internal.spec.AggregateSpec;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** One measure of one group. Its result depends only on the values that it holds, and not on those that came and went. */
interface Accumulator {
    /** Adds a value that is not NULL, or with a sign of -1 takes it out again. */
    void add(Object value, int sign);

    @Nullable
    Object result();

    static Accumulator of(AggregateSpec.Kind kind) {
        return switch (kind) {
            case COUNT -> new Count();
            case SUM, AVERAGE -> new Sum(kind == AggregateSpec.Kind.AVERAGE);
            case MIN, MAX -> new Extreme(kind == AggregateSpec.Kind.MAX);
        };
    }

    /** Counts one more or one less of something, and forgets it at none. */
    static <T> void count(Map<T, long[]> counts, T value, int sign) {
        long[] count = counts.computeIfAbsent(value, absent -> new long[1]);
        count[0] += sign;
        if (count[0] == 0) {
            counts.remove(value);
        }
    }

    final class Count implements Accumulator {
        private long count;

        @Override
        public void add(Object value, int sign) {
            count += sign;
        }

        @Override
        public Object result() {
            return count;
        }
    }

    /** Adds without rounding, also floating-point numbers, whose errors would otherwise pile up. */
    final class Sum implements Accumulator {
        private static final String FLOATING = "floating";

        private final boolean average;

        /** How many values have each scale, are floating, or are each kind of number that is not finite. */
        private final Map<Object, long[]> kinds = new HashMap<>(2);

        private BigDecimal sum = BigDecimal.ZERO;
        private long count;

        Sum(boolean average) {
            this.average = average;
        }

        @Override
        public void add(Object value, int sign) {
            count += sign;
            boolean floating = value instanceof Double || value instanceof Float;
            if (value instanceof String || (floating && !Double.isFinite(((Number) value).doubleValue()))) {
                count(kinds, Double.valueOf(value.toString()), sign);
                return;
            }
            BigDecimal number = floating ? new BigDecimal(((Number) value).doubleValue()) : exact(value);
            count(kinds, floating ? FLOATING : (Object) Math.max(0, number.scale()), sign);
            sum = sign > 0 ? sum.add(number) : sum.subtract(number);
        }

        @Override
        public @Nullable Object result() {
            int scale = 0;
            double infinite = 0;
            for (Object kind : kinds.keySet()) {
                scale = Math.max(scale, kind instanceof Integer digits ? digits : 0);
                infinite += kind instanceof Double odd ? odd : 0;
            }
            if (count <= 0) {
                return null;
            } else if (!Double.isFinite(infinite)) {
                return infinite;
            }
            BigDecimal result = average ? sum.divide(BigDecimal.valueOf(count), MathContext.DECIMAL128) : sum;
            if (kinds.containsKey(FLOATING)) {
                return result.doubleValue();
            }
            return result.scale() == scale
                    ? result
                    : result.setScale(
                            Math.max(scale, result.stripTrailingZeros().scale()));
        }

        private static BigDecimal exact(Object value) {
            if (value instanceof BigDecimal decimal) {
                return decimal;
            } else if (value instanceof Boolean flag) {
                return flag ? BigDecimal.ONE : BigDecimal.ZERO;
            }
            return value instanceof BigInteger big
                    ? new BigDecimal(big)
                    : BigDecimal.valueOf(((Number) value).longValue());
        }
    }

    /** Keeps every value, as any may become the least. Those of different classes, as across DDL, are kept apart. */
    final class Extreme implements Accumulator {
        private final boolean greatest;
        private final Map<Class<?>, TreeMap<Object, long[]>> byClass = new HashMap<>(2);

        Extreme(boolean greatest) {
            this.greatest = greatest;
        }

        @Override
        public void add(Object value, int sign) {
            count(byClass.computeIfAbsent(value.getClass(), type -> new TreeMap<>(Extreme::compare)), value, sign);
        }

        @Override
        public @Nullable Object result() {
            Object best = null;
            for (TreeMap<Object, long[]> values : byClass.values()) {
                Object own = values.isEmpty() ? null : greatest ? values.lastKey() : values.firstKey();
                if (own != null && (best == null || compare(own, best) > 0 == greatest)) {
                    best = own;
                }
            }
            return best;
        }

        private static int compare(Object a, Object b) {
            int order = a instanceof String ? ValueOrder.compareOdd(a, b) : ValueOrder.compare(a, b);
            return order == 0 && a instanceof BigDecimal left && b instanceof BigDecimal right
                    ? Integer.compare(left.scale(), right.scale())
                    : order;
        }
    }
}
