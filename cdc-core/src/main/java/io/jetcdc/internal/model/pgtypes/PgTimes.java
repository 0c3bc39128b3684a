package io.jetcdc.internal.model.pgtypes;

import static io.jetcdc.internal.model.pgtypes.Scalar.require;
import static io.jetcdc.internal.model.pgtypes.Scalar.text;

import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetTime;
import java.time.ZoneOffset;

/** Parses dates and times in the ISO date style. Both sides count by the Gregorian calendar, also before 1582. */
final class PgTimes {
    private final byte[] bytes;
    private final boolean beforeChrist;
    private final int end;
    private int at;

    private PgTimes(byte[] bytes, int from, int to) {
        this.bytes = bytes;
        this.beforeChrist = to - from > 3 && bytes[to - 1] == 'C' && bytes[to - 2] == 'B' && bytes[to - 3] == ' ';
        this.end = beforeChrist ? to - 3 : to;
        this.at = from;
    }

    static Object date(byte[] bytes, int from, int to) {
        if (isInfinite(bytes, from, to)) {
            return text(bytes, from, to);
        }
        PgTimes in = new PgTimes(bytes, from, to);
        return in.last(in.date());
    }

    static Object time(byte[] bytes, int from, int to) {
        if (isEndOfDay(bytes, from, to)) {
            return text(bytes, from, to);
        }
        PgTimes in = new PgTimes(bytes, from, to);
        return in.last(in.time());
    }

    static Object timeWithZone(byte[] bytes, int from, int to) {
        if (isEndOfDay(bytes, from, to)) {
            return text(bytes, from, to);
        }
        PgTimes in = new PgTimes(bytes, from, to);
        return in.last(OffsetTime.of(in.time(), ZoneOffset.ofTotalSeconds(in.offsetSeconds())));
    }

    static Object timestamp(byte[] bytes, int from, int to) {
        if (isInfinite(bytes, from, to)) {
            return text(bytes, from, to);
        }
        PgTimes in = new PgTimes(bytes, from, to);
        return in.last(in.dateTime());
    }

    static Object instant(byte[] bytes, int from, int to) {
        if (isInfinite(bytes, from, to)) {
            return text(bytes, from, to);
        }
        PgTimes in = new PgTimes(bytes, from, to);
        LocalDateTime local = in.dateTime();
        return in.last(
                Instant.ofEpochSecond(local.toEpochSecond(ZoneOffset.UTC) - in.offsetSeconds(), local.getNano()));
    }

    private static boolean isInfinite(byte[] bytes, int from, int to) {
        return to > from && bytes[to - 1] == 'y' && text(bytes, from, to).matches("-?infinity");
    }

    private static boolean isEndOfDay(byte[] bytes, int from, int to) {
        return to - from >= 8 && bytes[from] == '2' && bytes[from + 1] == '4';
    }

    private <T> T last(T value) {
        require(at == end);
        return value;
    }

    private LocalDateTime dateTime() {
        LocalDate date = date();
        require(skip(' '));
        return LocalDateTime.of(date, time());
    }

    private LocalDate date() {
        int year = number();
        return LocalDate.of(beforeChrist ? 1 - year : year, numberAfter('-'), numberAfter('-'));
    }

    private LocalTime time() {
        return LocalTime.of(number(), numberAfter(':'), numberAfter(':'), skip('.') ? nanos() : 0);
    }

    private int nanos() {
        int start = at;
        int nanos = number();
        for (int digits = at - start; digits < 9; digits++) {
            nanos *= 10;
        }
        return nanos;
    }

    private int offsetSeconds() {
        boolean west = skip('-');
        require(west || skip('+'));
        int hours = number();
        int minutes = skip(':') ? number() : 0;
        int seconds = skip(':') ? number() : 0;
        require(hours < 200 && minutes < 60 && seconds < 60);
        return (west ? -1 : 1) * (hours * 3600 + minutes * 60 + seconds);
    }

    private int numberAfter(char separator) {
        require(skip(separator));
        return number();
    }

    private int number() {
        int start = at;
        int value = 0;
        while (at < end && bytes[at] >= '0' && bytes[at] <= '9') {
            value = value * 10 + bytes[at++] - '0';
        }
        require(at > start && at - start <= 9);
        return value;
    }

    private boolean skip(char expected) {
        if (at < end && bytes[at] == expected) {
            at++;
            return true;
        }
        return false;
    }
}
