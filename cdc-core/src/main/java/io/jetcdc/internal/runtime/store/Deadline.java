package io.jetcdc.internal.runtime.store;

import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** One time limit for several steps. */
public final class Deadline {
    private final long start = System.nanoTime();
    private final long nanos;

    /** Takes a timeout of any length; one of centuries counts as the longest that can be measured. */
    public Deadline(Duration timeout) {
        if (timeout.isNegative()) {
            throw new IllegalArgumentException("The timeout " + timeout + " is negative");
        }
        nanos = TimeUnit.NANOSECONDS.convert(timeout);
    }

    public Duration left() {
        return Duration.ofNanos(Math.max(0, nanos - (System.nanoTime() - start)));
    }
}
