package io.jetcdc.internal.model.mapping;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.jetcdc.internal.model.json.JsonValues;
import io.jetcdc.internal.model.row.Column;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Converters to numbers, text, booleans, bytes and UUIDs. Only {@code float} and {@code double} round. */
final class Scalars {
    /** The type of a value inside a JSON document, where bytes are base64. */
    static final String MEMBER_TYPE = "JSON member";

    /** PostgreSQL's largest number; it keeps "1e999999999" from filling the heap. */
    private static final int MAX_DIGITS = 131_072;

    private static final List<String> NOT_FINITE = List.of("NaN", "Infinity", "-Infinity");
    private static final int UUID_LENGTH = 36;

    private Scalars() {}

    /** Returns the converter to a boxed type, or null if that is no scalar. */
    static @Nullable Converter to(Class<?> type, Column column) {
        return switch (type.getName()) {
            case "java.lang.String", "java.lang.CharSequence" -> JsonValues::toText;
            case "java.lang.Long" -> value -> whole(value, column, Long.MIN_VALUE, Long.MAX_VALUE);
            case "java.lang.Integer" -> value -> (int) whole(value, column, Integer.MIN_VALUE, Integer.MAX_VALUE);
            case "java.lang.Short" -> value -> (short) whole(value, column, Short.MIN_VALUE, Short.MAX_VALUE);
            case "java.lang.Byte" -> value -> (byte) whole(value, column, Byte.MIN_VALUE, Byte.MAX_VALUE);
            case "java.math.BigInteger" -> value -> bigInteger(value, column);
            case "java.math.BigDecimal" -> value -> decimal(value, column);
            case "java.lang.Number" -> value -> value instanceof Number ? value : decimal(value, column);
            case "java.lang.Double" -> value -> toDouble(value, column);
            case "java.lang.Float" -> value -> toFloat(value, column);
            case "java.lang.Boolean" -> Scalars::toBoolean;
            case "java.lang.Character" -> Scalars::toCharacter;
            case "java.util.UUID" -> Scalars::toUuid;
            case "[C" -> value -> JsonValues.toText(value).toCharArray();
            case "[B" -> value -> toBytes(value, column);
            case "java.nio.ByteBuffer" -> value -> ByteBuffer.wrap(toBytes(value, column));
            default -> TimeConverters.to(type);
        };
    }

    /** Returns a value as the text of a JSON document. */
    static String document(Object value, Column column) {
        StringBuilder out = new StringBuilder();
        JsonValues.append(out, value, !isMember(column));
        return out.toString();
    }

    private static boolean isMember(Column column) {
        return column.sqlType().equals(MEMBER_TYPE);
    }

    private static long whole(Object value, Column column, long min, long max) {
        Object number = value instanceof Number ? value : TimeConverters.toNumber(value, column);
        if (number instanceof Integer || number instanceof Long) {
            long exact = ((Number) number).longValue();
            if (exact >= min && exact <= max) {
                return exact;
            }
        } else {
            BigInteger big = bigInteger(number, column);
            if (big.bitLength() < Long.SIZE && big.longValue() >= min && big.longValue() <= max) {
                return big.longValue();
            }
        }
        throw Converter.misfit(number, "is outside " + min + " to " + max);
    }

    private static BigInteger bigInteger(Object value, Column column) {
        // The shortest text of a large double is not its exact value.
        BigDecimal decimal =
                (value instanceof Double || value instanceof Float) && !NOT_FINITE.contains(value.toString())
                        ? new BigDecimal(((Number) value).doubleValue())
                        : decimal(value, column);
        if (Math.abs((long) decimal.scale()) > MAX_DIGITS) {
            throw Converter.misfit(value, "has too many digits");
        }
        try {
            return decimal.toBigIntegerExact();
        } catch (ArithmeticException e) {
            throw Converter.misfit(value, "is not a whole number");
        }
    }

    private static BigDecimal decimal(Object value, Column column) {
        if (value instanceof BigDecimal decimal) {
            return decimal;
        }
        if (value instanceof Boolean flag) {
            return flag ? BigDecimal.ONE : BigDecimal.ZERO;
        }
        Object number = value instanceof Number ? value : TimeConverters.toNumber(value, column);
        if (number instanceof Integer || number instanceof Long) {
            return BigDecimal.valueOf(((Number) number).longValue());
        }
        try {
            return new BigDecimal(number.toString().strip());
        } catch (NumberFormatException e) {
            throw Converter.misfit(value, "is not a finite number");
        }
    }

    private static double toDouble(Object value, Column column) {
        if (value instanceof Double number) {
            return number;
        }
        // Through the text, so that the float 1.1 becomes 1.1 and not 1.100000023841858.
        if (value instanceof Float || (value instanceof String && NOT_FINITE.contains(value))) {
            return Double.parseDouble(value.toString());
        }
        double rounded = decimal(value, column).doubleValue();
        if (Double.isInfinite(rounded)) {
            throw Converter.misfit(value, "is too large");
        }
        return rounded;
    }

    private static float toFloat(Object value, Column column) {
        if (value instanceof Float number) {
            return number;
        }
        double wide = toDouble(value, column);
        if (Float.isInfinite((float) wide) && !Double.isInfinite(wide)) {
            throw Converter.misfit(value, "is too large");
        }
        return (float) wide;
    }

    private static Boolean toBoolean(Object value) {
        if (value instanceof Boolean flag) {
            return flag;
        }
        if (value instanceof Integer number && (number == 0 || number == 1)) {
            return number == 1;
        }
        return switch (value.toString().toLowerCase(Locale.ROOT)) {
            case "1", "true", "t", "yes", "y" -> true;
            case "0", "false", "f", "no", "n" -> false;
            default -> throw Converter.misfit(value, "is neither true nor false");
        };
    }

    private static Character toCharacter(Object value) {
        String text = JsonValues.toText(value);
        if (text.length() != 1) {
            throw Converter.misfit(value, "is not one character");
        }
        return text.charAt(0);
    }

    private static UUID toUuid(Object value) {
        if (value instanceof UUID uuid) {
            return uuid;
        }
        if (value instanceof byte[] bytes && bytes.length == 2 * Long.BYTES) {
            ByteBuffer buffer = ByteBuffer.wrap(bytes);
            return new UUID(buffer.getLong(), buffer.getLong());
        }
        if (value instanceof String text && text.length() == UUID_LENGTH) {
            return UUID.fromString(text);
        }
        throw Converter.misfit(value, "is not a UUID");
    }

    /** Bytes are copied: the row is shared by every stage that sees the record. */
    private static byte[] toBytes(Object value, Column column) {
        if (value instanceof byte[] bytes) {
            return bytes.clone();
        }
        if (value instanceof String text) {
            return isMember(column) ? Base64.getDecoder().decode(text) : text.getBytes(UTF_8);
        }
        throw Converter.misfit(value, "is neither bytes nor text");
    }
}
