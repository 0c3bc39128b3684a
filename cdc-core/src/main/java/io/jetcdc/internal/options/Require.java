package io.jetcdc.internal.options;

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
}
