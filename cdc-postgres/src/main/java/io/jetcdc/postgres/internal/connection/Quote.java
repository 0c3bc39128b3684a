package io.jetcdc.postgres.internal.connection;

import io.jetcdc.internal.model.row.TableId;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Writes names and values as SQL. Sessions have {@code standard_conforming_strings} on. */
public final class Quote {
    private Quote() {}

    public static String name(String identifier) {
        return '"' + identifier.replace("\"", "\"\"") + '"';
    }

    public static String table(TableId table) {
        return name(table.schema()) + "." + name(table.table());
    }

    public static String literal(String text) {
        return "'" + text.replace("'", "''") + "'";
    }

    /** Returns a literal without a type, which the server reads back as the value that it once sent. */
    public static String value(@Nullable Object value) {
        return value == null ? "NULL" : literal(text(value));
    }

    /** Returns an amount of any currency, or an array of them, as a session with {@code lc_monetary} C writes it. */
    public static @Nullable Object money(@Nullable Object value) {
        if (value instanceof List<?> list) {
            return list.stream().map(Quote::money).toList();
        }
        return value instanceof BigDecimal amount ? new BigDecimal(amount.unscaledValue(), 2) : value;
    }

    private static String text(Object value) {
        if (value instanceof BigDecimal decimal) {
            return decimal.toPlainString();
        } else if (value instanceof byte[] bytes) {
            return "\\x" + HexFormat.of().formatHex(bytes);
        } else if (value instanceof LocalDate date) {
            return dated(date, "");
        } else if (value instanceof LocalDateTime time) {
            return dated(time.toLocalDate(), " " + time.toLocalTime());
        } else if (value instanceof Instant instant) {
            LocalDateTime time = LocalDateTime.ofInstant(instant, ZoneOffset.UTC);
            return dated(time.toLocalDate(), " " + time.toLocalTime() + "+00");
        } else if (value instanceof List<?> list) {
            return list.stream().map(Quote::element).collect(Collectors.joining(",", "{", "}"));
        }
        return value.toString();
    }

    private static String element(@Nullable Object value) {
        if (value == null) {
            return "NULL";
        }
        String text = text(value);
        return value instanceof List ? text : '"' + text.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
    }

    private static String dated(LocalDate date, String time) {
        int year = date.getYear();
        return String.format(
                Locale.ROOT,
                "%04d-%02d-%02d%s%s",
                year > 0 ? year : 1 - year,
                date.getMonthValue(),
                date.getDayOfMonth(),
                time,
                year > 0 ? "" : " BC");
    }
}
