package io.jetcdc.internal.spi.options;

import org.jspecify.annotations.Nullable;

/** Checks of a setter's argument. Each returns the value, or throws {@link IllegalArgumentException}. */
public final class Require {

    private Require() {}

    public static String text(String setting, @Nullable String value) {
        if (value == null || value.isBlank()) {
            throw new IllegalArgumentException(setting + " must not be empty");
        }
        return value;
    }

    public static long range(String setting, long value, long min, long max) {
        if (value < min || value > max) {
            throw new IllegalArgumentException(setting + " must be from " + min + " to " + max + ", not " + value);
        }
        return value;
    }

    /** Checks the name of a sink, a change log or a cache, which becomes part of other names. */
    public static String name(String name) {
        if (!name.matches("[A-Za-z0-9][A-Za-z0-9_-]{0,49}")) {
            throw new IllegalArgumentException("'" + name + "' is no valid name: use 1 to 50 letters, digits,"
                    + " '-' and '_', starting with a letter or a digit");
        }
        return name;
    }
}
