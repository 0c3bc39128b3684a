package io.jetcdc.internal.spi;

/**
 * How a server tells whether two texts are equal.
 *
 * @param name one of the server's, which only {@link Database#weights} can apply, or that of a constant here
 */
public record Collation(String name) {
    /** Character by character. */
    public static final Collation EXACT = new Collation("exact");

    /** The same, but for trailing spaces. */
    public static final Collation PADDED = new Collation("blank-padded");
}
