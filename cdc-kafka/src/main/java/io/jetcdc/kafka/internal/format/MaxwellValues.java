package io.jetcdc.kafka.internal.format;

import io.jetcdc.CdcException;
import io.jetcdc.internal.model.json.JsonValues;
import io.jetcdc.internal.model.row.Column;
import io.jetcdc.internal.model.row.ValueType;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.locationtech.jts.io.ParseException;
import org.locationtech.jts.io.WKBReader;

/** Writes a column's values as Maxwell does: times as MySQL prints them, a SET as an array, a BIT as a number,
 * a geometry as WKT, and a BINARY without its padding. */
final class MaxwellValues {
    private static final int NANO_DIGITS = 9;
    private static final int SRID_BYTES = 4;

    private final boolean document;
    private final boolean set;
    private final boolean numeric;
    private final boolean geometry;
    private final boolean padded;
    private final int fractionDigits;

    MaxwellValues(Column column) {
        String sqlType = column.sqlType().toLowerCase(Locale.ROOT);
        document = column.type() == ValueType.JSON;
        set = sqlType.equals("set") || sqlType.startsWith("set(");
        numeric = sqlType.startsWith("bit") || sqlType.startsWith("tinyint");
        geometry = sqlType.equals("geometry");
        padded = sqlType.startsWith("binary(");
        fractionDigits = Math.min(column.scale(), NANO_DIGITS);
    }

    void append(StringBuilder out, @Nullable Object value) {
        if (value instanceof String members && set) {
            JsonValues.append(out, members.isEmpty() ? List.of() : List.of(members.split(",", -1)), false);
        } else if (value instanceof String || value instanceof Number) {
            JsonValues.append(out, value, document);
        } else if (value instanceof LocalDateTime dateTime) {
            appendDateTime(out, dateTime);
        } else if (value instanceof Instant instant) {
            appendDateTime(
                    out, LocalDateTime.ofEpochSecond(instant.getEpochSecond(), instant.getNano(), ZoneOffset.UTC));
        } else if (value instanceof LocalTime time) {
            appendTime(out.append('"'), time.toSecondOfDay(), time.getNano());
        } else if (value instanceof Duration time) {
            out.append(time.isNegative() ? "\"-" : "\"");
            appendTime(out, time.abs().getSeconds(), time.abs().getNano());
        } else if (value instanceof Boolean bit && numeric) {
            out.append(bit ? 1 : 0);
        } else if (value instanceof byte[] bits && numeric) {
            out.append(new BigInteger(1, bits));
        } else if (value instanceof byte[] shape && geometry && shape.length > SRID_BYTES) {
            JsonValues.appendString(out, wellKnownText(shape));
        } else if (value instanceof byte[] bytes && padded) {
            int length = bytes.length;
            while (length > 0 && bytes[length - 1] == 0) {
                length--;
            }
            JsonValues.append(out, Arrays.copyOf(bytes, length), false);
        } else if (value instanceof List<?> list) {
            int start = out.append('[').length();
            for (Object element : list) {
                append(out.append(out.length() > start ? "," : ""), element);
            }
            out.append(']');
        } else {
            JsonValues.append(out, value, document);
        }
    }

    private static String wellKnownText(byte[] shape) {
        try {
            return new WKBReader()
                    .read(Arrays.copyOfRange(shape, SRID_BYTES, shape.length))
                    .toText();
        } catch (ParseException | IllegalArgumentException e) {
            throw new CdcException(
                    CdcException.Kind.DATA,
                    "A geometry cannot be written as text: " + e.getMessage() + ".",
                    "leave its column out, or choose another format.",
                    e);
        }
    }

    private void appendDateTime(StringBuilder out, LocalDateTime time) {
        out.append('"').append(time.toLocalDate()).append(' ');
        appendTime(out, time.toLocalTime().toSecondOfDay(), time.getNano());
    }

    private void appendTime(StringBuilder out, long seconds, int nanos) {
        twoDigits(out, seconds / 3600).append(':');
        twoDigits(out, seconds / 60 % 60).append(':');
        twoDigits(out, seconds % 60);
        if (fractionDigits > 0 || nanos != 0) {
            String fraction = Integer.toString(1_000_000_000 + nanos);
            int digits = fractionDigits > 0 ? fractionDigits : 6;
            // No digit is cut off, whatever the column declares.
            while (!fraction.regionMatches(digits + 1, "000000000", 0, NANO_DIGITS - digits)) {
                digits++;
            }
            out.append('.').append(fraction, 1, digits + 1);
        }
        out.append('"');
    }

    private static StringBuilder twoDigits(StringBuilder out, long number) {
        return out.append(number < 10 ? "0" : "").append(number);
    }
}
