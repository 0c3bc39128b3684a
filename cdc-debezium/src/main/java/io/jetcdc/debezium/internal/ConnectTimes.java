package io.jetcdc.debezium.internal;

import static java.time.ZoneOffset.UTC;
import static java.time.temporal.ChronoUnit.MICROS;
import static java.time.temporal.ChronoUnit.MILLIS;
import static java.time.temporal.ChronoUnit.NANOS;

import io.jetcdc.debezium.internal.ConnectType.Form;
import io.jetcdc.internal.model.row.ValueType;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.temporal.ChronoUnit;
import java.util.Date;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Debezium's dates and times, which are counts since 1970 or ISO text, as {@code java.time} values. */
final class ConnectTimes {
    // From these counts on, whatever the unit, a timestamp is PostgreSQL's infinity.
    private static final long INFINITY = 9_223_372_036_825_200_000L;
    private static final long MINUS_INFINITY = -9_223_372_036_832_400_000L;

    private ConnectTimes() {}

    /** Returns the form of a logical type, or null if that is no date or time. */
    static @Nullable Form form(String logical, OffsetDialect dialect) {
        return switch (logical) {
            case "io.debezium.time.Date" -> new Form(ValueType.DATE, value -> LocalDate.ofEpochDay(count(value)));
            case "org.apache.kafka.connect.data.Date" ->
                new Form(ValueType.DATE, value -> LocalDate.ofInstant(((Date) value).toInstant(), UTC));
            case "io.debezium.time.Time", "org.apache.kafka.connect.data.Time" -> time(MILLIS, 3, dialect);
            case "io.debezium.time.MicroTime" -> time(MICROS, 6, dialect);
            case "io.debezium.time.NanoTime" -> time(NANOS, 9, dialect);
            case "io.debezium.time.Timestamp", "org.apache.kafka.connect.data.Timestamp" -> dateTime(MILLIS, 3);
            case "io.debezium.time.MicroTimestamp" -> dateTime(MICROS, 6);
            case "io.debezium.time.NanoTimestamp" -> dateTime(NANOS, 9);
            case "io.debezium.time.ZonedTimestamp" ->
                new Form(
                        ValueType.INSTANT,
                        parsed(text -> OffsetDateTime.parse(text).toInstant()));
            case "io.debezium.time.ZonedTime" -> new Form(ValueType.OFFSET_TIME, parsed(OffsetTime::parse));
            case "io.debezium.time.MicroDuration" ->
                new Form(ValueType.DURATION, value -> Duration.of(count(value), MICROS));
            default -> null;
        };
    }

    private static Form time(ChronoUnit unit, int digits, OffsetDialect dialect) {
        if (dialect == OffsetDialect.BINLOG) {
            return new Form(ValueType.DURATION, digits, value -> Duration.of(count(value), unit));
        }
        return new Form(ValueType.TIME, digits, value -> {
            Duration time = Duration.of(count(value), unit);
            return time.equals(Duration.ofDays(1)) ? "24:00:00" : LocalTime.ofNanoOfDay(time.toNanos());
        });
    }

    private static Form dateTime(ChronoUnit unit, int digits) {
        return new Form(ValueType.DATE_TIME, digits, value -> {
            long count = count(value);
            if (count >= INFINITY || count <= MINUS_INFINITY) {
                return count > 0 ? "infinity" : "-infinity";
            }
            return LocalDateTime.ofInstant(Instant.EPOCH.plus(count, unit), UTC);
        });
    }

    private static long count(Object value) {
        return value instanceof Date date ? date.getTime() : ((Number) value).longValue();
    }

    /** Text that is no time, such as "infinity", stays text. */
    private static UnaryOperator<Object> parsed(Function<String, Object> parser) {
        return value -> {
            try {
                return parser.apply((String) value);
            } catch (DateTimeException e) {
                return value;
            }
        };
    }
}
