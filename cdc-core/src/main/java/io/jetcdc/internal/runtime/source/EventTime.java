package io.jetcdc.internal.runtime.source;

import com.hazelcast.jet.Traverser;
import com.hazelcast.jet.core.EventTimeMapper;
import com.hazelcast.jet.core.EventTimePolicy;
import com.hazelcast.jet.core.Watermark;
import java.util.Queue;

/**
 * Adds timestamps and watermarks to items. With native timestamps the watermark follows what the capture promises, not
 * the items: so it advances on an idle database, and waits for the slowest tablet.
 */
final class EventTime {
    private static final Object TICK = new Object();

    private final EventTimePolicy<Object> policy;
    private final EventTimeMapper<Object> mapper;
    private final boolean nativeTime;
    private final boolean unwatched;
    private final Queue<Object> out;

    EventTime(EventTimePolicy<Object> policy, Queue<Object> out) {
        this.policy = policy;
        this.mapper = new EventTimeMapper<>(policy);
        this.nativeTime = policy.timestampFn() == null;
        this.unwatched = policy.watermarkThrottlingFrameSize() == 0 && policy.idleTimeoutMillis() == 0;
        this.out = out;
        mapper.addPartitions(1);
    }

    void item(Object item, long timestamp) {
        wake();
        if (nativeTime) {
            out.add(policy.wrapFn().apply(item, timestamp));
        } else if (unwatched) {
            // No stage wants watermarks, and the mapper would read the clock for each item.
            out.add(policy.wrapFn().apply(item, policy.timestampFn().applyAsLong(item)));
        } else {
            drain(mapper.flatMapEvent(item, 0, timestamp));
        }
    }

    void watermark(long timestamp) {
        if (nativeTime) {
            wake();
            drain(mapper.flatMapEvent(TICK, 0, timestamp).filter(Watermark.class::isInstance));
        }
    }

    void idle() {
        if (mapper.partitionCount() == 1) {
            drain(mapper.removePartition(0));
        }
    }

    /** Lets a policy that follows the clock advance while there are no items. */
    void tick() {
        if (!nativeTime) {
            drain(mapper.flatMapIdle());
        }
    }

    private void wake() {
        if (mapper.partitionCount() == 0) {
            mapper.addPartitions(1);
        }
    }

    private void drain(Traverser<Object> items) {
        for (Object item = items.next(); item != null; item = items.next()) {
            out.add(item);
        }
    }
}
