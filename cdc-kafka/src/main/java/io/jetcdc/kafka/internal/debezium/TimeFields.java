package io.jetcdc.kafka.internal.debezium;

import io.jetcdc.internal.model.row.Column;
import io.jetcdc.internal.model.row.ValueType;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Debezium's dates and times. A value that is text is one that Java's types cannot hold. */
final class TimeFields {
    static final String TIME = "io.debezium.time.";
    // What Debezium writes for PostgreSQL's infinities.
    static final long INFINITY = Long.MAX_VALUE;
    static final long MINUS_INFINITY = Long.MIN_VALUE;
    static final int INFINITE_DAY = 2_146_033_979;
    static final int MINUS_INFINITE_DAY = -2_147_472_691;

    private static final int AS_NEEDED = -1;
    private static final int MILLI_DIGITS = 3;
    private static final int MICRO_DIGITS = 6;

    private TimeFields() {}

    static boolean isTime(Column column) {
        return column.type().compareTo(ValueType.DATE) >= 0;
    }

    /** On MySQL a date that the calendar lacks is null, as it is for Debezium. */
    static FieldType of(Column column, boolean mySql) {
        int digits = column.scale() < 0 ? MICRO_DIGITS : column.scale();
        boolean millis = digits <= MILLI_DIGITS;
        FieldType type = switch (column.type()) {
            case DATE ->
                field(
                        "int32",
                        "Date",
                        value -> value instanceof String text
                                ? infinite(text, INFINITE_DAY, MINUS_INFINITE_DAY)
                                : Math.toIntExact(((LocalDate) value).toEpochDay()));
            case TIME ->
                millis
                        ? field("int32", "Time", value -> (int) (microsOfDay(value) / 1000))
                        : field("int64", "MicroTime", TimeFields::microsOfDay);
            case DURATION -> field("int64", "MicroTime", value -> ((Duration) value).toNanos() / 1000);
            case OFFSET_TIME ->
                field(
                        "string",
                        "ZonedTime",
                        value -> (value instanceof String text
                                        ? OffsetTime.of(
                                                LocalTime.MIDNIGHT, ZoneOffset.of(text.substring("24:00:00".length())))
                                        : (OffsetTime) value)
                                .withOffsetSameInstant(ZoneOffset.UTC)
                                .format(DateTimeFormatter.ISO_OFFSET_TIME));
            case DATE_TIME ->
                field(
                        "int64",
                        millis ? "Timestamp" : "MicroTimestamp",
                        value -> value instanceof String text
                                ? infinite(text, INFINITY, MINUS_INFINITY)
                                : since1970((LocalDateTime) value, millis ? 1_000 : 1_000_000));
            default -> zoned(mySql ? AS_NEEDED : digits);
        };
        return mySql
                ? new FieldType(
                        type.schema(),
                        value -> value instanceof String ? null : type.convert().apply(value))
                : type;
    }

    private static FieldType zoned(int digits) {
        DateTimeFormatter format =
                new DateTimeFormatterBuilder().appendInstant(digits).toFormatter(Locale.ROOT);
        return field(
                "string", "ZonedTimestamp", value -> value instanceof String ? value : format.format((Instant) value));
    }

    private static FieldType field(String type, String name, Function<Object, @Nullable Object> convert) {
        return new FieldType(FieldType.logical(type, TIME + name), convert);
    }

    private static <T> T infinite(String text, T positive, T negative) {
        return text.startsWith("-") ? negative : positive;
    }

    private static long microsOfDay(Object value) {
        return value instanceof String ? TimeUnit.DAYS.toMicros(1) : ((LocalTime) value).toNanoOfDay() / 1000;
    }

    private static long since1970(LocalDateTime time, long perSecond) {
        return Math.addExact(
                Math.multiplyExact(time.toEpochSecond(ZoneOffset.UTC), perSecond),
                time.getNano() / (1_000_000_000 / perSecond));
    }
}
