package io.jetcdc.internal.runtime.hazelcast;

import com.hazelcast.jet.core.ProcessorMetaSupplier;
import com.hazelcast.jet.impl.JetServiceBackend;
import com.hazelcast.jet.impl.MasterContext;
import com.hazelcast.jet.impl.util.Util;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.locks.Lock;
import org.jspecify.annotations.Nullable;

/** The checkpoints of one execution, on the job's coordinator. Jet has no calls for what this does. */
public final class JetCheckpoints {
    private static final Duration LONGEST_BEGINNING = Duration.ofMinutes(1);

    private final Object checkpoints;
    private final Method start;
    private final CheckpointQueue queue;
    private final Lock lock;
    private final long executionId;

    private JetCheckpoints(MasterContext master, long executionId) throws ReflectiveOperationException {
        this.executionId = executionId;
        this.checkpoints = field(master.getClass(), "snapshotContext").get(master);
        this.lock = (Lock) field(master.getClass(), "lock").get(master);
        this.start = checkpoints.getClass().getDeclaredMethod("startScheduledSnapshot", long.class);
        start.setAccessible(true);
        this.queue = replaceQueue(checkpoints, lock);
    }

    /** Returns null where Jet's internals are not as expected. */
    public static @Nullable JetCheckpoints of(ProcessorMetaSupplier.Context context) {
        JetServiceBackend jet =
                Util.getNodeEngine(context.hazelcastInstance()).getService(JetServiceBackend.SERVICE_NAME);
        MasterContext master = jet.getJobCoordinationService().getMasterContext(context.jobId());
        try {
            return master == null ? null : new JetCheckpoints(master, context.executionId());
        } catch (ReflectiveOperationException | ClassCastException e) {
            context.logger()
                    .warning(
                            "This version of Hazelcast takes no checkpoint on demand, so waits last until the next one",
                            e);
            return null;
        }
    }

    /** Starts one as Jet's timer does, or has one follow that under way. Does nothing unless the job is running. */
    public void take() {
        queue.byUs.set(true);
        try {
            start.invoke(checkpoints, executionId);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        } finally {
            queue.byUs.remove();
        }
    }

    /**
     * Lets no other begin, and waits for one that is beginning. That takes seconds if a member has just died, and Jet
     * would restart the job meanwhile. The late one would then empty the new execution's checkpoint, or give its number
     * out again.
     */
    public void end() throws InterruptedException {
        lock.lock();
        try {
            queue.close();
        } finally {
            lock.unlock();
        }
        long since = System.nanoTime();
        while (queue.isBeginningOne() && System.nanoTime() - since < LONGEST_BEGINNING.toNanos()) {
            Thread.sleep(50);
        }
    }

    private static CheckpointQueue replaceQueue(Object checkpoints, Lock lock) throws ReflectiveOperationException {
        Field queue = field(checkpoints.getClass(), "snapshotQueue");
        lock.lock();
        try {
            if (!(queue.get(checkpoints) instanceof CheckpointQueue)) {
                Class<?> request = Class.forName(
                        checkpoints.getClass().getName() + "$SnapshotRequest",
                        false,
                        checkpoints.getClass().getClassLoader());
                queue.set(
                        checkpoints,
                        new CheckpointQueue(
                                (Queue<?>) queue.get(checkpoints),
                                field(request, "isTerminal"),
                                field(request, "future")));
            }
            return (CheckpointQueue) queue.get(checkpoints);
        } finally {
            lock.unlock();
        }
    }

    private static Field field(Class<?> type, String name) throws NoSuchFieldException {
        Field field = type.getDeclaredField(name);
        field.setAccessible(true);
        return field;
    }
}
