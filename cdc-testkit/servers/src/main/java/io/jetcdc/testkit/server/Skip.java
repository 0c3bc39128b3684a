package io.jetcdc.testkit.server;

import org.opentest4j.TestAbortedException;

/** Skips a test that lacks a server or a file, or fails it when {@code -Djetcdc.strict=true}. */
public final class Skip {

    private Skip() {}

    /** Returns the exception to throw. */
    public static RuntimeException because(String reason) {
        return Boolean.getBoolean("jetcdc.strict")
                ? new IllegalStateException(reason + " (jetcdc.strict forbids skipping)")
                : new TestAbortedException(reason);
    }

    public static void unless(boolean condition, String reason) {
        if (!condition) {
            throw because(reason);
        }
    }
}
