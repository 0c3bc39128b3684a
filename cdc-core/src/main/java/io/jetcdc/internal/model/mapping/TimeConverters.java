package io.jetcdc.internal.model.mapping;

import static java.time.ZoneOffset.UTC;

import io.jetcdc.internal.model.row.Column;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetTime;
import java.time.Year;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAccessor;
import java.util.Date;
import java.util.GregorianCalendar;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Converters to and from dates and times. A value without a zone is taken as UTC, except by the {@code java.sql} types,
 * which follow JDBC and show the same wall-clock time in the JVM's zone.
 */
final class TimeConverters {
    private static final int DATE_LENGTH = "2000-01-01".length();

    private TimeConverters() {}

    /** Returns the converter to a type, or null if that is no date or time. */
    static @Nullable Converter to(Class<?> type) {
        return switch (type.getName()) {
            case "java.time.Instant" -> TimeConverters::instant;
            case "java.time.OffsetDateTime" -> value -> zoned(value).toOffsetDateTime();
            case "java.time.ZonedDateTime" -> TimeConverters::zoned;
            case "java.time.LocalDateTime" -> TimeConverters::dateTime;
            case "java.time.LocalDate" -> TimeConverters::date;
            case "java.time.LocalTime" -> TimeConverters::time;
            case "java.time.OffsetTime" ->
                value -> value instanceof OffsetTime ? value : parse(value, OffsetTime::parse);
            case "java.time.Duration" -> TimeConverters::duration;
            case "java.time.Year" -> value -> parse(value.toString(), text -> Year.of(Integer.parseInt(text)));
            case "java.util.Date" -> value -> Date.from(instant(value));
            case "java.util.Calendar" -> value -> GregorianCalendar.from(zoned(value));
            case "java.sql.Date" -> value -> java.sql.Date.valueOf(date(value));
            case "java.sql.Time" -> value -> sqlTime(time(value));
            case "java.sql.Timestamp" ->
                value -> value instanceof LocalDateTime || value instanceof LocalDate
                        ? Timestamp.valueOf(dateTime(value))
                        : Timestamp.from(instant(value));
            default -> null;
        };
    }

    /** Returns a date or time as the number that Debezium's default mode gives, and any other value as it is. */
    static Object toNumber(Object value, Column column) {
        if (value instanceof LocalDate date) {
            return date.toEpochDay();
        }
        if (value instanceof Instant instant) {
            return instant.toEpochMilli();
        }
        if (value instanceof Duration duration) {
            return count(duration.getSeconds(), duration.getNano(), false);
        }
        // With no digits declared, MySQL's DATETIME has none and PostgreSQL's types have six.
        boolean millis =
                column.scale() < 0 ? column.sqlType().regionMatches(true, 0, "datetime", 0, 8) : column.scale() <= 3;
        if (value instanceof LocalDateTime dateTime) {
            return count(dateTime.toEpochSecond(UTC), dateTime.getNano(), millis);
        }
        return value instanceof LocalTime time ? count(time.toSecondOfDay(), time.getNano(), millis) : value;
    }

    private static long count(long seconds, int nanos, boolean millis) {
        int perSecond = millis ? 1000 : 1_000_000;
        return Math.addExact(Math.multiplyExact(seconds, perSecond), nanos / (1_000_000_000 / perSecond));
    }

    private static Instant instant(Object value) {
        return value instanceof Instant instant ? instant : zoned(value).toInstant();
    }

    private static LocalDateTime dateTime(Object value) {
        return value instanceof LocalDateTime local ? local : LocalDateTime.ofInstant(instant(value), UTC);
    }

    private static ZonedDateTime zoned(Object value) {
        if (value instanceof Instant instant) {
            return instant.atZone(UTC);
        }
        if (value instanceof LocalDateTime dateTime) {
            return dateTime.atZone(UTC);
        }
        if (value instanceof LocalDate date) {
            return date.atStartOfDay(UTC);
        }
        if (value instanceof Long || value instanceof Integer) {
            return Instant.ofEpochMilli(((Number) value).longValue()).atZone(UTC);
        }
        return parse(value, TimeConverters::parseMoment);
    }

    /** Takes ISO-8601, and the form with a space that databases write into JSON. */
    private static ZonedDateTime parseMoment(String text) {
        if (text.length() == DATE_LENGTH) {
            return LocalDate.parse(text).atStartOfDay(UTC);
        }
        TemporalAccessor parsed = DateTimeFormatter.ISO_DATE_TIME.parseBest(
                text.replace(' ', 'T'), ZonedDateTime::from, LocalDateTime::from);
        return parsed instanceof ZonedDateTime zoned ? zoned : ((LocalDateTime) parsed).atZone(UTC);
    }

    private static LocalDate date(Object value) {
        if (value instanceof LocalDate date) {
            return date;
        }
        LocalDateTime dateTime = dateTime(value);
        if (!dateTime.toLocalTime().equals(LocalTime.MIDNIGHT)) {
            throw Converter.misfit(value, "has a time of day");
        }
        return dateTime.toLocalDate();
    }

    private static LocalTime time(Object value) {
        if (value instanceof Duration duration) {
            if (duration.isNegative() || duration.toDays() > 0) {
                throw Converter.misfit(value, "is not a time of day");
            }
            return LocalTime.ofNanoOfDay(duration.toNanos());
        }
        return value instanceof LocalTime time ? time : parse(value, LocalTime::parse);
    }

    private static Time sqlTime(LocalTime time) {
        return new Time(Time.valueOf(time).getTime() + time.getNano() / 1_000_000);
    }

    private static Duration duration(Object value) {
        if (value instanceof LocalTime time) {
            return Duration.ofNanos(time.toNanoOfDay());
        }
        return value instanceof Duration duration ? duration : parse(value, Duration::parse);
    }

    private static <T> T parse(Object value, Function<String, T> parser) {
        try {
            if (value instanceof String text) {
                return parser.apply(text);
            }
        } catch (DateTimeException | NumberFormatException expected) {
            // Reported below, with the value.
        }
        throw Converter.misfit(value, "is no such date or time; a String field takes any value");
    }
}
