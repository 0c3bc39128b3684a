package io.jetcdc.internal.model.pgtypes;

import io.jetcdc.CdcException;
import io.jetcdc.internal.model.row.Column;
import io.jetcdc.internal.model.row.ValueType;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.DateTimeException;
import org.jspecify.annotations.Nullable;

/**
 * A PostgreSQL type with its modifier, and the parser of its text output. The text must be UTF-8 and written with
 * {@code DateStyle} ISO, {@code bytea_output} hex and {@code lc_monetary} C. Immutable.
 */
public final class PgType {
    private final String name;
    private final Scalar scalar;
    private final int precision;
    private final int scale;
    private final @Nullable PgType element;
    private final char delimiter;

    PgType(String name, Scalar scalar, int precision, int scale) {
        this(name, scalar, precision, scale, null, ',');
    }

    private PgType(String name, Scalar scalar, int precision, int scale, @Nullable PgType element, char delimiter) {
        this.name = name;
        this.scalar = scalar;
        this.precision = precision;
        this.scale = scale;
        this.element = element;
        this.delimiter = delimiter;
    }

    /** Returns a type whose values stay the server's text, such as an enum. */
    public static PgType text(String name) {
        return new PgType(name, Scalar.TEXT, -1, -1);
    }

    /** Returns the type of arrays of this type; the delimiter is a comma for all built-in types but {@code box}. */
    public PgType array(char delimiter) {
        return new PgType(name + "[]", scalar, precision, scale, this, delimiter);
    }

    /** Returns this type under another name, as for a domain. */
    public PgType named(String name) {
        return new PgType(name, scalar, precision, scale, element, delimiter);
    }

    /** Returns this type as it is where the currency has so many decimals. The text has two whatever the currency. */
    public PgType inCurrency(int decimals) {
        return isMoney()
                ? new PgType(
                        name,
                        scalar,
                        precision,
                        decimals,
                        element == null ? null : element.inCurrency(decimals),
                        delimiter)
                : this;
    }

    /** Tells whether the values or, for an array, its elements are {@code money}. */
    public boolean isMoney() {
        return scalar == Scalar.MONEY;
    }

    public String name() {
        return name;
    }

    /** Returns the type of the values or, for an array, of its elements. */
    public ValueType valueType() {
        return scalar.valueType;
    }

    public boolean isArray() {
        return element != null;
    }

    public Column column(String columnName) {
        return new Column(columnName, scalar.valueType, isArray(), name, precision, scale);
    }

    /** Returns the value of the text from {@code from} up to {@code to}, or throws {@link CdcException}. */
    public Object parse(byte[] bytes, int from, int to) {
        try {
            return parseUnchecked(bytes, from, to);
        } catch (IllegalArgumentException | ArithmeticException | DateTimeException e) {
            throw new CdcException("The server sent " + (to - from) + " bytes that are no value of type " + name, e);
        }
    }

    /** Returns the value of a text, or throws {@link CdcException}. */
    public Object parse(String text) {
        if (element == null && (scalar == Scalar.TEXT || scalar == Scalar.JSON)) {
            return text;
        }
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        return parse(bytes, 0, bytes.length);
    }

    Object parseUnchecked(byte[] bytes, int from, int to) {
        if (element == null) {
            return scalar == Scalar.MONEY && scale != PgNumbers.PRINTED_MONEY_SCALE
                    ? new BigDecimal(PgNumbers.money(bytes, from, to).unscaledValue(), scale)
                    : scalar.parse(bytes, from, to);
        }
        // A list cannot keep bounds other than the usual, as in [0:1]={7,8}, and they are part of the value.
        return from < to && bytes[from] == '['
                ? Scalar.text(bytes, from, to)
                : ArrayText.parse(bytes, from, to, element, delimiter);
    }

    @Override
    public String toString() {
        return name;
    }
}
