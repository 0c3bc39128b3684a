package io.jetcdc.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.jet.core.Processor;
import com.hazelcast.jet.core.ProcessorMetaSupplier;
import com.hazelcast.jet.core.ProcessorSupplier;
import com.hazelcast.jet.core.processor.Processors;
import com.hazelcast.jet.impl.JetServiceBackend;
import com.hazelcast.jet.impl.util.Util;
import com.hazelcast.jet.pipeline.Pipeline;
import com.hazelcast.jet.pipeline.Sinks;
import io.jetcdc.CdcControl;
import io.jetcdc.testkit.contract.TestJob;
import io.jetcdc.testkit.contract.Wait;
import io.jetcdc.testkit.server.TestCluster;
import java.util.Collection;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.assertj.core.util.introspection.FieldSupport;
import org.junit.jupiter.api.Test;

/** On the youngest member, the dead coordinator's execution ends just while the next one's plan is being read. */
class LostCoordinatorTest {
    private static final CompletableFuture<Void> NEXT_PLAN = new CompletableFuture<>();
    private static volatile HazelcastInstance youngest;

    @Test
    void theEndOfOneExecutionLeavesTheNextItsClasses() throws Exception {
        try (Bench bench = new Bench(Flavor.MYSQL).withTable();
                TestCluster cluster = TestCluster.start(3)) {
            Pipeline pipeline = Pipeline.create();
            pipeline.readFrom(bench.source().build())
                    .withoutTimestamps()
                    .writeTo(Sinks.fromProcessor("late", ProcessorMetaSupplier.of(1, new LateCloser())));
            TestJob job = new TestJob(cluster, pipeline);
            CdcControl.of(cluster.member(), job.job()).awaitCaughtUp(Wait.PATIENCE);
            youngest = cluster.members().get(2);

            cluster.kill(cluster.member());
            job.reattach();
            job.await("the next plan", NEXT_PLAN::isDone);
            CdcControl.of(cluster.member(), job.job()).awaitCaughtUp(Wait.PATIENCE);

            assertThat(job.job().getStatus().isTerminal()).isFalse();
        } finally {
            NEXT_PLAN.complete(null);
            youngest = null;
        }
    }

    private static final class LateCloser implements ProcessorSupplier {
        private static final long serialVersionUID = 1L;

        @Override
        public Collection<? extends Processor> get(int count) {
            return Stream.generate(Processors.noopP()).limit(count).toList();
        }

        @Override
        public void close(Throwable error) {
            if (isOnYoungest()) {
                NEXT_PLAN.join();
            }
        }

        private Object readResolve() {
            if (isOnYoungest() && NEXT_PLAN.complete(null)) {
                JetServiceBackend jet = Util.getNodeEngine(youngest).getService(JetServiceBackend.SERVICE_NAME);
                Set<?> executing = FieldSupport.extraction()
                        .fieldValue("executionContextJobIds", Set.class, jet.getJobExecutionService());
                Wait.until("the last execution's end", executing::isEmpty);
            }
            return this;
        }

        private static boolean isOnYoungest() {
            HazelcastInstance member = youngest;
            return member != null && Thread.currentThread().getName().contains(member.getName() + ".");
        }
    }
}
