package io.jetcdc.internal.model.row;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetTime;

/**
 * The Java class of a column's values. A value which that class cannot hold (a zero date, an infinite timestamp, a
 * numeric NaN, 24:00:00) is the server's text, a {@code String}, whatever the column's type.
 *
 * <p>Stored formats use the ordinal: add constants at the end.
 */
public enum ValueType {
    /** {@code Boolean}. */
    BOOLEAN,
    /** {@code Integer}, for narrower integers too. */
    INT,
    /** {@code Long}. */
    LONG,
    /** {@code BigInteger}. */
    BIG_INTEGER,
    /** {@code BigDecimal}. */
    DECIMAL,
    /** {@code Float}. */
    FLOAT,
    /** {@code Double}. */
    DOUBLE,
    /** {@code String}; also the server's text for a type with no better mapping. */
    STRING,
    /** A {@code String} that holds a JSON document. */
    JSON,
    /** {@code byte[]}. */
    BYTES,
    /** {@code UUID}. */
    UUID,
    /** {@code LocalDate}. */
    DATE,
    /** {@code LocalTime}. */
    TIME,
    /** {@code OffsetTime}. */
    OFFSET_TIME,
    /** {@code Duration}, for MySQL's TIME, which has a sign and hours above 24. */
    DURATION,
    /** {@code LocalDateTime}. */
    DATE_TIME,
    /** {@code Instant}. */
    INSTANT;

    public Class<?> javaClass() {
        return switch (this) {
            case BOOLEAN -> Boolean.class;
            case INT -> Integer.class;
            case LONG -> Long.class;
            case BIG_INTEGER -> BigInteger.class;
            case DECIMAL -> BigDecimal.class;
            case FLOAT -> Float.class;
            case DOUBLE -> Double.class;
            case STRING, JSON -> String.class;
            case BYTES -> byte[].class;
            case UUID -> java.util.UUID.class;
            case DATE -> LocalDate.class;
            case TIME -> LocalTime.class;
            case OFFSET_TIME -> OffsetTime.class;
            case DURATION -> Duration.class;
            case DATE_TIME -> LocalDateTime.class;
            case INSTANT -> Instant.class;
        };
    }
}
