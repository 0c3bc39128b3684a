package io.jetcdc.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.jet.Job;
import com.hazelcast.jet.config.JobConfig;
import com.hazelcast.jet.config.ProcessingGuarantee;
import com.hazelcast.jet.impl.JetServiceBackend;
import com.hazelcast.jet.impl.JobExecutionRecord;
import com.hazelcast.jet.impl.MasterContext;
import com.hazelcast.jet.impl.util.Util;
import com.hazelcast.jet.pipeline.Pipeline;
import com.hazelcast.jet.pipeline.Sinks;
import com.hazelcast.partition.Partition;
import com.hazelcast.spi.impl.PartitionSpecificRunnable;
import io.jetcdc.CdcControl;
import io.jetcdc.testkit.contract.Wait;
import io.jetcdc.testkit.server.TestCluster;
import java.lang.reflect.Method;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.logging.Level;
import org.assertj.core.util.introspection.FieldSupport;
import org.junit.jupiter.api.Test;
import org.junit.platform.commons.support.ReflectionSupport;

/** A member dies while the coordinator waits for it to back up the first write of a checkpoint. */
class InterruptedCheckpointTest {
    private static final FieldSupport FIELDS = FieldSupport.extraction();

    @Test
    void itsLateFailureLeavesTheCheckpointsOfTheNextExecutionAlone() throws Exception {
        try (Bench bench = new Bench(Flavor.MYSQL).withTable();
                TestCluster cluster = TestCluster.start(2)) {
            HazelcastInstance coordinator = cluster.member();
            HazelcastInstance backup = cluster.members().get(1);
            List<String> warnings = new CopyOnWriteArrayList<>();
            coordinator
                    .getLoggingService()
                    .addLogListener(
                            Level.WARNING,
                            event -> warnings.add(
                                    String.valueOf(event.getLogRecord().getMessage())));
            Job job = jobWithItsRecordOn(coordinator, bench);
            CdcControl.of(coordinator, job).awaitCaughtUp(Wait.PATIENCE);
            MasterContext master = masterOf(coordinator, job);
            JobExecutionRecord record = master.jobExecutionRecord();
            Wait.until(
                    "no checkpoint",
                    () -> !FIELDS.fieldValue("snapshotContext.snapshotInProgress", Boolean.class, master));

            Semaphore frozen = freeze(backup, partitionOf(coordinator, job).getPartitionId());
            takeCheckpointsUntil("one to begin", master, () -> record.ongoingSnapshotId() > record.snapshotId());
            cluster.kill(backup);
            frozen.release();
            takeCheckpointsUntil(
                    "its failure", master, () -> warnings.stream().anyMatch(text -> text.contains("Failed to start")));
            long reached = record.snapshotId();
            takeCheckpointsUntil("more of them", master, () -> record.snapshotId() >= reached + 3);

            assertThat(warnings)
                    .as("a number was given to two checkpoints")
                    .noneMatch(text -> text.contains("snapshotId"));
        }
    }

    private static Job jobWithItsRecordOn(HazelcastInstance member, Bench bench) {
        while (true) {
            Pipeline pipeline = Pipeline.create();
            pipeline.readFrom(bench.source().build()).withoutTimestamps().writeTo(Sinks.noop());
            Job job = member.getJet()
                    .newJob(
                            pipeline,
                            new JobConfig()
                                    .setProcessingGuarantee(ProcessingGuarantee.EXACTLY_ONCE)
                                    .setSnapshotIntervalMillis(TimeUnit.HOURS.toMillis(1)));
            if (partitionOf(member, job).getOwner().localMember()) {
                return job;
            }
            job.cancel();
        }
    }

    private static Partition partitionOf(HazelcastInstance member, Job job) {
        return member.getPartitionService().getPartition(job.getId());
    }

    private static MasterContext masterOf(HazelcastInstance coordinator, Job job) {
        JetServiceBackend jet = Util.getNodeEngine(coordinator).getService(JetServiceBackend.SERVICE_NAME);
        return jet.getJobCoordinationService().getMasterContext(job.getId());
    }

    /** Plays Jet's timer. */
    private static void takeCheckpointsUntil(String what, MasterContext master, BooleanSupplier condition) {
        Object checkpoints = FIELDS.fieldValue("snapshotContext", Object.class, master);
        Method start = ReflectionSupport.findMethod(checkpoints.getClass(), "startScheduledSnapshot", long.class)
                .orElseThrow();
        Wait.until(what, () -> {
            ReflectionSupport.invokeMethod(start, checkpoints, FIELDS.fieldValue("executionId", Long.class, master));
            return condition.getAsBoolean();
        });
    }

    /** Occupies a partition's thread until the result is released. */
    private static Semaphore freeze(HazelcastInstance member, int partition) {
        Semaphore frozen = new Semaphore(0);
        Util.getNodeEngine(member).getOperationService().execute(new PartitionSpecificRunnable() {
            @Override
            public int getPartitionId() {
                return partition;
            }

            @Override
            public void run() {
                try {
                    frozen.acquire();
                } catch (InterruptedException e) {
                    Thread.currentThread().interrupt();
                }
            }
        });
        return frozen;
    }
}
