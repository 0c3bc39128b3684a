package io.jetcdc.internal.runtime.hazelcast;

import com.hazelcast.cluster.Cluster;
import com.hazelcast.cluster.Member;
import com.hazelcast.cluster.MembershipAdapter;
import com.hazelcast.cluster.MembershipEvent;
import com.hazelcast.jet.config.JobConfig;
import com.hazelcast.jet.core.Processor;
import com.hazelcast.jet.core.ProcessorSupplier;
import com.hazelcast.jet.impl.JetServiceBackend;
import com.hazelcast.jet.impl.JobClassLoaderService;
import com.hazelcast.jet.impl.JobClassLoaderService.JobPhase;
import com.hazelcast.jet.impl.util.Util;
import com.hazelcast.spi.impl.NodeEngine;
import java.util.Collection;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a job's class loader on a member while the coordinator changes. The new one does not wait for the old
 * execution, whose end can take the loader from the execution that is starting, and the job would fail.
 */
public final class ClassLoaderKeeper implements ProcessorSupplier {
    private static final long serialVersionUID = 1L;
    private static final long KEPT_MINUTES = 5;

    private final ProcessorSupplier processors;
    private transient @Nullable Runnable unlisten;

    public ClassLoaderKeeper(ProcessorSupplier processors) {
        this.processors = processors;
    }

    @Override
    public void init(Context context) throws Exception {
        processors.init(context);
        if (context.isLightJob()) {
            return;
        }
        Cluster cluster = context.hazelcastInstance().getCluster();
        Member coordinator = cluster.getMembers().iterator().next();
        UUID listener = cluster.addMembershipListener(new MembershipAdapter() {
            @Override
            public void memberRemoved(MembershipEvent event) {
                if (event.getMember().equals(coordinator)) {
                    keep(Util.getNodeEngine(context.hazelcastInstance()), context.jobId(), context.jobConfig());
                }
            }
        });
        unlisten = () -> cluster.removeMembershipListener(listener);
    }

    @Override
    public Collection<? extends Processor> get(int count) {
        return processors.get(count);
    }

    @Override
    public void close(@Nullable Throwable error) throws Exception {
        processors.close(error);
        if (unlisten != null) {
            unlisten.run();
        }
    }

    /** Jet keeps a loader while a member coordinates or executes the job, so the member poses as its coordinator. */
    private static void keep(NodeEngine member, long job, JobConfig config) {
        JetServiceBackend jet = member.getService(JetServiceBackend.SERVICE_NAME);
        JobClassLoaderService loaders = jet.getJobClassLoaderService();
        loaders.getOrCreateClassLoader(config, job, JobPhase.COORDINATOR);
        Runnable release = () -> {
            if (jet.getJobCoordinationService().getMasterContext(job) == null && loaders.getClassLoader(job) != null) {
                if (jet.getJobExecutionService().getExecutionContexts().stream().anyMatch(run -> run.jobId() == job)) {
                    loaders.getOrCreateClassLoader(config, job, JobPhase.EXECUTION);
                }
                loaders.tryRemoveClassloadersForJob(job, JobPhase.COORDINATOR);
            }
        };
        var unused = member.getExecutionService().schedule(release, KEPT_MINUTES, TimeUnit.MINUTES);
    }
}
