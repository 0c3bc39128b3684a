package io.jetcdc.internal.runtime.hazelcast;

import java.lang.reflect.Field;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * Takes the place of a job's queue of checkpoints to come, which Jet uses under the job's lock. Jet sets a new timer
 * after every checkpoint, so for each extra one a timer is let run out unheard.
 */
final class CheckpointQueue extends ArrayDeque<Object> {
    private static final long serialVersionUID = 1L;

    @SuppressWarnings("ThreadLocalUsage") // One for each job.
    final transient ThreadLocal<Boolean> byUs = ThreadLocal.withInitial(() -> false);

    private final transient Field terminal;
    private final transient Field future;
    private transient volatile @Nullable Thread lastTaker;
    private int spareTimers;
    private boolean closed;

    CheckpointQueue(Queue<?> waiting, Field terminal, Field future) {
        this.terminal = terminal;
        this.future = future;
        waiting.forEach(this::addLast);
    }

    @Override
    public boolean add(Object request) {
        if (byUs.get()) {
            if (stream().anyMatch(this::isRegular)) {
                return false;
            }
            spareTimers++;
        } else if (spareTimers > 0 && isRegular(request)) {
            spareTimers--;
            return false;
        }
        return super.add(request);
    }

    @Override
    public @Nullable Object poll() {
        if (closed || isEmpty()) {
            return null;
        }
        lastTaker = Thread.currentThread();
        return super.poll();
    }

    /** Ends an execution, whose timers no longer count. */
    @Override
    public void clear() {
        spareTimers = 0;
        closed = false;
        super.clear();
    }

    /** Gives out no more until the execution has ended. */
    void close() {
        closed = true;
    }

    /** Tells whether Jet is between taking a request and telling the members, which none of its fields shows. */
    boolean isBeginningOne() {
        Thread taker = lastTaker;
        return taker != null
                && Arrays.stream(taker.getStackTrace())
                        .anyMatch(frame -> frame.getMethodName().contains("tryBeginSnapshot"));
    }

    /** An export has a future, and the last checkpoint before a restart is terminal. */
    private boolean isRegular(Object request) {
        try {
            return !terminal.getBoolean(request) && future.get(request) == null;
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }
}
