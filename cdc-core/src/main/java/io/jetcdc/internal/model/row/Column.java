package io.jetcdc.internal.model.row;

/**
 * A captured column.
 *
 * @param array whether a value is a {@code List}, perhaps of lists, of values of {@code type} and nulls
 * @param sqlType the database's name for the type, for messages and schema changes
 * @param precision the digits of a decimal, or -1
 * @param scale the scale of a decimal whose precision is known, the fractional digits of a time, or else -1
 */
public record Column(String name, ValueType type, boolean array, String sqlType, int precision, int scale) {

    /** Returns a column that is no array and has neither precision nor scale. */
    public static Column of(String name, ValueType type, String sqlType) {
        return new Column(name, type, false, sqlType, -1, -1);
    }
}
