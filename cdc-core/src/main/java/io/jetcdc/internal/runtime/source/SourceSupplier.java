package io.jetcdc.internal.runtime.source;

import com.hazelcast.cluster.Address;
import com.hazelcast.jet.config.ProcessingGuarantee;
import com.hazelcast.jet.core.EventTimePolicy;
import com.hazelcast.jet.core.ProcessorMetaSupplier;
import com.hazelcast.jet.core.ProcessorSupplier;
import io.jetcdc.CdcException;
import io.jetcdc.StartMode;
import io.jetcdc.internal.runtime.hazelcast.ClassLoaderKeeper;
import io.jetcdc.internal.runtime.hazelcast.JetCheckpoints;
import io.jetcdc.internal.runtime.store.CheckpointRequests;
import io.jetcdc.internal.runtime.store.JobStore;
import io.jetcdc.internal.runtime.store.KeptPositions;
import io.jetcdc.internal.runtime.store.SourceListing;
import io.jetcdc.internal.runtime.store.StatusStore;
import io.jetcdc.internal.spi.Capability;
import io.jetcdc.internal.spi.Capture;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Makes a source's processors, and announces the source before its job runs. */
public final class SourceSupplier implements ProcessorMetaSupplier {
    private static final long serialVersionUID = 1L;

    private final ProcessorMetaSupplier processors;
    private final Capture<?> capture;
    private transient @Nullable Runnable unlisten;
    private transient @Nullable JetCheckpoints checkpoints;

    public <T> SourceSupplier(
            String name, Capture<T> capture, @Nullable ExternalState external, EventTimePolicy<Object> policy) {
        ProcessorSupplier supplier = ProcessorSupplier.of(() -> new SourceProcessor<>(name, capture, external, policy));
        this.processors = capture.has(Capability.SINGLE_PROCESSOR)
                ? ProcessorMetaSupplier.forceTotalParallelismOne(supplier)
                : ProcessorMetaSupplier.of(capture.localParallelism(), supplier);
        this.capture = capture;
    }

    @Override
    public int preferredLocalParallelism() {
        return processors.preferredLocalParallelism();
    }

    @Override
    public void init(Context context) throws Exception {
        processors.init(context);
        JobStore notes = new JobStore(context.hazelcastInstance(), context.jobId());
        notes.removeAtEnd();
        try {
            register(context, notes);
        } catch (CdcException e) {
            throw notes.failed(e);
        }
        // This runs on the job's coordinator.
        checkpoints = context.processingGuarantee() == ProcessingGuarantee.NONE ? null : JetCheckpoints.of(context);
        if (checkpoints != null && capture.has(Capability.COMMANDS)) {
            unlisten = new CheckpointRequests(notes).listen(checkpoints::take);
        }
    }

    @Override
    public void close(@Nullable Throwable error) throws InterruptedException {
        if (checkpoints != null) {
            checkpoints.end();
        }
        if (unlisten != null) {
            unlisten.run();
        }
    }

    private void register(Context context, JobStore notes) throws InterruptedException {
        notes.forgetFailure();
        String source = context.vertexName();
        new StatusStore(notes, source).restarting();
        StartMode mode = capture.keepsPosition();
        boolean resumes = mode == StartMode.RESUME || mode == StartMode.RESUME_OR_SNAPSHOT;
        boolean saves = context.processingGuarantee() != ProcessingGuarantee.NONE;
        if (resumes && !saves) {
            throw new CdcException(
                    CdcException.Kind.SET_UP,
                    "Source '" + source + "' has " + mode
                            + ", and only a job that takes checkpoints commits a position.",
                    "submit it with JobConfig.setProcessingGuarantee(EXACTLY_ONCE).");
        }
        SourceListing earlier = notes.sources().get(source);
        boolean keeps = mode != null && saves && claim(context, notes.jobId(), resumes);
        String predecessor = earlier != null ? earlier.predecessor() : resumes ? predecessor(context, mode) : "";
        notes.register(
                source,
                new SourceListing(
                        capture.has(Capability.COMMANDS),
                        keeps,
                        predecessor,
                        capture.has(Capability.UNNAMED_OBJECTS),
                        capture.product(),
                        capture.address()));
    }

    /** Tells whether this job holds the source's name. Only one that resumes depends on that. */
    private static boolean claim(Context context, String jobId, boolean resumes) throws InterruptedException {
        KeptPositions positions = new KeptPositions(context.hazelcastInstance(), context.vertexName());
        KeptPositions.Holder holder = positions.claim(new KeptPositions.Holder(jobId, resumes));
        if (holder == null) {
            return true;
        }
        String clash = "The job " + holder.jobId() + " has a source named '" + context.vertexName()
                + "' too, and a name has one position.";
        if (resumes || holder.resumes()) {
            throw new CdcException(
                    CdcException.Kind.SET_UP, clash, "cancel that job first, or give this source another name.");
        }
        context.logger().warning(clash + " This job's is not kept for a later one.");
        return false;
    }

    private static String predecessor(Context context, @Nullable StartMode mode) {
        KeptPositions.Kept kept = new KeptPositions(context.hazelcastInstance(), context.vertexName()).load();
        if (kept == null && mode == StartMode.RESUME && context.jobConfig().getInitialSnapshotName() == null) {
            throw new CdcException(
                    CdcException.Kind.POSITION,
                    "This cluster has no position of a source named '" + context.vertexName() + "' to go on from.",
                    "give the source the name that it had, or use StartMode.RESUME_OR_SNAPSHOT.");
        }
        return kept == null ? "" : kept.jobId();
    }

    @Override
    public Function<? super Address, ? extends ProcessorSupplier> get(List<Address> addresses) {
        return processors.get(addresses).andThen(ClassLoaderKeeper::new);
    }
}
