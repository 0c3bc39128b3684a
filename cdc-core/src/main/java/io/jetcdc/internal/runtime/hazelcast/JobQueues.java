package io.jetcdc.internal.runtime.hazelcast;

import com.hazelcast.jet.core.Processor;
import com.hazelcast.jet.impl.JetServiceBackend;
import com.hazelcast.jet.impl.execution.InboundEdgeStream;
import com.hazelcast.jet.impl.execution.ProcessorTasklet;
import com.hazelcast.jet.impl.execution.SenderTasklet;
import com.hazelcast.jet.impl.util.Util;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Bounds the bytes that wait in a job's queues on this member. Jet bounds their items alone, so that a thousand large
 * rows behind a slow stage would exhaust the heap.
 */
public final class JobQueues {
    private static final long MAX_BYTES = Runtime.getRuntime().maxMemory() / 32;

    /** About as many items as the queues of a short pipeline hold. */
    private static final int CAPACITY = 2_048;

    private static final int MIN_ITEMS = 2;

    private final Processor.Context context;
    private @Nullable List<InboundEdgeStream> queues;
    private long largestItem;
    private long itemsSinceLargest;

    public JobQueues(Processor.Context context) {
        this.context = context;
    }

    public void emitted(int items, long bytes) {
        itemsSinceLargest += items;
        if (items > 0 && (bytes / items >= largestItem || itemsSinceLargest > CAPACITY)) {
            largestItem = bytes / items;
            itemsSinceLargest = 0;
        }
    }

    public boolean areFull() {
        if (largestItem * CAPACITY <= MAX_BYTES) {
            return false;
        }
        if (queues == null) {
            queues = find();
        }
        return queues.stream().mapToLong(InboundEdgeStream::sizes).sum() > Math.max(MIN_ITEMS, MAX_BYTES / largestItem);
    }

    /** Jet's own metric of this stands still while a stage is stuck. */
    private List<InboundEdgeStream> find() {
        List<InboundEdgeStream> found = new ArrayList<>();
        try {
            JetServiceBackend jet =
                    Util.getNodeEngine(context.hazelcastInstance()).getService(JetServiceBackend.SERVICE_NAME);
            Object execution = jet.getJobExecutionService().getExecutionContext(context.executionId());
            for (Object tasklet : execution == null ? List.of() : (List<?>) field(execution, "tasklets")) {
                if (tasklet instanceof ProcessorTasklet) {
                    ((List<?>) field(tasklet, "instreams")).forEach(queue -> found.add((InboundEdgeStream) queue));
                } else if (tasklet instanceof SenderTasklet) {
                    found.add((InboundEdgeStream) field(tasklet, "inboundEdgeStream"));
                }
            }
        } catch (ReflectiveOperationException e) {
            context.logger()
                    .warning(
                            "This version of Hazelcast hides its queues, so large rows behind a slow sink can fill the heap",
                            e);
        }
        return found;
    }

    private static Object field(Object owner, String name) throws ReflectiveOperationException {
        Field field = owner.getClass().getDeclaredField(name);
        field.setAccessible(true);
        return field.get(owner);
    }
}
