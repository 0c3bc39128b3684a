package io.jetcdc.internal.model.json;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetTime;
import java.time.ZoneOffset;

/**
 * Times as ISO-8601. Unlike {@code toString()} it always shows the seconds, which RFC 3339 parsers demand, and unlike a
 * {@code DateTimeFormatter} it allocates next to nothing.
 */
final class IsoText {
    private static final long FIRST_SECOND = LocalDateTime.MIN.toEpochSecond(ZoneOffset.UTC);
    private static final long LAST_SECOND = LocalDateTime.MAX.toEpochSecond(ZoneOffset.UTC);

    private IsoText() {}

    /** Appends a time in ISO-8601, and anything else as its {@code toString()}. */
    static void append(StringBuilder out, Object value) {
        if (value instanceof Instant instant
                && instant.getEpochSecond() >= FIRST_SECOND
                && instant.getEpochSecond() <= LAST_SECOND) {
            append(out, LocalDateTime.ofEpochSecond(instant.getEpochSecond(), instant.getNano(), ZoneOffset.UTC));
            out.append('Z');
        } else if (value instanceof LocalDateTime dateTime) {
            date(out, dateTime.toLocalDate());
            time(out.append('T'), dateTime.toLocalTime());
        } else if (value instanceof LocalDate date) {
            date(out, date);
        } else if (value instanceof LocalTime time) {
            time(out, time);
        } else if (value instanceof OffsetTime time) {
            time(out, time.toLocalTime());
            out.append(time.getOffset());
        } else if (value instanceof Duration duration
                && duration.isNegative()
                && duration.getSeconds() > Long.MIN_VALUE) {
            out.append('-').append(duration.negated());
        } else {
            out.append(value);
        }
    }

    private static void date(StringBuilder out, LocalDate date) {
        if (date.getYear() < 1000 || date.getYear() > 9999) {
            out.append(date);
            return;
        }
        twoDigits(out.append(date.getYear()).append('-'), date.getMonthValue());
        twoDigits(out.append('-'), date.getDayOfMonth());
    }

    private static void time(StringBuilder out, LocalTime time) {
        twoDigits(out, time.getHour());
        twoDigits(out.append(':'), time.getMinute());
        twoDigits(out.append(':'), time.getSecond());
        int rest = time.getNano();
        if (rest != 0) {
            out.append('.');
        }
        for (int unit = 1_000_000; rest != 0; rest %= unit, unit /= 1000) {
            int group = rest / unit;
            twoDigits(out.append((char) ('0' + group / 100)), group % 100);
        }
    }

    private static void twoDigits(StringBuilder out, int number) {
        out.append((char) ('0' + number / 10)).append((char) ('0' + number % 10));
    }
}
