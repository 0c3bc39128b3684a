package io.jetcdc.testkit.yugabyte;

/**
 * A column of a simulated table. Its values are {@code Boolean}, {@code Integer}, {@code Long}, {@code Float} or
 * {@code Double}; anything else is sent as its {@code toString()}, which must be PostgreSQL's text.
 *
 * @param collated whether it is a text key of a collation other than C
 */
public record Attribute(String name, int oid, boolean key, boolean collated) {
    /** What an extension's type, or an array of an enum, has for an OID. */
    public static final int NO_OID = 0;

    /** A type that the server cannot convert. */
    public static final int JSONPATH = 4072;

    public static final int BIGINT = 20;
    public static final int SMALLINT = 21;
    public static final int INTEGER = 23;
    public static final int TEXT = 25;
    public static final int UUID = 2950;

    public static Attribute key(String name, int oid) {
        return new Attribute(name, oid, true, false);
    }

    public static Attribute collatedKey(String name) {
        return new Attribute(name, TEXT, true, true);
    }

    public static Attribute value(String name, int oid) {
        return new Attribute(name, oid, false, false);
    }
}
