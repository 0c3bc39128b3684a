package io.jetcdc.internal.runtime.store;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Wakes the threads that wait for a condition whenever it may have changed. */
public final class Signal {
    /** An event can be lost with a member, so the condition is also tested this often. */
    private static final long BACKSTOP_MILLIS = 200;

    private long rings;

    public synchronized void ring() {
        rings++;
        notifyAll();
    }

    /** Returns the condition's value; if that is null, only after the next ring or a short while. */
    public <T> @Nullable T test(Supplier<@Nullable T> condition) throws InterruptedException {
        long before = rings();
        T value = condition.get();
        synchronized (this) {
            if (value == null && rings == before) {
                wait(BACKSTOP_MILLIS);
            }
        }
        return value;
    }

    private synchronized long rings() {
        return rings;
    }
}
