package io.jetcdc.internal.runtime.hazelcast;

import com.hazelcast.jet.core.ProcessorMetaSupplier;
import com.hazelcast.jet.impl.JetServiceBackend;
import com.hazelcast.jet.impl.MasterContext;
import com.hazelcast.jet.impl.util.Util;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.locks.Lock;

/**
 * Has a job take a checkpoint now, for which Jet has no call. It does what Jet's own timer does, on the job's
 * coordinator. Jet sets a new timer after every checkpoint, so for each extra one a timer is let run out unheard.
 */
public final class CheckpointTrigger {
    private final ProcessorMetaSupplier.Context context;
    private volatile boolean broken;

    public CheckpointTrigger(ProcessorMetaSupplier.Context context) {
        this.context = context;
    }

    /** Starts one, or has one follow that under way. Does nothing unless the job is running. */
    public void pull() {
        JetServiceBackend jet =
                Util.getNodeEngine(context.hazelcastInstance()).getService(JetServiceBackend.SERVICE_NAME);
        MasterContext master = jet.getJobCoordinationService().getMasterContext(context.jobId());
        if (master == null || broken) {
            return;
        }
        try {
            Object checkpoints = field(master, "snapshotContext").get(master);
            Method start = checkpoints.getClass().getDeclaredMethod("startScheduledSnapshot", long.class);
            start.setAccessible(true);
            Requests requests =
                    requestsOf(checkpoints, (Lock) field(master, "lock").get(master));
            requests.byUs.set(true);
            try {
                start.invoke(checkpoints, context.executionId());
            } finally {
                requests.byUs.remove();
            }
        } catch (ReflectiveOperationException | ClassCastException e) {
            broken = true;
            context.logger()
                    .warning(
                            "This version of Hazelcast takes no checkpoint on demand, so waits last until the next one",
                            e);
        }
    }

    private static Requests requestsOf(Object checkpoints, Lock lock) throws ReflectiveOperationException {
        Field queue = field(checkpoints, "snapshotQueue");
        lock.lock();
        try {
            if (!(queue.get(checkpoints) instanceof Requests)) {
                Class<?> request = Class.forName(
                        checkpoints.getClass().getName() + "$SnapshotRequest",
                        false,
                        checkpoints.getClass().getClassLoader());
                queue.set(
                        checkpoints,
                        new Requests(
                                (Queue<?>) queue.get(checkpoints),
                                accessible(request, "isTerminal"),
                                accessible(request, "future")));
            }
            return (Requests) queue.get(checkpoints);
        } finally {
            lock.unlock();
        }
    }

    private static Field field(Object owner, String name) throws NoSuchFieldException {
        return accessible(owner.getClass(), name);
    }

    private static Field accessible(Class<?> type, String name) throws NoSuchFieldException {
        Field field = type.getDeclaredField(name);
        field.setAccessible(true);
        return field;
    }

    /** Takes the place of the job's queue of checkpoints to come. Jet uses it under the job's lock. */
    private static final class Requests extends ArrayDeque<Object> {
        private static final long serialVersionUID = 1L;

        @SuppressWarnings("ThreadLocalUsage") // One for each job.
        final transient ThreadLocal<Boolean> byUs = ThreadLocal.withInitial(() -> false);

        private final transient Field terminal;
        private final transient Field future;
        private int spareTimers;

        Requests(Queue<?> waiting, Field terminal, Field future) {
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

        /** Ends an execution, whose timers no longer count. */
        @Override
        public void clear() {
            spareTimers = 0;
            super.clear();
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
}
