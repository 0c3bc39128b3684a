package io.jetcdc.testkit.contract.fault;

import com.hazelcast.jet.core.AbstractProcessor;
import com.hazelcast.jet.core.ProcessorMetaSupplier;
import com.hazelcast.jet.pipeline.Pipeline;
import com.hazelcast.jet.pipeline.Sinks;
import com.hazelcast.jet.pipeline.Sources;
import io.jetcdc.testkit.contract.Handle;
import io.jetcdc.testkit.contract.TestJob;
import java.util.concurrent.atomic.AtomicLong;

/** Counts a job's checkpoints, and keeps them from completing on request, through a source that emits nothing. */
final class Checkpoints {

    private final AtomicLong committed = new AtomicLong();
    private volatile boolean held;

    void attachTo(Pipeline pipeline) {
        Handle<Checkpoints> handle = Handle.to(this);
        pipeline.readFrom(Sources.streamFromProcessor(
                        "checkpoints", ProcessorMetaSupplier.of(1, () -> new Latch(handle.get()))))
                .withoutTimestamps()
                .writeTo(Sinks.noop())
                .setLocalParallelism(1);
    }

    void hold() {
        held = true;
    }

    void release() {
        held = false;
    }

    /** Waits for a checkpoint that began after this call. */
    void awaitNext(TestJob job) {
        long target = committed.get() + 2;
        job.await("a checkpoint", () -> committed.get() >= target);
    }

    private static final class Latch extends AbstractProcessor {

        private final Checkpoints checkpoints;
        private boolean counting;

        Latch(Checkpoints checkpoints) {
            this.checkpoints = checkpoints;
        }

        @Override
        protected void init(Context context) {
            counting = context.globalProcessorIndex() == 0;
        }

        @Override
        public boolean complete() {
            return false;
        }

        @Override
        public boolean saveToSnapshot() {
            return !checkpoints.held;
        }

        @Override
        public boolean snapshotCommitFinish(boolean success) {
            if (success && counting) {
                checkpoints.committed.incrementAndGet();
            }
            return true;
        }
    }
}
