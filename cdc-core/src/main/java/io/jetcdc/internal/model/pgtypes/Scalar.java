package io.jetcdc.internal.model.pgtypes;

import io.jetcdc.internal.model.row.ValueType;
import java.nio.charset.StandardCharsets;

/** The forms of text that are parsed. */
enum Scalar {
    BOOLEAN(ValueType.BOOLEAN),
    INT(ValueType.INT),
    LONG(ValueType.LONG),
    NUMERIC(ValueType.DECIMAL),
    MONEY(ValueType.DECIMAL),
    FLOAT(ValueType.FLOAT),
    DOUBLE(ValueType.DOUBLE),
    TEXT(ValueType.STRING),
    JSON(ValueType.JSON),
    BYTEA(ValueType.BYTES),
    UUID(ValueType.UUID),
    DATE(ValueType.DATE),
    TIME(ValueType.TIME),
    TIMETZ(ValueType.OFFSET_TIME),
    TIMESTAMP(ValueType.DATE_TIME),
    TIMESTAMPTZ(ValueType.INSTANT);

    final ValueType valueType;

    Scalar(ValueType valueType) {
        this.valueType = valueType;
    }

    // A switch, where a method for each constant would make the call in a row's loop megamorphic.
    Object parse(byte[] bytes, int from, int to) {
        return switch (this) {
            case TEXT, JSON -> text(bytes, from, to);
            case BOOLEAN -> PgNumbers.bool(bytes, from, to);
            case INT -> Integer.valueOf(Math.toIntExact(PgNumbers.whole(bytes, from, to)));
            case LONG -> Long.valueOf(PgNumbers.whole(bytes, from, to));
            case NUMERIC -> PgNumbers.numeric(bytes, from, to);
            case MONEY -> PgNumbers.money(bytes, from, to);
            case FLOAT -> Float.valueOf(PgNumbers.float4(bytes, from, to));
            case DOUBLE -> Double.valueOf(PgNumbers.float8(bytes, from, to));
            case BYTEA -> Hex.bytea(bytes, from, to);
            case UUID -> Hex.uuid(bytes, from, to);
            case DATE -> PgTimes.date(bytes, from, to);
            case TIME -> PgTimes.time(bytes, from, to);
            case TIMETZ -> PgTimes.timeWithZone(bytes, from, to);
            case TIMESTAMP -> PgTimes.timestamp(bytes, from, to);
            case TIMESTAMPTZ -> PgTimes.instant(bytes, from, to);
        };
    }

    static String text(byte[] bytes, int from, int to) {
        return new String(bytes, from, to - from, StandardCharsets.UTF_8);
    }

    static void require(boolean wellFormed) {
        if (!wellFormed) {
            throw new IllegalArgumentException("unexpected text");
        }
    }
}
