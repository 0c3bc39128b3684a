package io.jetcdc.internal.transform.state;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.jetcdc.internal.model.codec.ByteSink;
import io.jetcdc.internal.model.codec.ValueCodec;
import io.jetcdc.internal.model.row.TableSchema;
import java.math.BigDecimal;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/**
 * Turns some values into a {@code Long} or a {@code String} that is equal to another if the values are, whatever the
 * width or the scale of their numbers, and that has the same hash in every JVM. Saved rows have such keys.
 */
public final class ValueKeys {
    private ValueKeys() {}

    public static Object of(@Nullable Object[] values) {
        if (values.length == 1 && canonical(values[0]) instanceof Long number) {
            return number;
        }
        ByteSink bytes = new ByteSink().append(out -> {
            for (Object value : values) {
                ValueCodec.write(out, canonical(value));
            }
        });
        return new String(bytes.copy(), ISO_8859_1);
    }

    public static Object ofRow(TableSchema schema, @Nullable Object[] row) {
        return of(schema.keyOf(row));
    }

    /** Returns a key as a {@link PackedMap} takes it. */
    public static byte[] bytes(Object key) {
        return new ByteSink().append(out -> ValueCodec.write(out, key)).copy();
    }

    private static @Nullable Object canonical(@Nullable Object value) {
        if (value instanceof Integer number) {
            return number.longValue();
        } else if (value instanceof BigInteger number) {
            return canonical(new BigDecimal(number));
        } else if (value instanceof BigDecimal number) {
            BigDecimal plain = number.stripTrailingZeros();
            boolean whole = plain.scale() <= 0 && plain.toBigInteger().bitLength() < Long.SIZE;
            return whole ? (Object) plain.longValue() : plain;
        } else if (value instanceof Float || value instanceof Double) {
            // Adding zero turns -0.0 into 0.0.
            return ((Number) value).doubleValue() + 0.0;
        }
        return value;
    }
}
